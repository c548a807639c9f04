from engine.checks.quick import quick_findings
from tests.engine.checks.designs import codes, design, one_state
from tests.engine.harness import process


def test_an_empty_draft_gets_one_finding():
    assert codes("states: {}") == [("no_start", "")]


def test_a_disabled_start_is_named():
    [finding] = quick_findings(design(one_state(state="child_disabled: true") + "everywhere: {END: {ends: denied}}"))
    assert (finding.code, str(finding.place), finding.fix[:8]) == ("no_start", "A", "Enable A")


def test_a_track_needs_no_start_however_deep_it_lies_in_a_disabled_state():
    design = process("""
    states:
      A: {kind: start, outcomes: {GO: {ends: complete}}}
      H: {child_disabled: true, tracks: {T: {states: {S: {kind: start, tracks: {U: {states: {Z: {}}}}}}}}}
    """)
    assert [finding.code for finding in quick_findings(design) if finding.severity == "error"] == []
