"""Shapes that owners draw, at sizes where trying every combination would never end."""

import pytest

from benchmarks import shapes
from benchmarks.explore import compiled
from engine.checks.thorough import Cancelled, check
from engine.scenarios.explore.budget import DEFAULT_BUDGET
from tests.engine.checks.designs import design, found, one_state, replayed

BUDGET = DEFAULT_BUDGET // 10


@pytest.mark.parametrize(
    ("shape", "sizes"),
    [
        (shapes.skippable, [30]),
        (shapes.different_signers, [30]),
        (shapes.different_signers, [30, True]),
        (shapes.any_to_any, [15]),
        (shapes.timers, [20]),
        (shapes.centres, [600, 300]),
        (shapes.centres, [40_000, 2]),
    ],
)
def test_it_is_proved_on_a_tenth_of_the_budget(shape, sizes):
    assert check(compiled(shape(*sizes)), budget=BUDGET).errors == []


def test_every_rule_that_a_bypass_breaks_is_found_however_many_there_are():
    findings = found(compiled(shapes.skippable(30, "previous")), "rule_broken", budget=BUDGET)
    assert [int(finding.place.key) for finding in findings] == list(range(1, 30))


def test_a_trap_for_one_of_a_billion_forms_is_found_with_that_form():
    process = compiled(shapes.trap(30))
    [finding] = found(process, "stuck", budget=BUDGET)
    assert replayed(process, finding).request.data == shapes.trap_form(30)


def test_a_broken_rule_beside_hundreds_of_fields_that_matter():
    keys = ", ".join(f"f{number}" for number in range(310))
    process = design(one_state(f"require: [{keys}], ends: complete", rest=f"fields: [{keys}]\nrules: [never: A.GO]"))
    [finding] = found(process, "rule_broken")
    assert len(replayed(process, finding).request.data) == 310


def test_skipping_a_hundred_approvals_at_once_is_more_than_the_step_allows():
    settings = shapes.skippable(100) | {"rules": []}
    [finding] = found(compiled(settings), "automatic_loop")
    assert finding.scenario[-2].refused == "automatic_loop"
    assert found(compiled(shapes.skippable(99) | {"rules": []}), "automatic_loop") == []


def test_errors_are_told_while_the_search_goes_on_and_it_can_be_cancelled():
    settings = shapes.any_to_any(100, back=False) | {"rules": [{"never": "S1"}]}
    told = []

    def listen(progress):
        told.append(progress)
        if progress.findings:
            raise Cancelled

    with pytest.raises(Cancelled):
        check(compiled(settings), budget=BUDGET // 5, on_progress=listen)
    assert told[0].states_reached and not told[0].findings
    assert [finding.code for finding in told[-1].findings] == ["rule_broken"]
