"""An outcome that routes many cost centres, and a process in which every state leads to every other."""

import pytest
from playwright.sync_api import expect

from benchmarks.processes import document_of
from benchmarks.shapes import any_to_any, centres
from engine.operations.designs.processes import open_process
from engine.operations.designs.transfer import import_document
from tests.studio.editor.parts.claims import Draft, claim
from tests.studio.forms import Panel


@pytest.fixture
def options(site, owner):
    import_document(site, owner.actor, document_of("P", **centres(200, 8)))
    return lambda: open_process(site, owner.actor, "P").design.spec.states["SUBMIT"].outcomes["OK"].next


def test_options_that_stay_shut_are_saved_as_they_were(owner, options):
    before, form = options(), Panel(owner, "P", "SUBMIT.OK")
    assert len(form.html.select(".shut-row")) == 8
    form.save(description="By cost centre")
    assert options() == before


def test_one_is_opened_and_its_list_searched_while_others_move_and_go(browse, options):
    before, visitor = options(), browse("owner")
    page = visitor.page
    visitor.go("/processes/P/design?at=SUBMIT.OK")
    page.locator(".shut-row", has_text="A2").click()
    expect(page.locator("#part-next-2-to-ts-control")).to_be_focused()
    values = page.locator("[name=next-2-when-0-operand]")
    expect(values.locator("option")).to_have_count(25)
    visitor.pick(values, "CC199")
    page.locator("[data-item=next-7]").get_by_label("Remove this option").click()
    page.locator("[data-item=next-0] > .grip").press("ArrowDown")
    visitor.press("Save")
    assert options()[:2] + options()[3:] == (before[1], before[0], *before[3:7])
    assert options()[2].when[0]["centre"]["in"] == (*before[2].when[0]["centre"]["in"], "CC199")
    assert visitor.accessibility_violations() == []


def test_a_shut_option_that_was_tampered_with_is_refused(owner, options):
    before, form = options(), Panel(owner, "P", "SUBMIT.OK").html
    assert owner.post(form["hx-post"], data={"label": "Ok", "next-0-option": "[1"}).status_code == 400
    assert options() == before


def test_a_dense_outline_lists_the_outcomes_of_the_selected_state(site, owner):
    import_document(site, owner.actor, document_of("P", **any_to_any(15)))
    listed = [link["id"] for link in owner.page("/processes/P/design?at=S3.HOLD").select("#states a")]
    assert {"node-S4", "node-S3.TO_S4"} <= set(listed)
    assert "node-S4.TO_S3" not in listed


def test_a_condition_on_a_column_offers_all_its_choices(site, owner):
    centres = [f"CC{number}" for number in range(150)]
    items = {"type": "table", "columns": {"centre": {"type": "choice", "choices": centres}, "cost": {"type": "number"}}}
    total = {"type": "number", "computed": {"sum": "items.cost", "where": {"centre": {"in": ["CC1"]}}}}
    draft = Draft(site, owner, claim() | {"fields": {"items": items, "amount": total}})
    values = draft.form("field:amount", "form").html.select_one("[name=computed-where-0-operand]")
    assert {option["value"] for option in values.select("option")} == set(centres)
