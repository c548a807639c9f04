"""Deactivating lists what depends on a person and hands it on, and a site admin sees what is stuck."""

from datetime import timedelta

import pytest
from sqlalchemy import select

from engine.operations.access import CONSOLE
from engine.operations.administration.site_setup import set_site_address, set_up_mail
from engine.operations.administration.stuck_requests import Cause, troubled_processes
from engine.operations.administration.verifying import verify_requests
from engine.operations.designs.processes import open_process
from engine.operations.people.absences import add_absence, list_absences
from engine.operations.people.leaving.deactivating import deactivate, preview_leaving
from engine.operations.people.members import add_members, grant_role, remove_member, roster
from engine.operations.people.users import Details, open_user, set_active, update_user
from engine.operations.requests.mail.telling import tell_newly_waited
from engine.run.history.events import HandedOver
from engine.run.seats.people import People
from engine.store.requests.history import load_events
from engine.store.site.settings import Smtp
from engine.store.tables.delivery import OutboxRow
from tests.accounts import person, refused
from tests.live import Live
from tests.studio.forms import complaints, html_of, values_of

PROCESS = """
groups: {FINANCE: {}}
actions: {SIGN: {by: [user:kim], not_by: [user:rival]}}
states:
  BY_NAME: {kind: start, outcomes: {APPROVED: {needs: SIGN, next: DONE}}}
  BY_GROUP: {kind: start, outcomes: {APPROVED: {by: group:FINANCE, next: DONE}}}
  BY_MANAGER: {kind: start, outcomes: {APPROVED: {by: manager, next: DONE}}}
  BY_ANYONE: {kind: start, outcomes: {APPROVED: {by: anyone, next: DONE}}}
  DONE: {kind: complete}
"""
PAGE = "/admin/user/deactivate?name=kim"
TITLE = "A secret purchase"


def office_of_kim(site):
    """Kim is the only admin and the only approver. Requests 1 to 3 wait for Kim alone."""
    person(site, "kim")
    live = Live(site, PROCESS)
    everyone = frozenset({"kim", "lee", "rival", "requester"})
    live.set_people(People(everyone, {"FINANCE": {"kim"}}, {"kim"}, {"requester": "kim"}))
    for state in ("BY_NAME", "BY_GROUP", "BY_MANAGER", "BY_ANYONE"):
        live.start(state=state, title=TITLE)
    add_absence(site, CONSOLE, "rival", "kim", site.now(), site.now() + timedelta(days=9))
    return live


@pytest.fixture
def root(signed_in):
    return signed_in("root", admin=True)


@pytest.fixture
def live(site, root):
    return office_of_kim(site)


def form_in(page):
    return values_of(page.select_one("main form"))


def confirm(client, form, successor):
    form["successor"] = successor
    return client.post(PAGE, data=form)


def test_everything_is_listed_and_goes_to_the_successor(any_site):
    site, root = any_site, person(any_site, "root", admin=True)
    live = office_of_kim(site)
    tell_newly_waited(site)
    set_site_address(site, CONSOLE, "https://waypost.test")
    set_up_mail(site, CONSOLE, Smtp(host="127.0.0.1", sender="waypost@example.com"))
    leaving = preview_leaving(site, root, "kim")
    kinds = ["requests", "admin", "group", "draft", "version", "reports", "absence"]
    assert [dependent.kind for dependent in leaving.dependents] == kinds
    assert (leaving.dependents[0].requests, leaving.dependents[0].stranded) == ((1, 2, 3), 3)

    deactivate(site, root, "kim", "lee", [dependent.id for dependent in leaving.dependents], leaving.seen)

    people = roster(site, root, "P").people
    assert (people.admins, people.groups["finance"], people.managers["requester"]) == ({"lee"}, {"lee"}, "lee")
    assert live.found("lee", "waiting") == [4, 3, 2, 1]
    assert list_absences(site, root, "rival")[0].stand_in.name == "lee"
    action = open_process(site, root, "P").design.spec.actions["SIGN"]
    assert (action.by, action.not_by) == (("user:lee",), ("user:rival",))
    assert [dependent.kind for dependent in preview_leaving(site, root, "kim").dependents] == ["version"]
    assert troubled_processes(site, root) == []
    tell_newly_waited(site)
    with site.database.read_connection() as connection:
        [event] = [event for event in load_events(connection, 1) if isinstance(event, HandedOver)]
        mails = connection.execute(select(OutboxRow.recipient, OutboxRow.body).filter_by(kind="waiting")).all()
    assert (event.actor, event.seat, event.to) == ("root", "kim", "lee")
    assert mails == [("lee", "1 2 3")]
    assert [verdict for verdict in verify_requests(site) if verdict.differences or verdict.unproven] == []


def test_the_last_active_admin_of_a_process_stays(site, root, live):
    grant_role(site, CONSOLE, "P", "admin", ["lee"])
    set_active(site, CONSOLE, "lee", False)
    with refused("successor", "last active admin of P"):
        set_active(site, CONSOLE, "kim", False)
    nothing_ticked = form_in(root.page(PAGE))
    del nothing_ticked["chosen"]
    assert "last active admin" in complaints(confirm(root, nothing_ticked, ""))
    assert "lee is deactivated" in complaints(confirm(root, form_in(root.page(PAGE)), "lee"))
    assert open_user(site, CONSOLE, "kim").active


def test_what_is_ticked_needs_a_successor(site, root, live):
    grant_role(site, CONSOLE, "P", "admin", ["lee"])
    update_user(site, CONSOLE, "kim", Details("Kim Minji"))
    again = html_of(confirm(root, form_in(root.page(PAGE)), ""))
    assert again.h1.text.strip() == "Deactivate Kim Minji"
    assert "Choose who takes over" in again.select_one("#successor-error").text
    assert open_user(site, CONSOLE, "kim").active


def test_the_stuck_page_names_whoever_has_no_manager(site, root, live):
    update_user(site, CONSOLE, "kim", Details("Kim Minji"))
    update_user(site, CONSOLE, "requester", Details("First Buyer"))
    page = root.page("/admin/stuck")
    [cause] = page.select(".entries li")
    assert "First Buyer has no manager" in cause.text and cause.a["href"] == "/admin/user?name=requester"
    assert "Kim Minji" in page.text and TITLE not in page.text


def test_nothing_is_done_unless_the_list_is_the_one_that_was_shown(site, root, live):
    assert root.post(PAGE).status_code == 409
    form = form_in(root.page(PAGE))
    form.setlist("chosen", [item for item in form.getlist("chosen") if not item.startswith("group")])
    update_user(site, CONSOLE, "rival", Details(manager="kim"))
    again = confirm(root, form, "lee")
    assert (again.status_code, open_user(site, CONSOLE, "kim").active) == (409, True)
    assert "manager of requester and rival" in again.text and TITLE not in again.text
    assert root.post(PAGE, data=form_in(html_of(again))).status_code == 303
    people = roster(site, CONSOLE, "P").people
    assert (people.managers["rival"], people.groups["finance"]) == ("lee", {"kim"})


def test_what_a_successor_cannot_take_is_said_first(site, root, live):
    again = confirm(root, form_in(root.page(PAGE)), "rival")
    assert again.status_code == 409
    assert "1 of these will be stuck" in again.text and "This is not handed on" in again.text
    root.post(PAGE, data=form_in(html_of(again)))
    assert [trouble.stuck for trouble in troubled_processes(site, CONSOLE)] == [1]


def test_a_site_admin_does_not_become_a_stand_in_by_succeeding(site, root, live):
    root.post(PAGE, data=form_in(html_of(confirm(root, form_in(root.page(PAGE)), "root"))))
    [absence] = list_absences(site, CONSOLE, "rival")
    assert (absence.stand_in.name, absence.is_covered) == ("kim", False)


def test_work_that_was_left_behind_is_counted_without_its_content_and_can_be_handed_on(site, root, live):
    people = roster(site, CONSOLE, "P").people
    live.set_people(People(people.active - {"kim"}, people.groups, people.admins, people.managers), exactly=True)
    [trouble] = troubled_processes(site, root.actor)
    assert (trouble.stuck, trouble.admins, dict(trouble.causes)[Cause("group", "Finance")]) == (3, [], 1)
    stuck, user = root.page("/admin/stuck").text, root.page("/admin/user?name=kim").text
    assert "3 stuck" in stuck and "no active admin" in stuck and "kim is deactivated" in stuck
    assert "a seat in 3 open requests" in user and TITLE not in stuck + user
    assert root.get("/requests/1").status_code == 404
    assert confirm(root, form_in(root.page(PAGE)), "lee").status_code == 303
    assert "Nothing is stuck" in root.page("/admin/stuck").text


def test_deactivating_in_a_browser(site, live, browse):
    root = browse("root")
    root.go("/admin/user?name=kim")
    root.press("Deactivate…", role="link")
    root.page.get_by_role("checkbox", name="They have a seat in 3 open requests").uncheck()
    root.pick(root.page.locator("select[name=successor]"), "lee")
    assert root.accessibility_violations() == []
    root.press("Deactivate")
    root.press("Users", role="link")
    root.press("Stuck requests 1", role="link")
    assert root.accessibility_violations() == []


def test_an_admin_cannot_change_who_decides_their_own_request_by_deactivating(site, root, live):
    live.start(by="root", state="BY_GROUP")
    again = confirm(root, form_in(root.page(PAGE)), "lee")
    assert "your own request #5" in complaints(root.post(PAGE, data=form_in(html_of(again))))
    assert (live.found("kim", "waiting"), live.found("lee", "waiting")) == ([5, 4, 3, 2, 1], [4])


def test_a_page_for_handing_on_does_not_deactivate_someone_who_is_back(site, root):
    set_active(site, CONSOLE, person(site, "kim").name, False)
    form = form_in(root.page(PAGE))
    set_active(site, CONSOLE, "kim", True)
    assert (root.post(PAGE, data=form).status_code, open_user(site, CONSOLE, "kim").active) == (409, True)


def test_sign_on_does_not_take_back_a_place_that_was_handed_on(site, root, live):
    add_members(site, CONSOLE, "P", "FINANCE", ["lee"], by_claim=True)
    deactivate(
        site, root.actor, "kim", "lee", [each.id for each in preview_leaving(site, root.actor, "kim").dependents]
    )
    was_by_claim = remove_member(site, CONSOLE, "P", "FINANCE", "lee")
    assert not was_by_claim
