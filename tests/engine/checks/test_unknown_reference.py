from engine.checks.quick import quick_findings
from tests.engine.checks.designs import design


def test_a_missing_name_is_reported_once_and_has_no_consequences():
    process = design("""
        groups: [FINANCE]
        states:
          A: {kind: start, by: group:FINANZE, outcomes: {GO: {next: B}}}
          B: {by: group:finanze, outcomes: {GO: {ends: complete}, NO: {by: group:finance, ends: denied}}}
    """)
    [finding] = quick_findings(process)
    assert "1 other place" in finding.message
    assert "Did you mean Group Finance?" in finding.fix
