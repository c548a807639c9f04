"""Typed notes and chosen files, in Chromium."""

from playwright.sync_api import expect

PROCESS = """
fields: {amount: {type: number}, quote: {type: file}}
states:
  REVIEW: {kind: start, by: "group:RED", edit: [amount, quote], outcomes: {APPROVED: {next: PAY}}}
  PAY: {by: "group:BLUE", outcomes: {PAID: {next: DONE}}}
  DONE: {kind: complete}
"""


def test_notes_outlive_saving_deciding_and_a_lost_race_and_a_large_file_is_stopped(office_for, browse, tmp_path):
    office = office_for(PROCESS)
    first, second = office.live.start(), office.live.start()
    person = browse("r1")
    page = person.page
    note, remark = page.get_by_label("Note", exact=True), page.get_by_label("Add a note")
    person.go(f"/requests/{first.id}")
    note.fill("For my decision")
    remark.fill("For everyone")

    with (large := tmp_path / "scan.pdf").open("wb") as file:
        file.truncate(70 * 2**20)
    page.get_by_label("Quote").set_input_files(large)
    expect(page.locator("#decide-form .field-error")).to_contain_text("“scan.pdf” is larger than the limit")

    page.locator("#fold-diagram > summary").click()
    page.get_by_label("Amount").fill("12")
    person.press("Save the data without deciding")
    expect(page.locator("#details")).to_contain_text("12")
    expect(note).to_have_value("For my decision")
    expect(remark).to_have_value("For everyone")
    expect(page.locator(".request-way .canvas svg").first).to_be_visible()

    person.press("Approved")
    expect(page.locator("#story")).to_contain_text("For my decision")
    expect(remark).to_have_value("For everyone")
    person.press("Add note")
    expect(page.locator("#story")).to_contain_text("For everyone")

    person.go(f"/requests/{second.id}")
    note.fill("Too late")
    remark.fill("Also too late")
    office.live.decide(second, "r2", "APPROVED")
    person.press("Approved")
    expect(page.locator(".unplaced")).to_contain_text("Too late")
    expect(page.locator("body")).to_contain_text("Also too late")
