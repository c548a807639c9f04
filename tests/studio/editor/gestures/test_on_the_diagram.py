"""Designing in a browser, without leaving the diagram."""

import pytest
from playwright.sync_api import expect

from engine.checks.thorough import check
from engine.definition.spec.scenario import Step
from engine.scenarios.playing.cast import made_up_people
from engine.scenarios.playing.dry_run import DryRun
from engine.scenarios.playing.runner import first_failure
from tests.studio.drawing import Drawer
from tests.studio.keys import FOCUS_SHOWS

HANDLE = ".pad [data-gesture=connect]"


def is_the_five_step_approval(process):
    def run(amount, *outcomes, **expected):
        steps = [
            {"start": {"data": {"amount": amount}}},
            *({"decide": each} for each in outcomes),
            {"expect": expected},
        ]
        return first_failure(DryRun(process, made_up_people(process)), list(map(Step.model_validate, steps)))

    small = ["MANAGER", "FINANCE", "LEGAL", "PURCHASING"]
    assert run(5000, *["APPROVED"] * 4, path=[*small, "BY_AMOUNT", "COMPLETED"], status="complete") is None
    assert run(5001, *["APPROVED"] * 5, path=[*small, "BY_AMOUNT", "DIRECTOR", "COMPLETED"]) is None
    assert run(1, *["APPROVED"] * 3, "SENT_BACK", state="MANAGER") is None
    assert run(1, "APPROVED", "REJECTED", status="denied") is None
    return check(process).findings == []


def test_an_owner_draws_a_five_step_approval_in_twenty_gestures_and_names(browse, owner, hand_on):
    drawer = Drawer(browse("owner")).begin("Order")
    assert drawer.visitor.accessibility_violations() == []
    drawer.name("Manager")
    for earlier, step in [("Manager", "Finance"), ("Finance", "Legal"), ("Legal", "Purchasing")]:
        drawer.on_pad(drawer.state(earlier), "Add a next step")
        drawer.name(step)
    drawer.on_pad(drawer.arrow("Approved", "Purchasing"), "Insert a step")
    drawer.click(drawer.question.get_by_label("Branch by data"))
    expect(drawer.question.get_by_label("If", exact=True)).to_be_focused()
    drawer.name("Amount", "Tab", "Tab")
    drawer.name("5,000", "Tab")
    assert drawer.visitor.accessibility_violations() == []
    drawer.name("Director")
    drawer.drag(drawer.state("Purchasing"), HANDLE, drawer.state("Manager"))
    drawer.name("Sent back")
    assert drawer.count <= 20
    assert is_the_five_step_approval(hand_on("ORDER").design.process)


def test_the_same_by_keyboard_alone(browse, owner, hand_on):
    drawer = Drawer(browse("owner")).begin("Order")
    drawer.name("Manager")
    for step in ("Finance", "Legal", "Purchasing"):
        drawer.keys("a")
        drawer.name(step)
        drawer.page.wait_for_function(FOCUS_SHOWS)
    drawer.keys("c")
    drawer.name("Sent back", "Tab")
    drawer.name("Manager")
    drawer.keys("b")
    drawer.name("Amount", "Tab", "Tab")
    drawer.name("5,000", "Tab")
    drawer.name("Director")
    drawer.page.wait_for_function(FOCUS_SHOWS)
    assert drawer.count <= 20
    assert is_the_five_step_approval(hand_on("ORDER").design.process)


def test_the_other_gestures(drawer, hand):
    def finance():
        return hand.design.spec.states["FINANCE"]

    drawer.state("Finance").dblclick(force=True)
    drawer.name("Accounts")
    drawer.on_pad(drawer.state("Accounts"), "Who decides")
    drawer.name("Clerks")
    drawer.keys("Enter")
    drawer.rest()
    expect(drawer.page.locator("#toasts")).to_contain_text("Added the group Clerks")
    drawer.in_menu(drawer.state("Accounts"), "Deadline")
    drawer.name("3")
    expect(drawer.state("Accounts Clerks Within 3 days")).to_be_focused()
    expect(drawer.page.locator("#part-label")).to_have_value("Accounts")

    drawer.drag(drawer.state("Accounts"), HANDLE)
    drawer.name("Withdrawn")
    assert hand.design.spec.states["WITHDRAWN"].kind == "cancelled"
    drawer.drag(drawer.arrow("Withdrawn", "Accounts"), ".head-handle", drawer.state("Review"))
    drawer.rest()
    drawer.on_pad(drawer.arrow("Withdrawn", "Accounts"), "Condition")
    drawer.name("Days", "Tab", "Tab")
    drawer.name("2")
    assert finance().outcomes["WITHDRAWN"].next[0].plain() == {"to": "REVIEW", "when": {"days": {"gt": 2}}}
    drawer.keys("i")
    expect(drawer.question.get_by_label("Value")).to_have_value("2")
    drawer.keys("Escape", "x")
    drawer.rest()
    assert finance().outcomes["WITHDRAWN"].child_disabled
    drawer.keys("m")
    expect(drawer.page.get_by_role("menuitemcheckbox", name="Disabled here")).to_be_checked()
    assert drawer.visitor.accessibility_violations() == []
    drawer.keys("Escape")

    drawer.in_menu(drawer.state("Accounts"), "Delete")
    expect(drawer.question).to_contain_text("Review › Approved")
    expect(drawer.question.get_by_label("Join what came before to Completed")).to_be_checked()
    drawer.keys("Enter")
    drawer.rest()
    assert hand.design.spec.states["REVIEW"].outcomes["APPROVED"].next[0].to == "COMPLETED"
    drawer.keys("Control+z")
    drawer.in_menu(drawer.state("Accounts"), "Try it from here")
    expect(drawer.page.locator("#stage .state.mark-current")).to_contain_text("Accounts")


def test_the_arrow_keys_follow_the_arrows(drawer):
    drawer.keys("Escape", "Escape")
    heard = []
    for key in ("ArrowDown", "ArrowDown", "ArrowDown", "ArrowRight", "ArrowDown", "ArrowLeft"):
        drawer.keys(key)
        heard.append(drawer.page.evaluate("document.activeElement.ariaLabel"))
    assert heard == [
        "Arrow: Approved, from Review to Finance",
        "State: Finance The process admins",
        "Arrow: Approved, from Finance to Completed",
        "Arrow: Rejected, from Finance to Rejected",
        "State: Rejected",
        "State: Completed",
    ]
    drawer.keys("s")
    expect(drawer.page.locator("#part-heading")).to_be_focused()
    expect(drawer.page.locator("#part-heading")).to_have_text("Completed")


def test_gestures_show_at_once_and_go_on_over_a_slow_link(drawer, hand):
    drawer.state("Finance").focus()
    with drawer.visitor.slow_network():
        for key, name in [("a", "Legal"), ("a", "Payment"), ("F2", "Paying"), ("d", "2"), ("d", "5")]:
            drawer.keys(key)
            drawer.name(name, waits=False)
        expect(drawer.page.locator("#stage .state.sketch")).to_have_text(["Legal", "Paying"])
        drawer.keys("Control+z", "a")
        drawer.page.keyboard.type("Arch")
    drawer.rest()
    drawer.name("ive")
    states = hand.design.process.states.values()
    assert [state.label for state in states][1:5] == ["Finance", "Legal", "Paying", "Archive"]
    assert hand.design.spec.states["PAYMENT"].due_in == "2d"


def test_enter_that_ends_a_syllable_saves_nothing(drawer, hand):
    drawer.state("Finance").focus()
    drawer.keys("F2")
    drawer.visitor.compose("ㅅ시심", "ㅅ사", commit=False)
    drawer.keys("Enter", "Escape")
    expect(drawer.question.get_by_role("textbox")).to_have_value("심사")
    drawer.page.keyboard.insert_text("사")
    drawer.name("")
    assert hand.design.process.states["FINANCE"].label == "심사"


def test_a_colleagues_change_is_shown_and_what_was_typed_stays(drawer, hand):
    drawer.state("Finance").focus()
    drawer.keys("F2")
    hand.make("rename", "FINANCE", label="Theirs")
    drawer.name("Mine")
    expect(drawer.question.get_by_role("alert")).to_contain_text("owner changed this while you were editing it.")
    expect(drawer.state("Theirs")).to_be_attached()
    expect(drawer.question.get_by_role("textbox")).to_have_value("Mine")
    drawer.name("")
    assert hand.design.process.states["FINANCE"].label == "Mine"


def test_a_lost_link_hands_back_all_that_was_typed(drawer, hand):
    held = []
    drawer.page.route("**/gestures/add", lambda route: held.append(route))
    drawer.state("Finance").focus()
    for name in ("Legal", "Payment"):
        drawer.keys("a")
        drawer.name(name, waits=False)
    held[0].abort()
    expect(drawer.question.get_by_role("alert")).to_contain_text("cannot be reached")
    expect(drawer.page.locator("#toasts")).to_contain_text("not saved: Payment")
    expect(drawer.page.locator("#stage .sketch")).to_have_count(0)
    drawer.page.unroute("**/gestures/add")
    drawer.name("")
    assert "LEGAL" in hand.design.spec.states
    assert "ERR_FAILED" in drawer.visitor.errors.pop()


@pytest.mark.parametrize("motion", ["no-preference", "reduce"])
def test_cards_glide_round_the_one_that_was_touched(drawer, motion):
    drawer.page.emulate_media(reduced_motion=motion)
    drawer.visitor.press("Zoom out")
    drawer.page.evaluate("""() => stage.addEventListener("picture-shown", () => queueMicrotask(() =>
        window.glided = stage.getAnimations({subtree: true}).map((each) => each.effect.target.dataset.place)))""")
    before = drawer.state("Review").bounding_box()
    drawer.on_pad(drawer.state("Review"), "Add a next step")
    drawer.name("Legal")
    assert drawer.state("Review").bounding_box() == pytest.approx(before, abs=2)
    assert ("FINANCE" in drawer.page.evaluate("glided")) == (motion != "reduce")


def test_a_phone_folds_the_outline_and_has_the_pad(hand, browse):
    drawer = Drawer(browse("owner", viewport={"width": 390, "height": 800}, has_touch=True)).open(hand.key)
    expect(drawer.page.locator("#board")).to_be_hidden()
    drawer.state("Finance").tap(force=True)
    drawer.page.get_by_role("button", name="Add a next step").tap()
    expect(drawer.question).to_be_in_viewport(ratio=1)
    drawer.name("Legal")
    expect(drawer.state("Legal")).to_be_in_viewport(ratio=0.99)
    drawer.visitor.press("Outline")
    expect(drawer.page.locator("#node-LEGAL")).to_be_focused()
