from xml.sax.saxutils import escape

import pytest

from engine.run.standing.waiting import waiting_for
from tests.engine.formats.bpmn.drawing import Imported, decide, end, flow, flows, gateway, model, node, task
from tests.engine.formats.samples import TESTS


def fault(name):
    return Imported((TESTS / "faults" / f"{name}.bpmn").read_bytes())


def repeated(size="", until="", **attributes):
    loop = size and f"<loopCardinality>{size}</loopCardinality>"
    loop += until and f"<completionCondition>{escape(until)}</completionCondition>"
    return node("multiInstanceLoopCharacteristics", "loop", "", loop, **attributes)


def vote(loop, **attributes):
    choice = gateway() + flow("g>e", "Approved") + flow("g>e", "Rejected")
    return Imported(model(task("board", "Vote", loop, **attributes), choice, end(), flows("s>board board>g")))


def test_a_countersignature_takes_two_different_people():
    run = fault("countersign").run()
    statuses = [decide(run, "Done", name) and run.request.status for name in ("board_1", "board_1", "board_2")]
    assert statuses == ["open", "open", "complete"]


@pytest.mark.parametrize(
    ("size", "until", "to_agree", "to_refuse"),
    [
        ("3", "", 3, 1),
        ("${3}", "${nrOfCompletedInstances == nrOfInstances}", 3, 1),
        ("5", "${nrOfCompletedInstances >= 2}", 2, 4),
        ("5", "${nrOfCompletedInstances/nrOfInstances >= 0.6 }", 3, 3),
        ("4", "${nrOfCompletedInstances/nrOfInstances > 0.5}", 3, 2),
        ("${n}", "", "all", 1),
        ("", "${nrOfCompletedInstances/nrOfInstances == 1 || rejected}", "all", 1),
        ("", "${nrOfCompletedInstances > 0}", 1, 1),
        ("", "= numberOfCompletedInstances = 2", 2, 1),
        ("", "= numberOfCompletedInstances > numberOfInstances / 2", "majority", "majority"),
        ("", "${votes.enough(execution)}", "all", 1),
    ],
)
def test_the_count_follows_the_cardinality_and_the_completion_condition(size, until, to_agree, to_refuse):
    board = vote(repeated(size, until))
    outcomes = board.process.states["VOTE"].outcomes.values()
    assert [action.count for outcome in outcomes for action in outcome.actions] == [to_agree, to_refuse]
    assert "too_few_people" not in board.findings()


def test_each_of_a_collection_is_a_group_that_must_all_agree():
    board = vote(repeated(x_collection="${signerList}", x_elementVariable="each"), x_assignee="${each}")
    assert waiting_for(board.run().situation) == {"signer_1", "signer_2"}
    assert [board.status(*votes) for votes in (["Approved"], ["Approved"] * 2, ["Rejected"])] == [
        "open",
        "complete",
        "denied",
    ]


def test_a_vote_of_people_whom_a_program_finds_gets_a_group_with_a_note():
    board = vote(repeated(x_collection="${people.of(request)}", x_elementVariable="each"), x_assignee="${each}")
    assert list(board.process.groups) == ["VOTE"]
    assert "became a group that is named after it" in board.notes


def test_a_timer_on_a_vote_stays_the_clocks():
    timer = "<timerEventDefinition><timeDuration>P1D</timeDuration></timerEventDefinition>"
    late = node("boundaryEvent", "t", "Expired", timer, attachedToRef="a")
    process = Imported(model(task("a", "", repeated("2")), late, end(), flows("s>a a>e t>e"))).process
    assert not process.states["A"].outcomes["EXPIRED"].actions


def test_the_initiator_is_the_requester():
    form = fault("initiator")
    assert (waiting_for(form.run().situation), form.process.groups, form.status("Done")) == (
        {"requester"},
        {},
        "complete",
    )


def people_of(second, lane="", name="B"):
    lanes = f'<laneSet><lane name="{lane}"><flowNodeRef>s</flowNodeRef><flowNodeRef>b</flowNodeRef></lane></laneSet>'
    text = model(lanes, task("a"), node("userTask", "b", name, **second), end(), flows("s>a a>b b>e"))
    return list(Imported(text).process.spec.states.values())[1].by


@pytest.mark.parametrize(
    ("assignee", "target"),
    [
        *((name, "requester") for name in ("${INITIATOR}", "#{applyUserId}", "= applicant", "${startUser}", "기안자")),
        *((name, "requester") for name in ("${申請者}", "发起人", "${employee}", "${initiator.userName}")),
        ("${managerId}", "manager"),
        ("${deptLeader}", "group:DEPT_LEADER"),
        ('= "kim"', "group:KIM"),
        ("kim", "user:kim"),
    ],
)
def test_an_assignee_names_whom_its_author_meant(assignee, target):
    assert people_of({"x_assignee": assignee}) == (target,)


def test_lanes_and_names_tell_the_requesters_tasks_but_never_an_approval():
    assert people_of({"x_assignee": "$INITIATOR"}, lane="Sales") == ("requester",)
    assert [people_of({}, lane) for lane in ("Applicant", "신청자", "Employee")] == [("requester",)] * 3
    assert [people_of({}, name=name) for name in ("Revise the request", "调整申请")] == [("requester",)] * 2
    assert people_of({}, "Employee", "Approve it") == ("group:EMPLOYEE",)
    assert [people_of({}, name=name) for name in ("Submit payment", "处理申请", "Review request")] == [()] * 3


def block(*tasks, after=None):
    gateways = node("parallelGateway", "f") + node("parallelGateway", "h")
    return Imported(model(gateways, *tasks, end(), flows("s>f f>a f>b a>h b>h"), after or flow("h>e")))


def test_parallel_machine_steps_take_no_distinct_people():
    badge = fault("parallel-services")
    assert (badge.place("Done"), badge.status("Done", "Done"), badge.findings()) == ("Sign off", "complete", [])


@pytest.mark.parametrize(
    "tasks",
    [
        (task("a"), node("scriptTask", "b", "Log")),
        (node("task", "a", "One"), node("task", "b", "Two")),
        (task("a", x_assignee="${initiator}"), task("b", x_assignee="${initiator}")),
    ],
)
def test_a_parallel_block_that_only_one_person_works_on_takes_one(tasks):
    imported = block(*tasks)
    assert (imported.status("Done"), imported.findings()) == ("complete", [])


def test_a_message_is_still_waited_for_beside_a_persons_task():
    imported = block(task("a"), node("receiveTask", "b", "Payment"))
    assert waiting_for(imported.run().situation) == {"a_1", "a_2", "admin"}
    assert (imported.status("Done"), imported.status("Done", "Done")) == ("open", "complete")


def test_parallel_approvers_must_both_agree_and_either_refuses():
    choice = gateway(default="g-e") + flows("h>g g>e") + flow("g>e", when="${hrApproved && itApproved}")
    both = block(task("a"), task("b"), after=choice)
    run = both.run()
    assert [decide(run, "Approved", name) and run.request.status for name in ("a_1", "b_1")] == ["open", "complete"]
    assert both.status("Rejected") == "denied"


def test_a_collection_beside_candidate_groups_is_left_out_and_not_said_to_be_a_group():
    sign = task("Sign", inside='<multiInstanceLoopCharacteristics x:collection="signers"/>')
    imported = Imported(model(sign, end(), flows("s>Sign Sign>e")))
    assert list(imported.process.groups) == ["SIGN"]
    assert "the task names other people" in imported.notes
    assert "became a group" not in imported.notes
