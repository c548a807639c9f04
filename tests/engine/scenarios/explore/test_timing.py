from engine.scenarios.explore.budget import DEFAULT_BUDGET, Budget
from engine.scenarios.explore.telling_apart.timing import Timetables
from tests.engine.checks.designs import design


def winners(first, second):
    timers = f"FIRST: {{after: {first}, ends: complete}}, SECOND: {{after: {second}, ends: denied}}"
    process = design(f"states: {{A: {{kind: start, outcomes: {{{timers}}}}}}}")
    timetables = Timetables(process, bool, Budget(DEFAULT_BUDGET)).of(process.states["A"])
    return {min(timetable.ahead[0]) for timetable in timetables}


def test_only_working_time_against_plain_time_can_fall_due_in_either_order():
    assert winners("2d", "3d") == winners("2bd", "3bd") == {"FIRST"}
    assert winners("2bd", "3d") == {"FIRST", "SECOND"}
