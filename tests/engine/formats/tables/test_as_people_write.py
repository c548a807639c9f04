import pytest

from engine.formats.catalog import ImportChoices, read_any
from engine.formats.errors import FileError
from tests.engine.formats.samples import TESTS, only_process, transitions


def fault(name):
    return only_process(read_any((TESTS / "faults" / name).read_bytes(), name).document)


def read(text, **choices):
    return read_any(text.encode(), "a.csv", ImportChoices(**choices))


@pytest.mark.parametrize(
    "text",
    [
        (TESTS / "faults" / "markdown.csv").read_text(),
        "# Rules, v2\n\nState | Action | Next state | Role\n:-: | :-- | --: | -\nAsked | Grant | Granted | Office\n"
        "Asked | Refuse | Refused | Office\n",
        "```\n|**State**|Action|Next state|Role|\n|-|-|-|-|\n|`Asked`|Grant|**Granted**|Office|\n"
        "||Refuse|Refused||\n```",
        "+----+----+\n| State | Action | To | Role |\n+====+====+\n| Asked | Grant | Granted | Office |\n+----+----+\n"
        "| Asked | Refuse | Refused | Office |\n+----+----+\n",
        "State,Action,To,Role\n---,---,---,---\nAsked,Grant,Granted,Office\nAsked,Refuse,Refused,Office\n",
    ],
)
def test_the_lines_drawn_in_a_table_are_no_states(text):
    assert read(text).document == read_any((TESTS / "faults" / "markdown.csv").read_bytes(), "a.md").document
    process = only_process(read(text).document)
    assert (list(process.starts), list(process.states)) == (["ASKED"], ["ASKED", "GRANTED", "REFUSED"])


@pytest.mark.parametrize("between", [", ", "; ", " / ", "\n", "、", "，", " or ", " 또는 ", "または", "或"])
def test_each_state_in_a_cell_gets_the_row(between):
    text = (TESTS / "faults" / "two-states-in-a-cell.csv").read_text().replace(", ", between)
    process = only_process(read(text).document)
    assert {("SENT", "OPEN", "CHECKING"), ("RESENT", "OPEN", "CHECKING")} <= transitions(process)
    assert [key for key, state in process.states.items() if state.kind == "complete"] == ["GRANTED"]


def test_a_name_with_a_comma_stays_whole():
    process = only_process(
        read('From,To\nSent,Paid\nPaid,"Sent, paid"\n"Sent, paid",Filed\n"Sent, late",Paid').document
    )
    assert {"SENT_PAID", "SENT_LATE"} <= set(process.states)


def test_korean_headings_and_allowed_are_read():
    outcomes = fault("headings-korean.csv").spec.states["검토"].outcomes
    assert {key: each.by for key, each in outcomes.items()} == {"허가": ("group:총무팀",), "반려": ("group:총무팀",)}
    assert fault("headings-allowed.csv").spec.states["ASKED"].outcomes["GRANT"].by == ("group:STOCK_MANAGER",)


@pytest.mark.parametrize(
    "headings",
    [
        "現在の状態,操作,次の状態,実行者",
        "ステータス,アクション,遷移先,権限",
        "当前状态,操作,下一状态,执行人",
        "目前狀態,動作,下一狀態,角色",
    ],
)
def test_japanese_and_chinese_headings_are_read(headings):
    row = "\nAsked,Grant,Granted,Office"
    assert read(headings + row).document == read("State,Outcome,Next state,Role" + row).document


@pytest.mark.parametrize(("heading", "is_open"), [("Wer", True), ("Comment", False), ("Role,Colour", False)])
def test_a_column_that_is_not_understood_is_told_and_asked_about_if_it_could_be_the_roles(heading, is_open):
    reading = read(f"State,Outcome,Next state,{heading}\nA,go,B{',x' * len(heading.split(','))}")
    assert f"“{heading.split(',')[-1]}”, was left out" in reading.notes[0]
    assert any(question.open for question in reading.questions) == is_open


@pytest.mark.parametrize("columns", [{"D": "role"}, {"d": "Role"}, {"wer": "role"}])
def test_a_column_is_named_by_its_letter_or_heading(columns):
    assert only_process(read("State,Outcome,Next state,Wer\nA,go,B,Office", columns=columns).document).groups


def test_a_heading_that_is_not_there_is_refused():
    with pytest.raises(FileError, match="No column is headed “Whom”"):
        read("State,Outcome,Next state,Wer\nA,go,B,Office", columns={"Whom": "role"})


@pytest.mark.parametrize(("yes", "no"), [("Approve", "Reject"), ("승인", "반려"), ("承認", "却下"), ("同意", "驳回")])
def test_a_state_that_only_refusals_lead_to_closes_as_denied(yes, no):
    reading = read(f"State,Outcome,Next state\nAsked,{yes},Paid\nAsked,{no},Filed")
    assert [state.kind for state in only_process(reading.document).states.values()] == ["start", "complete", "denied"]
    assert not any(question.open for question in reading.questions)


def test_a_choice_whose_ends_all_complete_by_a_guess_is_asked_about():
    text = "State,Outcome,Next state\nAsked,Approve,Paid\nAsked,Left,Drawer"
    assert [question.subject for question in read(text).questions if question.open] == ["A.DRAWER"]
    assert not any(question.open for question in read(text, kinds={"A.DRAWER": "denied"}).questions)


def test_a_refusal_that_shares_its_end_with_an_approval_of_a_stated_kind_is_noted():
    notes = read("State,Outcome,Next state,Kind\nAsked,Approve,Filed\nAsked,Reject,Filed\nFiled,,,complete").notes
    assert "as complete, since its next state does (give it one of its own): “Reject”" in notes[-1]


def test_a_full_stop_makes_no_other_state():
    reading = read("State,Outcome,Next state\nReview.,Approve,Paid\nReview,Reject,Refused")
    assert list(only_process(reading.document).states) == ["REVIEW", "PAID", "REFUSED"]
