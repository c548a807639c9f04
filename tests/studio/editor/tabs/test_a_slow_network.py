"""Someone who is quicker than the server loses nothing, and changes only the part that they meant."""

from playwright.sync_api import expect

from engine.operations.designs.processes import open_process


def test_what_is_done_while_a_form_waits_for_its_answer_counts(designer, saved):
    page, keyboard, slow = designer.page, designer.page.keyboard, designer.visitor.slow_network

    with slow():
        page.locator('[id="node-INTERVIEW."]').click()
        keyboard.type("Put")
    expect(designer.field("label")).to_have_value("Put")

    with slow():
        designer.field("type").select_option("restart")
        keyboard.type(" off")
        keyboard.press("Enter")
    expect(page.locator("#board [aria-current]")).to_contain_text("Put off")
    assert saved().states["INTERVIEW"].outcomes["PUT_OFF"].options[0].path == "APPLICATION_RECEIVED"

    designer.select("state:")
    with slow():
        keyboard.type("Second\n talk")
    expect(designer.field("label")).to_have_value("Second talk")
    expect(designer.form.get_by_text("Not saved yet")).to_be_visible()

    with slow():
        keyboard.press("Enter")
        page.locator('[id="node-MAKE_OFFER"]').click()
    expect(designer.field("label")).to_have_value("Make offer")
    assert [state.label for state in saved().states.values() if "Second" in state.label] == ["Second talk"]

    with slow():
        page.locator('[id="node-INTERVIEW.FAILED"]').click()
        page.mouse.click(*(designer.field("label").bounding_box()[axis] + 9 for axis in "xy"))
        keyboard.type("Stray\n")
    expect(designer.field("label")).to_have_value("Failed")
    assert saved().states["MAKE_OFFER"].label == "Make offer"

    with slow():
        designer.form.get_by_role("button", name="Add option").click()
        designer.field("label").fill("")
        designer.visitor.compose("ㅂ부불", "ㅎ하", commit=False)
    designer.visitor.compose("합", "ㄱ겨격")
    expect(designer.form.locator('[data-rows="next"] > li')).to_have_count(2)
    expect(designer.field("label")).to_have_value("불합격")
    expect(designer.field("label")).to_be_focused()
    designer.form.locator("#part-next-1-to-ts-control").focus()
    designer.visitor.compose("ㅂ보", "ㄹ류")
    keyboard.press("Enter")
    designer.save()
    assert [option.path for option in saved().states["INTERVIEW"].outcomes["FAILED"].options][1:] == ["보류"]

    with slow():
        page.locator('[id="grip-INTERVIEW.PASSED"]').focus()
        keyboard.press("ArrowDown")
        page.locator('[id="grip-INTERVIEW.PUT_OFF"]').press("ArrowUp")
        page.locator('[id="grip-INTERVIEW.FAILED"]').press("ArrowDown")
    assert list(saved().states["INTERVIEW"].outcomes) == [
        *("PASSED", "FAILED", "CANDIDATE_CANCELLED", "PUT_OFF", "NO_SHOW")
    ]


def test_an_outcome_that_saving_gave_a_new_key_is_saved_again_under_it(site, owner, designer):
    owner.post("/new", data={"label": "Trip", "steps": "Ask\nBooked"})
    designer.visitor.go("/processes/TRIP/design?at=ASK.DONE")
    with designer.visitor.slow_network():
        designer.field("label").fill("Granted")
        designer.page.keyboard.press("Enter")
        designer.field("child_disabled").check()
    designer.save()
    outcomes = open_process(site, owner.actor, "TRIP").design.spec.states["ASK"].outcomes
    assert {key: outcome.child_disabled for key, outcome in outcomes.items()} == {"GRANTED": True}


def test_the_table_keeps_up_with_quick_changes_and_an_input_method(designer, saved):
    page, keyboard, slow = designer.page, designer.page.keyboard, designer.visitor.slow_network
    designer.visitor.press("Table", role="link")
    row = page.locator("#row-INTERVIEW-FAILED")
    with slow():
        row.get_by_role("checkbox").check()
        row.locator(".ts-control input").focus()
        keyboard.type("심사\n")
        keyboard.type("Lat")
    expect(row.locator(".ts-control input")).to_have_value("Lat")
    keyboard.type("er\n")
    designer.visitor.settle()
    failed = saved().states["INTERVIEW"].outcomes["FAILED"]
    assert (failed.disabled, [option.path for option in failed.options]) == (
        True,
        ["APPLICATION_CLOSED", "심사", "LATER"],
    )

    page.get_by_label("Find a row").focus()
    designer.visitor.compose("ㅅ시", commit=False)
    expect(page.locator("#board")).to_contain_text("No row matches")
    designer.visitor.compose("심", "ㅅ사")
    expect(page.get_by_label("Find a row")).to_have_value("심사")
