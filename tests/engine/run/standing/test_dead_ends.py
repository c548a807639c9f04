"""A request is stuck when its data keeps every awaited outcome from being taken."""

import pytest

from tests.engine.harness import one_state, play

ROUTED = "next: [{to: B, when: {amount: {gt: 10}}}, {to: END, otherwise: true}]"
FILL = "activities: {FILL: {type: set_field, field: amount, value: 5}}"


@pytest.mark.parametrize(
    ("outcomes", "state", "data", "stuck"),
    [
        (f"GO: {{{ROUTED}}}", "", "", True),
        (f"GO: {{{ROUTED}}}", "", "amount: 5", False),
        (f"GO: {{{ROUTED}}}", "edit: amount", "", False),
        (f"GO: {{{ROUTED}}}", "edit: memo", "", True),
        (f"GO: {{{ROUTED}, edit: amount}}", "", "", False),
        (f"GO: {{{ROUTED}}}, STOP: {{next: END}}", "", "", False),
        (f"GO: {{{ROUTED}}}, ADD: {{stays: true, edit: amount}}", "", "", False),
        (f"GO: {{{ROUTED}}}, ADD: {{stays: true, edit: amount, by: 'group:EMPTY'}}", "", "", True),
        (f"GO: {{{ROUTED}}}, ADD: {{stays: true, then: FILL}}", "", "", False),
        (f"GO: {{{ROUTED}}}", "reminders: [{after: 1d, run: FILL}]", "", False),
        (f"GO: {{{ROUTED}, optional: true}}", "", "", True),
        ("GO: {next: B, require: memo}", "", "", True),
        ("GO: {next: B, require: [memo, owner], edit: [memo, owner]}", "", "", False),
        ("GO: {next: {to: B, when: {amount: {gt: 10}}}}", "", "amount: 5", True),
        ("GO: {next: {to: B, when: {amount: {gt: 10}}}}", "edit: amount", "amount: 5", False),
        ("GO: {next: previous}", "", "", True),
        (f"GO: {{next: END}}, AUTO: {{after: 0, {ROUTED}}}", "", "", True),
        (f"GO: {{next: END}}, AUTO: {{after: 0, {ROUTED}}}", "edit: amount", "", False),
    ],
)
def test_it_is_stuck_unless_someone_here_can_supply_what_is_missing(outcomes, state, data, stuck):
    play(one_state(outcomes, FILL, state), f"start: {{data: {{{data}}}}}\nexpect: {{stuck: {stuck}}}")


def test_a_route_that_asks_about_a_missing_manager_is_stuck():
    process = one_state("GO: {next: [{to: B, when: {manager: {in: 'group:RED'}}}, {to: END, otherwise: true}]}")
    play(process, "as: other, start: {}\nexpect: {stuck: true}")
    play(process, "start: {}\nexpect: {stuck: false}")
