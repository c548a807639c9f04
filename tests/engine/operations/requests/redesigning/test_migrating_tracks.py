"""Migration, level by level."""

import random

import pytest

from engine.operations.administration.verifying import verify_requests
from engine.operations.errors import Invalid
from engine.operations.requests.redesigning.migration import may_replace, migrate_requests, removed_states
from engine.operations.requests.timers import fire_due_timers
from engine.run.commands import Wait
from engine.run.history.events import Noted
from engine.run.history.visits import visits
from engine.run.migration.fate import can_return_to, fate_of
from engine.run.migration.plan import Migration, enabled_state
from engine.scenarios.replaying.rebuilding import rebuild
from tests.engine.harness import one_state
from tests.engine.operations.requests.redesigning.test_migration import migrate, opened
from tests.engine.operations.requests.test_acting import happened, refusal_of
from tests.engine.run.test_tracks import BALLOTS, holder, track
from tests.live import Live
from tests.operating.test_verifying import random_life
from tests.random_processes import random_command, random_process


@pytest.fixture(autouse=True)
def every_request_fits_its_history(site):
    yield
    assert [verdict for verdict in verify_requests(site) if verdict.differences or verdict.unproven] == []


def test_an_added_track_starts_and_a_removed_one_stops(site):
    live = Live(site, holder())
    stored = live.start()
    noting = "activities: {NOTE: {type: note, text: Begun}}"
    live.publish(holder(y=track(state="by: group:BLUE, on_enter: NOTE"), settings=noting).replace("Y: ", "Z: "))
    report = migrate(live)
    assert (report.removed_states, report.started_tracks, report.stopped_tracks) == ([], {"Z": 1}, {"Y": 1})
    after = opened(live, stored)
    assert [(visit.state, visit.stopped) for visit in after.visits] == [
        ("A", False),
        ("X/S", False),
        ("Y/S", True),
        ("Z/S", False),
    ]
    assert [(event.track, event.text) for event in happened(live, stored, Noted)] == [("Z", "Begun")]
    assert refusal_of(live.decide, stored, "r1", "X/DONE", revision=stored.request.revision).code == "stale"
    live.decide(stored, "r1", "X/DONE")
    assert live.decide(stored, "b1", "Z/DONE").request.status == "complete"


def test_switching_off_the_last_open_track_joins_and_switching_one_on_starts_it(site):
    off = track(settings="child_disabled: true")
    live = Live(site, holder(y=off))
    stored = live.start()
    live.publish(holder(x=off))
    migrate(live)
    assert opened(live, stored).tracks == {"X": "skipped", "Y": "open"}
    live.publish(holder(off, off))
    assert migrate_requests(site, live["admin"], "P", 2, 3, keep_votes=True).moves_by_status == {
        ("A", "END", "complete"): 1
    }


def test_a_closed_or_skipped_track_stays_so_even_if_its_state_is_gone(site):
    live = Live(site, holder(track(settings="when: {amount: {gt: 5}}")))
    skipped, closed = live.start(data={"amount": 1}), live.decide(live.start(), "r1", "X/DONE")
    live.publish(holder(track().replace("S:", "T:")))
    assert migrate(live).migrated == 2
    assert [opened(live, each).tracks["X"] for each in (skipped, closed)] == ["skipped", "complete"]


def test_a_removed_state_in_a_track_needs_a_mapping_within_that_track(site):
    live = Live(site, holder())
    stored = live.start()
    live.publish(holder(track().replace("S:", "T:")))
    assert migrate(live).unmapped == {"X/S": 1}
    for outside in ("B", "Y/S"):
        with pytest.raises(Invalid, match="outside the track"):
            migrate(live, states={"X/S": outside})
    assert migrate(live, states={"x/s": "x/t"}).moves_by_status["X/S", "X/T", "open"] == 1
    assert opened(live, stored).active == ["X/T", "Y/S"]


@pytest.mark.parametrize(("keep_votes", "status"), [(True, "complete"), (False, "open")])
def test_tracks_and_their_votes_go_on_under_a_renamed_holder(site, keep_votes, status):
    live = Live(site, BALLOTS)
    stored = live.start()
    for name, outcome in (("r1", "X/DONE"), ("r2", "X/DONE"), ("b1", "Y/DONE")):
        live.decide(stored, name, outcome)
    live.publish(BALLOTS.replace("A: {kind", "C: {kind").replace("next: A", "next: C"))
    report = migrate(live, states={"A": "C"}, keep_votes=keep_votes)
    assert (report.with_votes, report.voided_votes, report.started_tracks) == (1, int(not keep_votes), {})
    assert live.decide(stored, "both", "Y/DONE").request.status == status


def test_states_that_became_a_track_go_on_inside_it_and_still_know_the_way_back(site):
    live = Live(site, one_state("ASK: {next: B}").replace("BACK: {next: A}", "BACK: {next: previous}"))
    stored = live.decide(live.start(), "admin", "ASK")
    inner = track("ASK: {next: B}", more="B: {outcomes: {BACK: {next: previous}}}")
    live.publish(
        holder(inner)
        .replace("\n  A:", "\n  H:")
        .replace("\n  B: {outcomes: {AGAIN: {next: A}}}", "")
        .replace("}}, next: B}", "}}, next: END}")
    )
    assert migrate(live, states={"A": "X/S", "B": "X/B"}).started_tracks == {"Y": 1}
    assert opened(live, stored).active == ["X/B", "Y/S"]
    assert live.decide(stored, "admin", "X/BACK").active == ["X/S", "Y/S"]


def test_a_new_timer_counts_from_the_start_of_its_own_tracks_visit(site, clock):
    def design(timer=""):
        return holder(track("ON: {next: T}", more=f"T: {{outcomes: {{DONE: {{ends: complete}}, {timer}}}}}"))

    live = Live(site, design())
    stored = live.start()
    clock.advance(days=2)
    live.decide(stored, "r1", "X/ON")
    clock.advance(days=2)
    live.decide(stored, "b1", "Y/DONE")
    live.publish(design("LATE: {after: 3d, ends: denied}"))
    assert migrate(live).timers_fired == 0
    clock.advance(days=1)
    fire_due_timers(site)
    assert opened(live, stored).request.state == "B"


@pytest.mark.parametrize(("edit", "moves"), [("", 0), ("edit: tag", 1)])
@pytest.mark.parametrize("needed_in", ["a track", "the state after the join"])
def test_a_blank_that_no_track_can_fill_keeps_a_request_on_its_version(site, needed_in, edit, moves):
    live = Live(site, holder())
    live.start()
    ways = "[{to: T, when: {tag: {eq: a}}}, {to: T, otherwise: true}]"
    x = track("ON: {next: U}", more=f"U: {{outcomes: {{ON: {{next: {ways}}}}}}}, T: {{kind: complete}}")
    y = track(state=f"by: group:BLUE, {edit}")
    later = holder(y=y).replace("AGAIN: {next: A}", f"AGAIN: {{next: {ways.replace('T', 'END')}}}")
    live.publish(holder(x, y) if needed_in == "a track" else later)
    assert migrate(live).migrated == moves


def test_a_random_life_goes_on_in_any_other_design_and_is_rebuilt_from_its_history():
    moved = 0
    for seed in range(0, 120, 3):
        chance, run, target = random.Random(seed), random_life(seed, False), random_process(seed + 1, tracks=True)
        if run.request is None or run.send(Wait()).refusal or run.request.status != "open":
            continue
        enabled = [key for key in target.states if enabled_state(target, key)]
        states = {
            old: chance.choice([new for new in enabled if may_replace(old, new)])
            for old in removed_states(run.process, target)
        }
        back = {old: new for old, new in states.items() if can_return_to(target, new)}
        _, carried = fate_of(run.situation, 1, run.history, Migration("admin", target, 2, states, True, "", back))
        if carried:
            versions, moved = {1: run.process, 2: target}, moved + 1
            run.process, run.request = target, carried.after.request
            run.entries.append(carried.events)
            run.history += carried.events
            for _ in range(5):
                run.send(random_command(chance, run.situation))
            running = {each.request.state for each in run.situation.running() if each.request.status == "open"}
            assert {visit.state for visit in visits(run.history) if not visit.ended} == running, seed
            assert rebuild(versions.get, 1, run.entries, run.situation) == run.request, seed
    assert moved > 10
