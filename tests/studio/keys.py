"""Someone with no mouse. After every key, the focus is somewhere that can be seen."""

# The focused thing is marked, and nothing such as the form's foot lies over it.
FOCUS_SHOWS = """() => {
  const focused = document.activeElement;
  const shown = focused.closest(".ts-wrapper") ?? focused.closest(".segments label")?.lastElementChild ?? focused;
  const { outlineStyle, boxShadow } = getComputedStyle(shown);
  const { x, y, height } = shown.getClientRects()[0];
  const onTop = document.elementFromPoint(x + 4, y + height / 2);
  const isMarked = outlineStyle !== "none" || boxShadow !== "none";
  return focused !== document.body && isMarked && shown.parentElement.contains(onTop);
}"""


class Keys:
    def __init__(self, visitor):
        self.visitor, self.page = visitor, visitor.page

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
            self.visitor.settle()
            self.page.wait_for_function(FOCUS_SHOWS, polling=15)

    def reach(self, selector, key="Tab"):
        for _ in range(60):
            if self.page.evaluate("selector => document.activeElement.matches(selector)", selector):
                return
            self.page.keyboard.press(key)
            self.page.wait_for_function(FOCUS_SHOWS, polling=15)
        raise AssertionError(f"{key} never reaches {selector}")

    def enter(self, text):
        self.page.keyboard.type(text)
        self.press("Enter")

    def follow(self, selector, key="Tab"):
        """A link to another page."""
        self.reach(selector, key)
        with self.page.expect_navigation():
            self.page.keyboard.press("Enter")
        self.visitor.settle()
