"""A process owner at the Design screen."""

from tests.studio.forms import Panel

JOB = "STANDARD_JOB_APPLICATION"

# Every call to the browser costs, so this one opens the folds around an input and says what it is.
_UNFOLD = """input => {
  for (let fold = input; (fold = fold.parentElement.closest("details")); ) fold.open = true;
  return [input.tomselect ? "picker" : input.type, input.matches("[data-refreshes]")];
}"""


class Designer:
    def __init__(self, visitor):
        self.visitor, self.page = visitor, visitor.page
        self.saves = 0

    @property
    def form(self):
        return self.page.locator(".editor").last

    def create(self, name, copy_of=None):
        self.visitor.go("/new?from=copy" if copy_of else "/new")
        self.page.get_by_label("Name").fill(name)
        if copy_of:
            self.visitor.pick(self.page.locator("select[name=original]"), copy_of)
        self.visitor.press("Create")
        self.page.wait_for_selector("#board")
        self.visitor.settle()
        self.saves += 1

    def tab(self, name):
        self.visitor.press(name, self.page.get_by_role("navigation", name="Process"), role="link")

    def select(self, place):
        self.page.locator(f'[id="node-{place.replace(":", "%3A")}"]').press("Enter")
        self.visitor.settle()

    def field(self, name):
        return self.form.locator(f'[name="{name}"]').first

    def fill(self, **settings):
        """`__` in a name stands for `-`."""
        for name, value in settings.items():
            self._fill(name.replace("__", "-"), value)

    def _fill(self, name, value):
        field = self.field(name)
        kind, refreshes = field.evaluate(_UNFOLD)
        if kind == "picker":
            self.visitor.pick(field, *([value] if isinstance(value, str) else value), settles=refreshes)
        elif kind == "checkbox":
            field.set_checked(value)
        elif kind == "radio":
            self.form.locator(f'[name="{name}"][value="{value}"]').check()
        elif kind == "select-one":
            field.select_option(label=value)
        elif isinstance(value, tuple):
            field.fill(value[0])
            self.form.locator(f'select[name="{name}"]').select_option(label=value[1])
        else:
            field.fill(value)
        if refreshes and kind != "picker":
            self.visitor.settle()

    def _press_folded(self, button):
        button.evaluate(_UNFOLD)
        button.press("Enter")
        self.visitor.settle()

    def add_row(self, name):
        self._press_folded(self.form.locator(f'[id$="-add-{name}"]'))

    def new_part_for(self, name, **settings):
        """Make an action or activity from the picker that is to use it."""
        self._press_folded(self.form.locator(f'[data-for="part-{name}"]'))
        self.page.wait_for_selector("#dialog[open] .editor")
        self.fill(**settings)
        self.page.locator("#dialog-save").click()
        self.page.wait_for_selector("#dialog:not([open])", state="attached")
        self.visitor.settle()

    def save(self, **settings):
        self.fill(**settings)
        self.page.locator("#part-save").press("Enter")
        self.visitor.settle()
        self.saves += 1
        complaints = self.form.locator("[role=alert]").all_inner_texts()
        assert not complaints, complaints

    def add(self, place, **settings):
        self.select(place)
        self.save(**settings)

    def options(self, *destinations):
        """Replace the outcome's options."""
        rows = self.form.locator('[data-rows="next"] > li')
        while rows.count():
            rows.first.get_by_role("button", name="Remove this option").click()
        for number, destination in enumerate(destinations):
            self.add_row("next")
            self.fill(**{f"next-{number}-to": destination})

    def outcome(self, state, name, destination=None, **settings):
        self.add(f"{state}.", label=name, **({"next-0-to": destination} if destination else {}), **settings)

    def post(self, client, at, *destinations, **values):
        """Send a form of this process without the browser, for a kind of edit that has been made in it already."""
        options = {f"next-{number}-to": f"new:{name}" for number, name in enumerate(destinations)}
        Panel(client, self.page.url.split("/")[-2], at).save(**options, **values)
        self.saves += 1

    def start_dry_run(self):
        self.visitor.press("Try it", role="link")
        if self.page.locator("#again").count():
            self.visitor.press("Start again")
        self.visitor.press("Start")

    def choose(self, outcome, going_to=None):
        if going_to:
            self.page.get_by_label(f"Where {outcome} leads").select_option(label=going_to)
        self.visitor.press(outcome)

    @property
    def offered(self):
        return self.page.locator(".choices button").all_inner_texts()
