import csv
import io

import pytest
from openpyxl import Workbook

from engine.checks.quick import quick_findings
from engine.definition.compile import compile_document
from engine.definition.keys import key_from_label
from engine.formats.catalog import ImportChoices, read_any
from engine.formats.errors import FileError
from engine.formats.importing.choices import Unclear
from tests.engine.formats.samples import TABLES, only_process, transitions

ALL = sorted(path.name for path in TABLES.glob("*.csv"))
HEAD = "State,Outcome,Next state,Role\n"


def rows_of(name):
    return list(csv.reader(io.StringIO((TABLES / name).read_text())))


def read(text, **choices):
    return read_any(text.encode(), "sample.csv", ImportChoices(**choices))


def as_text(rows, separator=",", encoding="utf-8"):
    file = io.StringIO()
    csv.writer(file, delimiter=separator).writerows(rows)
    return file.getvalue().encode(encoding), "csv"


def as_workbook(rows):
    """With a title, a margin, real booleans, and the first column merged wherever it repeats."""
    workbook, file = Workbook(), io.BytesIO()
    sheet = workbook.active
    sheet.append(["Our workflow"])
    sheet.append([])
    first = 3
    for number, row in enumerate(rows, 3):
        sheet.append([None, *({"Y": True, "N": False, "": None}.get(cell, cell) for cell in row)])
        first = first if row[0] == rows[first - 3][0] else number
        if number > first and (number - 2 == len(rows) or rows[number - 2][0] != row[0]):
            sheet.merge_cells(f"B{first}:B{number}")
    workbook.create_sheet("Notes").append(["Ask before changing"])
    workbook.save(file)
    return file.getvalue(), "xlsx"


def with_blank_repeats(rows):
    return [["" if row[0] == above[0] else row[0], *row[1:]] for above, row in zip([[""], *rows], rows, strict=False)]


SAVED_AS = {
    "CSV UTF-8": lambda rows: as_text(rows, encoding="utf-8-sig"),
    "semicolons": lambda rows: as_text(rows, ";", "cp1252"),
    "Unicode text": lambda rows: as_text(rows, "\t", "utf-16"),
    "title and empty rows": lambda rows: as_text([["Workflow, 2024"], [], rows[0], [""] * 4, *rows[1:], []], ";"),
    "merged cells": lambda rows: as_text(with_blank_repeats(rows)),
    "other headings": lambda rows: as_text([[f" {cell.upper().replace(' ', '_')} " for cell in rows[0]], *rows[1:]]),
    "workbook": as_workbook,
}


@pytest.mark.parametrize("name", [name for name in ALL if name != "job-applications.csv"])
def test_a_long_table_gives_exactly_its_transitions(name):
    process = only_process(read_any((TABLES / name).read_bytes(), name).document)
    rows = rows_of(name)[1:]
    assert transitions(process) == {tuple(map(key_from_label, row[:3])) for row in rows if row[1]}
    assert list(process.starts) == [key_from_label(rows[0][0])]
    assert {finding.code for finding in quick_findings(process)} <= {"never_closes"}


def test_the_wide_table_gives_both_processes_with_its_flag_its_qualifiers_and_its_mistake():
    processes = compile_document(read_any((TABLES / "job-applications.csv").read_bytes(), "jobs.csv").document)
    standard, technical = processes.values()
    for key, process in processes.items():
        rows = [row for row in rows_of("job-applications.csv") if row[1] == key and "_CLOSED" not in row[0]]
        assert transitions(process) == {(*r[0].split("."), to) for r in rows for to in r[3:] if to not in ("", "-")}
    assert [each.states["INTERVIEW"].outcomes["CANDIDATE_CANCELLED"].disabled for each in processes.values()] == [0, 1]
    ending = technical.states["APPLICATION_CLOSED"].outcomes["NOT_HIRED"]
    assert (ending.ends, list(ending.qualifiers)) == ("denied", ["INSUFFICIENT_EXPERIENCE", "OVER_QUALIFIED"])
    assert not standard.states["APPLICATION_CLOSED"].outcomes["NOT_HIRED"].qualifiers
    assert not quick_findings(standard)
    assert [(f.code, str(f.place)) for f in quick_findings(technical)] == [
        ("unknown_reference", "SEEK_REFERENCES.PASSED")
    ]


@pytest.mark.parametrize("saved_as", SAVED_AS)
def test_each_table_as_a_spreadsheet_saves_it_gives_the_same(saved_as):
    for name in ALL:
        content, extension = SAVED_AS[saved_as](rows_of(name))
        assert read_any(content, f"a.{extension}").document == read_any((TABLES / name).read_bytes(), "a.csv").document


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp949", "상태,결과,다음 상태,담당\n신청,제출,심사,신청자\n심사,승인,등록,심사자\n"),
        ("cp949", f"{HEAD}신청,제출,심사,\n"),
        ("cp932", "状態,結果,次の状態,担当\n申請,提出,審査,申請者\n審査,承認,完了,課長\n"),
        ("cp932", f"{HEAD}申請,提出する,レビュー,\n"),
        ("cp1252", f"{HEAD}Prüfung,bestätigen,Erledigt,Büro\n"),
        ("cp1252", f"{HEAD}Créée,valider,Vérification,Équipe\nVérification,clôturer,Approuvé,\n"),
    ],
)
def test_a_local_encoding_is_guessed_and_noted(encoding, text):
    reading = read_any(text.encode(encoding), "sample.csv")
    assert reading.document == read(text).document
    assert "The encoding was guessed" in reading.notes[0]


def test_valid_utf_8_is_never_taken_for_another_encoding():
    text = (TABLES / "job-applications.csv").read_text().replace("STANDARD_JOB_APPLICATION", "Daë Sârü-Taçmötô")
    assert next(iter(read(text).document.processes.values())).label == "Daë Sârü-Taçmötô"


def test_a_wrong_choice_of_encoding_can_be_taken_back():
    with pytest.raises(Unclear, match="Line 2: This is not UTF-8") as caught:
        read_any(f"{HEAD}신청,제출,심사\n".encode("cp949"), "a.csv", ImportChoices(encoding="utf_8"))
    assert [question.topic for question in caught.value.questions] == ["encoding"]


def test_names_that_differ_in_case_or_spacing_are_one_and_others_are_not():
    process = only_process(
        read(f"{HEAD}In Progress,go,C++\nin  progress,stop,C#\nInProgress,GO,Previous step\n").document
    )
    assert [state.label for state in process.states.values()] == ["In Progress", "C++", "C#", "Previous step"]
    assert [len(outcome.options) for outcome in process.states["IN_PROGRESS"].outcomes.values()] == [2, 1]


def test_roles_become_groups_or_targets():
    process = only_process(read(f"{HEAD}A,go,B,Requester; manager; ADMINS; Head of IT\n").document)
    assert process.spec.states["A"].outcomes["GO"].by == ("requester", "manager", "admins", "group:HEAD_OF_IT")
    assert process.groups == {"HEAD_OF_IT": "Head of IT"}


def test_a_role_that_may_be_several_is_noted():
    reading = read(f'{HEAD}A,go,B,"Sales, Legal"\nB,on,C,Sales / IT; Legal\nB,back,A,"Sales\nHR"\n')
    assert list(only_process(reading.document).groups) == ["SALES_LEGAL", "SALES_IT", "LEGAL", "SALES_HR"]
    note = "Read as one role (for several, put ; between them): “Sales, Legal”, “Sales / IT” and “Sales HR”."
    assert note in reading.notes


@pytest.mark.parametrize(
    ("text", "phase"),
    [
        ("Stage,Step,Decision,Goes to\nOne,A,go,B\n", "One"),
        ("Stage,State,Outcome,Next state\nOne,A,go,B\n", "One"),
        ("Stage,Phase,Step,Outcome,Next step\nOne,Two,A,go,B\n", "Two"),
        ("Stage,Outcome,Goes to\nA,go,B\n", ""),
    ],
)
def test_a_stage_is_a_phase_beside_steps_and_a_state_otherwise(text, phase):
    assert only_process(read(text).document).states["A"].phase == phase


@pytest.mark.parametrize(
    ("rows", "deciders"),
    [
        ("A,yes,B,Legal\n,no,C,\nB,yes,C,\n", [("group:LEGAL",), ("group:LEGAL",), ()]),
        ("A,yes,B,Legal\n,no,C,\n,ask,A,Sales\n", [("group:LEGAL",), (), ("group:SALES",)]),
    ],
)
def test_a_role_holds_for_all_of_its_state_if_roles_stand_only_beside_states(rows, deciders):
    states = only_process(read(HEAD + rows).document).spec.states.values()
    assert [tuple(outcome.by) for state in states for outcome in state.outcomes.values()] == deciders


@pytest.mark.parametrize(
    ("rows", "phases"),
    [
        ("One,A,go,B\n,,no,D\n one ,B,go,C\nOne,C,go,D\n,D\n", ["One", "One", "One", ""]),
        ("One,A,go,B\n,B,go,C\nTwo,C,go,D\n,D\n,Total 3\n", ["One", "One", "Two", "Two"]),
        ("One\n,A,go,B\n,B,go,C\nTwo\n,C,go,D\n-,D\n", ["One", "One", "Two", ""]),
    ],
    ids=["beside each state", "once", "as a heading"],
)
def test_states_get_their_phases(rows, phases):
    process = only_process(read(f"Phase,Step,Decision,Goes to\n{rows}").document)
    assert [state.phase for state in process.states.values()] == phases


def test_a_closing_states_kind_is_suggested_and_can_be_chosen():
    text = f"{HEAD}A,no,Rejected\nA,yes,Filed\nA,stop,Closed\nClosed,reopen,A\n"
    asked = {question.subject: question.answer for question in read(text).questions if question.topic == "kinds"}
    assert asked == {"SAMPLE.REJECTED": "denied", "SAMPLE.FILED": "complete", "SAMPLE.CLOSED": "normal"}
    states = only_process(read(text, kinds={"SAMPLE.FILED": "cancelled", "SAMPLE.CLOSED": "complete"}).document).states
    assert (states["FILED"].kind, states["CLOSED"].kind) == ("cancelled", "complete")


def test_unknown_columns_are_asked_for():
    with pytest.raises(Unclear, match="Line 1: It is not clear which column holds the states") as caught:
        read("Draft,send,Sent\n")
    offered = {question.subject: question.answer for question in caught.value.questions if question.topic == "columns"}
    process = only_process(read("Draft,send,Sent\n", columns=offered, header="0").document)
    assert transitions(process) == {("DRAFT", "SEND", "SENT")}


def test_each_sheet_with_a_table_is_a_process_unless_one_is_chosen():
    workbook, file = Workbook(), io.BytesIO()
    for name in ("Leave", "Travel"):
        sheet = workbook.create_sheet(name)
        sheet.append(["From", "Action", "To"])
        sheet.append(["A", "go", "B"])
    workbook.save(file)
    assert list(read_any(file.getvalue(), "a.xlsx").document.processes) == ["LEAVE", "TRAVEL"]
    assert len(read_any(file.getvalue(), "a.xlsx", ImportChoices(sheet="Travel")).document.processes) == 1


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("State,Outcome,Next state,Comment\nA,go,B,why\n", "Column D, “Comment”, was left out"),
        (f"{HEAD}A,go,B,X,extra\n", "Column E, which has no heading and holds something in row 2"),
        (f"Title\n{HEAD}A,go,B\n", "Left out above the headings: “Title”"),
        (f"{HEAD}A,go,B,X\nA,go,C,Y\n", "rows name different roles"),
        (f"{HEAD}A,go,B,X\nA,stop,C\n", "Left to the process admins, since no role is named: A › stop"),
        ("Phase,From,To\nX,A,B\nY,A,C\n", "the first of the phases that its rows name: “A”"),
        (f"{HEAD}A,go,Lapsed\nA,same,Closed as duplicate\n", "as cancelled: “Lapsed” and “Closed as duplicate”"),
        ("From,To\nA,B\n", "Named after the next state, since the outcome is empty: row 2"),
        (f"{HEAD}A,go,Reveiw\nReview,go,A\n", "no row begins with them: “Reveiw” (row 2)"),
        (f"{HEAD}A,go,B\nTotal 1\n", "nothing leads to or from it: “Total 1” (row 3)"),
    ],
)
def test_each_guess_or_omission_is_noted(text, note):
    assert note in " ".join(read(text).notes)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        (HEAD, "no rows below"),
        (f"{HEAD},go,B\n", "Line 2: This row names no state"),
        ("State,Outcome,Next state,Disabled\nA,go,B,maybe\n", "Line 2: Disabled cannot be “maybe”"),
        ("State,Outcome,Next state,Kind\nA,go,B,start\nA,no,B,denied\n", "Line 3: .* disagree on Kind for A"),
        ("State,State,Next state\nA,B,C\n", "Columns A and B each seem to be State"),
        ("Step,Stage,Goes to\n1,A,B\n", "Columns A and B each seem to be State"),
        ("Stage,Step,Next stage\nA,1,B\n", "Columns A and B each seem to be State"),
        (f"{HEAD}A,go,B\nA,go,\nB,on,A\n", "a row that ends the request and a row that leads on"),
        (f'{HEAD}A,"go,B\nB,on,C\n', "Line 2: .*quote"),
    ],
)
def test_an_ambiguous_table_is_refused_with_its_row(text, message):
    with pytest.raises(FileError, match=message):
        read(text)
