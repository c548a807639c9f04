from dataclasses import replace

import pytest

from engine.run.commands import Decide, Edit, Start
from engine.scenarios.playing.dry_run import DryRun
from tests.engine.harness import one_state, play, process, refusal_code

STRICT = """
fields:
  amount: {type: number, min: 0, max: 9, required: true}
  memo: {at_start: false}
  size: {type: choice, choices: S}
states:
  A:
    kind: start
    edit: [amount, size]
    outcomes: {GO: {require: note, next: [{to: LOOP, when: {amount: {gt: 1}}}, {to: B, when: {amount: {gt: 1}}}]}}
  B: {kind: start}
  LOOP: {kind: start, outcomes: {ON: {after: 0, next: LOOP}}}
"""


def assert_refused_in_order(run, command, repairs):
    """The command is wrong in every way at once. Each repair uncovers the next refusal."""
    for code, repair in repairs:
        before, refusal = run.request, run.send(command).refusal
        assert (refusal.code, run.request) == (code, before)
        assert refusal.message.endswith((".", "?"))
        command = replace(command, **repair)
    assert refusal_code(run, command) is None


def test_a_decision_gets_the_first_refusal_that_applies():
    assert_refused_in_order(
        play(STRICT, "start: {state: A, data: {amount: 1}}"),
        Decide("other", "FLY", next="A", qualifier="ODD", data={"amount": -1, "memo": "x"}, revision=0),
        [
            ("stale", {"revision": 1}),
            ("not_offered", {"outcome": "GO"}),
            ("not_allowed", {"actor": "admin"}),
            ("read_only", {"data": {"amount": -1}}),
            ("invalid_value", {"data": {"amount": 0}}),
            ("invalid_value", {"qualifier": None}),
            ("missing_value", {"note": "Fine"}),
            ("no_route", {"data": {"amount": 2}}),
            ("bad_choice", {"next": None}),
            ("choice_needed", {"next": "LOOP"}),
            ("automatic_loop", {"next": "B"}),
        ],
    )


def test_a_start_gets_the_first_refusal_that_applies():
    assert_refused_in_order(
        DryRun(process(STRICT)),
        Start("ghost", data={"size": "XL", "memo": "x"}, state="NOWHERE"),
        [
            ("not_allowed", {"actor": "requester"}),
            ("read_only", {"data": {"size": "XL"}}),
            ("invalid_value", {"data": {}}),
            ("missing_value", {"data": {"amount": 1}}),
            ("bad_choice", {"state": None}),
            ("choice_needed", {"state": "LOOP"}),
            ("automatic_loop", {"state": "A"}),
        ],
    )


def test_an_edit_gets_the_first_refusal_that_applies():
    assert_refused_in_order(
        play(STRICT, "start: {state: A, data: {amount: 1}}"),
        Edit("other", {"amount": None, "size": "XL", "memo": "x"}, revision=7),
        [
            ("stale", {"revision": 1}),
            ("not_allowed", {"actor": "admin"}),
            ("read_only", {"data": {"amount": None, "size": "XL"}}),
            ("invalid_value", {"data": {"amount": None}}),
            ("missing_value", {"data": {"amount": 2}}),
        ],
    )


@pytest.mark.parametrize(
    "data", [{"nonesuch": 1}, {"amount": "many"}, {"amount": True}, {"amount": "NaN"}, {"amount": 10}, {"size": "XL"}]
)
def test_an_unknown_field_a_wrong_type_or_a_value_out_of_range_is_invalid(data):
    assert refusal_code(play(STRICT, "start: {state: A, data: {amount: 1}}"), Edit("admin", data)) == "invalid_value"


def test_a_field_that_may_not_be_given_is_read_only_even_if_unchanged():
    play(one_state("GO: {next: END}"), "start: {data: {amount: 1}}\ndecide: GO, data: {amount: 1}, refused: read_only")


def test_a_closed_request_is_edited_only_with_a_decision():
    play(
        "states: {A: {kind: start, outcomes: {GO: {next: Z}}},"
        " Z: {kind: denied, edit: memo, outcomes: {GO: {next: A}}}}",
        "start: {}\ndecide: GO\nas: other, edit: {memo: x}, refused: not_offered\ndecide: GO, data: {memo: x}",
    )


@pytest.mark.parametrize("amount", ["1", "null"])
def test_changes_that_leave_the_outcomes_own_when_not_true_have_no_route(amount):
    play(
        one_state("GO: {when: {amount: {gt: 1}}, edit: amount, next: END}"),
        f"start: {{data: {{amount: 2}}}}\ndecide: GO, data: {{amount: {amount}}}, refused: no_route",
    )


def test_options_and_require_see_the_commands_own_changes():
    play(
        one_state("GO: {edit: amount, require: amount, next: {to: END, when: {amount: {gt: 1}}}}"),
        "start: {}\ndecide: GO, refused: missing_value\ndecide: GO, data: {amount: 2}\nexpect: {state: END}",
    )


def test_the_revision_rises_with_a_visit_an_ending_and_a_real_change_but_not_with_a_vote():
    outcomes = "GO: {needs: TWO, next: A}, QUIT: {ends: denied}, FLAG: {stays: true}"
    run = play(one_state(outcomes, "actions: {TWO: {by: group:RED, count: 2}}", "edit: amount"))
    script = ["edit: {amount: 1}", "edit: {amount: 1}", "as: r1, decide: GO", "decide: FLAG", "as: r2, decide: GO"]
    assert [play(run, line).request.revision for line in [*script, "decide: QUIT"]] == [2, 2, 2, 2, 3, 4]
