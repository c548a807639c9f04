from datetime import timedelta

import pytest

from engine.run.handlers.editing import editable_alone
from engine.run.standing.choices import choices
from tests.engine.harness import one_state, play

FIELDS = """
fields: {n: {type: number, min: 0, max: 9}, day: {type: date}, size: {type: choice, choices: [S, L]},
         flag: {type: boolean}, owner: {type: person}, scan: {type: file}, site: {type: link}, fixed: {}}
"""


def choice(outcome, person="admin"):
    run = play(one_state(f"GO: {{{outcome}}}", FIELDS, "edit: [n, day, size, flag, owner, scan, site]"))
    return choices(run.situation, person)[0]


def test_a_choice_says_why_a_person_cannot_take_it():
    refused = choice("by: manager, next: END")
    assert (refused.available, refused.obstacle.message) == (False, "Go is decided by the requester’s manager.")


def test_a_choice_lists_its_routes_and_knows_whether_the_vote_completes():
    offered = choice("require: note, next: [B, END]")
    assert (offered.available, offered.completes, [route.state for route in offered.routes]) == (
        True,
        True,
        ["B", "END"],
    )


@pytest.mark.parametrize(
    ("when", "available"),
    [
        ("{n: {gt: 1, lt: 1.1}}", True),
        ("{n: {gt: 9}}", False),
        ("{day: {gt: 2024-01-01, lt: 2024-01-03}}", True),
        ("{day: {gt: 2024-01-01, lt: 2024-01-02}}", False),
        ("{size: {ne: S}, flag: {eq: false}}", True),
        ("{size: {not_in: [S, L]}}", False),
        ("{field:owner: {in: group:RED}, group:BLUE: {in: field:owner}}", True),
        ("{field:owner: {in: group:EMPTY}}", False),
        ("{n: {gt: 1}, fixed: {eq: x}}", False),
    ],
)
def test_a_choice_is_available_if_and_only_if_some_way_of_filling_in_the_form_has_a_route(when, available):
    assert choice(f"next: {{to: END, when: {when}}}").available == available


def test_a_required_field_that_the_person_can_fill_in_leaves_the_choice_available():
    fillable = choice("require: [n, day, size, flag, owner, scan, site], next: END")
    assert (fillable.available, fillable.completes, fillable.obstacle.code) == (True, True, "missing_value")
    assert not choice("require: [n, fixed], next: END").available


def test_nothing_is_available_in_a_visit_that_an_overdue_timer_has_ended():
    run = play(one_state("GO: {next: END}, LATE: {after: 1h, next: B}"))
    run.now += timedelta(hours=2)
    assert [each.obstacle.code for each in choices(run.situation, "admin")] == ["stale"]


def test_fields_are_editable_alone_only_by_those_who_are_awaited():
    run = play(one_state("GO: {edit: memo, next: END}", state="edit: amount"))
    assert [editable_alone(run.situation, person) for person in ("admin", "other")] == [{"amount"}, set()]
