"""SpiffWorkflow: a user task and an exclusive gateway for each state, and a lane for each role.

It has no store, so it gets the cheapest there is: the bare schema through sqlite3, with the parsed spec left out of
each row.
"""

import time
from itertools import pairwise, starmap

from SpiffWorkflow import TaskState
from SpiffWorkflow.bpmn import BpmnWorkflow
from SpiffWorkflow.bpmn.parser import BpmnParser
from SpiffWorkflow.bpmn.serializer import DEFAULT_CONFIG, BpmnWorkflowSerializer
from SpiffWorkflow.bpmn.specs import BpmnProcessSpec

from benchmarks.peers.bare import is_closed, new_database, new_request
from benchmarks.peers.work import CLOSED, HAPPY_PATH, MEMBERS, RULES, START, TRACKS, deciding, require

ALLOWED = frozenset(MEMBERS)


def flow(source, target, outcome=""):
    test = outcome and f"<conditionExpression>outcome == '{outcome}'</conditionExpression>"
    name = f"{source}-{target}-{outcome}"
    return f'<sequenceFlow id="{name}" sourceRef="{source}" targetRef="{target}">{test}</sequenceFlow>'


def one_by_one():
    yield flow("begin", START)
    for state, outcomes in RULES.items():
        gate = f"{state}_gate"
        yield from (f'<exclusiveGateway id="{gate}"/>', flow(state, gate))
        yield from (flow(gate, target, outcome) for outcome, target in outcomes.items())


def side_by_side():
    yield from ('<parallelGateway id="fork"/><parallelGateway id="join"/>', flow("begin", "fork"), flow("join", CLOSED))
    for states in TRACKS.values():
        yield from starmap(flow, pairwise(["fork", *states, "join"]))


def parse_spec(name, flows):
    lanes = "".join(f'<lane id="{s}_lane" name="{s}"><flowNodeRef>{s}</flowNodeRef></lane>' for s in RULES)
    parts = [f'<laneSet>{lanes}</laneSet><startEvent id="begin"/><endEvent id="{CLOSED}"/>']
    parts += [*(f'<userTask id="{state}"/>' for state in RULES), *flows]
    parser = BpmnParser()
    parser.add_bpmn_str(
        '<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL">'
        f'<process id="{name}" isExecutable="true">{"".join(parts)}</process></definitions>'
    )
    return parser.get_spec(name)


SPECS = {"job": parse_spec("job", one_by_one()), "block": parse_spec("block", side_by_side())}


class SpecByReference:
    """A converter that stores the spec's name in place of the spec."""

    def __init__(self, target, registry):
        registry.register(target, lambda spec: {"name": spec.name}, lambda stored: SPECS[stored["name"]])


def start(name="job"):
    workflow = BpmnWorkflow(SPECS[name])
    workflow.do_engine_steps()
    return workflow


def ready_task(workflow):
    # Searching from the last finished task spares a walk of the whole tree.
    return workflow.get_next_task(first_task=workflow.last_task, state=TaskState.READY, manual=True)


def complete(task, outcome):
    task.data["outcome"] = outcome
    task.run()
    task.workflow.do_engine_steps()


def in_memory(_folder):
    def decide(request, user, outcome):
        workflow, history = request
        task = ready_task(workflow)
        require((user, task.task_spec.lane) in ALLOWED)
        complete(task, outcome)
        history.append((user, outcome, time.time()))

    return deciding(
        lambda: (start(), []), decide, lambda life: life[0].is_completed() and len(life[1]) == len(HAPPY_PATH)
    )


def stored(folder, synchronous):
    def advance(workflow, _role, outcome):
        complete(ready_task(workflow), outcome)
        return None if workflow.completed else ready_task(workflow).task_spec.lane

    return _storing(folder, synchronous, "job", [START], advance)


def parallel(folder):
    def advance(workflow, role, outcome):
        complete(task := workflow.get_next_task(spec_name=role, state=TaskState.READY), outcome)
        return next((child.task_spec.lane for child in task.children if child.state == TaskState.READY), None)

    return _storing(folder, "NORMAL", "block", [states[0] for states in TRACKS.values()], advance)


def _storing(folder, synchronous, name, first_roles, advance):
    """`advance` gives the role of the task that follows, if one does."""
    db = new_database(folder, synchronous)
    serializer = BpmnWorkflowSerializer(
        BpmnWorkflowSerializer.configure({**DEFAULT_CONFIG, BpmnProcessSpec: SpecByReference})
    )

    def decide(id_, user, outcome):
        with db:
            db.execute("BEGIN IMMEDIATE")
            row = db.execute(
                "SELECT t.role, r.body, r.version, t.id FROM request r JOIN task t ON t.request_id = r.id"
                " JOIN member m ON m.role = t.role WHERE r.id = ? AND m.user_id = ?",
                (id_, user),
            ).fetchone()
            require(row)
            state, body, seen, task_id = row
            workflow = serializer.deserialize_json(body)
            role = advance(workflow, state, outcome)
            target = CLOSED if workflow.completed else role or state
            moved = db.execute(
                "UPDATE request SET state = ?, body = ?, version = version + 1 WHERE id = ? AND version = ?",
                (target, serializer.serialize_json(workflow), id_, seen),
            )
            assert moved.rowcount == 1
            db.execute("INSERT INTO history VALUES (NULL, ?, ?, ?, ?, ?)", (id_, user, state, outcome, time.time()))
            db.execute("DELETE FROM task WHERE id = ?", (task_id,))
            if role:
                db.execute("INSERT INTO task VALUES (NULL, ?, ?)", (id_, role))

    def create():
        return new_request(db, serializer.serialize_json(start(name)), first_roles)

    return deciding(create, decide, lambda id_: is_closed(db, id_))
