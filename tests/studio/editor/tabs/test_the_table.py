"""The Table shows conditions, loses none, and says which rows are not saved."""

import pytest
from playwright.sync_api import expect

from engine.operations.designs.transfer import import_document
from tests.engine.harness import document
from tests.studio.editor.parts.claims import Draft, claim
from tests.studio.forms import HTMX, values_of

TABLE = "/processes/CLAIM/table"


def test_an_option_with_a_condition_is_removed_only_when_that_is_confirmed(site, owner, browse):
    draft, visitor = Draft(site, owner), browse("owner")
    before, row = draft.outcome(), visitor.page.locator("#row-CHECK-APPROVED")
    visitor.go(TABLE)
    expect(row).to_contain_text("Finance if Amount is more than 1,000")

    def remove_finance():
        row.locator(".item[data-value=FINANCE] .remove").click()
        expect(row.get_by_role("alert")).to_contain_text("Remove the way to Finance?")
        visitor.settle()
        expect(row.locator(".item")).to_have_text(["Finance×", "Paid×"])

    remove_finance()
    visitor.press("Keep it", row)
    expect(row.get_by_role("alert")).to_be_hidden()
    expect(row.locator(".item")).to_have_count(2)
    assert draft.outcome() == before
    remove_finance()
    visitor.press("Remove", row)
    assert draft.outcome()["next"] == {"to": "PAID", "otherwise": True}
    expect(row.locator(".row-unsaved")).to_be_hidden()


def test_an_option_added_beside_a_condition_is_no_way_round_it(site, owner):
    draft = Draft(site, owner, claim("{to: FINANCE, when: {amount: {gt: 1000}}}"))
    row = owner.page(TABLE).select_one("#row-CHECK-APPROVED")
    values = values_of(row)
    values.add("options", "PAID")
    owner.post(row["hx-post"], data=values, headers=HTMX)
    assert draft.outcome()["next"][1] == {"to": "PAID", "otherwise": True}


def test_a_row_that_failed_stays_marked_until_it_is_saved(site, owner, browse):
    draft, visitor = Draft(site, owner), browse("owner")
    page, row = visitor.page, visitor.page.locator("#row-CHECK-REJECTED")
    visitor.go(TABLE)
    page.route("**/table/row?*", lambda route: route.abort(), times=1)
    row.get_by_role("checkbox").check()
    expect(row.get_by_text("This row is not saved.")).to_be_visible()
    visitor.errors.clear()
    page.locator("#row-FINANCE-REJECTED").get_by_role("checkbox").check()
    expect(page.locator("#toasts")).to_have_text("Saved.")
    page.get_by_label("Find a row").fill("finance")
    expect(page.locator("#row-CHECK-APPROVED")).to_have_count(0)
    expect(row.get_by_role("checkbox")).to_be_checked()
    visitor.press("Try again", row)
    expect(row.get_by_text("This row is not saved.")).to_be_hidden()
    assert draft.outcome(name="REJECTED")["child_disabled"]


@pytest.mark.parametrize(
    ("at", "change", "marked"),
    [
        ("CHECK.APPROVED", {"next-0-when-0-operand": "2000"}, {"CHECK-APPROVED"}),
        ("CHECK", {"by": "group:ACCOUNTS"}, {"CHECK-APPROVED", "CHECK-REJECTED"}),
        ("FINANCE.REJECTED", {"qualifiers-0-key": "new:Late"}, {"FINANCE-REJECTED"}),
        ("FINANCE", {"child_disabled": "y"}, {"CHECK-APPROVED", "FINANCE-APPROVED", "FINANCE-REJECTED"}),
        ("action:TWO", {"count": "3"}, {"FINANCE-APPROVED"}),
    ],
)
def test_beside_marks_the_rows_that_run_differently(site, owner, at, change, marked):
    Draft(site, owner)
    Draft(site, owner, key="OTHER").form(at).save(**change)
    rows = owner.page(f"{TABLE}?beside=OTHER").select("tr.differs")
    assert {row["id"].removeprefix("row-") for row in rows} == marked


def test_beside_shows_an_outcome_that_the_other_process_disables_everywhere(site, owner):
    ours = "states: {A: {kind: start, outcomes: {STOP: {ends: cancelled}}}}"
    theirs = "states: {A: {kind: start}}\neverywhere: {STOP: {ends: cancelled, child_disabled: true}}"
    for key, settings in (("CLAIM", ours), ("OTHER", theirs)):
        found = document(settings)
        import_document(site, owner.actor, found.model_copy(update={"processes": {key: found.processes["P"]}}))
    cell = owner.page(f"{TABLE}?beside=OTHER").select_one("#row-A-STOP .theirs")
    assert [*cell.stripped_strings] == ["disabled", "Ends as cancelled", "Switched off only there"]


def test_beside_lists_the_differences_that_belong_to_no_row(site, owner):
    Draft(site, owner)
    Draft(site, owner, key="OTHER").form("PAID").save(kind="cancelled")
    assert "Paid" in owner.page(f"{TABLE}?beside=OTHER").select_one("#other-differences").text


def test_on_a_phone_the_options_fit_the_screen(site, owner, browse):
    Draft(site, owner)
    Draft(site, owner, claim("PAID"), "OTHER")
    visitor = browse("owner", viewport={"width": 360, "height": 740})
    visitor.go(f"{TABLE}?beside=OTHER")
    edges = visitor.page.locator("#rows td").evaluate_all("all => all.map(cell => cell.getBoundingClientRect().right)")
    assert max(edges) <= 360
    label, menu = (visitor.page.locator(each).bounding_box() for each in ("[for=beside]", "#beside"))
    assert 0 < menu["x"] - label["x"] - label["width"] < 20
    assert visitor.accessibility_violations() == []
