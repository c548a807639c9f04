"""Deadlines from a date, numbering and titles, built in a browser."""

from playwright.sync_api import expect

from engine.operations.access import CONSOLE
from engine.operations.designs.processes import open_process
from engine.operations.designs.transfer import import_document
from engine.operations.people.accounts import add_user
from tests.engine.harness import document, one_state
from tests.studio.browsing import PASSWORD
from tests.studio.designing import Designer

FORM = "fields: {first_day: {type: date}, memo: {}}\nactivities: {PING: {type: email, to: waiting}}"


def test_an_owner_sets_them_in_the_forms(site, browse):
    add_user(site, CONSOLE, "root", PASSWORD, admin=True)
    import_document(site, CONSOLE, document(one_state("GO: {next: B}", FORM)))
    visitor = browse("root")
    visitor.go("/processes/P/design?at=")
    designer, page = Designer(visitor), visitor.page
    designer.select("A")
    expect(designer.field("due_in-way")).to_be_hidden()
    designer.fill(due_in__way="Some days before a date", due_in__days=("1.5", "working days"), due_in__date="First day")
    visitor.press("Save")
    expect(designer.form.get_by_role("alert")).to_contain_text("whole number")
    designer.add_row("reminders")
    designer.fill(reminders__0__counted="Once, before it is due", reminders__0__before_due=("4", "working hours"))
    expect(designer.field("reminders-0-every")).to_be_hidden()
    designer.save(due_in__days=("3", "working days"), reminders__0__run="Ping")
    expect(page.locator("#stage")).to_contain_text("By 3 working days")
    visitor.go("/processes/P/design?at=process")
    designer.fill(numbering="LV-", title="From ")
    for placeholder in ("{number:4}", "{first_day}"):
        visitor.press(placeholder)
    designer.save()
    expect(page.locator("#first-reference")).to_contain_text("LV-0001")
    assert visitor.accessibility_violations() == []
    spec = open_process(site, CONSOLE, "P").design.spec
    assert spec.title == "From {first_day}"
    assert spec.states["A"].plain(without={"kind", "outcomes"}) == {
        "due_in": {"field": "first_day", "before": "3bd"},
        "reminders": [{"before_due": "4bh", "run": "PING"}],
    }
