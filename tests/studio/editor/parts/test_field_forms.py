"""A field's form offers only what fits, and changes only what was touched."""

import pytest
import yaml

from tests.studio.editor.parts.claims import Draft
from tests.studio.forms import complaints, html_of

TRIP = """
fields:
  kind: {type: choice, choices: [Near, Far]}
  leaves: {type: date}
  advance: {type: number}
  items:
    type: table
    default: [{price: 2.5}]
    columns:
      price: {type: number, min: odd, choices: [stray]}
      day: {type: date}
      cost: {type: number, computed: {product: [PRICE, 2]}}
  total: {type: number, computed: {sum: items.cost}}
  payable: {type: number, computed: {difference: [total, advance]}}
  remark: {required: true}
states: {CHECK: {kind: start, outcomes: {DONE: {ends: complete}}}}
"""


@pytest.fixture
def draft(site, owner):
    return Draft(site, owner, yaml.safe_load(TRIP))


def options(form, name):
    return [option.text for option in form.html.select(f'select[name="{name}"] option') if option.text]


def stored(draft, key):
    return draft.design.spec.fields[key].plain()


def test_menus_offer_what_fits_and_makes_no_circle(draft):
    form = draft.form("field:total", "form")
    assert options(form, "computed-over") == ["Values that I list", "Items › Price", "Items › Cost"]
    assert form.html.select_one("[data-sentence=computed]").text == "Total is the sum of Cost in Items."
    form.send("refresh:computed-over", computed__over="")
    assert options(form, "computed-operands-0-of") == ["Advance", "A fixed number"]
    form.send("refresh:computed-kind", computed__kind="difference")
    form.send("refresh:computed-operands-0-of", computed__operands__0__of="leaves")
    assert options(form, "computed-operands-1-of") == ["Leaves", "The day the request started"]
    assert "Choose a value" in complaints(form.send())
    form.save(computed__operands__1__of="started")
    assert stored(draft, "total")["computed"] == {"difference": ["leaves", "started"]}


def test_a_date_is_offered_dates(draft):
    form = draft.form("field:", "form")
    form.send("refresh:type", label="Returns", type="date")
    assert options(form, "min_from") == ["Fixed", "Today", "Leaves"]
    assert options(form, "computed-kind") == [
        "Not calculated",
        "The latest of…",
        "The earliest of…",
        "A value for each choice",
        "Some days after a date",
    ]


def test_columns_are_renamed_added_and_ordered_and_the_others_stay(draft):
    before = stored(draft, "items")
    form = draft.form("field:items", "form")
    form.add_row("columns")
    price, day, _, new = form.html.select('[data-rows="columns"] > li')
    price.insert_before(new.extract())
    day.extract()
    form.save(columns__0__label="Unit price", columns__3__label="Advance")
    after = stored(draft, "items")
    assert list(after["columns"].items()) == [
        ("advance_2", {"label": "Advance"}),
        ("price", before["columns"]["price"] | {"label": "Unit price"}),
        ("cost", before["columns"]["cost"]),
    ]
    assert after["default"] == before["default"]


def test_a_column_without_a_name_is_refused_beside_it(draft):
    form = draft.form("field:items", "form")
    form.add_row("columns")
    answer = html_of(form.send())
    assert answer.select_one("#part-columns-3-label-error").text == "Type a name."


def test_a_field_that_becomes_calculated_is_no_longer_required(draft):
    form = draft.form("field:remark", "form")
    form.send("refresh:type", type="number")
    form.send("refresh:computed-kind", computed__kind="count")
    form.save(computed__over="items")
    assert stored(draft, "remark") == {"type": "number", "computed": {"count": "items"}}


def test_what_no_longer_fits_stays_in_its_menu(draft):
    draft.form("field:advance", "form").save(type="text")
    form = draft.form("field:payable", "form")
    assert "advance (cannot be used here)" in options(form, "computed-operands-1-of")
    form.save(unit="EUR")
    assert stored(draft, "payable")["computed"] == {"difference": ["total", "advance"]}
