from benchmarks.explore import parallel
from engine.scenarios.explore.budget import DEFAULT_BUDGET
from engine.scenarios.explore.search import explore
from tests.engine.checks.designs import design


def test_voters_and_unread_fields_add_no_states():
    fields = ", ".join(f"f{number}" for number in range(500))
    unread = design(
        f"fields: [{fields}]\nstates: {{A: {{kind: start, edit: [{fields}], outcomes: {{GO: {{ends: complete}}}}}}}}"
    )
    for process in (parallel(12), unread):
        assert len(explore(process, DEFAULT_BUDGET).edges()) == 2
