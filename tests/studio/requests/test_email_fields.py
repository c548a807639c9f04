"""An email field on the pages, in the search, the API and exports."""

from playwright.sync_api import expect

from engine.operations.access import CONSOLE
from engine.operations.data_out.exporting import export_data
from engine.operations.designs.processes import open_process
from engine.operations.people.tokens import create_token
from engine.operations.requests.searching import Filters
from tests.studio.designing import Designer
from tests.studio.forms import Panel
from tests.studio.requests.office import words

PROCESS = """
fields: {contact: {type: email}}
activities: {TELL: {type: email, to: field:contact, subject: Received}}
states:
  A: {kind: start, on_enter: TELL, outcomes: {OK: {next: END}}}
  END: {kind: complete}
scenarios: {Told: [{start: {data: {contact: "o'neil@example.net"}}}, {expect: {sent: {TELL: "o'neil@example.net"}}}]}
"""
ADDRESS = "Kim+orders@example.net"


def test_a_requester_types_an_address_and_sees_where_the_email_went(office_for, browse):
    office_for(PROCESS)["requester"]
    visitor = browse("requester", viewport={"width": 375, "height": 720})
    page = visitor.page
    visitor.go("/requests/new/P")
    page.get_by_label("Title").fill("Chairs")
    page.get_by_label("Contact").fill("kim at example.net")
    visitor.press("Start the request")
    expect(page.locator("#data-contact-error")).to_contain_text("is not an email address")
    page.get_by_label("Contact").fill(ADDRESS)
    visitor.press("Start the request")
    expect(page.get_by_role("link", name=ADDRESS)).to_have_attribute("href", "mailto:Kim%2Borders@example.net")
    expect(page.locator("main")).to_contain_text(f"Email to {ADDRESS} (not sent)")


def test_an_owner_adds_one_sends_an_email_to_it_and_tries_that(site, owner, browse):
    visitor = browse("owner")
    designer, page = Designer(visitor), visitor.page
    visitor.go("/new")
    page.get_by_label("Name").fill("Orders")
    page.get_by_label("Steps").fill("Review")
    visitor.press("Create")
    page.wait_for_selector("#board")
    designer.tab("Form")
    designer.add("field:", label="Contact", type="Email address")
    designer.tab("Design")
    designer.select("REVIEW")
    designer.new_part_for("on_enter", label="Tell", to="The address in Contact")
    designer.save()
    assert open_process(site, owner.actor, "ORDERS").design.spec.activities["TELL"].to == ("field:contact",)
    assert designer.form.locator('select[name=by] option[value="field:contact"]').count() == 0
    visitor.go("/processes/ORDERS/try")
    page.get_by_label("Contact").fill(ADDRESS)
    visitor.press("Start")
    expect(page.locator(".timeline")).to_contain_text(f"Email to {ADDRESS}")


def test_a_test_that_expects_an_address_is_saved_as_it_is(office_for, signed_in):
    office, admin = office_for(PROCESS), signed_in("root", designer=True, admin=True)
    panel = Panel(admin, "P", "scenario:Told", "tests")
    assert "missing" not in words(panel.html, "option[selected]")
    panel.save()
    assert open_process(office.site, CONSOLE, "P").design.spec.scenarios == office.live.process.spec.scenarios


def test_it_is_found_answered_and_exported(office_for):
    office = office_for(PROCESS)
    live, stored = office.live, office.live.start(title="Chairs", data={"contact": ADDRESS})
    live.start(title="Desks", data={"contact": "lee@example.net"})
    assert live.found("admin", text="kim+orders") == [stored.id]
    assert live.found("admin", process="P", fields={"contact": ADDRESS.lower()}) == [stored.id]
    exported = export_data(live.site, live["admin"], "requests.csv", Filters("P"))
    assert ADDRESS.encode() in b"".join(exported.chunks)

    api, headers = office.visitor(), {"Authorization": f"Bearer {create_token(live.site, CONSOLE, 'T', owner='admin')}"}
    assert api.get(f"/api/v1/requests/{stored.id}", headers=headers).json["data"] == {"contact": ADDRESS}
    history = api.get(f"/api/v1/requests/{stored.id}/history", headers=headers)
    assert f'"addresses":["{ADDRESS}"]' in history.text
    refused = api.post("/api/v1/requests", json={"process": "P", "data": {"contact": "kim"}}, headers=headers)
    assert refused.json["code"] == "invalid_value"
