"""A tester with no mouse."""

from playwright.sync_api import expect

from engine.operations.people.members import grant_role


def test_a_tester_runs_steps_back_saves_and_covers_by_keyboard(site, owner, signed_in, import_case, browse):
    import_case("purchase")
    signed_in("tester")
    grant_role(site, owner.actor, "PURCHASE", "tester", ["tester"])
    visitor = browse("tester")
    page, head = visitor.page, visitor.page.locator("#run-head")
    visitor.go("/processes/PURCHASE/try")

    def enter(name, role="button"):
        visitor.tab_to(page.get_by_role(role, name=name, exact=True))
        page.keyboard.press("Enter")
        visitor.settle()

    visitor.tab_to(page.get_by_label("Amount"))
    page.keyboard.type("90")
    enter("Start")
    expect(head).to_be_focused()
    visitor.tab_to(page.get_by_label("Act as"))
    page.keyboard.press("ArrowDown")
    visitor.settle()
    expect(page.get_by_label("Act as")).to_be_focused()
    enter("Wait")
    enter("Step back to before: Wait 1 day")
    expect(head).to_be_focused()
    enter("Approved")
    expect(head).to_contain_text("Ordered")
    enter("Save as a test")
    expect(page.locator("#undo")).to_be_enabled()

    enter("Tests", role="link")
    visitor.tab_to(page.locator("#cover"))
    page.keyboard.press("Enter")
    expect(page.locator(".meter", has_text="Transitions")).to_contain_text("9 of 9", timeout=30_000)
