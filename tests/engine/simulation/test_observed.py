from datetime import UTC, datetime, timedelta
from random import Random
from statistics import median

import pytest

from engine.formats.logs.choices import LogChoices
from engine.formats.logs.observed import plan_from_log
from engine.formats.logs.reader import read_log
from engine.insights.facts import seconds_to_close
from engine.insights.lives import life_of
from engine.logs.matching import Corrections
from engine.simulation.moving import Mover
from engine.simulation.observed import Observed
from engine.simulation.plan import plan_for, seconds_of
from engine.simulation.results import simulate
from engine.simulation.running import Run
from engine.simulation.traffic import made_up_traffic
from tests.engine.harness import process
from tests.engine.simulation.test_results import EXAMPLES, by_a_date, desk


def lives_of(design, runs):
    return [life_of(design, situation.request, events) for situation, events in runs]


@pytest.mark.parametrize("key", ["STANDARD_JOB_APPLICATION"])
def test_the_real_time_to_close_lies_within_the_range_of_the_plan_that_history_gives(key):
    runs, now = made_up_traffic(EXAMPLES[key], 150, seed=7)
    lives = lives_of(EXAMPLES[key], runs)
    filled = Observed(EXAMPLES[key], lives).filled(now)
    found = simulate(EXAMPLES[key], plan_for(filled.plan.plain(), EXAMPLES[key])).median_hours_to_close
    assert filled.median_hours_to_close == median(seconds_to_close(life) for life in lives if life.closed) / 3600
    assert found.low <= filled.median_hours_to_close <= found.high < 3 * found.low


def history(design, plan):
    run = Run(Mover(design, plan), plan, 0, keeps_cases=True)
    run.play(lambda _: True)
    return lives_of(design, run.histories()), datetime.fromtimestamp(run.now, UTC)


@pytest.mark.parametrize("key", ["STANDARD_JOB_APPLICATION", "CHANGE_REQUEST", "LEAVE_REQUEST", "LEGAL_REVIEW"])
def test_a_plan_from_one_period_foretells_the_time_to_close_of_the_next(key):
    design = EXAMPLES[key]
    truth = {
        "arrivals_per_day": 8,
        "seed": 5,
        "states": {path: {"delay": "5h", "spread": 1.5} for path in design.states},
    }
    earlier, then = history(design, plan_for(truth | {"days": 40}, design))
    both, _ = history(design, plan_for(truth | {"days": 80}, design))
    later = median(seconds_to_close(life) for life in both if life.closed and life.started > then) / 3600
    plan = Observed(design, earlier).filled(then).plan
    found, unwidened = (simulate(design, each) for each in (plan, plan.model_copy(update={"based_on": None})))
    stated, of_runs = found.median_hours_to_close, unwidened.median_hours_to_close
    assert stated.low <= later <= stated.high
    assert stated.low < of_runs.low < stated.mean == of_runs.mean < of_runs.high < stated.high


def test_a_delay_is_not_taken_for_a_queue():
    plan = plan_for({"arrivals_per_day": 8, "days": 60, "states": {"A": {"delay": "1bd"}}}, desk())
    found = Observed(desk(), history(desk(), plan)[0]).filled().plan.states["A"]
    assert seconds_of(desk(), found.work) == 0
    assert seconds_of(desk(), found.delay) == pytest.approx(8 * 3600, rel=0.15)


def test_how_far_ahead_dates_lie_is_found_again_from_their_deadlines():
    design = by_a_date("before: 2d")
    plan = plan_for({"arrivals_per_day": 5, "days": 60, "fields": {"day": {"3": 1, "20": 3}}}, design)
    found = Observed(design, history(design, plan)[0]).filled().plan
    assert found.fields["day"] == pytest.approx({"3": 25, "20": 75}, abs=8)


def test_the_work_and_the_people_behind_a_queue_are_found_again():
    design = desk("DONE: {by: group:DESK, next: END}, AGAIN: {by: group:DESK, next: A}")
    state = {"work": "30m", "outcomes": {"DONE": 80, "AGAIN": 20}}
    plan = plan_for({"arrivals_per_day": 30, "days": 60, "people": {"DESK": 3}, "states": {"A": state}}, design)
    found = Observed(design, history(design, plan)[0]).filled().plan
    assert (found.people, found.arrivals_per_day) == ({"DESK": 3}, pytest.approx(30, rel=0.06))
    assert seconds_of(design, found.states["A"].work) == pytest.approx(1800, rel=0.1)
    assert found.states["A"].outcomes == pytest.approx({"DONE": 80, "AGAIN": 20}, abs=3)


@pytest.mark.parametrize(("visible_to", "is_told"), [("", True), ("visible_to: admins", False)])
def test_a_plan_never_holds_the_values_of_a_restricted_field(visible_to, is_told):
    design = process(f"""
fields: {{pay: {{type: number, {visible_to}}}}}
states:
  A: {{kind: start, outcomes: {{GO: {{by: admins, when: {{pay: {{gt: 5}}}}, next: END}}}}}}
  END: {{kind: complete}}""")
    assert bool(Observed(design, lives_of(design, made_up_traffic(design, 10).lives)).filled().plan.fields) == is_told


def test_a_log_gives_arrivals_shares_and_work(tmp_path):
    design = process("""
groups: {DESK: {}}
states:
  CHECK: {kind: start, outcomes: {OK: {by: group:DESK, next: PAY}, NO: {by: group:DESK, ends: denied}}}
  PAY: {outcomes: {PAID: {by: admins, ends: complete}}}""")
    random, rows = Random(1), ["case,activity,start,end"]
    for case in range(200):
        at = datetime(2024, 1, 8, 9, tzinfo=UTC) + timedelta(weeks=case // 50, days=case % 5)
        for activity in ["Check", "Pay"] if case % 4 else ["Check"]:
            at += timedelta(minutes=random.randrange(60))
            rows.append(f"{case},{activity},{at},{(at := at + timedelta(minutes=20))}")
    (tmp_path / "log.csv").write_text("\n".join(rows))
    log, _ = read_log(tmp_path / "log.csv", "log.csv", LogChoices(), lambda *_: True)
    plan = plan_from_log(design, log, Corrections()).plan
    assert plan.arrivals_per_day == pytest.approx(10, rel=0.06)
    assert plan.states["CHECK"].outcomes == {"OK": 75, "NO": 25}
    assert (plan.states["PAY"].work, seconds_of(design, plan.states["PAY"].delay)) == (
        "20m",
        pytest.approx(1800, rel=0.2),
    )
    assert plan_from_log(desk(), log, Corrections()) is None
