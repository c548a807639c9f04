"""One person at a browser."""

import re

from axe_playwright_python.sync_playwright import Axe

PASSWORD = "correct horse"
CHROMIUM_FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-gpu"]

# Chromium logs these answers as errors, though they are how a form comes back with its complaints.
_FORM_REFUSED = re.compile(r"status of (409|422)")
_BUSY = ".htmx-request:not([data-in-background]), .htmx-settling, .htmx-swapping"
_IS_IDLE = f"() => document.readyState === 'complete' && !document.querySelector('{_BUSY}')"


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

    def sign_in(self, name):
        self.page.goto("/sign-in")
        self.page.get_by_label("User name").fill(name)
        self.page.get_by_label("Password").fill(PASSWORD)
        self.page.get_by_role("button", name="Sign in").click()
        self.page.wait_for_selector("nav[aria-label=Site]")

    def settle(self):
        """Wait until no htmx call is under way."""
        self.page.wait_for_function(_IS_IDLE, polling=15)

    def go(self, url):
        self.page.goto(url)
        self.settle()

    def press(self, name, within=None, role="button"):
        (within or self.page).get_by_role(role, name=name, exact=True).click()
        self.settle()

    def pick(self, select, *texts):
        """Type into the picker of a <select>, and take the match, or else add it as new."""
        box = select.locator("xpath=following-sibling::div[contains(@class, 'ts-wrapper')]")
        for text in texts:
            box.locator(".ts-control input").focus()
            self.page.keyboard.type(text)
            exact = box.locator(".option", has_text=re.compile(f"{re.escape(text)}$"))
            exact.or_(box.locator(".create")).last.click()
            self.settle()

    def accessibility_violations(self):
        found = Axe().run(self.page).response["violations"]
        return [(each["id"], [node["html"][:150] for node in each["nodes"][:3]]) for each in found]
