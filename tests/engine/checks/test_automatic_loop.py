from engine.checks.thorough import check
from tests.engine.checks.designs import design, replayed


def test_a_timer_that_would_circle_is_shown_parked():
    process = design("""
        states:
          A: {kind: start, outcomes: {DONE: {ends: complete}, LATE: {after: 2d, next: B}}}
          B: {outcomes: {AGAIN: {after: 0, next: B}}}
    """)
    [finding] = check(process).findings
    assert (finding.code, str(finding.place)) == ("automatic_loop", "B")
    assert replayed(process, finding).request.visit.parked
