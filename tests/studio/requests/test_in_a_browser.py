"""Whole journeys in Chromium."""

import json
from datetime import UTC, datetime
from importlib.resources import files

from playwright.sync_api import expect
from standardwebhooks import Webhook

from engine.checks.thorough import Report
from engine.examples import examples
from engine.formats.process_file import read_document
from engine.operations.access import CONSOLE
from engine.operations.background import worker_for
from engine.operations.designs.processes import open_process
from engine.operations.designs.transfer import import_document
from engine.operations.designs.versions import publish
from engine.operations.people.accounts import add_user
from tests.servers import eventually
from tests.studio.browsing import PASSWORD
from tests.studio.requests.office import PURCHASE

pytest_plugins = ["tests.servers"]

PHONE = {"viewport": {"width": 375, "height": 720}, "color_scheme": "dark"}


def state_of(person):
    return person.page.locator(".standing h2")


def press_and_load(person, name, role="button"):
    with person.page.expect_navigation():
        person.page.get_by_role(role, name=name, exact=True).click()
    person.settle()


def purchase_that_calls_a_webhook():
    text = files("engine.examples").joinpath("purchase-request.yaml").read_text("utf-8")
    text = text.replace("    activities:\n", "    activities:\n      ORDER: {type: webhook, endpoint: shop}\n")
    return read_document(
        text.replace("complete, on_enter: TELL_REQUESTER", "complete, on_enter: [TELL_REQUESTER, ORDER]").encode()
    )


def test_five_people_take_a_purchase_from_start_to_order(office_for, browse, server, clock, mail_server, receiver):
    clock.now = datetime.now(UTC)
    office = office_for(purchase_that_calls_a_webhook(), PURCHASE)
    mail_server.set_up(office.site, server)
    endpoint = receiver.set_up(office.site, "shop")

    requester = browse("requester")
    requester.go("/")
    for link in ("New request", "Purchase request"):
        requester.page.get_by_role("link", name=link).click()
    requester.page.get_by_label("Title").fill("빌드 서버")
    requester.page.get_by_label("Quotes").set_input_files(
        {"name": "견적.pdf", "mimeType": "text/plain", "buffer": b"9k"}
    )
    requester.press("Start the request")
    expect(requester.page.locator("#data-amount-error")).to_contain_text("required")
    assert requester.accessibility_violations() == []
    requester.page.get_by_label("Amount").fill("9000")
    requester.page.get_by_role("button", name="Start the request").dblclick()
    expect(state_of(requester)).to_have_text("Review")
    assert office.live.found("requester") == [1]

    clock.advance(days=5)
    with worker_for(office.site, 0.01):
        reminder = eventually(lambda: [m for m in mail_server.messages if m["Subject"] == "Still waiting: 빌드 서버"])[
            0
        ]
    assert "manager@example.org" in reminder["To"]
    manager = browse("manager", **PHONE)
    manager.go("/")
    expect(manager.page.locator(".waiting-count")).to_contain_text("1")
    manager.go(next(word for word in reminder.get_content().split() if word.startswith(server)))
    with manager.page.expect_download() as download:
        manager.page.get_by_role("link", name="견적.pdf").click()
    assert download.value.path().read_bytes() == b"9k"
    assert manager.page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]
    press_and_load(manager, "Approved")
    expect(state_of(manager)).to_have_text("Board vote")

    for name, told in (("accountant", "is counted"), ("chair", "is counted"), ("treasurer", "You chose Approved")):
        voter = browse(name)
        voter.go("/")
        press_and_load(voter, "빌드 서버", role="link")
        press_and_load(voter, "Approved")
        expect(voter.page.locator("#toasts")).to_contain_text(told)
    expect(state_of(voter)).to_have_text("Ordered")
    expect(voter.page.locator("#stage .mark-current").first).to_contain_text("Ordered")
    with worker_for(office.site, 0.01):
        (call,) = eventually(lambda: receiver.calls)
    sent_at = datetime.fromtimestamp(int(call.headers["webhook-timestamp"]), UTC)
    signature = Webhook(endpoint.secret).sign(call.headers["webhook-id"], sent_at, call.body.decode())
    assert call.headers["webhook-signature"] == signature
    assert "빌드 서버" in json.dumps(json.loads(call.body), ensure_ascii=False)


def test_someone_alone_runs_a_job_application_to_its_end(site, browse):
    me, key = add_user(site, CONSOLE, "solo", PASSWORD, admin=True), "STANDARD_JOB_APPLICATION"
    import_document(site, me, examples()[0])
    publish(site, me, key, open_process(site, me, key).design.digest, own_thorough_report=Report([]))
    solo = browse("solo")
    solo.go(f"/requests/new/{key}")
    press_and_load(solo, "Start the request")
    # Slow enough for the second click to land on the next state's button.
    solo.page.get_by_role("button", name="Accepted").click()
    expect(state_of(solo)).to_have_text("Application review")
    solo.page.get_by_role("button", name="Passed").dispatch_event("click", {"detail": 2})
    solo.settle()
    expect(state_of(solo)).to_have_text("Application review")
    for outcome, state in (("Passed", "Invited to interview"), ("Accepted", "Interview")):
        press_and_load(solo, outcome)
        expect(state_of(solo)).to_have_text(state)
    solo.page.get_by_label("Where Passed leads").select_option(label="Make offer")
    for outcome, state in (("Passed", "Make offer"), ("Accepted", "Seek references")):
        press_and_load(solo, outcome)
        expect(state_of(solo)).to_have_text(state)
    press_and_load(solo, "Passed")
    expect(state_of(solo)).to_have_text("Application closed › Hired")


def test_an_admin_filters_and_intervenes_and_no_form_loses_what_another_holds(office, browse):
    stored, admin = office.purchase(), browse("admin")
    office.at_the_board()
    page = admin.page
    admin.go("/requests?view=all")
    page.get_by_text("Filters", exact=True).click()
    page.get_by_label("Process", exact=True).select_option(PURCHASE)
    page.get_by_label("State", exact=True).select_option("REVIEW")
    expect(page.locator("li.request-row")).to_have_count(1)
    assert "state=REVIEW" in page.url
    assert admin.accessibility_violations() == []
    press_and_load(admin, "Two monitors", role="link")

    page.get_by_text("Move to another state").click()
    page.get_by_label("Move it to").select_option("REFUSED")
    page.get_by_label("Why it is moved").fill("Half typed")
    admin.pick(page.locator("#stakeholders-people"), "chair")
    admin.press("Add")
    expect(page.locator(".chips")).to_have_text("chair")
    page.get_by_label("Add a note").fill("Looking into it")
    admin.press("Add note")
    expect(page.locator("#story")).to_contain_text("Looking into it")

    office.live.decide(stored, "manager", "RETURNED", note="Why?")
    admin.press("Move the request")
    expect(page.locator(".stale")).to_contain_text("manager chose Returned")
    expect(state_of(admin)).to_have_text("Rework")
    expect(page.get_by_label("Why it is moved")).to_have_value("Half typed")
    assert admin.accessibility_violations() == []
    press_and_load(admin, "Move the request")
    expect(state_of(admin)).to_have_text("Refused")


def test_an_approver_on_a_phone_follows_the_mail_signs_in_and_returns_it_with_a_note(
    office, browse, server, mail_server
):
    mail_server.set_up(office.site, server)
    stored = office.purchase(2400)
    worker_for(office.site).run_once()
    phone = browse(None, **PHONE)
    phone.go(next(word for word in mail_server.messages[0].get_content().split() if word.startswith(server)))
    phone.page.get_by_label("User name").fill("manager")
    phone.page.get_by_label("Password").fill(PASSWORD)
    press_and_load(phone, "Sign in")
    expect(phone.page.locator("#waiting-for")).to_have_text("you")
    expect(phone.page.locator("#details")).to_contain_text("2,400")
    phone.press("Returned")
    expect(phone.page.get_by_label("Note", exact=True)).to_be_focused()
    phone.type("Get a second quote")
    press_and_load(phone, "Returned")
    expect(phone.page.locator("#why-here")).to_have_text("Get a second quote")
    assert office.now(stored).state == "REWORK"
    phone.page.locator("#fold-diagram > summary").click()
    expect(phone.page.locator("#stage .mark-current").first).to_be_visible()
    phone.page.wait_for_function("() => document.querySelector('#stage').getBoundingClientRect().width < innerWidth")
    frame, diagram = (phone.page.locator(part).bounding_box() for part in (".canvas-frame", "#stage svg.diagram"))
    assert frame["x"] <= diagram["x"] < diagram["x"] + diagram["width"] <= frame["x"] + frame["width"]
