"""Forms that follow what is typed, in Chromium."""

from datetime import UTC, date, datetime
from decimal import Decimal
from pathlib import Path

import pytest
from playwright.sync_api import expect

from engine.formats.process_file import read_document
from engine.operations.access import CONSOLE
from engine.operations.designs.processes import open_process
from engine.operations.requests.opening import get_request
from tests.engine.harness import document

PHONE = {"viewport": {"width": 375, "height": 720}, "has_touch": True}
RECEIPT = {"name": "hotel.pdf", "mimeType": "application/pdf", "buffer": b"paid"}


def case(name):
    return read_document((Path(__file__).parents[2] / "cases" / name).read_bytes())


@pytest.fixture
def expenses(office_for, clock):
    clock.now = datetime(2024, 3, 15, 9, tzinfo=UTC)
    return office_for(case("expense-items.yaml"), "EXPENSES")


@pytest.fixture
def leave(office_for, clock):
    clock.now = datetime(2024, 1, 8, 9, tzinfo=UTC)
    return office_for(case("leave.yaml"), "LEAVE")


def cell(person, column, row):
    return person.page.get_by_label(f"{column} in row {row}", exact=True)


def total(person, name="Total"):
    return person.page.get_by_role("status", name=name, exact=True)


def paste(person, text):
    person.page.evaluate("(text) => navigator.clipboard.writeText(text)", text)
    person.page.keyboard.press("ControlOrMeta+v")


def at_the_start(browse, key, **options):
    person = browse("requester", permissions=["clipboard-read", "clipboard-write"], **options)
    person.go(f"/requests/new/{key}")
    return person


def start(person):
    with person.page.expect_navigation():
        person.page.get_by_role("button", name="Start the request").click()
    person.settle()


def stored(office):
    return get_request(office.site, office.live["requester"], 1).request.data


def test_an_expense_claim_is_filled_in_returned_and_trimmed(expenses, browse):
    me = at_the_start(browse, "EXPENSES")
    page = me.page
    page.get_by_label("Purpose").fill("Trade fair")
    expect(cell(me, "Date", 1)).to_have_value("2024-03-15")
    cell(me, "Category", 1).select_option("Taxi")
    cell(me, "Price", 1).fill("18.5")
    expect(total(me)).to_have_text("18.50 EUR")
    page.keyboard.press("Enter")
    expect(cell(me, "Date", 2)).to_be_focused()
    paste(me, "3/14/24\thotel\t5\t220.001\n13 Mar 2024\tMeals\t\tlots\n")
    expect(page.get_by_text("Price in row 2 of Items: It takes at most 2 decimals.")).to_be_visible()
    expect(cell(me, "Price", 3)).to_have_value("lots")
    expect(cell(me, "Price", 3)).to_have_attribute("aria-invalid", "true")
    expect(page.locator(".entry").nth(1).locator("[data-column=receipt] [data-required]")).to_be_visible()
    assert me.accessibility_violations() == []

    cell(me, "Price", 2).fill("220")
    cell(me, "Receipt", 2).set_input_files(RECEIPT)
    page.get_by_role("button", name="Move row 2 with the arrow keys").press("ArrowUp")
    me.press("Start the request")
    expect(cell(me, "Price", 3)).to_be_focused()
    expect(page.locator(".entry").first.get_by_role("checkbox", name="hotel.pdf")).to_be_checked()
    me.press("Remove row 3")
    me.press("Undo")
    cell(me, "Price", 3).fill("12")
    expect(total(me, "To pay")).to_have_text("1,130.50 EUR")
    start(me)
    items = stored(expenses)["items"]
    assert [(row["category"], row["cost"]) for row in items] == [
        ("Hotel", 1100),
        ("Taxi", Decimal("18.5")),
        ("Meals", 12),
    ]
    assert [row["spent_on"].day for row in items] == [14, 15, 13]
    assert ["receipt" in row for row in items] == [True, False, False]

    boss = browse("boss")
    boss.go("/requests/1")
    boss.page.locator("#decide-form").get_by_label("Note").fill("The fifth night was private")
    with boss.page.expect_navigation():
        boss.page.get_by_role("button", name="Return").click()
    me.go("/requests/1")
    cell(me, "Quantity", 1).fill("4")
    me.press("Remove row 3")
    expect(total(me)).to_have_text("898.50 EUR")
    assert me.accessibility_violations() == []
    with page.expect_navigation():
        page.get_by_role("button", name="Send again").click()
    assert stored(expenses)["total"] == Decimal("898.5")
    assert stored(expenses)["items"][0]["receipt"] == items[0]["receipt"]
    expect(page.locator("#story .row-removed")).to_contain_text("Meals")
    assert me.accessibility_violations() == []
    me.go("/requests/1/record")
    expect(page.locator("#details tbody tr")).to_have_count(2)


def test_leave_asks_for_what_applies_and_keeps_what_was_typed(leave, browse):
    me = at_the_start(browse, "LEAVE", **PHONE)
    page = me.page
    kind, reason = page.get_by_label("Kind of leave"), page.get_by_label("Reason")
    expect(kind).to_have_value("Annual")
    expect(reason).to_be_hidden()
    page.get_by_label("First day away").fill("2024-07-01")
    page.get_by_label("Last day away").fill("2024-06-28")
    expect(page.locator("[data-key=last_day] .field-error")).to_contain_text("must not be before First day away")
    page.get_by_label("Last day away").fill("2024-07-22")
    expect(total(me, "Working days")).to_have_text("16")
    expect(page.locator(".field-error:visible")).to_have_count(0)
    expect(page.locator("[data-key=cover] [data-required]")).to_be_visible()
    me.pick(page.locator("select[name=data-cover]"), "colleague")

    kind.select_option("Unpaid")
    reason.click()
    me.compose("ㅇ이", "ㅅ사", commit=False)
    me.settle()
    me.compose("사")
    expect(reason).to_have_value("이사")
    kind.select_option("Sick")
    page.get_by_label("Doctor's certificate").set_input_files(RECEIPT)
    expect(reason).to_be_hidden()
    kind.select_option("Unpaid")
    expect(reason).to_be_visible()
    expect(reason).to_have_value("이사")
    assert me.accessibility_violations() == []
    start(me)
    assert stored(leave) == {
        "kind": "Unpaid",
        "first_day": date(2024, 7, 1),
        "last_day": date(2024, 7, 22),
        "days": 16,
        "notice": 175,
        "cover": "colleague",
        "reason": "이사",
    }


TRIP = """
fields:
  needs: {type: choice, multiple: true, choices: [Visa, Car, Hotel], max: 2}
  signers: {type: person, multiple: true}
  legs:
    type: table
    columns:
      place: {required: true}
      host: {type: person}
      km: {type: number, unit: km}
  distance: {type: number, unit: km, computed: {sum: legs.km}}
test_people: {requester: {}, ann: {}, bo: {}}
states:
  REVIEW: {kind: start, by: anyone, edit: legs, outcomes: {DONE: {ends: complete}}}
scenarios:
  One leg:
    - start: {data: {legs: [{place: Oslo, km: 5}]}}
    - expect: {data: {legs: [{km: 5}], distance: 5}}
"""


def test_choices_people_and_pasted_rows_on_a_phone(office_for, browse):
    office = office_for(TRIP)
    me = at_the_start(browse, "P", **PHONE)
    page = me.page
    for need in ("Hotel", "Visa", "Car"):
        page.get_by_role("checkbox", name=need).tap()
    expect(page.locator("[data-key=needs] .field-error")).to_contain_text("at most 2")
    page.get_by_role("checkbox", name="Car").tap()
    me.pick(page.locator("select[name=data-signers]"), "ann", "bo")
    me.press("Move bo earlier")
    me.press("Paste from a spreadsheet")
    paste(me, "Km\tPlace\tHost\n1,200 km\tOslo\tANN\n30\tBergen\t\n")
    expect(total(me, "Distance")).to_have_text("1,230 km")
    me.pick(page.locator(".entry").nth(1).locator("select"), "bo")
    page.get_by_role("button", name="Move row 2 up").tap()
    assert me.accessibility_violations() == []
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    start(me)
    assert stored(office) == {
        "needs": ("Visa", "Hotel"),
        "signers": ("bo", "ann"),
        "legs": ({"place": "Bergen", "host": "bo", "km": 30}, {"place": "Oslo", "host": "ann", "km": 1200}),
        "distance": 1230,
    }


def test_a_late_answer_is_ignored_and_a_thousand_rows_are_sent(office_for, browse):
    office = office_for(TRIP)
    me = at_the_start(browse, "P")
    page, held = me.page, []
    page.route("**/live", lambda route: held.append(route), times=2)
    with page.expect_request("**/live"):
        cell(me, "Km", 1).fill("13")
    page.keyboard.press("ArrowLeft")
    page.keyboard.type("2")
    with page.expect_request("**/live"):
        held.pop().continue_()
    assert total(me, "Distance").text_content() == ""
    page.keyboard.type("0")
    held.pop().continue_()
    expect(total(me, "Distance")).to_have_text("1,203 km")

    cell(me, "Place", 1).focus()
    paste(me, "Oslo\tann\t2\n" * 1001)
    # Not `expect`, which lays out every row to describe the page each time that it has to wait.
    assert "1,001 rows, and the limit is 1,000" in page.text_content("[data-key=legs] > .field-error")
    page.locator("[data-row=remove]").first.click()
    me.settle()
    assert page.text_content("#data-distance") == "2,000 km"
    with page.expect_navigation():
        page.locator("#start .btn-primary").click()
    assert len(stored(office)["legs"]) == 1000


def test_a_dry_run_and_a_saved_test_have_the_same_table(office_for, browse):
    office = office_for(TRIP)
    me = browse("admin")
    page = me.page
    me.go("/processes/P/try")
    cell(me, "Place", 1).fill("Oslo")
    cell(me, "Km", 1).fill("7")
    page.get_by_label("Act as").select_option("ann")
    me.settle()
    expect(cell(me, "Place", 1)).to_have_value("Oslo")
    expect(total(me, "Distance")).to_have_text("7 km")
    me.press("Start")
    expect(page.locator("#fold-data tbody")).to_contain_text("Oslo")

    me.go("/processes/P/tests?at=scenario:One leg")
    page.locator(".step-words").first.click()
    cell(me, "Km", 1).fill("6")
    me.press("Save")
    [first, _] = open_process(office.site, CONSOLE, "P").design.process.spec.scenarios["One leg"]
    assert first.start.data == {"legs": ({"place": "Oslo", "km": "6"},)}


def test_a_column_may_be_called_constructor(office_for, browse):
    office = office_for(
        document("""
fields: {bids: {type: table, columns: {constructor: {}, price: {type: number, default: 1}}}}
states: {CHECK: {kind: start, outcomes: {DONE: {ends: complete}}}}
"""),
        "P",
    )
    me = at_the_start(browse, "P")
    cell(me, "Constructor", 1).fill("Acme")
    start(me)
    assert [row["constructor"] for row in stored(office)["bids"]] == ["Acme"]
