import json
import re

import pytest

from engine.operations.access import CONSOLE
from engine.operations.administration.deliveries import discard_deliveries
from engine.operations.background import worker_for
from engine.operations.people.users import Details, set_active, update_user
from engine.operations.requests import acting
from engine.operations.requests.redesigning import migration
from tests.accounts import statements
from tests.engine.harness import one_state
from tests.studio.requests.office import is_sent_to_sign_in, words

pytest_plugins = ["tests.servers"]


def test_the_page_says_where_it_is_who_is_waited_for_and_what_each_person_can_do(office):
    stored = office.at_the_board()
    mine, theirs = office.page("requester", stored), office.page("chair", stored)
    assert words(mine, ".standing h2") == "Board vote"
    assert words(mine, "#waiting-for") == "accountant, chair, controller, director and treasurer"
    assert words(mine, "#path strong") == "Started Review Board vote Ordered"
    assert words(mine, ".choices button:not([disabled])") == "Withdraw"
    assert words(theirs, ".choices button:not([disabled])") == "Approved Rejected"
    assert "Withdraw is decided by the requester" in words(office.page("manager", stored), ".why-not")


def test_the_reader_is_called_you(office):
    stored = office.live.decide(office.at_the_board(), "treasurer", "APPROVED")
    assert words(office.page("director", stored), "#waiting-for") == "you, accountant, chair and controller"
    assert "is chosen by you" in words(office.page("treasurer", stored), ".votes")
    assert "You chose Approved" in words(office.page("manager", stored), "#story")
    mine = office.page("requester", stored)
    assert "Started by you" in words(mine, ".request-head")
    assert "You started the request" in words(mine, "#story")


def test_the_history_says_which_emails_did_not_go_out(office, clock, mail_server):
    def emails():
        return re.findall(r"Email to you(?: \(not sent\))?", words(office.page("requester", stored), "#story"))

    stored = office.live.decide(office.purchase(), "manager", "RETURNED", note="Too dear")
    assert emails() == ["Email to you (not sent)"]
    mail_server.set_up(office.site)
    discard_deliveries(office.site, CONSOLE, "held")
    clock.advance(hours=1)
    office.live.decide(stored, "requester", "RESUBMITTED")
    office.live.decide(stored, "manager", "RETURNED", note="Too dear")
    assert emails() == ["Email to you", "Email to you (not sent)"]


@pytest.mark.parametrize("part", ["", "/diagram", "?before=1"])
def test_only_those_who_may_see_it_get_any_part(office, part):
    url = f"/requests/{office.purchase().id}{part}"
    assert [office[name].get(url).status_code for name in ("requester", "manager", "outsider")] == [200, 200, 404]
    assert is_sent_to_sign_in(office.visitor().get(url))
    assert office["manager"].get(f"/requests/{10**30}{part}").status_code == 404


def test_a_version_that_deletes_a_state_leaves_the_page_working_before_and_after_migrating(office_for):
    office = office_for(one_state("GO: {next: B}"))
    stored = office.live.decide(office.live.start(), "admin", "GO")
    office.live.publish("states: {NEW: {kind: start, outcomes: {GO: {next: END}}}, END: {kind: complete}}")
    assert "New" not in words(office["requester"].page(f"/requests/{stored.id}/diagram"), "text")
    assert json.loads(office.page("requester", stored).select_one("#marks")["data-marks"])["B"] == "current"
    migration.migrate_requests(office.site, office.live["admin"], "P", 1, 2, keep_votes=False, states={"B": "NEW"})
    page = office.page("requester", stored)
    assert "admin carried it over from version 1 to version 2" in words(page, "#story")
    assert "Intervention" not in words(page, "#story")
    assert json.loads(page.select_one("#marks")["data-marks"])["NEW"] == "current"


def test_a_long_history_comes_in_pages_and_takes_no_more_queries(office, app):
    def queries(stored):
        office.page("admin", stored)
        with statements(app.extensions["site"]) as seen:
            office.page("admin", stored)
        return len(seen)

    stored = office.purchase()
    few = queries(stored)
    for number in range(130):
        acting.comment(office.site, office.live["manager"], stored.id, f"Note {number}")
    assert queries(stored) == few
    page, quotes = office.page("admin", stored), []
    while True:
        quotes += [each.text for each in page.select("blockquote")]
        if not (earlier := page.select_one("#earlier")):
            break
        page = office["admin"].page(earlier["href"], headers={"HX-Request": "true"})
    assert quotes == [f"Note {number}" for number in reversed(range(130))]


@pytest.mark.parametrize(
    ("action", "by", "sentence", "link"),
    [
        ("by: group:EMPTY", "requester", "The group Empty has no members.", "/processes/P/people"),
        ("by: manager", "other", "other has no manager.", "/admin/user?name=other"),
        ("by: admins", "admin", "that is only admin, and nobody decides their own", "/processes/P/people"),
        ("by: group:BLUE, count: 2", "b1", "but only both can decide here and b1 may not", "/processes/P/people"),
        ("by: user:boss", "requester", "there is no active account for boss", "/admin/users"),
        ("by: field:owner", "requester", "but Owner is blank", "#intervene"),
    ],
)
def test_the_page_says_who_is_missing_and_links_to_where_they_are_added(office_for, action, by, sentence, link):
    office = office_for(one_state("GO: {needs: X, next: END}", f"actions: {{X: {{{action}}}}}\nvisible_to: anyone"))
    stored = office.live.start(by)
    set_active(office.site, CONSOLE, "boss", False)
    update_user(office.site, CONSOLE, "admin", Details(is_admin=True))
    page = office.page("admin", stored)
    assert sentence in words(page, ".gaps")
    assert [each["href"] for each in page.select(".gaps a")] == [link]
    unprivileged = office.page("r1", stored)
    assert sentence in words(unprivileged, ".gaps")
    assert not unprivileged.select(".gaps a")


def test_a_deactivated_manager_and_a_split_vote_are_named(office_for):
    both = "actions: {X: {by: group:BLUE, count: all}}"
    office = office_for(one_state("YES: {needs: X, next: END}, NO: {needs: X, next: END}", both))
    stored = office.live.decide(office.live.decide(office.live.start(), "b1", "YES"), "both", "NO")
    assert "The votes are split" in words(office.page("requester", stored), ".gaps")
    office.live.publish(one_state("GO: {by: manager, next: END}"))
    stored = office.live.start()
    assert not office.page("requester", stored).select(".gaps")
    set_active(office.site, CONSOLE, "boss", False)
    assert "no active account for boss" in words(office.page("requester", stored), ".gaps")


def test_admins_are_told_when_no_worker_is_alive(office):
    stored = office.purchase()

    def told(name):
        return ["No worker is running" in office[name].get(url).text for url in ("/requests", f"/requests/{stored.id}")]

    assert (told("admin"), told("requester")) == ([True, True], [False, False])
    with worker_for(office.site):
        assert told("admin") == [False, False]


def test_the_note_that_sent_it_here_stands_at_the_top_until_it_moves_on(office):
    stored = office.live.decide(office.purchase(), "manager", "RETURNED", note="Add a quote")
    assert words(office.page("requester", stored), "#standing .notice") == "manager chose Returned: Add a quote"
    stored = office.live.decide(stored, "requester", "RESUBMITTED")
    assert not office.page("manager", stored).select("#why-here")
