"""The forms of the leave request and the expense claim, built from the menus by their labels."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from engine.definition.keys import label_from_key
from engine.formats.process_file import read_file
from engine.operations.designs.processes import open_process
from tests.studio.designing import Designer
from tests.studio.editor.parts.claims import Draft
from tests.studio.forms import complaints

CASES = Path(__file__).parents[3] / "cases"


class Builder:
    """It has only the inputs that the form has drawn, and the options that they offer."""

    def __init__(self, draft, key):
        self.form = draft.form("field:", "form")
        self.fill(label=label_from_key(key))  # A first name gives the key.

    def fill(self, prefix="", **inputs):
        for name, value in inputs.items():
            name = prefix + name.replace("__", "-")
            drawn = next(each for each in self.form.html.select(f'[name="{name}"]') if not each.find_parent("template"))
            assert not drawn.find_parent(hidden=True), name
            if drawn.name == "select":
                offered = {option.text: option["value"] for option in drawn.select("option")}
                value = [offered[label] for label in (value if isinstance(value, list) else [value])]
            assert not complaints(self.form.send(f"refresh:{name}", **{name: value}))
        return self

    def add(self, rows, **inputs):
        self.form.add_row(rows)
        return self.fill(self.form.html.select(f'[data-rows="{rows}"] > li')[-1]["data-item"] + "-", **inputs)

    def when(self, rows, subject, test, operand):
        return self.add(rows, subject=subject, test=test, operand=operand)

    def column(self, key, name, **inputs):
        self.add("columns", label=label_from_key(key))
        return self.fill(
            self.form.html.select('[data-rows="columns"] > li')[-1]["data-item"] + "-", label=name, **inputs
        )

    def save(self, name=None):
        self.form.save()
        if name:
            self.form.save(label=name)


def build_leave(field):
    dates, private = {"type": "Date", "required": "y", "section": "Dates"}, ["The requester", "Human resources"]
    kinds = "Annual\nUnpaid\nSick"
    field("kind").fill(type="Choice", choices=kinds, default="Annual", required="y").save("Kind of leave")
    field("first_day").fill(**dates).save("First day away")
    field("last_day").fill(**dates, min_from="First day away").save("Last day away")
    days = field("days").fill(type="Number", min="1", section="Dates")
    days.fill("computed-", kind="The working days between two dates")
    days.fill("computed-operands-", **{"0-of": "First day away", "1-of": "Last day away"}).save("Working days")
    notice = field("notice").fill(type="Number", min="0", section="Dates", computed__kind="One value less another")
    notice.fill("computed-operands-", **{"0-of": "First day away", "1-of": "The day the request started"})
    notice.when("shown_when", "Kind of leave", "is not", "Sick").save("Days of notice")
    cover = field("cover").fill(type="Person", required="y").when("shown_when", "Kind of leave", "is not", "Sick")
    cover.when("required_when", "Working days", "is more than", "5").save("Who covers for you")
    reason = field("reason").fill(type="Long text", required="y", visible_to=private)
    reason.when("shown_when", "Kind of leave", "is", "Unpaid").save()
    note = field("certificate").fill(type="Files", required="y", visible_to=private)
    note.when("shown_when", "Kind of leave", "is", "Sick").when("required_when", "Working days", "is more than", "3")
    note.save("Doctor's certificate")


def build_expenses(field):
    number, euros = {"type": "Number", "required": "y"}, {"type": "Number", "unit": "EUR"}
    field("purpose").fill(required="y").save()
    items = field("items").fill(type="Table", required="y", max="50")
    items.column("spent_on", "Date", type="Date", default_from="Today", max_from="Today", required="y")
    items.column("category", "Category", type="Choice", choices="Hotel\nMeals\nTaxi\nMileage", required="y")
    items.column("quantity", "Quantity", **number, default="1", min="1")
    items.column("price", "Price", **number, decimals="2", min="0")
    items.when("columns-3-required_when", "Category", "is not", "Mileage")
    items.column("allowed", "Paid for each", type="Number", computed__kind="A value for each choice")
    items.fill(columns__4__computed__over="Category")
    rates = {"0-of": "Price", "1-of": "Price", "2-of": "Price", "3-of": "A fixed number", "3-number": "0.43"}
    items.fill("columns-4-computed-operands-", **rates)
    items.column("rate", "Euros per unit of currency", **number, decimals="4", default="1", min="0.0001")
    items.column("cost", "Cost", **euros, decimals="2", computed__kind="The product of…")
    items.fill("columns-6-computed-operands-", **{"0-of": "Quantity", "1-of": "Paid for each"})
    items.add("columns-6-computed-operands", of="Euros per unit of currency")
    items.column("billable", "Charge to the client", type="Yes or no", default="No")
    items.column("receipt", "Receipt", type="Files", required="y")
    items.when("columns-8-required_when", "Cost", "is more than", "25")
    items.when("columns-8-required_when", "Category", "is not", "Mileage").save()

    total = {**euros, "section": "Totals", "computed__kind": "The sum of…", "computed__over": "Items › Cost"}
    field("total").fill(**total).save()
    field("meals").fill(**total).when("computed-where", "Category", "is", "Meals").save()
    field("to_bill").fill(**total).when("computed-where", "Charge to the client", "is", "Yes").save("To charge on")
    advance = field("advance").fill(**euros, decimals="2", default="0", min="0", required="y", section="Payment")
    advance.save("Advance received")
    payable = field("payable").fill(**euros, min="0", section="Payment", computed__kind="One value less another")
    payable.fill("computed-operands-", **{"0-of": "Total", "1-of": "Advance received"}).save("To pay")
    account = field("account").fill(help="Only if it is not your salary account", section="Payment")
    account.fill(visible_to=["The requester", "Accounts payable"]).save("Bank account")
    field("payment_no").fill(at_start=None, section="Payment").save("Payment number")
    field("paid_on").fill(type="Date", at_start=None, section="Payment").save()


def as_read(fields):
    """With the labels that a key gives written out."""
    return [
        (
            key,
            each.plain()
            | {"label": each.label or label_from_key(key), "columns": as_read(vars(each).get("columns", {}))},
        )
        for key, each in fields.items()
    ]


@pytest.mark.parametrize(("name", "build"), [("leave", build_leave), ("expense-items", build_expenses)])
def test_the_fields_of_a_case_are_built_through_their_forms(site, owner, name, build):
    [case] = read_file(CASES / f"{name}.yaml").processes.values()
    draft = Draft(site, owner, {"groups": case.plain()["groups"], "states": {"REVIEW": {"kind": "start"}}})
    build(lambda key: Builder(draft, key))
    assert as_read(draft.design.spec.fields) == as_read(case.fields)


def test_the_preview_works_and_is_shown_as_anyone_anywhere(site, owner, import_case, browse):
    import_case("expense-items")
    designer = Designer(browse("owner", viewport={"width": 1440, "height": 900}))
    page, preview = designer.page, designer.page.locator("#form-preview")
    designer.visitor.go("/processes/EXPENSES/form")
    designer.select("field:items")
    designer.add_row("columns")
    designer.fill(columns__9__label="Tip", columns__9__type="Number", columns__9__default="2")
    designer.save()
    items = open_process(site, owner.actor, "EXPENSES").design.spec.fields["items"]
    assert (items.default, items.columns["tip"].plain()) == (None, {"type": "number", "default": 2})
    designer.select("field:")
    designer.fill(label="Tips", type="Number", computed__kind="The sum of…", computed__over="Items › Tip")
    expect(designer.form.locator("[data-sentence=computed]")).to_have_text("Tips is the sum of Tip in Items.")
    designer.save()
    preview.get_by_label("Price").first.fill("10")
    expect(preview.locator("[data-key=tips] [data-value]")).to_have_text("2")

    page.get_by_label("Seen by").select_option("boss")
    page.locator("#view_state").select_option(label="Manager's review")
    expect(preview).to_contain_text("boss has nothing to fill in here.")
    expect(preview.locator("dd").last).to_have_text("Bank account")
    page.locator("#view_state").select_option(label="Payment")
    page.get_by_label("Seen by").select_option(label="payer · Accounts payable")
    expect(preview.locator("label")).to_have_text(["Payment number required for Transferred"], use_inner_text=True)
    designer.add("field:payment_no", label="Transfer number")
    expect(preview.locator("label")).to_have_text(["Transfer number required for Transferred"], use_inner_text=True)
    expect(preview).not_to_contain_text("Cannot see")
