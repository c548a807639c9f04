import pytest

from engine.checks.thorough import check
from tests.engine.checks.designs import design, found, one_state


def test_an_edit_on_the_spot_closes_a_gap():
    text = """
        fields: {amount: {type: number}}
        states: {A: {kind: start, EDIT outcomes: {GO: {next: {to: Z, when: {amount: {gt: 1}}}}}}, Z: {kind: complete}}
    """
    assert found(design(text.replace("EDIT", "")), "condition_gap")
    assert check(design(text.replace("EDIT", "edit: amount,"))).findings == []


OVER_1_OR_ELSE = "{to: A, when: {amount: {gt: 1}}}, {to: A, otherwise: true}"


@pytest.mark.parametrize(
    ("field", "options", "fix"),
    [
        ("", OVER_1_OR_ELSE, "Make Amount required on the form. Or let the decider fill it in"),
        ("at_start: false", OVER_1_OR_ELSE, "Let an earlier outcome require Amount. Or"),
        ("", "{to: A, when: {amount: {empty: false}}}", "Make Amount required on the form. Or add an option"),
        ("required: true", "{to: A, when: {amount: {gt: 1}}}", "Widen a condition. Or add an option"),
    ],
)
def test_the_fix_names_a_field_that_is_blank(field, options, fix):
    text = one_state(f"next: [{options}]", rest=f"fields: {{amount: {{type: number, {field}}}}}")
    [finding] = found(design(text), "condition_gap")
    assert finding.fix.startswith(fix)


def test_the_fix_for_a_blank_total_names_what_people_fill_in():
    fields = """fields: {amount: {type: number, computed: {sum: items.cost}}, items: {type: table, columns: {
        count: {type: number, required: true}, price: {type: number},
        cost: {type: number, computed: {product: [count, price]}}}}}"""
    [finding] = found(design(one_state(f"next: [{OVER_1_OR_ELSE}]", rest=" ".join(fields.split()))), "condition_gap")
    assert finding.fix.startswith("Make Price in Items required on the form.")
