"""One person at a browser."""

import re
from contextlib import contextmanager

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

PASSWORD = "correct horse"

# Chromium logs these answers as errors, though they are how a form comes back with its complaints.
_FORM_REFUSED = re.compile(r"status of (409|422)")
_BUSY = (
    ".htmx-request:not([data-in-background]), .htmx-settling, .htmx-swapping, #early-name, [data-choosing], "
    ".is-unsent, .is-behind"
)
_IS_IDLE = f"() => document.readyState === 'complete' && !document.querySelector('{_BUSY}')"

# A loaded machine is slow, and what holds is seen at once all the same.
expect.set_options(timeout=20_000)


class Visitor:
    def __init__(self, page):
        self.page = page
        self.errors = []
        page.set_default_timeout(20_000)
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("console", self._heard)

    def _heard(self, message):
        if message.type == "error" and not _FORM_REFUSED.search(message.text):
            self.errors.append(message.text)

    def sign_in(self, name, password=PASSWORD):
        self.page.goto("/sign-in")
        self.page.get_by_label("User name").fill(name)
        self.page.get_by_label("Password").fill(password)
        self.page.get_by_role("button", name="Sign in").click()
        self.page.wait_for_selector("nav[aria-label=Site]")

    def sign_in_unseen(self, name):
        """With the browser's cookies. Showing the two pages would take as long as many a test does."""
        calls = self.page.request
        token = re.search(r'name="csrf-token" content="([^"]+)"', calls.get("/sign-in").text())[1]
        form = {"csrf_token": token, "name": name, "password": PASSWORD}
        assert calls.post("/sign-in", form=form, max_redirects=0).status == 303

    def settle(self):
        """Wait until no htmx call is under way."""
        self.page.wait_for_function(_IS_IDLE, polling=15)

    def go(self, url):
        self.page.goto(url)
        self.settle()

    def press(self, name, within=None, role="button"):
        (within or self.page).get_by_role(role, name=name, exact=True).click()
        self.settle()

    def pick(self, select, *texts, settles=True):
        """Type into the picker of a <select>, and take the match, or else add it as new."""
        box = select.locator("xpath=following-sibling::div[contains(@class, 'ts-wrapper')]")
        for text in texts:
            box.locator(".ts-control input").focus()
            self.page.keyboard.insert_text(text)
            exact = box.locator(".option", has_text=re.compile(f"{re.escape(text)}$"))
            exact.or_(box.locator(".create")).last.dispatch_event("click")
            if settles:
                self.settle()

    @contextmanager
    def slow_network(self):
        """No call is answered until the block ends."""
        held = []
        self.page.route("**/processes/**", lambda route: route.continue_() if held is None else held.append(route))
        yield
        routes, held = held, None
        for route in routes:
            route.continue_()
        self.settle()

    def type(self, text):
        """A tab in the text is the Tab key, which Playwright would insert."""
        for piece in filter(None, re.split("(\t)", text)):
            self.page.keyboard.press("Tab") if piece == "\t" else self.page.keyboard.type(piece)

    def compose(self, *syllables, commit=True):
        """Type through an input method. A syllable is the forms that it goes through, such as "ㅅ시심"."""
        session = self.page.context.new_cdp_session(self.page)
        for number, forms in enumerate(syllables, 1):
            for text in forms:
                session.send("Input.imeSetComposition", {"text": text, "selectionStart": 1, "selectionEnd": 1})
            if commit or number < len(syllables):
                session.send("Input.insertText", {"text": forms[-1]})

    def tab_to(self, target):
        """Reach it as someone without a mouse would."""
        target.wait_for()
        for _ in range(150):
            if target.evaluate("element => element === document.activeElement"):
                return
            self.page.keyboard.press("Tab")
        raise AssertionError(f"Tab never reaches {target}")

    def accessibility_violations(self, *only_rules):
        options = {"resultTypes": ["violations"]} | ({"runOnly": list(only_rules)} if only_rules else {})
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(Axe().axe_script)
        found = self.page.evaluate("async (options) => (await axe.run(options)).violations", options)
        return [(each["id"], [node["html"][:150] for node in each["nodes"][:3]]) for each in found]
