import pytest

from engine.run.commands import Decide
from tests.engine.harness import play, refusal_code


def going(options, more=""):
    return f"""
    activities: {{FIRST: {{type: note}}, SECOND: {{type: note}}}}
    states:
      A: {{kind: start, edit: amount, outcomes: {{GO: {{next: [{options}], {more}}}}}}}
      B: {{outcomes: {{GO: {{next: A}}}}}}
      C: {{outcomes: {{GO: {{next: A}}}}}}
      OFF: {{child_disabled: true}}
      Z: {{kind: complete, outcomes: {{WON: {{}}, LOST: {{ends: denied}}}}}}
    """


def test_a_state_offers_its_own_outcomes_in_order_and_then_those_from_everywhere():
    play(
        """
        states: {A: {kind: start, outcomes: {Y: {next: A}, OFF: {child_disabled: true, next: A}, X: {next: A}}}}
        everywhere: {DROP: {ends: cancelled}, ALSO: {next: A}}
        """,
        "start: {}\nexpect: {offered: [Y, X, DROP, ALSO]}",
    )


def test_a_state_disables_or_replaces_an_everywhere_outcome_by_listing_its_key():
    play(
        """
        states:
          A: {kind: start, outcomes: {drop: {by: manager, next: B}, GO: {next: B}}}
          B: {outcomes: {DROP: {child_disabled: true}, GO: {next: A}}}
        everywhere: {DROP: {by: requester, ends: cancelled}}
        """,
        """start: {}
        expect: {offered: [DROP, GO], waiting_for: [boss, admin]}
        as: requester, decide: DROP, refused: not_allowed
        as: boss, decide: DROP
        expect: {state: B, offered: [GO]}""",
    )


@pytest.mark.parametrize(
    "process",
    [going("B", "when: {amount: {gt: 1}}"), going("B", "when: {size: {eq: S}}"), going("OFF"), going("B", "after: 1d")],
    ids=["when is false", "when is unknown", "only disabled states", "only the clock"],
)
def test_an_outcome_is_left_out(process):
    play(process, "start: {data: {amount: 1}}\nexpect: {offered: []}\ndecide: GO, refused: not_offered")


def test_with_one_usable_option_the_request_moves():
    options = "OFF, {to: B, when: {amount: {gt: 1}}}, C"
    play(going(options), "start: {data: {amount: 1}}\ndecide: GO\nexpect: {state: C}")


def test_with_several_usable_options_the_decider_chooses():
    play(going("B, C"), "start: {}\ndecide: GO, refused: choice_needed\ndecide: GO, next: c\nexpect: {state: C}")


def test_otherwise_is_usable_only_if_no_other_option_holds_not_even_one_to_a_disabled_state():
    play(
        going("{to: OFF, when: {amount: {gt: 1}}}, {to: B, otherwise: true}"),
        """start: {data: {amount: 2}}
        decide: GO, refused: no_route
        decide: GO, data: {amount: 1}
        expect: {state: B}""",
    )


def test_of_options_with_the_same_destination_and_preset_the_first_stands_for_all():
    play(going("{to: B, then: FIRST}, {to: b, then: SECOND}"), "start: {}\ndecide: GO\nexpect: {ran: [FIRST]}")
    play(going("Z.WON, Z.LOST"), "start: {}\ndecide: GO, refused: choice_needed")


@pytest.mark.parametrize("destination", ["C", "OFF", "previous"])
def test_a_decision_is_refused_if_any_options_when_is_unknown(destination):
    play(
        going(f"B, {{to: {destination}, when: {{amount: {{gt: 1}}}}}}"), "start: {}\ndecide: GO, refused: missing_value"
    )


def test_next_names_an_option_by_its_exact_path_or_else_by_its_state():
    play(going("Z.WON, Z"), "start: {}\ndecide: GO, next: Z\nexpect: {status: open}")
    play(going("Z.LOST, B"), "start: {}\ndecide: GO, next: Z\nexpect: {status: denied}")
    play(going("Z.WON, Z.LOST"), "start: {}\ndecide: GO, next: Z, refused: bad_choice")


DETOURS = """
states:
  A: {kind: start, outcomes: {ASK: {next: ROUTER}, GO: {next: B}, BACK: {next: previous}}}
  B: {outcomes: {ASK: {next: Q}}}
  ROUTER: {outcomes: {ON: {after: 0, next: Q}}}
  Q: {outcomes: {BACK: {next: previous}, AGAIN: {next: Q}, SPIN: {next: ROUTER}, ASK: {next: R}}}
  R: {outcomes: {BACK: {next: [previous, A]}}}
"""


def test_previous_is_where_the_request_last_rested_and_passing_through_is_not_resting():
    play(DETOURS, "start: {}\ndecide: ASK\ndecide: BACK\nexpect: {path: [A, ROUTER, Q, A]}")


@pytest.mark.parametrize(
    "detour",
    [
        "decide: AGAIN",
        "decide: SPIN",
        "decide: ASK\ndecide: BACK, next: previous",
        "decide: ASK\ndecide: BACK, next: Q",
    ],
)
def test_coming_back_by_previous_or_from_the_same_state_is_not_being_sent(detour):
    play(DETOURS, f"start: {{}}\ndecide: GO\ndecide: ASK\n{detour}\ndecide: BACK\nexpect: {{state: B}}")


def test_previous_does_not_hold_when_there_is_no_such_state():
    assert refusal_code(play(DETOURS), Decide("admin", "BACK")) == "no_route"
    play(going("previous, {to: C, otherwise: true}"), "start: {}\ndecide: GO\nexpect: {state: C}")


def test_with_several_start_states_the_requester_chooses():
    play(
        "states: {A: {kind: start}, B: {kind: start}, C: {}, OFF: {kind: start, child_disabled: true}}",
        """start: {}, refused: choice_needed
        start: {state: C}, refused: bad_choice
        start: {state: OFF}, refused: bad_choice
        start: {state: b}
        expect: {path: [B]}""",
    )
