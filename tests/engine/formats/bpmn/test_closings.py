import pytest

from tests.engine.formats.bpmn.drawing import Imported, end, flow, flows, gateway, model, node, task
from tests.engine.formats.samples import TESTS

REVIEW = task("a", "Check loan") + flows("s>a a>g")


def choice(yes, no, question="", **choices):
    return Imported(model(REVIEW, gateway(name=question), end(), flow("g>e", yes), flow("g>e", no)), **choices)


def test_a_rejection_that_shares_its_end_is_denied():
    loan = Imported((TESTS / "faults" / "shared-end.bpmn").read_bytes())
    assert (loan.status("Approved"), loan.status("Rejected")) == ("complete", "denied")
    assert (loan.asked, loan.findings()) == ([], [])


@pytest.mark.parametrize(
    ("yes", "no", "question", "status"),
    [
        ("OK", "Not approved", "", "denied"),
        ("승인", "반려", "", "denied"),
        ("承認", "却下", "", "denied"),
        ("同意", "不同意", "", "denied"),
        ("通過", "駁回", "", "denied"),
        ("Go on", "Withdraw", "", "cancelled"),
        ("Yes", "No", "Approved?", "denied"),
        ("No", "Yes", "Rejected?", "denied"),
        ("예", "아니오", "승인 여부", "denied"),
        ("はい", "いいえ", "承認しますか", "denied"),
        ("是", "否", "是否通过", "denied"),
    ],
)
def test_refusals_count_on_flows(yes, no, question, status):
    loan = choice(yes, no, question)
    assert (loan.status(yes), loan.status(no), loan.asked) == ("complete", status, [])


@pytest.mark.parametrize("name", ["Declined", "부결", "否認", "已拒绝"])
def test_refusals_count_on_ends(name):
    loan = Imported(model(REVIEW, gateway(), end(), end("f", name), flow("g>e", "A"), flow("g>f", "B")))
    assert (loan.status("A"), loan.status("B"), loan.asked) == ("complete", "denied", [])


@pytest.mark.parametrize(
    ("one", "other", "question"),
    [("Oui", "Non", ""), ("Yes", "No", "Urgent?"), ("Yes", "No", "Approval needed?"), ("Large", "Not large", "")],
)
def test_branches_that_all_complete_by_a_guess_are_asked_about(one, other, question):
    loan = choice(one, other, question)
    assert (loan.status(one), loan.status(other), len(loan.asked)) == ("complete", "complete", 2)
    answered = choice(one, other, question, kinds=dict(zip(loan.asked, ("complete", "denied"), strict=True)))
    assert (answered.status(one), answered.status(other), answered.asked) == ("complete", "denied", [])


def test_a_branch_with_an_end_of_its_own_is_asked_about_by_that_end():
    text = model(REVIEW, gateway(), end("e", "Approved"), end("f", "Schluss"), flow("g>e", "A"), flow("g>f", "B"))
    assert Imported(text).asked == ["P.SCHLUSS"]
    assert Imported(text, kinds={"P.SCHLUSS": "denied"}).status("B") == "denied"


def test_a_timeout_into_the_end_of_an_approval_is_asked_about():
    timer = "<timerEventDefinition><timeDuration>P3D</timeDuration></timerEventDefinition>"
    late = node("boundaryEvent", "t", "3 days", timer, attachedToRef="a")
    assert Imported(model(task("a"), late, end(), flows("s>a a>e t>e"))).asked == ["P.A.3_DAYS"]


def test_a_refusal_is_followed_through_last_steps_that_it_shares():
    tasks = task("pay") + node("sendTask", "n", "Notify employee")
    loan = Imported(
        model(REVIEW, gateway(), tasks, end(), flow("g>pay", "Approved"), flow("g>n", "Rejected"), flows("pay>n n>e"))
    )
    assert loan.place("Rejected") == "Notify employee (Rejected)"
    assert (loan.status("Approved", "Done", "Done"), loan.status("Rejected", "Done")) == ("complete", "denied")
    assert (loan.asked, loan.findings()) == ([], [])


@pytest.mark.parametrize("name", ["查看审批结果", "결재 결과 확인", "Check the result"])
def test_looking_at_the_result_of_an_approval_does_not_overcome_a_refusal(name):
    loan = Imported(
        model(REVIEW, gateway(), task("n", name), end(), flow("g>n", "OK"), flow("g>n", "Denied"), flow("n>e"))
    )
    assert (loan.status("OK", "Done"), loan.status("Denied", "Done")) == ("complete", "denied")


def test_a_branch_without_a_name_is_known_by_its_first_task():
    tasks = task("b", "Book it") + task("n", "Send rejection")
    loan = Imported(model(REVIEW, gateway(), tasks, end(), flows("g>b g>n b>e n>e")))
    assert (loan.status("To Book it", "Done"), loan.status("To Send rejection", "Done")) == ("complete", "denied")


def test_rework_overcomes_a_refusal_and_giving_up_cancels():
    rework = task("r", "Adjust", x_assignee="${initiator}") + flow("r>a", "Again") + flow("r>e", "Stop")
    loan = Imported(model(REVIEW, gateway(), rework, end(), flow("g>e", "Fine"), flow("g>r", "Rejected")))
    assert loan.status("Rejected", "Again", "Fine") == "complete"
    assert loan.status("Rejected", "Stop") == "cancelled"


@pytest.mark.parametrize("name", ["Director approval", "Repair the data"])
def test_a_refusal_that_is_overcome_on_the_way_completes(name):
    tasks = task("b", name) + task("pay")
    text = model(REVIEW, gateway(), tasks, end(), flow("g>pay", "Passed"), flow("g>b", "Failed"), flows("b>pay pay>e"))
    assert Imported(text).status("Failed", "Done", "Done") == "complete"


def test_an_error_end_does_not_deny_its_namesake():
    error = node("endEvent", "f", "End", "<errorEventDefinition/>")
    loan = Imported(model(REVIEW, gateway(), error, end(), flow("g>f", "A"), flow("g>e", "B")))
    assert (loan.status("A"), loan.status("B")) == ("denied", "complete")


def test_a_thrown_event_that_no_flow_leaves_is_an_end():
    loan = Imported(model(task("a"), node("intermediateThrowEvent", "t"), flows("s>a a>t")))
    assert (loan.status("Done"), loan.findings()) == ("complete", [])


def test_a_last_task_with_no_end_closes_as_its_branch_says():
    loan = Imported(model(REVIEW, gateway(), task("n"), end(), flow("g>e", "승인"), flow("g>n", "반려")))
    assert loan.status("반려", "Done") == "denied"


@pytest.mark.parametrize(
    ("encoding", "no"), [("GBK", "驳回"), ("EUC-KR", "반려"), ("Shift_JIS", "却下"), ("Big5", "駁回")]
)
def test_a_file_is_read_in_the_encoding_that_it_declares_or_that_is_chosen(encoding, no):
    text = model(REVIEW, gateway(), end(), flow("g>e", "OK"), flow("g>e", no))
    assert Imported(f'<?xml version="1.0" encoding="{encoding}"?>{text}'.encode(encoding)).status(no) == "denied"
    assert Imported(text.encode(encoding), encoding=encoding).status(no) == "denied"
