from engine.checks.quick import quick_findings
from tests.engine.checks.designs import codes, design, one_state


def test_an_empty_draft_gets_one_finding():
    assert codes("states: {}") == [("no_start", "")]


def test_a_disabled_start_is_named():
    [finding] = quick_findings(design(one_state(state="child_disabled: true") + "everywhere: {END: {ends: denied}}"))
    assert (finding.code, str(finding.place), finding.fix[:8]) == ("no_start", "A", "Enable A")
