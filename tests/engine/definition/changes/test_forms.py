import pytest

from engine.definition.changes.designs import changes
from engine.definition.design import Design
from engine.definition.words.fields import about_field
from engine.definition.words.steps import step_words
from tests.engine.harness import document, steps
from tests.engine.run.form.forms import with_fields

FIELDS = """
    kind: {type: choice, choices: [A, B], multiple: true, max: 2, default: [A]}
    first: {type: date, min: today}
    last: {type: date, min: {field: first}, required: true, shown_when: {kind: {in: A}}}
    items:
      type: table
      columns:
        price: {type: number, unit: EUR, decimals: 2}
        cost: {type: number, computed: {product: [price, 2]}}
        receipt: {type: file, required: {cost: {gt: 25}}}
    total: {type: number, computed: {sum: items.cost, where: {price: {gt: 0}}}}
"""


def design(fields):
    read = document(with_fields(fields))
    return Design("P", read.processes["P"], read.library)


@pytest.mark.parametrize(
    ("old", "new", "line"),
    [
        ("min: {field: first}", "min: today", "At least: today (was First)"),
        ("min: {field: first}", "min: {field: last}", "At least: Last (was First)"),
        ("required: true", "required: {kind: {in: B}}", "Required: if Kind has one of B (was yes)"),
        ("in: A", "not_in: A", "Shown only if: Kind has none of A (was Kind has one of A)"),
        ("default: [A]", "default: B", "Default: B (was A)"),
        ("decimals: 2", "decimals: 0", "Columns › price › Decimals: 0 (was 2)"),
        ("gt: 25", "gt: 50", "Columns › receipt › Required: if Cost is more than 50 (was if Cost is more than 25)"),
        (
            "product: [price, 2]",
            "difference: [price, 1]",
            "Columns › cost › Calculation: Price less 1 (was the product of Price and 2)",
        ),
        (
            ", where: {price: {gt: 0}}",
            "",
            "Calculation: the sum of Cost in Items (was the sum of Cost in Items, in rows where Price is more than 0)",
        ),
    ],
)
def test_the_change_list_words_each_setting(old, new, line):
    [change] = changes(design(FIELDS), design(FIELDS.replace(old, new)))
    assert change.details == [line]


def test_a_new_table_is_listed_with_its_columns():
    added = {change.place.key: change.details for change in changes(design("kind: {}"), design(FIELDS))}
    assert added["items"] == [
        "Type: Table",
        "Columns: Price (Type: Number, Unit: EUR, Decimals: 2); Cost (Type: Number, Calculation: the product of Price "
        "and 2); Receipt (Type: Files, Required: if Cost is more than 25)",
    ]


def test_the_handbooks_sentences():
    process = design(FIELDS).process
    table = process.fields["items"]
    said = {key: " ".join(about_field(process, field)) for key, field in process.fields.items()}
    said |= {key: " ".join(about_field(process, column, table)) for key, column in table.columns.items()}
    assert said == {
        "kind": "Optional. Any of A and B. Up to 2 entries. By default A.",
        "first": "Optional. From today.",
        "last": "Only if Kind has one of A. Required. From First.",
        "items": "Optional.",
        "total": "Calculated as the sum of Cost in Items, in rows where Price is more than 0.",
        "price": "Optional. In EUR. With 2 decimals.",
        "cost": "Calculated as the product of Price and 2.",
        "receipt": "Required if Cost is more than 25.",
    }


def test_a_step_words_its_rows():
    [step] = steps("edit: {items: [{price: 1, receipt: [a.pdf]}, {price: null}]}")
    assert step_words(design(FIELDS).process, step) == "admin sets Items (Price 1, Receipt “a.pdf”), (Price blank)"
