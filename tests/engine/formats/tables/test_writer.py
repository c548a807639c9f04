import csv
import io

import pytest
from openpyxl import load_workbook

from engine.definition.compile import compile_document
from engine.examples import examples
from engine.formats.catalog import ExportOptions, read_any, write_any
from engine.formats.exporting.responsibilities import deciders
from engine.formats.importing.assembly import assembled
from tests.engine.formats.samples import AWKWARD, EXAMPLES, TABLES, awkward_document, document_of
from tests.random_processes import random_document

shapes = pytest.mark.parametrize("shape", ["long", "wide"])


def outcome_facts(outcome):
    paths = list(dict.fromkeys(option.path for option in outcome.options))
    qualifiers = {each.key: each.disabled for each in outcome.all_qualifiers}
    return outcome.key, outcome.label, outcome.disabled, outcome.ends, outcome.stays, paths, qualifiers


def facts(document):
    return [
        (
            process.key,
            process.label,
            [
                (s.key, s.label, s.kind, s.disabled, *map(outcome_facts, s.outcomes.values()))
                for s in process.states.values()
            ],
            [state.phase.strip("-") for state in process.states.values()],  # A dash is an empty cell.
            list(map(outcome_facts, process.everywhere.values())),
        )
        for process in compile_document(document).values()
    ]


def round_trip(document, extension, shape):
    return read_any(write_any(document, extension, ExportOptions(shape=shape)).content, f"a.{extension}").document


@shapes
@pytest.mark.parametrize("extension", ["csv", "xlsx"])
def test_examples_tables_and_awkward_names_read_back_the_same(extension, shape):
    tables = [read_any(path.read_bytes(), path.name).document for path in TABLES.glob("*.csv")]
    for document in (*examples(), *tables, awkward_document()):
        assert facts(round_trip(document, extension, shape)) == facts(document)


@shapes
def test_random_processes_read_back_the_same(shape):
    for document in map(random_document, range(60)):
        assert facts(round_trip(document, "csv", shape)) == facts(document)


@shapes
def test_states_with_one_label_or_numbers_for_keys_stay_apart(shape):
    states = {
        "1": {"kind": "start", "label": "Review", "outcomes": {"2": {"next": ["REVIEW", "3.4"]}, "DRAFTED": {}}},
        "REVIEW": {"outcomes": {"BACK": {"next": "previous"}}},
        "3": {"kind": "denied", "outcomes": {"4": {}}},
    }
    assert facts(round_trip(document_of(states=states), "csv", shape)) == facts(document_of(states=states))


def test_a_name_with_brackets_is_written_as_it_reads_unless_it_could_be_a_placeholder():
    states = {"IN_TRANSIT_OUT": {"kind": "start", "outcomes": {"GO": {"next": "STAYS"}}}, "STAYS": {"kind": "complete"}}
    library = {"states": {"IN_TRANSIT_OUT": {"label": "In transit (out)"}, "STAYS": {"label": "(stays)"}}}
    document = assembled(library, {"SAMPLE": {"states": states}})
    assert b"In transit (out),Go,STAYS," in write_any(document, "csv").content
    assert facts(round_trip(document, "csv", "long")) == facts(document)


@shapes
def test_roles_read_back_even_a_group_called_manager(shape):
    by = ["group:MANAGER", "manager", "user:kim", "field:owner"]
    states = {"A": {"kind": "start", "outcomes": {"GO": {"by": by, "ends": "complete"}}}}
    back = round_trip(document_of(groups=["MANAGER"], states=states), "csv", shape)
    assert list(map(str, deciders(compile_document(back)["SAMPLE"].states["A"].outcomes["GO"]))) == by


@shapes
def test_a_label_that_looks_like_a_formula_is_a_text_cell(shape):
    options = ExportOptions(shape=shape)
    workbook = load_workbook(io.BytesIO(write_any(awkward_document(), "xlsx", options).content))
    cells = [cell for sheet in workbook for row in sheet.iter_rows() for cell in row if cell.value]
    assert {cell.data_type for cell in cells} == {"s"}
    assert set(AWKWARD) <= {cell.value for cell in cells}
    rows = csv.reader(io.StringIO(write_any(awkward_document(), "csv", options).content.decode()))
    assert not [cell for row in rows for cell in row if cell.startswith(("=", "+", "-", "@"))]


def test_the_workbook_says_which_role_decides_what_in_each_state():
    sheet = load_workbook(io.BytesIO(write_any(EXAMPLES["PURCHASE_REQUEST"], "xlsx").content))["Roles by state"]
    header, *rows = sheet.values
    by_state = {row[0]: dict(zip(header[1:], row[1:], strict=True)) for row in rows}
    assert list(by_state) == ["Review", "Rework", "Board vote"]
    assert by_state["Board vote"] == {
        "The requester’s manager": None,
        "The requester": "Withdraw",
        "Finance": "Approved; Rejected",
        "Board": "Approved; Rejected",
    }


def test_many_roles_wrap_in_narrow_columns_so_that_they_print_large_enough():
    rows = "".join(f"Step {n},Send it on to the next department,Step {n + 1},Department {n}\n" for n in range(10))
    document = read_any(f"State,Outcome,Next state,Role\n{rows}".encode(), "a.csv").document
    sheet = load_workbook(io.BytesIO(write_any(document, "xlsx").content))["Roles by state"]
    assert sum(column.width for column in sheet.column_dimensions.values()) < 160
    assert (sheet["B1"].alignment.wrap_text, sheet["B2"].alignment.wrap_text) == (True, True)
    assert sheet.row_dimensions[2].height == 45


def test_a_state_with_no_phase_does_not_take_the_one_above():
    states = {"A": {"kind": "start", "phase": "One", "outcomes": {"GO": {"next": "B"}}}, "B": {"kind": "complete"}}
    assert facts(round_trip(document_of(states=states), "csv", "long")) == facts(document_of(states=states))


def test_what_a_table_cannot_say_is_noted():
    (note,) = write_any(EXAMPLES["PURCHASE_REQUEST"], "csv").notes
    for words in ("conditions", "timers", "how many must agree", "fields", "tests"):
        assert words in note
