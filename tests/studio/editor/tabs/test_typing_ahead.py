"""Nobody waits for the server before typing on, and what they type is kept."""

from playwright.sync_api import expect

from engine.operations.access import CONSOLE
from engine.operations.people.accounts import add_user
from tests.studio.designing import JOB
from tests.studio.forms import Panel

# A picker takes note of the focus only a moment after it gets it.
TYPE_BEFORE_IT_KNOWS_OF_THE_FOCUS = """({ tomselect }, text) => {
  tomselect.focus();
  document.execCommand("insertText", false, text);
}"""


def test_a_new_row_is_there_before_the_server_has_answered(site, owner, designer, stored):
    page, keyboard, slow = designer.page, designer.page.keyboard, designer.visitor.slow_network
    Panel(owner, JOB, "field:", "form").save(label="Score", type="number")
    add_user(site, CONSOLE, "hana", "correct horse", display_name="Kim Ha-na")
    designer.select("INTERVIEW.FAILED")

    with slow():
        page.get_by_role("button", name="Add option").press("Enter")
        designer.visitor.type("Keep on file\n\t \tx")
        keyboard.press("Backspace")
        designer.visitor.type("\nScore\n\tis more\t7")
        expect(designer.field("next-1-when-0-operand")).to_have_value("7")
    expect(designer.form.locator(".sentence:visible")).to_have_text("If Score is more than 7.")

    with slow():
        page.locator("[data-for=part-next-1-then]").click()
        designer.visitor.type("Tell Hana")
    with slow():
        designer.visitor.type("\t\than\n\tKept")
        keyboard.press("Control+Enter")
    expect(page.locator("[data-for=part-next-1-then]")).to_be_focused()

    with slow():
        page.get_by_role("button", name="Add option").click()
        designer.visitor.compose("ㅂ보", "ㄹ류")
        page.locator("#part-save").click()
    failed, activity = stored().states["INTERVIEW"].outcomes["FAILED"], stored().activities["TELL_HANA"]
    assert failed.plain()["next"] == [
        {"to": "APPLICATION_CLOSED", "otherwise": True},
        {"to": "KEEP_ON_FILE", "when": {"score": {"gt": 7}}, "then": "TELL_HANA"},
        {"to": "보류", "otherwise": True},
    ]
    assert (activity.to, activity.subject) == (("user:hana",), "Kept")

    designer.visitor.press("Edit Tell Hana")
    expect(page.locator('#dialog-to [data-alias="hana"]')).to_have_text("Kim Ha-na")
    designer.visitor.press("Cancel")

    with slow():
        page.get_by_role("button", name="Add option").click()
        designer.visitor.type("Interview\n\t\t\nThe requester\n\t\tAnyone")
    expect(designer.field("next-3-when-0-people")).to_have_values(["anyone"])

    # A name whose form never comes is handed back.
    designer.save()
    held = []
    page.route("**/design?at=state*", lambda route: held.append(route))
    page.locator('[id="node-state%3A"]').click()
    keyboard.type("An afterthought")
    held[0].fulfill(status=204)
    expect(page.locator("#toasts")).to_contain_text("An afterthought")

    designer.select("INTERVIEW")
    designer.field("by").evaluate(TYPE_BEFORE_IT_KNOWS_OF_THE_FOCUS, "han")
    expect(designer.form.locator(".option.active")).to_contain_text("Kim Ha-na")


def test_rows_of_the_table_are_typed_without_a_pause(designer, stored):
    page = designer.page
    designer.visitor.press("Table", role="link")
    designer.visitor.pick(page.locator("#new-state"), "Interview")
    with designer.visitor.slow_network():
        page.locator("#new-outcome").focus()
        designer.visitor.type("Late\tMake offer\n\t\nIll\nHeld up\nHalf a na")
        expect(page.locator(".is-unsent")).to_have_count(3)
    expect(page.locator("#new-outcome")).to_have_value("Half a na")
    outcomes = stored().states["INTERVIEW"].outcomes
    assert [(key, outcomes[key].plain()) for key in list(outcomes)[-3:]] == [
        ("LATE", {"next": "MAKE_OFFER"}),
        ("ILL", {}),
        ("HELD_UP", {}),
    ]

    with designer.visitor.slow_network():
        page.locator("#new-outcome").fill("Late")
        designer.visitor.type("\nLost?")
    expect(page.locator("#new-row")).to_contain_text("is here already")
    expect(page.locator("#toasts")).to_contain_text("Lost?")
    expect(page.locator("#new-outcome")).to_have_value("Late")
