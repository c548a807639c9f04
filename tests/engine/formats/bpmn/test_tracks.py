"""Blocks, sub-processes, calls and events that do not interrupt, as tracks."""

import random
import re

import pytest

from engine.checks.quick import quick_findings
from engine.definition.compile import compile_document
from engine.definition.spec.scenario import Step
from engine.formats.catalog import read_any, write_any
from engine.formats.errors import FileError
from engine.run.history.events import Email
from engine.run.moving.routing import offered_in_all
from engine.run.standing.waiting import waiting_for
from tests.engine.formats.bpmn.drawing import Imported, end, flow, flows, form, gateway, model, node, task
from tests.engine.formats.samples import CONTRACTS, ONBOARDING


def tasks(names):
    return "".join(task(name) for name in names.split())


def forks(names, kind="parallel", **attributes):
    return "".join(node(f"{kind}Gateway", name, **attributes) for name in names.split())


def event(tag, identifier, name, trigger, value="", **attributes):
    inside = f"<timeCycle>{value}</timeCycle>" if trigger == "timer" else ""
    error = f' errorRef="{value}"' if trigger == "error" and value else ""
    return node(
        tag, identifier, name, f"<{trigger}EventDefinition{error}>{inside}</{trigger}EventDefinition>", **attributes
    )


def beside(host, trigger, value=""):
    return event("boundaryEvent", "t", "Late", trigger, value, attachedToRef=host, cancelActivity="false")


def active(run):
    return {visit.state.label for visit in run.situation.running() if not visit.state.tracks}


def do(run, *steps, **data):
    """Each step is a task's name, with its outcome after a slash unless that is Done."""
    for step in steps:
        name, _, label = step.partition("/")
        (state,) = (each for each in run.process.states.values() if each.label == name)
        (outcome,) = (each for each in state.outcomes.values() if each.label == (label or "Done"))
        people = (*sorted(waiting_for(run.situation)), *run.cast)
        decisions = (Step.model_validate({"decide": outcome.name, "as": each, "data": data}) for each in people)
        assert any(not run.play(each).refusal for each in decisions), step
    return active(run) if run.request.status == "open" else run.request.status


BLOCK = forks("g h") + tasks("a b c z") + end() + flows("s>g g>a a>b g>c c>h h>z z>e")


def test_a_parallel_block_goes_on_when_every_branch_is_through():
    run = Imported(model(BLOCK, flow("b>h"))).run()
    assert [active(run), do(run, "a"), do(run, "c"), do(run, "b")] == [{"a", "c"}, {"b", "c"}, {"b"}, {"z"}]


def test_branches_that_meet_early_are_a_block_within_the_block():
    text = model(forks("g h i"), tasks("a b c d z"), end(), flows("s>g g>a g>b g>c a>h b>h h>d d>i c>i i>z z>e"))
    run = Imported(text).run()
    assert [do(run, "a"), do(run, "b"), do(run, "d"), do(run, "c")] == [{"b", "c"}, {"c", "d"}, {"c"}, {"z"}]


def test_several_plain_flows_out_of_a_task_are_all_followed():
    run = Imported(model(tasks("a b c"), end(), flows("s>a a>b a>c b>e c>e"))).run()
    assert [do(run, "a"), do(run, "b"), do(run, "c")] == [{"b", "c"}, {"c"}, "complete"]


@pytest.mark.parametrize(("target", "then"), [("e", "denied"), ("fix", {"fix"})])
def test_a_branch_that_leaves_its_block_stops_the_others(target, then):
    rework = tasks("fix") + flow("fix>g") + flow("c>fix", "Again") if target == "fix" else ""
    imported = Imported(model(BLOCK, rework, flow("b>h", "Approve"), flow(f"b>{target}", "Reject")))
    assert do(imported.run(), "a", "b/Reject") == then
    assert do(imported.run(), "a", "b/Approve") == {"c"}
    assert target != "fix" or do(imported.run(), "c/Again", "fix") == {"a", "c"}
    assert "The other branches stop" in imported.notes
    assert imported.findings() == []


def test_a_branch_may_be_refused_at_each_step_by_ends_of_one_name():
    refusals = "".join(end(f"no {each}", "Rejected") + flow(f"{each}>no {each}", "Reject") for each in "abd")
    text = model(BLOCK, task("d"), refusals, flow("b>d", "Approve"), flow("d>h", "Approve"))
    assert do(Imported(text).run(), "a/To b", "b/Approve", "d/Reject") == "denied"


def test_a_refusal_that_goes_to_the_join_still_ends_as_one():
    imported = Imported(
        model(
            BLOCK.replace(flows("h>z z>e"), flow("h>e")).replace(task("z"), ""),
            flow("b>h", "Approve"),
            flow("b>h", "Reject"),
        )
    )
    assert [do(imported.run(), "a", f"b/{answer}", "c") for answer in ("Approve", "Reject")] == ["complete", "denied"]


def inclusive(one, other):
    branches = flow("g>a", when=one) + flow("g>b", when=other) + flows("s>r r>g g>c a>h b>h c>h h>e")
    return Imported(
        model(forks("g", "inclusive", default="g-c"), forks("h", "inclusive"), tasks("r a b c"), end(), branches)
    )


@pytest.mark.parametrize(("days", "started"), [(1, {"c"}), (5, {"a"}), (20, {"a", "b"})])
def test_an_inclusive_block_starts_each_branch_whose_condition_holds(days, started):
    run = inclusive("${days > 3}", "${days > 10}").run(days=days)
    assert do(run, "r") == started
    assert do(run, *started) == "complete"


def test_a_person_says_whether_a_branch_is_needed_if_its_condition_cannot_be_read():
    run = inclusive("${days > 3}", "${f(x)}").run(days=5)
    assert do(run, "r") == {"a", "Needed: b?", "Needed: c?"}
    assert do(run, "Needed: b?/Needed", "Needed: c?/Not needed") == {"a", "b"}


def test_a_field_that_is_set_before_a_block_routes_inside_it_and_cannot_be_changed_there():
    first = task("r", inside=form('id="days"')) + task("a", x_assignee="${initiator}")
    choice = gateway("x") + flow("x>b", when="${days > 3}") + flow("x>h", when="${days <= 3}")
    imported = Imported(
        model(forks("g h"), first, tasks("b c d"), choice, end(), flows("s>r r>g g>a a>d d>h g>c c>x b>h h>e"))
    )
    assert {key: state.edit for key, state in imported.process.states.items() if state.edit} == {"R": {"days"}}
    assert "bypass_by_edit" not in imported.findings()
    run = imported.run()
    do(run, "r", days=5)
    assert do(run, "c") == {"a", "b"}


CHECK = "".join(
    [
        node("startEvent", "i"),
        task("check"),
        end("ok", "Checked"),
        event("endEvent", "bad", "Fraud", "error", "F"),
        flow("i>check") + flow("check>ok", "Fine") + flow("check>bad", "Forged"),
    ]
)
CATCH = event("boundaryEvent", "t", "", "error", "F", attachedToRef="sub") + task("report") + flows("t>report report>e")


@pytest.mark.parametrize("is_called", [False, True])
@pytest.mark.parametrize(("catch", "then"), [(CATCH, {"report"}), ("", "denied")])
def test_an_error_leaves_a_sub_process_or_a_call_by_its_boundary_event(is_called, catch, then):
    holder = node("callActivity", "sub", calledElement="q") if is_called else node("subProcess", "sub", "", CHECK)
    text = model(holder, catch, task("z"), end(), flows("s>sub sub>z z>e"))
    called = f'<process id="q" name="Q">{CHECK}</process>' * is_called
    imported = Imported(text.replace("</definitions>", f"{called}</definitions>"))
    assert imported.findings() == []
    assert [track.uses for track in imported.process.tracks.values()] == ["Q" if is_called else None]
    assert [do(imported.run(), f"check/{answer}") for answer in ("Fine", "Forged")] == [{"z"}, then]


def test_a_process_that_calls_itself_has_a_plain_task_there():
    assert not Imported(model(node("callActivity", "a", calledElement="p"), end(), flows("s>a a>e"))).process.tracks


def test_a_timer_that_only_sends_is_a_reminder():
    text = model(task("a"), beside("a", "timer", "R/P2D"), node("sendTask", "n"), end(), flows("s>a a>e t>n n>e"))
    events = Imported(text).run().play(Step(wait="5d")).events
    assert [each.to for each in events if isinstance(each, Email)] == [{"a_1", "a_2"}] * 2


def test_a_timer_that_starts_work_is_a_track_that_stops_with_its_task():
    run = Imported(
        model(tasks("a chase z"), beside("a", "timer", "P2D"), end(), flows("s>a a>z z>e t>chase chase>e"))
    ).run()
    run.play(Step(wait="2d"))
    assert [active(run), do(run, "a")] == [{"chase"}, {"z"}]


def test_work_that_a_message_starts_is_finished_before_the_request_goes_on():
    imported = Imported(model(tasks("a b"), beside("a", "message"), end(), flows("s>a a>e t>b b>e")))
    assert (do(imported.run(), "a"), imported.findings()) == ("complete", [])
    do(run := imported.run(), "Waiting: Late/Late")
    assert [each.name for each in offered_in_all(run.situation)] == ["LATE/DONE"]
    assert do(run, "b", "Waiting: Late/Late", "b", "a") == "complete"


@pytest.mark.parametrize(
    ("elements", "named"),
    [
        (forks("g i j h") + flows("s>g g>a g>b a>i i>c i>j b>j j>d c>h d>h h>e"), "flow i-j from parallel gateway i"),
        (
            forks("g h") + flows("s>g g>a g>b a>c b>d c>h d>h h>e") + flow("a>d", "Skip"),
            "flow “Skip” from user task “a”",
        ),
        (gateway() + forks("h") + flows("s>g g>a g>b a>h b>h h>c c>d d>e"), "flow b-h from user task “b”"),
        (beside("a", "message") + flows("s>a a>b b>c t>d d>c c>e"), "flow d-c from user task “d”"),
    ],
)
def test_a_refusal_names_the_flow_that_no_nesting_can_express(elements, named):
    with pytest.raises(FileError, match=f"No nesting of tracks can express .*{named}"):
        Imported(model(tasks("a b c d"), end(), elements))


@pytest.mark.parametrize("depth", [6, 900])
def test_sub_processes_that_are_nested_too_deep_are_refused(depth):
    inside = task("a")
    for level in range(depth):
        inside = node(
            "subProcess",
            f"p{level}",
            "",
            inside + task(f"a{level}") + flow(f"a{level}>p{level - 1}" if level else "a0>a"),
        )
    with pytest.raises(FileError, match="nested more than"):
        Imported(model(inside, flow(f"s>p{depth - 1}")))


def tangle(chance, prefix="", depth=2):
    ids, xml = [f"{prefix}n{n}" for n in range(chance.randint(2, 8))], node("startEvent", f"{prefix}s")
    tags = ["task"] * 5 + ["parallelGateway"] * 3 + ["inclusiveGateway", "exclusiveGateway", "subProcess"]
    ends = [f"{prefix}e", f"{prefix}f"]
    xml += end(ends[0]) + event("endEvent", ends[1], "", chance.choice(["error", "terminate", "cancel"]))
    pairs = {f"{prefix}s>{ids[0]}": None}
    for place, name in enumerate(ids):
        tag = chance.choice(tags)
        xml += node(tag, name, name, tangle(chance, name, depth - 1) if tag == "subProcess" and depth else "")
        sources = [name] * (chance.randint(1, 3) if "Gateway" in tag else chance.choice([1, 1, 1, 2]))
        if "Gateway" not in tag and chance.random() < 0.2:
            trigger, stops = chance.choice(["timer", "message", "error"]), chance.choice(["true", "false"])
            xml += event("boundaryEvent", f"{name}t", "", trigger, "P1D", attachedToRef=name, cancelActivity=stops)
            sources.append(f"{name}t")
        pairs |= {
            f"{s}>{chance.choice([*ids[place + 1 : place + 4] * 3, *ends, chance.choice(ids)])}": None for s in sources
        }
    return xml + flows(" ".join(pairs))


def test_any_tangle_is_refused_in_words_or_imports_whole():
    imported = 0
    for seed in range(150):
        try:
            process = Imported(model(tangle(random.Random(seed)), start="")).process
        except FileError as error:
            assert "flow" in str(error), seed
        else:
            imported += bool(process.tracks)
            assert not {each.code for each in quick_findings(process)} & {"unknown_reference", "bad_setting"}, seed
    assert imported > 20


def picture_alone(document):
    content = re.sub(rb"(?s)<extensionElements>.*?</extensionElements>", b"", write_any(document, "bpmn").content)
    return compile_document(read_any(content, "a.bpmn").document)


def test_our_picture_alone_gives_the_same_tracks_and_joins():
    (process,) = picture_alone(ONBOARDING).values()
    assert [track.label for track in process.tracks.values()] == ["Equipment", "Desk", "Payroll"]
    outcomes = process.spec.states["PREPARING"].outcomes
    assert outcomes["ALL_PREPARED"].plain()["when"] == {"tracks": {"all": "complete"}}
    assert outcomes["A_TEAM_CANNOT_FINISH"].plain()["when"] == {"tracks": {"any": "denied"}}
    assert [each.uses for each in picture_alone(CONTRACTS)["CUSTOMER_CONTRACT"].tracks.values()] == [
        "LEGAL_REVIEW",
        None,
    ]


def edited(document, *replacements):
    text = write_any(document, "bpmn").content.decode()
    for old, new in replacements:
        text, times = re.subn(old, new, text, count=1)
        assert times
    reading = read_any(text.encode(), "a.bpmn")
    return reading.document, " ".join(reading.notes)


def test_a_change_inside_a_track_is_applied_and_the_rest_stays():
    added = node("task", "new", "Test it") + flow("new>Task.ONBOARDING-IT.SET_UP")
    document, notes = edited(
        ONBOARDING,
        ('name="Desk"', 'name="Workplace"'),
        ('(name="Ordered" sourceRef="[^"]*") targetRef="[^"]*" />', rf'\1 targetRef="new" />{added}'),
    )
    was, now = (each.processes["ONBOARDING"].states["PREPARE"] for each in (ONBOARDING, document))
    states = now.tracks["IT"].states
    assert [states[key].outcomes[name].next[0].to for key, name in (("ORDER", "ORDERED"), ("TEST_IT", "DONE"))] == [
        "TEST_IT",
        "SET_UP",
    ]
    assert now.tracks["DESK"] == was.tracks["DESK"].model_copy(update={"label": "Workplace"})
    assert (now.outcomes, now.tracks["PAY"]) == (was.outcomes, was.tracks["PAY"])
    assert "Added in another tool since it was exported: task “Test it”" in notes


def test_a_change_to_a_piece_reaches_its_users_whose_contexts_stay():
    document, _ = edited(CONTRACTS, ('name="Redrafting"', 'name="New draft"'))
    assert compile_document(document)["SUPPLIER_CONTRACT"].states["LEGAL/REDRAFT"].label == "New draft"
    assert document.processes["SUPPLIER_CONTRACT"] == CONTRACTS.processes["SUPPLIER_CONTRACT"]


def test_a_timer_added_to_our_export_that_does_not_interrupt_arrives():
    added = (
        beside("Task.ONBOARDING.HR_REVIEW", "timer", "P2D")
        + node("task", "chase", "Chase")
        + end()
        + flows("t>chase chase>e")
    )
    document, _ = edited(ONBOARDING, ("</process>", f"{added}</process>"))
    review = document.processes["ONBOARDING"].states["HR_REVIEW"]
    assert (list(review.tracks["LATE"].states), review.on_enter) == (["WAITING_LATE", "CHASE", "END"], ("ALERT_HR",))
