import pytest

from engine.checks.quick import quick_findings
from engine.definition.compile import compile_document
from engine.definition.spec.scenario import Step
from engine.formats.catalog import ImportChoices, read_any
from engine.formats.errors import FileError
from engine.run.moving.routing import offered
from engine.run.standing.waiting import waiting_for
from engine.scenarios.playing.dry_run import DryRun
from tests.engine.formats.samples import OUTSIDE, needs_outside, only_process, transitions

REAL = sorted(OUTSIDE.rglob("*.bpmn*"))
MUST_RUN = [p for p in REAL if p.name[:5] in ("A.1.0", "A.2.0", "A.2.1", "C.1.1", "C.3.0") or p.suffix == ".xml"]
TIMER = '<boundaryEvent id="t" attachedToRef="a" {}><timerEventDefinition>{}</timerEventDefinition></boundaryEvent>'


def bpmn(elements, flows, name="Sample"):
    """Flows are written `a>b` or `a>b:name`. The start event `s`, task `a` and end event `e` are always there."""
    for number, flow in enumerate(flows.split()):
        ends, _, label = flow.partition(":")
        source, target = ends.split(">")
        elements += f'<sequenceFlow id="f{number}" sourceRef="{source}" targetRef="{target}" name="{label}"/>'
    return (
        '<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:x="urn:x">'
        f'<process id="p" name="{name}"><startEvent id="s"/><task id="a" name="A"/><endEvent id="e" name="E"/>'
        f"{elements}</process></definitions>"
    )


def read(elements, flows, **choices):
    return read_any(bpmn(elements, flows).encode(), "a.bpmn", ImportChoices(**choices))


def states_reached(process):
    """Each state that a dry run gets to, with the request's status there."""
    reached, pending = {}, []
    for value in ("Premium", "Standard"):  # All that the required models' conditions tell apart.
        pending.append(run := DryRun(process))
        assert not run.play(Step(start={"data": dict.fromkeys(process.fields, value)})).refusal
    seen = set()
    while pending:
        run = pending.pop()
        if (situation := (run.request.state, *run.request.data.values())) in seen:
            continue
        seen.add(situation)
        reached[run.request.state] = run.request.status
        for outcome in offered(run.situation):
            pending.append(fork := run.fork())
            step = Step.model_validate({"decide": outcome.key, "as": min(waiting_for(run.situation))})
            assert not fork.play(step).refusal
    return reached


@needs_outside
@pytest.mark.parametrize("path", MUST_RUN, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_the_required_models_import_and_run_to_every_end(path):
    process = only_process(read_any(path.read_bytes(), path.name).document)
    reached = states_reached(process)
    assert not quick_findings(process)
    assert reached.keys() == process.states.keys()
    assert "complete" in reached.values()


@needs_outside
def test_every_other_real_file_imports_but_one():
    assert len(MUST_RUN) == 27
    for path in REAL:
        try:
            document = read_any(path.read_bytes(), path.name).document
        except FileError as error:
            assert path.name == "B.2.0.bpmn", error
        else:
            findings = [f for process in compile_document(document).values() for f in quick_findings(process)]
            assert not [finding for finding in findings if finding.severity == "error"], path


def test_each_way_through_chained_gateways_is_an_outcome():
    gateways = '<exclusiveGateway id="g"/><exclusiveGateway id="h" name="Large?"/><callActivity id="b" name="B"/>'
    process = only_process(read(gateways, "s>a a>g g>e:No g>h:Yes h>b:yes h>a:no h>g b>e").document)
    labels = [outcome.label for outcome in process.states["A"].outcomes.values()]
    assert labels == ["No", "Yes › Large? yes", "Yes › Large? no"]
    assert {(state, to) for state, _, to in transitions(process)} == {("A", "E"), ("A", "B"), ("A", "A"), ("B", "E")}


def test_a_condition_that_does_more_than_compare_is_described_and_never_run():
    condition = "<conditionExpression>f(x) > 1</conditionExpression>"
    reading = read(f'<sequenceFlow id="c" sourceRef="a" targetRef="e">{condition}</sequenceFlow>', "s>a")
    outcome = only_process(reading.document).states["A"].outcomes["DONE"]
    assert (outcome.description, outcome.when) == ("Condition: f(x) > 1", ())
    assert "Conditions are not run" in reading.notes[0]


@pytest.mark.parametrize(
    ("name", "value", "after"),
    [
        ("", "<timeDuration>P1DT12H</timeDuration>", "36h"),
        ("", "<timeDuration>P2W</timeDuration>", "14d"),
        ("", "<timeCycle>R3/PT90M</timeCycle>", "90m"),
        ('name="2 hours"', "<timeDate/>", "2h"),
        ("", "<timeDuration>P1M</timeDuration>", None),
        ("", "", None),
    ],
)
def test_a_boundary_timer_is_an_outcome_of_the_clock_or_else_of_a_person(name, value, after):
    reading = read(TIMER.format(name, value), "s>a a>e t>e:Late")
    late = only_process(reading.document).spec.states["A"].outcomes["LATE"]
    assert (late.after, late.optional) == (after, after is None)
    assert ("a person takes its outcome" in " ".join(reading.notes)) == (after is None)


def test_lanes_and_candidate_groups_are_groups():
    lane = '<laneSet><lane name="Manager"><flowNodeRef>a</flowNodeRef></lane></laneSet>'
    tasks = (
        '<userTask id="b" name="B" x:candidateGroups="hr, legal"/><userTask id="c" name="C" x:assignee="${initiator}"/>'
    )
    states = only_process(read(lane + tasks, "s>a a>b b>c c>e").document).spec.states
    assert [states[key].by for key in "ABC"] == [("group:MANAGER",), ("group:HR", "group:LEGAL"), ("requester",)]


def test_a_parallel_block_of_single_tasks_is_one_state_that_needs_them_all():
    tasks = "".join(f'<userTask id="{name}" name="{name}" x:candidateGroups="{name}"/>' for name in ("hr", "it"))
    block = f'<parallelGateway id="g"/><parallelGateway id="h"/>{tasks}'
    run = DryRun(only_process(read(block, "s>g g>hr g>it hr>h it>h h>a a>e").document))
    run.play(Step(start={}))
    visited = []
    for person in ("hr_1", "hr_2", "it_1"):
        run.play(Step.model_validate({"decide": "DONE", "as": person}))
        visited.append(run.request.state)
    assert visited == ["HR_AND_IT", "HR_AND_IT", "A"]


def test_links_are_followed_and_a_choice_at_the_start_is_a_state():
    links = "".join(
        f'<intermediate{kind}Event id="{kind}"><linkEventDefinition name="L"/></intermediate{kind}Event>'
        for kind in ("Throw", "Catch")
    )
    process = only_process(read(f'{links}<exclusiveGateway id="g"/>', "s>g g>a:In g>e:Out a>Throw Catch>e").document)
    assert transitions(process) == {("START", "IN", "A"), ("START", "OUT", "E"), ("A", "DONE", "E")}


def test_latin_1_line_breaks_in_names_and_an_empty_process_are_no_obstacle():
    text = bpmn("", "s>a a>e", "Prüfung&#10;neu").replace("</definitions>", '<process id="q"/></definitions>')
    reading = read_any(f'<?xml version="1.0" encoding="ISO-8859-1"?>{text}'.encode("latin-1"), "a.bpmn")
    assert only_process(reading.document).label == "Prüfung neu"
    assert "Left out, since it has no steps: process q." in reading.notes


def test_an_end_events_kind_can_be_chosen():
    assert only_process(read("", "s>a a>e", kinds={"SAMPLE.E": "denied"}).document).states["E"].kind == "denied"


@pytest.mark.parametrize(
    ("elements", "flows", "named"),
    [
        (TIMER.format('name="Daily"', ""), "s>a a>t t>e", "boundary event “Daily”"),
        ("", "s>a a>nowhere:Lost", "flow “Lost”"),
        ('<task id="a"/>', "", "Two elements have the id a"),
    ],
)
def test_what_would_change_the_flow_is_refused_by_name(elements, flows, named):
    with pytest.raises(FileError, match=named):
        read(elements, flows)


def test_gateways_that_multiply_without_end_are_refused():
    gateways = "".join(f'<exclusiveGateway id="g{n}"/>' for n in range(41))
    with pytest.raises(FileError, match="too many ways"):
        read(gateways, "s>a a>g0 g40>e " + " ".join(f"g{n}>g{n + 1} g{n}>g{n + 1}" for n in range(40)))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"<a>\n<b>\n</a>", "Line 3: This is not well-formed XML"),
        (b'<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>', "DOCTYPE"),
        (b"<html/>", "not BPMN 2.0"),
        (b'<?xml version="1.0" encoding="nonsense"?><a/>', "Save it as UTF-8"),
    ],
)
def test_what_is_not_bpmn_is_refused(content, message):
    with pytest.raises(FileError, match=message):
        read_any(content, "a.bpmn")
