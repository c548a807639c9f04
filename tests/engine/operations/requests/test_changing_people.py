"""What follows from a change of people: the guard on one's own request, marked votes, and who is told."""

from dataclasses import replace
from datetime import timedelta

import pytest
from sqlalchemy import func, select

from engine.operations.access import CONSOLE
from engine.operations.administration.sign_on_setup import set_group_claim
from engine.operations.administration.verifying import verify_requests
from engine.operations.background import worker_for
from engine.operations.errors import Forbidden, Invalid
from engine.operations.people import members
from engine.operations.people.absences import add_absence, remove_absence
from engine.operations.people.accounts import account_named
from engine.operations.people.people_file.importing import import_people
from engine.operations.people.sign_on.claimed_groups import follow_claim
from engine.operations.people.users import open_user, set_active, update_user
from engine.operations.requests import acting
from engine.operations.requests.mail.telling import tell_newly_waited
from engine.operations.requests.opening import get_request, open_request
from engine.operations.requests.redesigning import migration
from engine.run.commands import AddStakeholders, HandOver, Move, RemoveStakeholders
from engine.run.history.events import GainedView, Taken, Voted
from engine.run.refusal import Refusal
from engine.scenarios.playing.cast import cast_of, people_of
from engine.store.tables.delivery import OutboxRow
from tests.live import Live

pytest_plugins = ["tests.servers"]

PROCESS = """
actions:
  BOARD: {by: "group:RED", count: all}
  NO_BLUE: {by: "group:RED", not_by: "group:BLUE"}
states:
  REVIEW: {kind: start, by: manager, outcomes: {APPROVED: {next: VOTE}}}
  VOTE: {kind: start, outcomes: {APPROVED: {needs: BOARD, next: DONE}}}
  FINANCE: {kind: start, by: "group:BLUE", outcomes: {APPROVED: {next: DONE}}}
  NOBODY: {kind: start, by: "group:EMPTY", outcomes: {APPROVED: {next: DONE}}}
  ADMINS: {kind: start, outcomes: {APPROVED: {next: DONE}}}
  OPEN: {kind: start, by: anyone, outcomes: {APPROVED: {next: DONE}}}
  INTERESTED: {kind: start, by: stakeholders, outcomes: {APPROVED: {next: DONE}}}
  DONE: {kind: complete}
test_people:
  {requester: {manager: boss}, admin: {admin: true, manager: boss}, second: {admin: true}, boss: {}, other: {},
   r1: {groups: RED}, r2: {groups: RED}, r3: {groups: RED}, b1: {groups: BLUE}}
"""
DAY = timedelta(days=1)


def at_work(site):
    live = Live(site, PROCESS)
    live.actors["admin"] = replace(live["admin"], is_admin=True)
    return live


@pytest.fixture
def live(site, clock):
    return at_work(site)


def join(live, group, name, by="admin"):
    members.add_members(live.site, live[by], "P", group, [name])


def leave(live, group, name, by="admin"):
    members.remove_member(live.site, live[by], "P", group, name)


def set_manager(live, name, manager, by="admin"):
    details = replace(open_user(live.site, CONSOLE, name).details, manager=manager)
    update_user(live.site, live[by], name, details)


def fill_by_rules(live, rules, by):
    set_group_claim(live.site, by, "groups", rules)


def sign_on_with(live, name, *values):
    with live.site.database.write_session() as session:
        follow_claim(live.site, session, account_named(session, name), {"groups": list(values)})


def last_mark(live, stored):
    return [e for e in open_request(live.site, live["second"], stored.id).history if isinstance(e, Voted)][
        -1
    ].intervention


def test_a_seat_from_ones_own_sign_on_rule_marks_the_requests_that_were_open_then(live):
    earlier = live.start(state="FINANCE")
    fill_by_rules(live, "it = P.BLUE", live["admin"])
    later = live.start(state="FINANCE")
    sign_on_with(live, "admin", "it")
    assert [last_mark(live, live.decide(each, "admin", "APPROVED")) for each in (earlier, later)] == ["by_voter", None]


def test_a_board_that_the_requesters_rule_shrank_is_marked(live):
    fill_by_rules(live, "board = P.RED\nit = P.BLUE", CONSOLE)
    sign_on_with(live, "other", "board")
    stored = live.start("admin", state="VOTE")
    fill_by_rules(live, "it = P.BLUE", live["admin"])
    sign_on_with(live, "other", "board")
    for name in ("r1", "r2", "r3"):
        live.decide(stored, name, "APPROVED")
    assert last_mark(live, stored) == "by_requester"


def go_away(live, name, stand_in, begins=timedelta(), by="admin"):
    now = live.site.now()
    return add_absence(live.site, live[by], name, stand_in, now + begins, now + begins + 7 * DAY)


def waited_for(live, stored):
    return get_request(live.site, live["second"], stored.id).waiting.people


def history(live, stored, kind):
    return [event for event in open_request(live.site, live["second"], stored.id).history if isinstance(event, kind)]


def assert_verifies(site):
    assert {(tuple(each.differences), each.unproven) for each in verify_requests(site)} == {((), "")}


CHANGES = {
    "removing a member": ("VOTE", lambda live: leave(live, "RED", "r2")),
    "adding an ally": ("FINANCE", lambda live: join(live, "BLUE", "other")),
    "deactivating a member": ("VOTE", lambda live: set_active(live.site, live["admin"], "r2", False)),
    "another manager": ("REVIEW", lambda live: set_manager(live, "admin", "other")),
    "a stand-in": ("REVIEW", lambda live: go_away(live, "boss", "other")),
    "a stand-in from tomorrow": ("REVIEW", lambda live: go_away(live, "boss", "other", DAY)),
    "another admin": ("ADMINS", lambda live: members.grant_role(live.site, live["admin"], "P", "admin", ["other"])),
    "a people file": (
        "FINANCE",
        lambda live: import_people(live.site, live["admin"], b"name,groups\nother,BLUE\n", "people.csv"),
    ),
}


@pytest.mark.parametrize(("state", "change"), CHANGES.values(), ids=CHANGES)
def test_nobody_changes_who_decides_their_own_waiting_request(live, state, change):
    own = live.start("admin", state=state, title="My laptop")
    before = waited_for(live, own)
    with pytest.raises(Forbidden, match=f"your own request #{own.id}, “My laptop”"):
        change(live)
    assert waited_for(live, own) == before
    live.send(own, Move("second", "DONE", "Settled"))
    change(live)


def test_what_leaves_their_own_request_alone_is_free_and_another_admin_may_do_the_rest(live):
    own = live.start("admin", state="VOTE")
    live.start("admin", state="OPEN")
    join(live, "BLUE", "other")
    set_active(live.site, live["admin"], "boss", False)
    go_away(live, "admin", "other")
    leave(live, "RED", "r2", by="second")
    assert waited_for(live, own) == {"r1", "r3"}


def test_a_requester_may_fill_an_empty_group_and_the_vote_then_says_so(live):
    own = live.start("admin", state="NOBODY")
    join(live, "EMPTY", "other")
    assert live.decide(own, "other", "APPROVED").request.status == "complete"
    assert [vote.intervention for vote in history(live, own, Voted)] == ["by_requester"]


def test_a_board_that_the_requester_thinned_beforehand_is_marked_and_on_record(live):
    own = live.start("admin", state="REVIEW")
    leave(live, "RED", "r2")
    leave(live, "RED", "r3")
    live.decide(own, "boss", "APPROVED")
    live.decide(own, "r1", "APPROVED")
    assert [vote.intervention for vote in history(live, own, Voted)] == [None, "by_requester"]
    assert history(live, own, Taken)[-1].eligible == (
        {"action": "BOARD", "takes": "all", "count": 1, "people": ("r1",)},
    )


def test_an_admin_changes_no_deciding_stakeholder_of_their_own_request(live):
    own = live.start("admin", state="INTERESTED")
    live.send(own, AddStakeholders("second", ["r1"]))
    for change, name in ((AddStakeholders, "other"), (RemoveStakeholders, "r1")):
        with pytest.raises(Refusal, match="your own request"):
            live.send(own, change("admin", [name]))


SEATS = {
    "a group": ("FINANCE", lambda live, stored: join(live, "BLUE", "admin")),
    "as manager": ("REVIEW", lambda live, stored: set_manager(live, "requester", "admin")),
    "a hand-over": ("REVIEW", lambda live, to: live.send(to, HandOver("admin", "boss", "admin", "!"))),
    "a stake": ("INTERESTED", lambda live, to: live.send(to, AddStakeholders("admin", ["admin"]))),
}


@pytest.mark.parametrize(("state", "take_seat"), SEATS.values(), ids=SEATS)
def test_a_vote_from_a_seat_that_the_voter_gave_themselves_is_an_intervention(live, state, take_seat):
    stored = live.start(state=state)
    take_seat(live, stored)
    live.decide(stored, "admin", "APPROVED")
    assert [vote.intervention for vote in history(live, stored, Voted)] == ["by_voter"]
    assert_verifies(live.site)


def test_a_seat_of_their_own_is_marked_though_they_could_have_voted_as_a_stand_in(live):
    stored = live.start(state="VOTE")
    go_away(live, "r1", "admin", by="r1")
    join(live, "RED", "admin")
    live.decide(stored, "admin", "APPROVED")
    assert [(vote.seat, vote.intervention) for vote in history(live, stored, Voted)] == [("admin", "by_voter")]


def test_a_seat_from_before_the_request_or_from_someone_else_is_ordinary(live):
    earlier = live.start(state="FINANCE")
    join(live, "BLUE", "admin")
    join(live, "BLUE", "second")
    later = live.start(state="FINANCE")
    join(live, "RED", "other")
    for stored, voter in ((later, "admin"), (earlier, "second")):
        live.decide(stored, voter, "APPROVED")
        assert [vote.intervention for vote in history(live, stored, Voted)] == [None]


def test_a_board_that_an_earlier_voter_shrank_is_marked_on_the_vote_that_completes(live):
    join(live, "RED", "admin")
    shrunk, by_another = live.start(state="VOTE"), live.start(state="VOTE")
    live.decide(shrunk, "admin", "APPROVED")
    live.decide(shrunk, "r1", "APPROVED")
    leave(live, "RED", "r3")
    assert live.decide(shrunk, "r2", "APPROVED").request.status == "complete"
    assert [vote.intervention for vote in history(live, shrunk, Voted)] == [None, None, "by_earlier_voter"]
    assert last_mark(live, live.decide(by_another, "r1", "APPROVED")) is None
    assert_verifies(live.site)


def migrate(live, old, new, by="admin", **settings):
    live.publish(PROCESS.replace(old, new))
    assert migration.migrate_requests(live.site, live[by], "P", 1, 2, keep_votes=True, **settings).migrated


@pytest.mark.parametrize(
    ("state", "old", "new", "states", "by", "mark"),
    [
        ("FINANCE", 'by: "group:BLUE", out', "by: admins, out", {}, "admin", "by_voter"),
        ("FINANCE", 'by: "group:BLUE", out', "by: admins, out", {}, "second", None),
        ("VOTE", "needs: BOARD", "needs: BOARD, also_by: admins", {}, "admin", "by_voter"),
        ("NOBODY", "NOBODY:", "OTHER:", {"NOBODY": "ADMINS"}, "admin", "by_voter"),
        ("ADMINS", "ADMINS:", "OTHER:", {"ADMINS": "OTHER"}, "admin", None),
        ("ADMINS", "count: all", "count: 2", {}, "admin", None),
    ],
)
def test_a_seat_from_ones_own_migration_is_marked(live, state, old, new, states, by, mark):
    stored = live.start(state=state)
    migrate(live, old, new, by, states=states)
    assert last_mark(live, live.decide(stored, "admin", "APPROVED")) == mark
    assert_verifies(live.site)


VIEWS = {
    "a group": ("FINANCE", lambda live: join(live, "BLUE", "root", by="root")),
    "a role": ("VOTE", lambda live: members.grant_role(live.site, live["root"], "P", "admin", ["root"])),
    "as manager": ("REVIEW", lambda live: set_manager(live, "requester", "root", by="root")),
}
LOOKS = {
    "opening": lambda live, stored: open_request(live.site, live["root"], stored.id),
    "searching": lambda live, stored: live.found("root"),
    "adding a note": lambda live, stored: acting.comment(live.site, live["root"], stored.id, "Hello"),
}


def with_a_site_admin(live):
    live.set_people(replace(people := people_of(live.process, cast_of(live.process)), active=people.active | {"root"}))
    live.actors["root"] = replace(live["root"], is_admin=True)


@pytest.mark.parametrize("look", LOOKS.values(), ids=LOOKS)
@pytest.mark.parametrize(("state", "let_in"), VIEWS.values(), ids=VIEWS)
def test_a_view_from_ones_own_change_of_people_is_in_the_history_once(live, state, let_in, look):
    with_a_site_admin(live)
    earlier = live.start(state=state)
    let_in(live)
    later = live.start(state=state)
    for stored in (earlier, earlier, later):
        look(live, stored)
    assert [[view.actor for view in history(live, each, GainedView)] for each in (earlier, later)] == [["root"], []]
    assert_verifies(live.site)


def test_a_view_is_noted_where_the_request_arrives_later_and_not_if_it_was_had_anyway(any_site):
    with_a_site_admin(live := at_work(any_site))
    stored = live.start(state="REVIEW")
    join(live, "RED", "root", by="root")
    join(live, "RED", "admin")
    live.decide(stored, "boss", "APPROVED")
    assert not isinstance(open_request(any_site, live["admin"], stored.id).history[-1], GainedView)
    assert isinstance(open_request(any_site, live["root"], stored.id).history[-1], GainedView)


def test_the_last_active_admin_stays_and_nobody_deactivated_joins(live):
    set_active(live.site, CONSOLE, "second", False)
    with pytest.raises(Invalid, match="at least one admin"):
        members.revoke_role(live.site, CONSOLE, "P", "admin", "admin")
    with pytest.raises(Invalid, match="second is deactivated"):
        join(live, "RED", "second")
    members.revoke_role(live.site, CONSOLE, "P", "admin", "second")


@pytest.fixture
def mails(mail_server):
    """Runs the worker, and gives the recipient and text of each mail since the last call."""

    def sent(site):
        mail_server.set_up(site)
        worker_for(site).run_once()
        found = [(mail["To"].partition("@")[0], mail.get_content()) for mail in mail_server.messages]
        mail_server.messages.clear()
        return found

    return sent


NEWCOMERS = {
    "a manager": ("REVIEW", lambda live: set_manager(live, "requester", "other")),
    "a member": ("NOBODY", lambda live: join(live, "EMPTY", "other")),
    "an absence": ("FINANCE", lambda live: go_away(live, "b1", "other", by="b1")),
    "a manager's absence": ("REVIEW", lambda live: go_away(live, "boss", "other")),
    "an admin": CHANGES["another admin"],
    "a people file": CHANGES["a people file"],
}


@pytest.mark.parametrize(("state", "change"), NEWCOMERS.values(), ids=NEWCOMERS)
def test_whoever_begins_to_be_waited_for_hears_once_in_one_mail(live, mails, state, change):
    titles = ("Pens", "Chairs", "노트북")
    for title in titles:
        live.start(state=state, title=title)
    live.start(state="VOTE", title="Elsewhere")
    mails(live.site)
    change(live)
    [(to, text)] = mails(live.site)
    assert (to, [title for title in (*titles, "Elsewhere") if title in text]) == ("other", list(titles))
    assert mails(live.site) == []


def test_a_migration_tells_each_newcomer_once_and_nobody_who_knew(live, mails, monkeypatch):
    monkeypatch.setattr(migration, "BATCH", 2)
    titles = ("Pens", "Chairs", "노트북")
    for title in titles:
        live.start(state="FINANCE", title=title)
    mails(live.site)
    migrate(live, 'by: "group:BLUE", out', 'by: ["group:BLUE", "user:other", manager], out')
    sent = mails(live.site)
    assert sorted(to for to, _ in sent) == ["boss", "other"]
    assert all(title in text for _, text in sent for title in titles)
    assert mails(live.site) == []


def test_a_stand_in_hears_on_the_day_and_not_of_an_absence_that_was_called_off(any_site, clock, mails):
    live = at_work(any_site)
    go_away(live, "b1", "other", 2 * DAY)
    remove_absence(any_site, CONSOLE, go_away(live, "boss", "r1", 2 * DAY))
    live.start(state="FINANCE")
    live.start(state="REVIEW")
    assert mails(any_site) == []
    clock.advance(days=2)
    assert [to for to, _ in mails(any_site)] == ["other"]


def test_the_admins_hear_once_of_the_requests_that_a_change_leaves_stuck(live, mails):
    for title in ("Pens", "Chairs"):
        live.start(state="FINANCE", title=title)
    mails(live.site)
    leave(live, "BLUE", "b1")
    sent = mails(live.site)
    assert sorted(to for to, _ in sent) == ["admin", "second"]
    assert all("Pens" in text and "Chairs" in text for _, text in sent)


def test_someone_who_gets_an_address_hears_of_what_waits_already(live, mails):
    def set_address(email):
        update_user(live.site, CONSOLE, "b1", replace(open_user(live.site, CONSOLE, "b1").details, email=email))

    set_address("")
    live.start(state="FINANCE", title="Pens")
    assert mails(live.site) == []
    set_address("b1@example.org")
    [(to, text)] = mails(live.site)
    assert to == "b1" and "Pens" in text


def test_someone_reactivated_hears_of_what_began_meanwhile(live, mails):
    live.start(state="VOTE")
    set_active(live.site, CONSOLE, "b1", False)
    live.start(state="FINANCE")
    set_active(live.site, CONSOLE, "b1", True)
    assert [to for to, _ in mails(live.site)] == ["b1"]


def test_voters_hear_when_a_smaller_board_leaves_them_to_confirm(live, mails):
    stored = live.start(state="VOTE")
    live.decide(stored, "r1", "APPROVED")
    live.decide(stored, "r2", "APPROVED")
    mails(live.site)
    leave(live, "RED", "r3")
    assert sorted(to for to, _ in mails(live.site)) == ["r1", "r2"]


def test_someone_who_leaves_an_excluded_group_hears(live, mails):
    live.publish(PROCESS.replace("needs: BOARD", "needs: NO_BLUE"))
    join(live, "BLUE", "r1")
    live.start(state="VOTE")
    mails(live.site)
    leave(live, "BLUE", "r1")
    assert [to for to, _ in mails(live.site)] == ["r1"]


def test_nobody_hears_twice_of_a_request_that_came_after_the_change(live, mails):
    live.start(state="VOTE")
    mails(live.site)
    join(live, "EMPTY", "other")
    live.start(state="NOBODY")
    assert [to for to, _ in mails(live.site)] == ["other"]


def test_the_change_itself_queues_nothing_and_a_second_worker_adds_nothing(live, mails):
    def queued():
        with live.site.database.read_connection() as connection:
            return connection.scalar(select(func.count()).select_from(OutboxRow))

    mails(live.site)
    live.start(state="NOBODY")
    for_the_admins = queued()
    join(live, "EMPTY", "other")
    assert queued() == for_the_admins
    tell_newly_waited(live.site)
    tell_newly_waited(live.site)
    assert queued() == for_the_admins + 1


def test_a_returned_request_sends_one_mail(live, mails):
    live.publish("""
    activities: {TELL: {type: email, to: [requester, "user:other"], subject: Returned, text: "Why: {note}"}}
    states:
      REVIEW: {kind: start, by: manager, outcomes: {RETURNED: {next: REWORK, then: TELL}}}
      REWORK: {by: requester, outcomes: {SENT: {next: REVIEW}}}
    """)
    stored = live.start(title="Pens")
    mails(live.site)
    live.decide(stored, "boss", "RETURNED", note="Too many")
    told = sorted((to, "Why: Too many" in text, "waiting for you in Rework" in text) for to, text in mails(live.site))
    assert told == [("other", True, False), ("requester", True, True)]
