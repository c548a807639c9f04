"""Saving a start form for later, starting from a copy, and the reference and title that a process gives."""

import re

from playwright.sync_api import expect

from engine.operations.requests.unfinished import list_unfinished
from tests.engine.harness import one_state
from tests.studio.requests.office import Filled, words

FORM = """
label: Expenses
numbering: EXP-{number:3}
title: "{purpose} ({amount})"
fields: {purpose: {required: true}, amount: {type: number, required: true}, receipts: {type: file}}
"""
DESIGN = one_state("GO: {next: END}", FORM)
PHONE = {"viewport": {"width": 375, "height": 720}}


def press_and_load(person, name, role="button"):
    with person.page.expect_navigation():
        person.page.get_by_role(role, name=name).first.click()
    person.settle()


def test_a_form_is_saved_with_its_file_finished_later_and_copied(office_for, browse):
    office_for(DESIGN)
    me = browse("requester", **PHONE)
    page = me.page
    me.go("/requests/new/P")
    expect(page.get_by_label("Title")).to_have_count(0)
    page.get_by_label("Purpose").fill("Fair")
    page.get_by_label("Receipts").set_input_files({"name": "taxi.pdf", "mimeType": "application/pdf", "buffer": b"9"})
    press_and_load(me, "Save for later")
    me.go("/requests")
    press_and_load(me, "1 request is saved for later", "link")
    expect(page.locator("#unfinished")).to_contain_text("Fair · taxi.pdf")
    assert me.accessibility_violations() == []
    press_and_load(me, "Expenses", "link")
    page.get_by_label("Amount").fill("12")
    press_and_load(me, "Start the request")
    expect(page.locator("h1")).to_have_text("Fair (12)")
    expect(page.locator(".request-crumbs")).to_contain_text("EXP-001")
    press_and_load(me, "Start a copy")
    page.get_by_label("Amount").fill("13")
    press_and_load(me, "Start the request")
    expect(page).to_have_title(re.compile(r"EXP-002 Fair \(13\)"))
    with page.expect_download() as download:
        page.get_by_role("link", name="taxi.pdf").click()
    assert download.value.path().read_bytes() == b"9"
    me.go("/requests?q=exp-001")
    expect(page.locator(".request-row")).to_contain_text(["EXP-001"])
    expect(page.locator("#unfinished")).to_have_count(0)


def test_a_new_version_shows_what_it_no_longer_asks_for_and_keeps_the_rest(office_for):
    office = office_for(DESIGN)
    me = office["requester"]
    url = Filled(me, me.page("/requests/new/P"), "start").send(later="1", data_purpose="Fair", data_amount="7").location
    office.live.publish(DESIGN.replace("purpose", "reason"))
    page = me.page(url)
    assert words(page, ".unplaced dl") == "Purpose Fair"
    assert office["admin"].get(url).status_code == 404
    assert Filled(me, page, "start").send(data_reason="Show").location == "/requests/1"
    assert words(me.page("/requests/1"), "h1") == "Show (7)"
    assert words(me.page("/requests/1/record"), "#record-number") == "EXP-001"
    assert list_unfinished(office.site, office.live["requester"]) == []


def test_one_that_can_no_longer_be_started_can_be_discarded(office_for):
    office = office_for(DESIGN)
    me = office["requester"]
    Filled(me, me.page("/requests/new/P"), "start").send(later="1")
    office.live.publish(f"started_by: admins\n{DESIGN}")
    page = me.page("/requests/new")
    assert "You can no longer start this" in words(page, "#unfinished")
    me.post(page.select_one("#unfinished form")["action"])
    assert not me.page("/requests/new").select("#unfinished")
