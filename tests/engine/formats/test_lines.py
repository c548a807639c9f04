"""Approval lines in pictures, the handbook, the change list, tables and BPMN."""

from pathlib import Path

from engine.definition.changes.words import value_words
from engine.definition.compile import compile_document
from engine.definition.targets import Managers
from engine.diagram.charts.charting import chart_of
from engine.diagram.view import View
from engine.formats.catalog import read_any, write_any
from engine.formats.handbook import sentences
from engine.formats.importing.assembly import Roles, role_of
from engine.formats.process_file import read_file
from tests.engine.harness import document, one_state

FILE = read_file(Path(__file__).parents[2] / "cases/ringi.yaml")
RINGI = compile_document(FILE)["RINGI"]
LINE = RINGI.states["CIRCULATION"]
PEOPLE = "the requester’s manager, then the people in 承認者（回議順）"


def test_a_line_is_one_card_with_next_in_line_inside_it():
    chart = chart_of(RINGI, View())
    [card] = (node for node in chart.nodes if node.is_line)
    assert (card.who, [each.text for each in card.captions]) == (f"In turn: {PEOPLE}", ["承認 → next in line"])
    assert "CIRCULATION.APPROVED>next_in_line" in card.captions[0].keys
    assert not any(node.look == "again" for node in chart.nodes)


def test_the_handbook_and_the_change_list_name_its_people_in_order():
    assert f"It goes to one person after another: {PEOPLE}." in sentences.about_state(RINGI, LINE)
    assert "to the next in line" in " ".join(sentences.about_outcome(RINGI, LINE.outcomes["APPROVED"]))
    assert value_words(RINGI, RINGI.spec.states["CIRCULATION"], "line") == PEOPLE


def test_a_role_called_managers_is_still_a_group():
    roles = Roles()
    assert [roles.target(name) for name in ("Managers", "Turn", role_of(Managers()))] == [
        "group:MANAGERS",
        "group:TURN",
        "managers",
    ]


def test_bpmn_says_that_only_waypost_reads_the_line_back():
    written = write_any(FILE, "bpmn")
    assert "approval lines" in written.notes[0]
    assert read_any(written.content, "ringi.bpmn").document.processes["RINGI"].plain() == RINGI.spec.plain()


def test_a_table_says_that_it_leaves_the_line_out_and_keeps_its_arrows():
    written = write_any(FILE, "csv")
    assert "approval lines" in written.notes[0]
    state = read_any(written.content, "ringi.csv").document.processes["RINGI"].states["CIRCULATION"]
    approved = state.outcomes["APPROVED"]
    assert (state.line, approved.by, approved.next[0].to) == ((), ("turn",), "next_in_line")


def test_a_table_says_that_it_leaves_out_what_a_group_is_kept_per():
    settings = "fields: {site: {type: choice, choices: [North]}}\ngroups: {OWNERS: {per: site}}"
    written = write_any(document(one_state('OK: {by: "group:OWNERS", next: END}', settings)), "csv")
    assert "the fields that a group’s members go by" in written.notes[0]
