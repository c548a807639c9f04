from engine.scenarios.covering.coverage import coverage
from tests.engine.checks.designs import design

STATES = """
activities: {NAG: {type: email, to: waiting}}
states:
  REVIEW:
    kind: start
    reminders: {after: 1d, run: NAG}
    outcomes:
      APPROVED: {next: [CLOSED.WON, ASK, SHUT]}
      NOTED: {stays: true}
      EXPIRED: {after: 2d, by: admins, next: CLOSED}
      DROPPED: {child_disabled: true, next: CLOSED}
  ASK: {outcomes: {ANSWERED: {next: previous}}}
  SHUT: {child_disabled: true}
  CLOSED: {kind: complete, outcomes: [WON, LOST]}
everywhere: {WITHDRAW: {next: CLOSED.LOST}}
"""


def covered(*scenarios):
    listed = ", ".join(f"s{number}: [start: {{}}, {steps}]" for number, steps in enumerate(scenarios))
    marks = coverage(design(f"{STATES}scenarios: {{{listed}}}")).marks
    return {key for key, mark in marks.items() if mark == "covered"} - {"REVIEW"}


def test_all_that_is_enabled_is_listed_once_and_in_words():
    result = coverage(design(STATES))
    assert [item.key for item in result.states.uncovered] == ["REVIEW", "ASK", "CLOSED"]
    assert [item.key for item in result.transitions.uncovered] == [
        *("REVIEW.APPROVED>CLOSED.WON", "REVIEW.APPROVED>ASK", "REVIEW.NOTED", "REVIEW.EXPIRED>CLOSED"),
        *("everywhere:WITHDRAW", "ASK.ANSWERED>previous", "CLOSED.WON", "CLOSED.LOST"),
    ]
    assert [item.label for item in result.timers.uncovered] == [
        "Review › Expired, after 2 days",
        "Review: the reminder after 1 day",
    ]


def test_presets_stays_previous_and_everywhere_count():
    assert covered("decide: NOTED", "{decide: APPROVED, next: ASK}, decide: ANSWERED, decide: WITHDRAW") == {
        *("REVIEW.NOTED", "REVIEW.APPROVED>ASK", "ASK", "ASK.ANSWERED>previous"),
        *("everywhere:WITHDRAW", "CLOSED", "CLOSED.LOST"),
    }


def test_a_timer_is_covered_only_by_the_clock():
    assert covered("wait: 2d") - covered("decide: EXPIRED") == {"REVIEW.EXPIRED@timer", "REVIEW@reminder1"}


def test_nothing_counts_that_is_refused_or_comes_after_a_failure():
    assert covered("{decide: APPROVED, refused: choice_needed}, expect: {state: ASK}, decide: NOTED") == set()
