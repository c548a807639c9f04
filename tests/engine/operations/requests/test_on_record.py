"""Verifying by who was eligible, and upgrading what was stored before that was recorded."""

import json
from datetime import timedelta

from sqlalchemy import text

from engine.operations.access import CONSOLE
from engine.operations.administration.verifying import verify_requests
from engine.operations.people.absences import add_absence
from engine.operations.requests.opening import get_request
from engine.run.commands import AddStakeholders, HandOver, RemoveStakeholders
from engine.run.seats.people import People
from engine.scenarios.replaying import guessed_members
from engine.store.requests.upgrading import renew_outdated_requests
from tests.live import Live

PROCESS = """
actions: {ALL: {by: "group:RED", count: all}, MOST: {by: "group:BLUE", count: majority}, BOSS: {by: manager}}
states:
  REVIEW: {kind: start, by: manager, outcomes: {APPROVED: {next: VOTE}}}
  VOTE: {outcomes: {APPROVED: {needs: [ALL, MOST, BOSS], next: DONE}}}
  DONE: {kind: complete}
"""


def all_is_well(site):
    return all(verdict[1:] == ([], "") for verdict in verify_requests(site))


def with_other_people(live, **people):
    live.set_people(People(frozenset(live.actors), admins=frozenset({"admin"}), **people))


def test_verify_needs_no_guess_at_who_was_eligible_and_holds_the_votes_against_the_record(site, monkeypatch):
    live = Live(site, PROCESS)
    stored = live.start()
    live.send(stored, AddStakeholders("admin", ["other"]))
    live.send(stored, RemoveStakeholders("admin", ["other"]))
    live.decide(stored, "boss", "APPROVED")
    for voter in ("r1", "b1", "r2", "both", "boss", "r3"):
        stored = live.decide(stored, voter, "APPROVED")
    assert stored.request.status == "complete"
    with_other_people(live, groups={"RED": {"other"}})
    monkeypatch.setattr(guessed_members, "RANDOM_GUESSES", 0)
    assert all_is_well(site)
    with site.database.write_connection() as connection:
        connection.execute(
            text("UPDATE history SET events = replace(events, :was, :now)"), {"was": '"count":4', "now": '"count":5'}
        )
    assert not all_is_well(site)


def as_first_released(connection):
    """A stand-in counted as a voter for good, a hand-over knew only whose seat it was, and the form was the first."""
    for id_, snapshot in connection.execute(text("SELECT id, snapshot FROM request")).all():
        _, old = json.loads(snapshot)
        old |= old.pop("visit")
        old.pop("handed_as", None)
        old.pop("migrated_by", None)
        old["past_voters"] = {"$set": [*old.get("past_voters", ()), *old.pop("stood_in", ())]}
        connection.execute(
            text("UPDATE request SET snapshot = :old WHERE id = :id"), {"id": id_, "old": json.dumps(old)}
        )
    for row in connection.scalars(text("SELECT events FROM history")).all():
        old = [[event.pop("type").title().replace("_", ""), event] for event in json.loads(row)[1]]
        connection.execute(
            text("UPDATE history SET events = :old WHERE events = :row"), {"row": row, "old": json.dumps(old)}
        )
    connection.execute(text("UPDATE request_term SET term = 'see/user/other' WHERE term = 'may/user/other'"))
    connection.execute(text("INSERT INTO site_setting VALUES ('requests_outdated', '')"))


def test_an_upgrade_ends_a_stand_ins_view_with_the_leave_and_makes_hand_overs_hold(any_site, clock):
    live = Live(any_site, PROCESS)
    add_absence(any_site, CONSOLE, "boss", "other", clock.now, clock.now + timedelta(days=1))
    voted, handed = live.decide(live.start(), "other", "APPROVED"), live.start()
    live.send(handed, HandOver("admin", "boss", "b1", "Away"))
    with any_site.database.write_connection() as connection:
        as_first_released(connection)
        renew_outdated_requests(connection)
    assert all_is_well(any_site)
    with_other_people(live, managers={"requester": "r1"})
    assert live.found("other") == [voted.id]
    clock.advance(days=1)
    assert live.found("other") == []
    assert get_request(any_site, live["admin"], handed.id).waiting.people == {"b1"}


def test_a_history_in_which_a_stand_in_did_what_is_now_refused_still_verifies(site, clock):
    live = Live(site, PROCESS + "everywhere: {WITHDRAW: {by: requester, next: DONE}}")
    live.decide(live.start(), "requester", "WITHDRAW")
    with site.database.write_connection() as connection:
        last, snapshot = connection.execute(
            text("SELECT events, snapshot FROM history, request WHERE history.sequence = 2")
        ).one()
        _, (vote, taken, _) = events = json.loads(last)
        vote["actor"] = taken["actor"] = "other"
        taken["deciders"].append("other")
        del taken["eligible"]
        snapshot = json.loads(snapshot)
        snapshot[1]["stood_in"] = {"other": {"requester": clock.now.isoformat()}}
        connection.execute(text("UPDATE history SET events = :old WHERE sequence = 2"), {"old": json.dumps(events)})
        connection.execute(text("UPDATE request SET snapshot = :old"), {"old": json.dumps(snapshot)})
        connection.execute(text("INSERT INTO request_term VALUES ('may/user/other', 1)"))
    assert all_is_well(site)


def test_a_request_that_is_reopened_and_closed_in_one_command_has_its_latest_ending(site, clock):
    live = Live(
        site,
        """
states:
  OFFER: {kind: start, outcomes: {DECLINED: {next: CLOSED.NOT_HIRED}}}
  CLOSED: {kind: complete, outcomes: {HIRED: {}, NOT_HIRED: {}, CORRECT: {next: CLOSED.HIRED}, AGAIN: {next: ROUTE}}}
  ROUTE: {outcomes: {WITHDRAWN: {after: 0, next: FILED}}}
  FILED: {kind: complete, outcomes: {ARCHIVE: {next: ARCHIVED}}}
  ARCHIVED: {kind: complete}
""",
    )
    stored = live.decide(live.start(), "admin", "DECLINED")
    for outcome, ending in (("CORRECT", "HIRED."), ("AGAIN", "WITHDRAWN.")):
        clock.advance(days=1)
        stored = get_request(site, live["admin"], live.decide(stored, "admin", outcome).id)
        assert (stored.ending, stored.closed_at) == (ending, clock.now)
    clock.advance(days=1)
    archived = live.decide(stored, "admin", "ARCHIVE")
    assert (archived.ending, archived.closed_at) == (stored.ending, stored.closed_at)
