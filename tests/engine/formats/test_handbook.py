from functools import cache

import pytest
from bs4 import BeautifulSoup

from engine.definition.design import Design
from engine.diagram.view import View
from engine.formats.catalog import ExportOptions, write_any
from engine.formats.process_file import read_file
from engine.messages import read_in
from tests.engine.formats.samples import AWKWARD, CONTRACTS, EXAMPLES, TESTS, awkward_document, document_of
from tests.random_processes import random_document


@cache
def purchase_text():
    return handbook(EXAMPLES["PURCHASE_REQUEST"]).get_text(" ", strip=True)


def handbook(document):
    return BeautifulSoup(write_any(document, "html", ExportOptions(version="Version 2")).content, "html.parser")


@pytest.mark.parametrize(
    "sentence",
    [
        "Handbook · Version 2",
        "If Amount is more than 5,000, it goes to Board vote. Otherwise, it goes to Ordered.",
        "Finance + 2 of Board, but not whoever decided Review",
        "The request goes back to where it came from.",
        "A request that gets here is closed as denied. On arrival, Waypost emails the requester.",
        "The requester’s manager Review Approved, Returned, Rejected",
        "The requester Rework Resubmitted Any open state Withdraw",
        "Category Choice Optional. One of Equipment, Software, Travel or Services.",
        "After 2 working days, and then every working day, Waypost emails whoever it waits for.",
        "After 7 days, Expired is taken automatically.",
    ],
)
def test_it_explains_the_process_in_sentences(sentence):
    assert sentence in purchase_text()


def test_it_has_the_diagram_and_every_enabled_state_and_loads_nothing():
    for document in (*EXAMPLES.values(), *map(random_document, range(8))):
        page = handbook(document)
        headings = {heading.contents[0].strip() for heading in page.select("section.state > :first-child")}
        process = Design.in_document(document, next(iter(document.processes))).process
        assert {heading for heading in headings if not heading.startswith("In any open state")} == {
            state.label for state in process.states.values() if not state.disabled
        }
        assert page.select("figure svg text")
        assert not page.select("script, link, [src], a:not([href^='#'])")


def test_a_large_process_has_an_overview_and_a_chapter_with_a_picture_for_each_phase():
    page = handbook(read_file(TESTS / "engine" / "diagram" / "mortgage.yaml"))
    offer = page.select_one(page.find("a", string="Offer")["href"])
    drawn = offer.find_next_sibling("figure").get_text(" ")
    assert ("Offer drafted" in drawn, "Title search" in drawn) == (True, False)
    assert offer.find_next("h3").text == "Pricing"
    assert "Phase, with its states" in page.figure.text
    assert (len(page.select("h2 + figure")), len(page.select("h3"))) == (7, 40)
    # At the least scale that keeps 7 points, each still fits the printed page.
    assert all(int(each["width"]) <= 790 and int(each["height"]) <= 955 for each in page.select("figure > svg"))


def test_a_picture_that_paper_cuts_is_whole_on_a_screen():
    tracks = {f"T{n}": {"states": {f"S{n}": {"kind": "start"}}} for n in range(5)}
    page = handbook(document_of(states={"HOLDER": {"kind": "start", "tracks": tracks}}))
    (whole,) = page.select(".whole")
    assert len(page.select("figure")) == len(page.select("figure.sheet")) > 1
    assert all(f"S{n}" in whole.text for n in range(5))


def test_names_stay_text():
    page = handbook(awkward_document())
    assert [heading.contents[0].strip() for heading in page.select("h3")][:-1] == AWKWARD
    assert not page.select("b, img, script")


def test_a_name_that_is_a_question_gets_no_full_stop():
    assert handbook(awkward_document(["Sent", "Paid?"])).find("td", string="The request goes to Paid?")


def test_what_is_disabled_is_left_out_with_a_note():
    written = write_any(EXAMPLES["TECHNICAL_JOB_APPLICATION"], "html")
    assert b"Candidate cancelled" not in written.content
    assert written.notes == ("The handbook leaves out what is disabled.",)


def test_its_pictures_are_upright_like_the_page_whatever_the_screen_shows():
    sideways = write_any(EXAMPLES["PURCHASE_REQUEST"], "html", ExportOptions(View(direction="right")))
    assert sideways.content == write_any(EXAMPLES["PURCHASE_REQUEST"], "html").content


def test_it_is_worded_for_its_reader(other_language):
    with read_in(other_language):
        page = handbook(EXAMPLES["PURCHASE_REQUEST"])
    assert page.html["lang"] == other_language
    worded = page.select("h2, thead th, nav a, main > p:not(.prose), section > p:not(.prose), section td:last-child")
    assert [text for each in worded if (text := each.text.strip()) and "⟦" not in text] == []
    assert "Montag" in page.text


def test_the_form_has_its_sections_columns_and_calculations():
    text = handbook(read_file(TESTS / "cases/expense-items.yaml")).get_text(" ", strip=True)
    assert "Items Table Required. Up to 50 rows. Items › Date Date Required. Up to today. By default today." in text
    assert "Totals Total Number Calculated as the sum of Cost in Items. In EUR." in text


def test_a_track_has_a_section_with_its_states_and_names_its_piece():
    page = handbook(CONTRACTS.only(["SUPPLIER_CONTRACT"]))
    legal, data = (each.get_text(" ", strip=True) for each in page.select("section.track"))
    assert "It is the shared piece Legal review." in legal
    assert "It is due in 2 working days." in legal
    assert "No review needed" not in legal
    assert "It runs if The supplier handles personal data is Yes, or if that is not known." in data
    assert "The track closes as denied." in data
    assert "Data protection › Assess" in page.get_text()


def test_what_an_activity_sets_is_told_in_words():
    values = {"boolean": "true", "number": "12000", "person": "requester", "date": "today"}
    page = handbook(
        document_of(
            fields={kind: {"type": kind} for kind in values},
            activities={kind: {"type": "set_field", "field": kind, "value": value} for kind, value in values.items()},
            states={"A": {"kind": "start", "on_enter": list(values)}},
        )
    )
    assert "Boolean to Yes, sets Number to 12,000, sets Person to the requester and sets Date to today" in page.text
