"""A process owner at the diagram. Each click, drag, key and typed name is counted."""

import json
import re

from playwright.sync_api import expect


def facts_in(picture):
    """By place, as the scripts read them."""
    return json.loads(re.search("data-facts='([^']*)'", picture)[1])["parts"]


class Drawer:
    def __init__(self, visitor):
        self.visitor, self.page = visitor, visitor.page
        self.count = 0

    def begin(self, name):
        self.visitor.go("/new")
        self.page.get_by_label("Name").fill(name)
        self.visitor.press("Create")
        expect(self.page.get_by_label("First step")).to_be_focused()
        return self

    def open(self, key):
        self.visitor.go(f"/processes/{key}/design")
        self.page.wait_for_selector("#stage svg")
        return self

    def rest(self):
        self.visitor.settle()
        self.page.wait_for_function("() => !stage.getAnimations({subtree: true}).length", polling=15)

    def state(self, name):
        return self.page.get_by_role("button", name=re.compile(rf"^State: {name}\b"))

    def arrow(self, outcome, source):
        return self.page.get_by_role("button", name=re.compile(rf"^Arrow: {outcome}\b.*, from {source} to")).first

    @property
    def question(self):
        return self.page.locator(".ask")

    def point_at(self, part):
        box = part.bounding_box()
        self.page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, steps=2)

    def click(self, element, **options):
        self.count += 1
        element.click(**options)

    def on_pad(self, part, button):
        self.point_at(part)
        self.click(self.page.locator(".pad").get_by_role("button", name=button))

    def in_menu(self, part, entry):
        self.click(part, button="right", force=True)
        self.click(self.page.get_by_role("menu").get_by_text(entry))

    def drag(self, part, handle, to=None):
        """Without `to`, it is dropped on empty space."""
        self.count += 1
        self.point_at(part)
        self.page.locator(handle).hover()
        self.page.mouse.down()
        if to:
            self.point_at(to)
        else:
            frame = self.page.locator(".canvas-frame").bounding_box()
            self.page.mouse.move(frame["x"] + 40, frame["y"] + 40, steps=2)
        self.page.mouse.up()

    def keys(self, *keys):
        self.count += len(keys)
        for key in keys:
            self.page.keyboard.press(key)

    def name(self, text, *then, waits=True):
        """It is ended by Enter, unless other keys follow."""
        self.count += max(len(then), 1)
        self.page.keyboard.type(text)
        for key in then or ["Enter"]:
            self.page.keyboard.press(key)
        if waits and not then:
            self.rest()
