import pytest

from engine.scenarios.playing.dry_run import DryRun
from engine.scenarios.writing.naming import name_of
from tests.engine.checks.designs import design
from tests.engine.harness import play, steps

ORDER = design("""
    states:
      REVIEW:
        kind: start
        outcomes:
          APPROVED: {next: [CHECK, CLOSED.WON]}
          RETURNED: {next: REVIEW}
          NOTED: {stays: true}
          DROPPED: {ends: cancelled}
      CHECK: {outcomes: {PASSED: {next: CLOSED.WON}}}
      CLOSED: {kind: complete, outcomes: [WON]}
""")


def name(script, taken=(), covered=()):
    script = f"start: {{}}\n{script}"
    return name_of(play(DryRun(ORDER), script), steps(script), taken, covered)


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("decide: APPROVED, next: CHECK\ndecide: PASSED", "Straight through to Won via Check"),
        ("decide: RETURNED\ndecide: APPROVED, next: CLOSED", "Returned at Review, ending in Won"),
        ("decide: DROPPED", "Dropped at Review, ending as cancelled"),
        ("decide: NOTED\ndecide: RETURNED", "Noted at Review and Returned at Review, reaching Review"),
        ("decide: NOTED\ndecide: RETURNED\ndecide: DROPPED", "Noted at Review and 2 more detours, ending as cancelled"),
        ("as: requester, decide: NOTED, refused: not_allowed", "Noted by requester is refused at Review"),
    ],
)
def test_a_name_says_where_the_run_turns_and_ends(script, expected):
    assert name(script) == expected


def test_a_name_leaves_out_what_other_tests_cover_and_is_not_taken():
    wanted = "Returned at Review, reaching Review"
    assert name("decide: NOTED\ndecide: RETURNED", [wanted.upper()], {"REVIEW.NOTED"}) == f"{wanted} (2)"


def test_a_name_says_what_is_new_beyond_a_turn_that_is_covered():
    covered = {"REVIEW", "REVIEW.RETURNED>REVIEW"}
    assert name("decide: RETURNED\ndecide: APPROVED, next: CHECK", (), covered) == (
        "Returned at Review and Approved at Review via Check, reaching Check"
    )


def test_a_run_in_which_no_request_starts_has_a_name():
    script = "start: {state: CHECK}, refused: bad_choice\nwait: 1d"
    assert name_of(play(DryRun(ORDER), script), steps(script), ()) == "A start is refused"
