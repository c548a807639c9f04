from benchmarks import shapes
from benchmarks.explore import compiled
from engine.scenarios.explore.budget import DEFAULT_BUDGET, Budget
from engine.scenarios.explore.searching.search import explore
from tests.engine.checks.designs import design


def test_voters_and_unread_fields_add_no_states():
    fields = ", ".join(f"f{number}" for number in range(500))
    unread = design(
        f"fields: [{fields}]\nstates: {{A: {{kind: start, edit: [{fields}], outcomes: {{GO: {{ends: complete}}}}}}}}"
    )
    for process in (compiled(shapes.parallel(12)), unread):
        assert len(explore(process, Budget(DEFAULT_BUDGET)).edges()) == 2
