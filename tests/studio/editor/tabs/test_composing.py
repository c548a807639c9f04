"""Enter that ends a composition belongs to the input method, in every box of the editor."""

from tests.studio.designing import JOB

BOXES = ":is(input[type=text], input[type=search], input:not([type]), textarea):visible:enabled:not([readonly])"
PAGES = ("design?at=INTERVIEW.FAILED", "table", "form?at=field:", "people")
NOTE_WHAT_HAPPENS = """() => {
  const note = (event) => happened.push([event.type, event.key, event.keyCode].join(" "));
  addEventListener("submit", note, true);
  document.addEventListener("keydown", note, true);
  for (const { tomselect } of document.querySelectorAll(".tomselected")) {
    tomselect.on("item_add", () => note({ type: "choice" }));
  }
}"""


def test_enter_during_composition_saves_and_chooses_nothing(designer, stored):
    page, before, tried = designer.page, stored(), 0
    session = page.context.new_cdp_session(page)
    for url in PAGES:
        designer.visitor.go(f"/processes/{JOB}/{url}")
        page.evaluate(NOTE_WHAT_HAPPENS)
        boxes = page.locator(BOXES).element_handles()
        for box in boxes[:2] + boxes[2:][-4:]:
            box.focus()
            page.evaluate("happened = []")
            designer.visitor.compose("ㅅ시심", commit=False)
            page.keyboard.press("Enter")
            page.keyboard.press("Control+Enter")
            assert "심" in box.input_value()
            page.keyboard.insert_text("심")
            # As Safari does it: the composition has ended, and only the code tells.
            session.send(
                "Input.dispatchKeyEvent",
                {"type": "keyDown", "key": "Enter", "windowsVirtualKeyCode": 229, "text": "\r"},
            )
            assert page.evaluate("happened") == [], url
            assert box.evaluate("box => box === document.activeElement")
            box.fill("")
            tried += 1
    assert tried > 10
    assert stored() == before
