from math import factorial

import pytest

from engine.definition.compile import compile_document
from engine.examples import examples
from engine.progress import Stopped
from engine.simulation.plan import plan_for
from engine.simulation.results import simulate
from engine.simulation.words import warnings_of
from tests.engine.harness import process

EXAMPLES = {key: each for document in examples() for key, each in compile_document(document).items()}


def desk(outcomes="DONE: {by: group:DESK, next: END}", more="", actions=""):
    states = f"A: {{kind: start, {more} outcomes: {{{outcomes}}}}}, END: {{kind: complete}}, OUT: {{kind: cancelled}}"
    return process(f"groups: {{DESK: {{}}}}\nactions: {{{actions}}}\nstates: {{{states}}}")


def by_a_date(span):
    return process(f"""
fields: {{day: {{type: date, required: true}}}}
states:
  A:
    kind: start
    due_in: {{field: day, {span}}}
    outcomes: {{DONE: {{by: admins, ends: complete}}, LATE: {{after: due, next: MOVE}}}}
  MOVE: {{by: admins, edit: day, outcomes: {{AGAIN: {{next: A}}}}}}""")


def simulated(design, arrivals, people, state=None, **more):
    plan = {"arrivals_per_day": arrivals, "people": {"DESK": people}, "states": {"A": {"work": "30m", **(state or {})}}}
    return simulate(design, plan_for({"days": 50, "runs": 3} | plan | more, design))


def erlang_wait(arrivals, work, people):
    load = arrivals * work
    queued = load**people / factorial(people) / (1 - load / people)
    return queued / (queued + sum(load**n / factorial(n) for n in range(people))) * work / (people - load)


@pytest.mark.parametrize(("people", "arrivals"), [(1, 12), (3, 40), (10, 128)])
def test_one_queue_agrees_with_the_formula_for_m_m_c(people, arrivals):
    found = simulated(desk(), arrivals, people, days=250, runs=None)
    wait = found.states["A"].mean_wait_minutes
    assert wait.mean == pytest.approx(erlang_wait(arrivals / 480, 30, people), rel=0.1)
    assert wait.low < wait.mean < wait.high
    assert found.groups["DESK"].busy.mean == pytest.approx(arrivals * 30 / 480 / people, rel=0.02)
    assert not found.growing


def test_the_seed_decides_everything():
    assert simulated(desk(), 10, 1) == simulated(desk(), 10, 1) != simulated(desk(), 10, 1, seed=2)


@pytest.mark.parametrize(
    ("arrivals", "people", "grows"), [(15, 1, False), (18, 1, True), (170, 10, True), (2, 1, False)]
)
def test_a_queue_that_never_stops_growing_is_called_that(arrivals, people, grows):
    found = simulated(desk(), arrivals, people, days=250 // people)
    assert found.growing == ["A"] * grows
    assert any("never stops growing" in each for each in warnings_of(desk(), found)) == grows


def test_a_timer_keeps_an_overloaded_queue_short():
    found = simulated(desk("DONE: {by: group:DESK, next: END}, EXPIRE: {after: 1bd, next: OUT}"), 32, 1)
    assert not found.growing
    assert found.states["OUT"].visits.mean > found.states["END"].visits.mean > 0
    assert found.states["A"].mean_stay_minutes.high <= 480


def test_a_quorum_takes_the_work_of_each_voter():
    design = desk("DONE: {needs: TWO, next: END}", actions="TWO: {by: group:DESK, count: 2}")
    found = simulated(design, 10, 10)
    assert found.groups["DESK"].busy.mean == pytest.approx(10 * 2 * 30 / 480 / 10, rel=0.1)
    assert found.states["A"].mean_stay_minutes.mean == pytest.approx(45, rel=0.1)  # the slower of two
    alone = simulated(design, 10, 1)
    assert alone.stuck == alone.arrived
    assert "get stuck in A" in next(warnings_of(design, alone))


def test_overdue_requests_are_those_whose_delay_outlasts_the_deadline():
    found = simulated(desk(more="due_in: 2bh,"), 20, 1, {"work": "0", "delay": "2h"})
    assert found.overdue.mean / found.arrived.mean == pytest.approx(0.368, abs=0.03)
    assert found.groups["DESK"].busy.high == 0


def test_shares_decide_outcomes_and_the_next_state():
    design = desk("DONE: {by: group:DESK, next: [END, OUT]}, AGAIN: {by: group:DESK, next: A}")
    found = simulated(design, 20, 5, {"outcomes": {"done": 80, "AGAIN": "20%"}, "next": {"END": 3, "OUT": 1}})
    visits = [found.states[key].visits.mean / found.arrived.mean for key in ("A", "END", "OUT")]
    assert visits == pytest.approx([1.25, 0.75, 0.25], abs=0.03)


def test_planned_values_decide_conditions():
    design = process("""
fields: {amount: {type: number}}
states:
  A: {kind: start, outcomes: {GO: {after: 0, next: [{to: BIG, when: {amount: {gt: 100}}}, {to: END, otherwise: true}]}}}
  BIG: {kind: complete}
  END: {kind: complete}""")
    found = simulate(
        design, plan_for({"arrivals_per_day": 20, "runs": 1, "fields": {"amount": {"5": 9, "101": 1}}}, design)
    )
    assert found.states["BIG"].visits.mean / found.arrived.mean == pytest.approx(0.1, abs=0.015)


def test_no_deadline_has_passed_when_its_made_up_date_is_given():
    found = simulate(by_a_date("before: 10bd"), plan_for({"arrivals_per_day": 5, "runs": 1}, by_a_date("before: 10bd")))
    assert found.states["MOVE"].visits.high == 0 < found.closed.low


def test_a_plan_says_how_far_ahead_a_date_lies_and_one_that_has_run_out_is_given_anew():
    design = by_a_date("before: 3d")
    found = simulate(design, plan_for({"arrivals_per_day": 20, "fields": {"day": {"1": 1, "+9": 3}}}, design))
    assert found.states["MOVE"].visits.mean / found.arrived.mean == pytest.approx(1 / 3, abs=0.1)
    assert found.closed == found.arrived


def test_tracks_run_at_once_and_are_planned_by_path():
    track = "{states: {DO: {kind: start, outcomes: {DONE: {by: group:%s, ends: complete}}}}}"
    design = process(f"""
groups: {{IT: {{}}, HR: {{}}}}
states:
  A:
    kind: start
    tracks: {{IT: {track % "IT"}, HR: {track % "HR"}}}
    outcomes: {{READY: {{after: 0, when: {{tracks: {{all: complete}}}}, next: END}}}}
  END: {{kind: complete}}""")
    plan = {"arrivals_per_day": 10, "days": 60, "runs": 3, "people": {"IT": 9, "HR": 9}}
    found = simulate(design, plan_for(plan | {"states": {"IT/DO": {"work": "1h"}, "hr/do": {"work": "1h"}}}, design))
    assert found.mean_minutes_to_close.mean == pytest.approx(90, rel=0.07)


def test_it_stops_when_told_to():
    with pytest.raises(Stopped):
        simulate(desk(), plan_for({"arrivals_per_day": 40}, desk()), lambda done, total: done < total / 2)


def test_shares_decide_the_start_state():
    ends = "outcomes: {GO: {after: 0, ends: complete}}"
    design = process(f"states: {{A: {{kind: start, {ends}}}, B: {{kind: start, {ends}}}}}")
    found = simulate(design, plan_for({"arrivals_per_day": 10, "runs": 1, "starts": {"a": 9, "B": 1}}, design))
    assert found.states["B"].visits.mean / found.arrived.mean == pytest.approx(0.1, abs=0.02)
