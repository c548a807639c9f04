"""Stored requests with several visits at once."""

import re

import pytest
from sqlalchemy import select

from engine.operations.access import CONSOLE
from engine.operations.administration.stuck_requests import Cause, troubled_processes
from engine.operations.administration.verifying import verify_requests
from engine.operations.errors import NotFound
from engine.operations.people.leaving.seats import requests_seating
from engine.operations.people.members import add_members
from engine.operations.requests import acting
from engine.operations.requests.mail.digest import digest_for
from engine.operations.requests.once_waiting import once_waited_for
from engine.operations.requests.opening import get_request
from engine.operations.requests.redesigning.replay import replay_recent
from engine.operations.requests.starting import startable_processes
from engine.run.commands import HandOver, Move
from engine.run.history.events import Taken, Voted
from engine.store.tables.people import Account
from engine.store.tables.requests import HistoryRow
from tests.engine.operations.requests.test_acting import at_once, happened, refusal_of
from tests.engine.run.test_tracks import BALLOTS, NESTED, holder, track
from tests.live import Live

TWO_STEPS = holder(track("ON: {next: T}", more="T: {by: group:RED, outcomes: {DONE: {ends: complete}}}"))


def test_people_who_decide_in_different_tracks_at_once_all_succeed_and_it_joins_once(any_site):
    live = Live(any_site, BALLOTS)
    stored = live.start()

    def vote(site, ballot):
        return acting.decide(site, live[ballot[0]], stored.id, ballot[1], revision=stored.request.revision)

    results = at_once(any_site, vote, [("r1", "X/DONE"), ("r2", "X/DONE"), ("b1", "Y/DONE"), ("both", "Y/DONE")])
    assert sorted(view.request.status for view in results) == ["complete", "open", "open", "open"]
    assert sorted(event.outcome for event in happened(live, stored, Taken)) == ["ALL", "DONE", "DONE"]
    assert list(verify_requests(any_site)) == [(stored.id, [], "")]


def test_whoever_lost_a_race_in_a_track_is_told_so_though_they_no_longer_see_it(site):
    live = Live(site, holder())
    stored = live.start()
    live.decide(stored, "r1", "X/DONE")
    seen = {"revision": stored.request.revision}
    assert refusal_of(live.decide, stored, "r2", "X/FAIL", **seen).code == "stale"
    with pytest.raises(NotFound):
        live.decide(stored, "other", "X/FAIL", **seen)
    assert live.decide(stored, "b1", "Y/DONE", **seen).request.status == "complete"


def test_rows_and_searches_go_by_path_and_only_the_top_level_counts_as_entering(site, clock):
    live = Live(site, TWO_STEPS)
    stored, other = live.start(), live.start()
    clock.advance(hours=1)
    assert live.decide(stored, "r1", "X/ON").entered_at == stored.entered_at
    found = [live.found("admin", process="P", state=state) for state in ("A", "X/S", "X/T")]
    assert found == [[other.id, stored.id], [other.id], [stored.id]]
    live.decide(stored, "b1", "Y/FAIL")
    assert live.found("admin", state="X/T") == []
    moves = select(HistoryRow.state, HistoryRow.next_state, HistoryRow.status).where(HistoryRow.outcome.is_not(None))
    with site.database.read_connection() as connection:
        rows = connection.execute(moves.order_by(HistoryRow.sequence)).all()
    assert rows == [("X/S", "X/T", "open"), ("Y/S", None, "denied"), ("A", "B", "open")]


def test_someone_whose_track_was_stopped_once_was_waited_for(site):
    live = Live(site, holder().replace("B: {outcomes", "B: {by: admins, outcomes"))
    stored = live.decide(live.start(), "b1", "Y/FAIL")
    assert [once_waited_for(site, live[name], stored.id) for name in ("r1", "other")] == [True, False]


def test_the_cause_of_a_stuck_track_is_named_and_a_seat_in_a_track_is_found(site):
    live = Live(site, holder(track(state="by: group:EMPTY")))
    stored = live.start()
    [trouble] = troubled_processes(site, CONSOLE)
    assert trouble.causes == [(Cause("group", "Empty"), 1)]
    with site.database.read_session() as session:
        seated = requests_seating(site, session.connection(), live.process_id, session.get(Account, live["b1"].id))
        assert [each.id for each in seated] == [stored.id]


@pytest.mark.parametrize("how", ["handed", "joined"])
def test_a_seat_in_a_track_that_an_admin_gave_themselves_marks_their_vote(site, how):
    live = Live(site, TWO_STEPS)
    stored = live.start()
    if how == "handed":
        live.send(stored, HandOver("admin", "b1", "admin", "Away", track="Y"))
    else:
        add_members(site, live["admin"], "P", "BLUE", ["admin"])
    live.decide(stored, "r1", "X/ON")
    live.decide(stored, "admin", "y/done")
    assert [vote.intervention for vote in happened(live, stored, Voted)] == [None, "by_voter"]


def test_interventions_by_level_are_verified_and_replayed(site):
    live = Live(site, NESTED)
    stored = live.start()
    live.send(stored, HandOver("admin", "both", "other", "Away"))
    live.send(stored, HandOver("admin", "other", "boss", "Away too", track="Y"))
    live.decide(stored, "other", "X/IN/DONE")
    live.send(stored, Move("admin", "X/S", "Again"))
    assert get_request(site, live["admin"], stored.id).active == ["X/S", "X/IN/S", "Y/S"]
    live.decide(stored, "boss", "Y/DONE")
    assert list(verify_requests(site)) == [(stored.id, [], "")]
    assert replay_recent(site, live["admin"], "P") == (1, [], 0, 0)


def test_a_replay_says_in_which_track_a_draft_would_go_otherwise(site):
    live = Live(site, holder())
    live.decide(live.start(), "r1", "X/DONE")
    live.draft(holder(track("DONE: {next: T}", more="T: {}")))
    [(_, difference)] = replay_recent(site, live["admin"], "P").changed
    assert difference[1:] == ("X/S", "X closed as Complete by Done.", "Now it would go to X › T by Done.")


def test_the_digest_names_the_tracks_that_wait_for_its_reader_and_the_earliest_due_date(site):
    live = Live(site, holder(track(state="by: group:RED, due_in: 1d")))
    live.start(title="Desk")
    with site.database.write_session() as session:
        session.get(Account, live["r1"].id).digest_zone = "UTC"
    assert digest_for(site, "r1").text.startswith("Desk · P · X › S\nDue: ")


def test_a_piece_is_neither_offered_nor_started(site):
    live = Live(site, holder(settings="started_by: nobody"))
    assert startable_processes(site, live["admin"]) == []
    assert "only as part of other processes" in refusal_of(live.start, "admin").message


def test_a_track_that_a_file_spells_in_another_case_is_the_same_track(site):
    live = Live(site, NESTED)
    respelled = re.sub(r"\b[XY](?=:)", lambda key: key[0].lower(), NESTED)
    assert respelled != NESTED
    assert live.publish(respelled) == 1
