"""Reducing a pool to what one request in one state at a time can do, or refusing it by naming what is beyond that."""

from dataclasses import replace

from engine.definition.spec.process import MAX_ACTIONS_PER_OUTCOME
from engine.definition.spec.settings import MAX_LABEL_LENGTH
from engine.formats.bpmn.graph import GATEWAYS, MACHINE_TASKS, MAX_INTERRUPTIONS, TASKS, Flow, Node, Pool
from engine.formats.errors import FileError
from engine.formats.importing.assembly import MOST_NAMED, Remarks, headed, quoted
from engine.messages import list_of, say


def simplify(pool: Pool, remarks: Remarks) -> None:
    """Changes the pool. Afterwards any gateway is a choice, or a wait for one of several events."""
    if loose := [flow for flow in pool.flows.values() if not {flow.source, flow.target} <= pool.nodes.keys()]:
        names = list_of(map(str, loose), most=MOST_NAMED)
        raise FileError(say("These are not joined to a step at both ends: %(all)s. Join or delete them.", all=names))
    _join_links(pool)
    _fold_parallel_blocks(pool, remarks)
    _attach_awaited_events(pool)
    _attach_interruptions(pool)
    obstacles = Remarks()
    leaving, entering = pool.leaving(), pool.entering()
    for node in list(pool.nodes.values()):
        if obstacle := _obstacle(pool, node, len(leaving[node.id]), len(entering[node.id])):
            obstacles.add(obstacle, str(node))
        elif node.tag == "intermediateThrowEvent" and not leaving[node.id]:
            node.tag = "endEvent"  # BPMN ends wherever no flow goes on.
        elif node.tag == "boundaryEvent" and not leaving[node.id] and not entering[node.id]:
            remarks.add(say("Left out, since no flow leaves it"), str(pool.nodes.pop(node.id)))
    if problems := obstacles.notes():
        raise FileError(*(headed(pool.name, problem) for problem in problems))


def _obstacle(pool: Pool, node: Node, leaving: int, entering: int) -> str | None:
    if node.has_content:
        return say("Waypost has no sub-processes. Move the steps into the main flow, or empty these")
    if node.tag == "parallelGateway" and max(leaving, entering) > 1:
        return say(
            "A request is in one state at a time, so parallel branches must each be one task and meet again. See"
        )
    if node.tag in ("inclusiveGateway", "complexGateway") and leaving > 1:
        return say("A request is in one state at a time, so it cannot take several branches. Make these exclusive")
    if node.tag == "boundaryEvent" and leaving and not node.interrupting:
        return say("A request is in one state at a time, so no event can start a second branch. Make these interrupt")
    host = pool.nodes.get(node.attached_to)
    on_a_task = host is not None and (host.tag in TASKS or host.tag == "eventBasedGateway")
    if node.tag == "boundaryEvent" and (entering or (leaving and not on_a_task)):
        return say("A boundary event belongs on a task, and no flow leads into it. See")
    return None


def _join_links(pool: Pool) -> None:
    links = [node for node in pool.nodes.values() if node.trigger == "link"]
    catches = {node.value: node for node in links if node.tag == "intermediateCatchEvent"}
    for node in links:
        if node.tag == "intermediateThrowEvent" and node.value in catches:
            pool.flows[f"link {node.id}"] = Flow(f"link {node.id}", node.id, catches[node.value].id)
        node.tag, node.name = "exclusiveGateway", ""


def _fold_parallel_blocks(pool: Pool, remarks: Remarks) -> None:
    leaving, entering, attached = pool.leaving(), pool.entering(), pool.attached()
    for split in pool.tagged("parallelGateway"):
        branches = leaving[split.id]
        tasks = [pool.nodes[flow.target] for flow in branches]
        if not 1 < len(tasks) <= MAX_ACTIONS_PER_OUTCOME or not all(
            task.tag in TASKS
            and not (task.has_content or task.parts or task.id in attached)
            and len(entering[task.id]) == len(leaving[task.id]) == 1
            for task in tasks
        ):
            continue
        join, *others = {leaving[task.id][0].target for task in tasks}
        if others or join == split.id or pool.nodes[join].tag != split.tag or len(entering[join]) != len(tasks):
            continue
        for flow in (*branches[1:], *(leaving[task.id][0] for task in tasks[1:])):
            del pool.flows[flow.id]
        for task in tasks[1:]:
            del pool.nodes[task.id]
        name = list_of(task.name or task.id for task in tasks)[:MAX_LABEL_LENGTH]
        documentation = "\n".join(filter(None, (task.documentation for task in tasks)))
        block = pool.nodes[tasks[0].id] = Node(tasks[0].id, "task", name, documentation, parts=tuple(tasks))
        block.sets = {variable: declared for task in tasks for variable, declared in task.sets.items()}
        if all(task.tag in MACHINE_TASKS for task in tasks):
            block.tag, block.people = "serviceTask", tuple(dict.fromkeys(each for t in tasks for each in t.people))
        else:
            heading = say("Parallel tasks became one state, which needs someone for each task of a person")
            remarks.add(heading, quoted(name))
            for task in (task for task in tasks if task.tag in MACHINE_TASKS and task.tag != "receiveTask"):
                remarks.add(say("Neither run nor waited for, since it is beside a person’s task"), str(task))


def _attach_awaited_events(pool: Pool) -> None:
    """The events after an event-based gateway race each other, as those on a task's boundary do."""
    entering = pool.entering()
    for flow in list(pool.flows.values()):
        event = pool.nodes[flow.target]
        waits = pool.nodes[flow.source].tag == "eventBasedGateway"
        if waits and event.tag == "intermediateCatchEvent" and len(entering[event.id]) == 1:
            event.tag, event.attached_to = "boundaryEvent", flow.source
            del pool.flows[flow.id]


def _attach_interruptions(pool: Pool) -> None:
    """An event sub-process that only ends the request is the same as its event on the boundary of every task."""
    tasks = [node for node in pool.tagged(*TASKS) if not node.by_event]
    interruptions = [node for node in pool.nodes.values() if node.by_event]
    if pool.tagged("intermediateCatchEvent", "eventBasedGateway") or len(interruptions) > MAX_INTERRUPTIONS:
        return
    for node in interruptions:
        if not (inside := node.inside) or len(inside.nodes) != 2 or len(inside.flows) != 1:
            continue
        (flow,) = inside.flows.values()
        start, end = inside.nodes.get(flow.source), inside.nodes.get(flow.target)
        if not (start and end and (start.tag, end.tag) == ("startEvent", "endEvent") and start.interrupting):
            continue
        if start.trigger in ("message", "signal"):
            del pool.nodes[node.id]
            end = replace(end, id=f"{node.id} {end.id}")
            pool.nodes[end.id] = end
            for task in tasks:
                event = replace(start, id=f"{node.id} {task.id}", tag="boundaryEvent", attached_to=task.id)
                pool.nodes[event.id] = event
                pool.flows[f"{event.id} {end.id}"] = replace(
                    flow, id=f"{event.id} {end.id}", source=event.id, target=end.id
                )


def is_passed_through(node: Node) -> bool:
    return node.tag == "intermediateThrowEvent" or (node.tag in GATEWAYS and node.tag != "eventBasedGateway")
