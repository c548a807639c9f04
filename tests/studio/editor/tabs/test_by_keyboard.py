"""Designing by keyboard alone. After every key, the focus is somewhere that can be seen."""

from playwright.sync_api import expect

from engine.operations.access import CONSOLE
from engine.operations.people.accounts import add_user
from tests.studio.keys import Keys


def test_an_outcome_is_made_undone_and_staffed_by_keyboard(site, designer, saved):
    page, keys = designer.page, Keys(designer.visitor)
    add_user(site, CONSOLE, "hana", "correct horse", display_name="Kim Ha-na")
    keys.reach("#board a")
    keys.reach('[id="node-APPLICATION_RECEIVED."]', "ArrowDown")
    keys.press("Enter")
    page.keyboard.type("Escalated")
    keys.reach("#part-next-0-to-ts-control")
    keys.enter("Interview")
    keys.reach("#part-fold-by > summary")
    keys.press("Enter")
    keys.reach("[data-for=part-needs]")
    keys.press("Enter")
    page.keyboard.type("Two recruiters")
    keys.press("Tab")
    keys.enter("Offer")  # a new group, and not whoever decided Make offer
    keys.press("Control+Enter")
    expect(page.locator("[data-for=part-needs]")).to_be_focused()
    expect(page.locator("#part-needs-edit-TWO_RECRUITERS")).to_be_visible()
    keys.press("Shift+Tab", "Enter")
    expect(page.locator("#dialog-label")).to_be_focused()
    keys.press("Escape")
    keys.reach("#part-fold-description > summary")
    keys.press("Enter", "Tab")
    keys.reach("#part-also_by-ts-control", "Shift+Tab")
    keys.press("Control+Enter")  # with its list open, of which nothing is taken
    outcome = saved().states["APPLICATION_RECEIVED"].outcomes["ESCALATED"]
    assert ([each.label for each in outcome.actions], outcome.options[0].path) == (["Two recruiters"], "INTERVIEW")
    assert not outcome.also_by

    keys.press("Escape")
    expect(page.locator("#board [aria-current]")).to_be_focused()
    keys.press("ArrowUp", "Enter")
    expect(designer.form.locator("h2")).to_be_focused()
    keys.press("Escape")
    keys.reach("#undo", "Shift+Tab")
    keys.press("Enter")
    assert "ESCALATED" not in saved().states["APPLICATION_RECEIVED"].outcomes
    keys.reach("#redo")
    keys.press("Enter")
    expect(page.locator("#redo")).to_be_disabled()

    keys.reach(".tabs [href$=people]")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    designer.visitor.settle()
    membership = page.locator("#members-OFFER-group")
    keys.reach("#members-OFFER-group input")
    for name, shown in {"hana": "Kim Ha-na", "owner": "owner"}.items():
        page.keyboard.type(name)
        expect(membership.locator(".option.active")).to_contain_text(shown)
        keys.press("Enter")
    expect(membership.locator(".chips li")).to_have_text(["Kim Ha-na", "owner"])
    keys.press("Shift+Tab", "Enter")
    expect(membership.locator(".chips li:not(.is-off)")).to_have_text(["Kim Ha-na"])
