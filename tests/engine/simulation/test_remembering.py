import pytest

from engine.simulation.office import deciding_groups
from engine.simulation.plan import plan_for
from engine.simulation.remembering import RememberingMover
from engine.simulation.results import simulate
from engine.simulation.running import Run
from tests.engine.checks import small_processes, small_tracks
from tests.engine.checks.small_forms import small_form
from tests.engine.checks.small_lines import small_line
from tests.engine.simulation.test_results import EXAMPLES
from tests.engine.simulation.timed import TIMED
from tests.seeds import seeds

DESIGNS = EXAMPLES | TIMED


def slow_plan(design, spare=1, **more):
    states = {path: {"work": "50m", "delay": "2bd"} for path in design.states}
    people = {group: least + spare for group, least in deciding_groups(design).items()}
    return plan_for({"arrivals_per_day": 3, "days": 40, "runs": 1, "people": people, "states": states} | more, design)


def figures(plain, path=()):
    if not isinstance(plain, dict):
        return {path: plain}
    parts = (figures(each, (*path, key)) for key, each in plain.items() if key != "ranges")
    return {key: figure for part in parts for key, figure in part.items()}


def assert_as_afresh(design, plan):
    """But for the last digit, since a real moment has only microseconds."""
    found, afresh = (figures(simulate(design, plan, remembers=each).plain()) for each in (True, False))
    assert found == pytest.approx(afresh, abs=0.00011)


@pytest.mark.parametrize("key", [key for key in DESIGNS if key != "LEAVE_REQUEST"])
def test_remembering_the_step_changes_no_result(key):
    assert_as_afresh(DESIGNS[key], slow_plan(DESIGNS[key]))


@pytest.mark.parametrize("seed", seeds(3))
def test_nor_does_it_in_random_processes(seed):
    designs = [small_processes.small_process(seed, flavour) for flavour in small_processes.FLAVOURS]
    designs += [small_tracks.small_tracks(seed, flavour) for flavour in small_tracks.FLAVOURS]
    for design in (*designs, small_line(seed), small_form(seed)):
        assert_as_afresh(design, slow_plan(design, arrivals_per_day=1, days=25))


def test_working_days_between_dates_are_those_of_the_first_day_which_changes_little():
    design = EXAMPLES["LEAVE_REQUEST"]
    plan = slow_plan(design, 5, arrivals_per_day=20, days=100)
    found, afresh = simulate(design, plan), simulate(design, plan, remembers=False)
    assert found.mean_hours_to_close.mean == pytest.approx(afresh.mean_hours_to_close.mean, rel=0.05)
    for key, state in afresh.states.items():
        assert found.states[key].visits.mean == pytest.approx(state.visits.mean, abs=0.03 * afresh.arrived.mean)


@pytest.mark.parametrize("key", DESIGNS)
def test_a_year_takes_few_real_steps_however_many_people_there_are(key):
    design = DESIGNS[key]
    plan = slow_plan(design, 20, arrivals_per_day=40, days=250)
    mover = RememberingMover(design, plan)
    counts = Run(mover, plan, 0).play(lambda _: True)
    assert mover.steps < sum(state.visits for state in counts.states.values()) / 5
