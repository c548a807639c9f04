"""Drawing tracks in a browser."""

import re

from playwright.sync_api import expect

from engine.checks.thorough import check


def band(drawer, name):
    return drawer.page.get_by_role("button", name=re.compile(rf"^Track: {name}\b"))


def test_an_owner_draws_tracks_and_makes_a_piece(drawer, hand):
    drawer.on_pad(drawer.state("Review"), "Add a next step")
    drawer.click(drawer.question.get_by_label("Tracks"))
    expect(drawer.question.get_by_label("Name")).to_be_focused()
    drawer.name("Prepare", "Tab")
    drawer.name("Equipment, Desk")
    drawer.on_pad(drawer.state("Equipment"), "Add a next step")
    drawer.name("Set up")
    drawer.drag(drawer.state("Desk"), ".pad [data-gesture=connect]", band(drawer, "Desk"))
    drawer.name("Order a chair")
    drawer.in_menu(band(drawer, "Desk"), "Rename")
    drawer.name("Office")
    drawer.in_menu(drawer.state("Prepare"), "Add a track")
    drawer.name("Payroll")
    drawer.click(drawer.state("Set up"), modifiers=["Shift"], force=True)
    drawer.in_menu(drawer.state("Equipment"), "Turn into a track or a piece")
    expect(drawer.question.get_by_label("Set up")).to_be_checked()
    drawer.question.get_by_label("Share it as a piece").check()
    assert drawer.visitor.accessibility_violations() == []
    drawer.question.get_by_label("Name").focus()
    drawer.name("Laptop")
    assert drawer.visitor.accessibility_violations() == []
    process = hand.design.process
    tracks = [(each.key, each.label, each.uses) for each in process.tracks.values()]
    assert tracks == [
        ("EQUIPMENT", "Equipment", None),
        ("EQUIPMENT/LAPTOP", "Laptop", "LAPTOP"),
        ("DESK", "Office", None),
        ("PAYROLL", "Payroll", None),
    ]
    assert "DESK/ORDER_A_CHAIR" in process.states
    assert check(process).findings == []


def test_the_pad_of_a_state_stays_while_the_pointer_crosses_its_band(drawer, hand):
    hand.make("add", "REVIEW", kind="tracks", label="Prepare", tracks="Equipment, Desk", outcome="Approved")
    drawer.open(hand.key).rest()
    drawer.point_at(card := drawer.state("Desk"))
    expect(who := drawer.page.locator(".pad").get_by_role("button", name="Who decides")).to_be_visible()
    ground = band(drawer, "Desk").locator("xpath=../*[contains(@class, 'outline')]")
    cross = "(it) => (it.dispatchEvent(new PointerEvent('pointermove', {bubbles: true})), pad.subject().place)"
    assert ground.evaluate(cross) == card.locator("..").get_attribute("data-place")
    expect(who).to_be_hidden()


def test_each_button_of_the_pad_is_reached_in_a_straight_line(drawer, hand):
    hand.make("add", "REVIEW", kind="tracks", label="Prepare", tracks="Equipment, Desk, Pay", outcome="Approved")
    drawer.open(hand.key).rest()
    drawer.point_at(card := drawer.state("Desk"))
    drawer.page.wait_for_function("() => pad.subject()?.place === 'DESK/DESK'")
    lost_on_the_way = """(card) => [...document.querySelectorAll(".pad button:not([hidden])")].filter((button) => {
        const [from, to] = [card, button].map((each) => middleOf(each.getBoundingClientRect()));
        for (let share = 0; share <= 1; share += 0.02) {
            const [clientX, clientY] = [from.x + share * (to.x - from.x), from.y + share * (to.y - from.y)];
            const move = new PointerEvent("pointermove", {bubbles: true, clientX, clientY});
            document.elementFromPoint(clientX, clientY).dispatchEvent(move);
        }
        return pad.subject().place !== "DESK/DESK";
    }).map((button) => button.ariaLabel)"""
    assert card.evaluate(lost_on_the_way) == []


def test_the_map_shows_cards_where_they_come_to_rest(drawer):
    drawer.on_pad(drawer.state("Review"), "Add a next step")
    drawer.click(drawer.question.get_by_label("Tracks"))
    expect(drawer.question.get_by_label("Name")).to_be_focused()
    drawer.name("Prepare", "Tab")
    drawer.name("Equipment, Desk")
    agrees = """() => [...stage.querySelectorAll(".state, .track")].every((card, index) => {
        const onMap = document.querySelectorAll(".canvas-map g rect")[index]?.transform.baseVal[0].matrix;
        const drawn = card.getCTM();
        return onMap && Math.hypot(onMap.e - drawn.e, onMap.f - drawn.f) < 1;
    })"""
    drawer.page.wait_for_function(agrees)
