"""A table's conditions, refusals and roles mean what they do in BPMN, or the import asks."""

import pytest

from engine.definition.design import Design
from engine.definition.spec.scenario import Step
from engine.formats.catalog import ImportChoices, read_any, write_any
from engine.formats.errors import FileError
from engine.run.standing.waiting import waiting_for
from tests.engine.formats.bpmn.drawing import Imported, decide
from tests.engine.formats.samples import only_process

HEAD = "State,Action,Next state,Role,Condition\n"
TIERS = HEAD + "Review,Approve,Board,Lead,{}\nReview,Approve,Done,Lead,{}\nBoard,Approve,Done,Board,"
BY_AMOUNT = TIERS.format("amount > 1000", "amount <= 1000")
BY_ROLE = HEAD + "Review,Approve,Board,Clerk\nReview,Approve,Done,Director\nBoard,Approve,Done,Finance"


def table(text, **choices):
    return Imported(text, "a.csv", **choices)


def over(first, second):
    """The document of one table, and that of another which is read over it."""
    document = read_any(first.encode(), "a.csv").document
    draft = Design("A", document.processes["A"], document.library)
    return document, read_any(second.encode(), "a.csv", ImportChoices(), lambda key: draft).document


@pytest.mark.parametrize(
    ("heading", "field", "above", "rest", "limit"),
    [
        ("Condition", "amount", "amount > 1000", "amount <= 1000", 1000),
        ("When", "amount", "amount > 1000", "", 1000),
        ("Guard", "amount", "1000 < amount", "Otherwise", 1000),
        ("조건", "금액", "금액 > 100만 원", "그 외", 1_000_000),
        ("条件", "金額", "金額＞１０万円", "金額≦10万円", 100_000),
        ("审批条件", "金额", "金额 > 1.5万", "否则", 15_000),
    ],
)
def test_a_condition_routes_by_a_field(heading, field, above, rest, limit):
    imported = table(TIERS.format(above, rest).replace("Condition", heading))
    assert imported.place("Approve", **{field: str(limit + 1)}) == "Board"
    assert imported.place("Approve", **{field: str(limit)}) == "Done"
    assert imported.process.fields[field].required
    assert not imported.asked


def test_an_outcome_with_one_row_is_offered_only_where_its_condition_holds():
    imported = table(HEAD + "Review,Pay,Done,Lead,type == 'travel'\nReview,Forward,Sent,Lead,type != 'travel'")
    assert imported.place("Pay", type="travel") == "Done"
    assert imported.place("Forward", type="food") == "Sent"
    assert "condition_overlap" not in imported.findings()
    assert imported.run(type="food").play(Step.model_validate({"decide": "PAY", "as": "lead_1"})).refusal


@pytest.mark.parametrize(
    "cell",
    ["over budget", "amount > limit", "amount > 1.500", "approved = true", "예산 초과", "高額の場合", "金额较大"],
)
def test_a_condition_that_cannot_be_read_is_asked_about(cell):
    text = TIERS.format(cell, "")
    assert table(text).asked == table(text, columns={"E": "condition"}).asked == ["E"]
    assert f"a person chooses: “{cell}”" in table(text).notes
    judged = table(text, columns={"E": "judged"})
    assert not judged.asked
    assert judged.process.states["REVIEW"].outcomes["APPROVE"].description == f"Condition: {cell}"
    assert not table(text, columns={"E": "ignored"}).asked


def test_comparisons_in_another_column_do_not_go_unsaid():
    assert table(BY_AMOUNT.replace("Condition", "Grenze")).asked == ["E"]
    assert "not read as conditions" in table(HEAD + "Review,days > 3,Board\nReview,days <= 3,Done").notes


def test_conditions_that_overlap_are_found_and_those_that_make_no_sense_are_refused():
    assert "condition_overlap" in table(TIERS.format("amount > 1000", "amount > 10")).findings()
    for cells in (("amount > 1", "amount = 'big'"), ("amount > 5 and amount < 2", "")):
        with pytest.raises(FileError, match="cannot be a condition"):
            table(TIERS.format(*cells))


@pytest.mark.parametrize(
    ("yes", "no", "end"),
    [("Approve", "Reject", "Closed"), ("승인", "반려", "완료"), ("承認", "却下", "完了"), ("同意", "驳回", "结束")],
)
def test_a_refusal_that_shares_its_end_with_an_approval_closes_as_denied(yes, no, end):
    imported = table(HEAD + f"Asked,{yes},{end},Lead\nAsked,{no},{end},Lead\n(any state),Withdraw,{end},Requester")
    assert [imported.status(label) for label in (yes, no)] == ["complete", "denied"]
    run = imported.run()
    decide(run, "Withdraw", run.request.requester)
    assert run.request.status == "cancelled"
    assert imported.place(yes) == end


NOTICE = HEAD + "Asked,Approve,Notify,Lead\nAsked,Reject,{},Lead\nNotify,Send,Closed,Clerk\n"


@pytest.mark.parametrize("text", [NOTICE.format("Notify"), NOTICE.format("Tell") + "Tell,Send,Closed,Clerk"])
def test_a_refusal_stays_one_through_the_last_steps(text):
    assert [table(text).status(label, "Send") for label in ("Approve", "Reject")] == ["complete", "denied"]
    first, again = over(text, text)
    assert again == first


@pytest.mark.parametrize("role", ["Initiator", "Applicant", "신청자", "기안자", "申請者", "申请人"])
def test_a_word_for_the_requester_is_no_group(role):
    imported = table(HEAD + f"Draft,Send,Check,{role}\nCheck,Approve,Done,Lead")
    run = imported.run()
    assert set(waiting_for(run.situation)) == {run.request.requester}
    assert list(imported.process.groups) == ["LEAD"]


def test_a_group_called_applicant_stays_one():
    text = HEAD + "Check,Approve,Done,group:APPLICANT"
    first, second = over(text, text.replace("group:APPLICANT", "Applicant"))
    assert second == first
    assert list(table(write_any(first, "csv").content).process.groups) == ["APPLICANT"]


@pytest.mark.parametrize(
    ("clerk", "director"), [("Clerk", "Director"), ("담당", "이사"), ("係長", "部長"), ("专员", "总监")]
)
def test_each_role_takes_only_the_options_of_its_own_rows(clerk, director):
    process = table(BY_ROLE.replace("Clerk", clerk).replace("Director", director)).process
    assert {
        outcome.label: ([str(each) for each in outcome.actions[0].by], [option.path for option in outcome.options])
        for outcome in process.states["REVIEW"].outcomes.values()
    } == {
        "Approve": ([f"group:{clerk.upper()}"], ["BOARD"]),
        f"Approve ({director})": ([f"group:{director.upper()}"], ["DONE"]),
    }


def test_roles_with_the_same_options_share_one_outcome():
    process = table(HEAD + "Review,Approve,Done,Clerk\nReview,Approve,Done,Director").process
    assert list(process.states["REVIEW"].outcomes) == ["APPROVE"]


@pytest.mark.parametrize("text", [BY_AMOUNT, BY_ROLE, NOTICE.format("Closed"), TIERS.format("large", "")])
def test_the_same_table_again_changes_nothing(text):
    first, again = over(text, text)
    assert again == first


def test_a_condition_over_a_draft_replaces_the_old_one_and_an_empty_cell_keeps_it():
    higher = BY_AMOUNT.replace("1000", "5000").replace("amount", "Amount")
    changed = only_process(over(BY_AMOUNT, higher)[1])
    assert changed.spec.states == table(BY_AMOUNT.replace("1000", "5000")).process.spec.states
    assert list(changed.fields) == ["amount"]
    first, second = over(BY_AMOUNT, TIERS.format("", ""))
    assert second == first


def test_a_role_cannot_take_an_option_away_from_its_condition():
    with pytest.raises(FileError, match="Line 3: Conditions choose among"):
        over(BY_AMOUNT, TIERS.format("", "").replace("Done,Lead", "Done,Clerk"))


@pytest.mark.parametrize("heading", ["审批部门", "承認権限者", "승인권자"])
def test_more_headings_of_roles_are_read(heading):
    assert list(table(f"State,Action,To,{heading}\nA,Approve,B,Lead").process.groups) == ["LEAD"]
