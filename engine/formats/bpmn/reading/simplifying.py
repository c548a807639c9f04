"""Reducing a pool to levels that are each in one state at a time, or refusing it by naming what is beyond that."""

from dataclasses import replace

from engine.definition.spec.process import MAX_ACTIONS_PER_OUTCOME
from engine.formats.bpmn.graph import MACHINE_TASKS, MAX_INTERRUPTIONS, TASKS, Flow, Node, Pool
from engine.formats.bpmn.reading.nesting.blocks import check_joins, fold_blocks
from engine.formats.bpmn.reading.nesting.net import Net, NoNesting
from engine.formats.bpmn.reading.nesting.side_events import set_aside, wrap_level
from engine.formats.bpmn.reading.nesting.sub_processes import Callees, give_one_start, hold, prepare_for_callers
from engine.formats.errors import FileError
from engine.formats.importing.assembly import MOST_NAMED, Remarks, headed, quoted
from engine.formats.importing.naming import Names, clipped
from engine.messages import list_of, say


class Simplifier:
    """Changes a pool. Afterwards any gateway is a choice, or a wait for one of several events."""

    def __init__(self, remarks: Remarks, callees: Callees, track_names: Names, ours: bool = False) -> None:
        self._remarks, self._callees, self._track_names, self._ours = remarks, callees, track_names, ours

    def simplify(self, pool: Pool, is_called: bool = False) -> None:
        try:
            self._level(pool, is_track=is_called)
            for level in pool.levels():
                check_joins(self._net(level))
            if is_called:
                prepare_for_callers(pool)
        except NoNesting as error:
            heading, name = error.args
            raise FileError(headed(pool.name, say("%(heading)s: %(names)s.", heading=heading, names=name))) from None

    def _net(self, pool: Pool) -> Net:
        return Net(pool, self._track_names, self._remarks)

    def _level(self, pool: Pool, is_track: bool = True) -> None:
        self._check_flows(pool)
        events = [node for node in pool.nodes.values() if node.by_event]
        if not _are_on_every_task(pool, events):
            wrap_level(pool, events)
            events = []
            self._check_flows(pool)
        if is_track:
            give_one_start(pool)
        _join_links(pool)
        set_aside(net := self._net(pool), self._level)
        for node in list(pool.nodes.values()):
            if node.inside:
                self._level(node.inside)
            if node.inside and not node.by_event:
                hold(net, node, node.inside)
            elif node.calls in self._callees:
                key, called = self._callees[node.calls]
                hold(net, node, called, key)
        _fold_single_tasks(pool, self._remarks)
        _attach_awaited_events(pool)
        fold_blocks(self._net(pool), forks_implied=not self._ours)
        _attach_interruptions(pool, events)

    def _check_flows(self, pool: Pool) -> None:
        if loose := [flow for flow in pool.flows.values() if not {flow.source, flow.target} <= pool.nodes.keys()]:
            names = list_of(map(str, loose), most=MOST_NAMED)
            problem = say("These are not joined to a step at both ends: %(all)s. Join or delete them.", all=names)
            raise FileError(problem)
        leaving, entering = pool.leaving(), pool.entering()
        for node in list(pool.nodes.values()):
            host = pool.nodes.get(node.attached_to)
            if node.tag == "intermediateThrowEvent" and not leaving[node.id] and node.trigger != "link":
                node.tag = "endEvent"  # BPMN ends wherever no flow goes on.
            elif node.tag == "boundaryEvent" and not leaving[node.id] and not entering[node.id]:
                self._remarks.add(say("Left out, since no flow leaves it"), str(pool.nodes.pop(node.id)))
            elif node.tag == "boundaryEvent" and (entering[node.id] or not host or host.tag not in TASKS):
                raise NoNesting(say("A boundary event belongs on a task, and no flow leads into it. See"), str(node))
            elif node.by_event and not (node.inside and node.inside.tagged("startEvent")):
                if not (leaving[node.id] or entering[node.id]):
                    self._remarks.add(say("Left out, since it has no steps"), str(pool.nodes.pop(node.id)))
                node.by_event = False
            elif node.by_event and (leaving[node.id] or entering[node.id] or node.id in pool.attached()):
                raise NoNesting(say("No flow or boundary event belongs to an event sub-process. See"), str(node))


def _join_links(pool: Pool) -> None:
    links = [node for node in pool.nodes.values() if node.trigger == "link"]
    catches = {node.value: node for node in links if node.tag == "intermediateCatchEvent"}
    for node in links:
        if node.tag == "intermediateThrowEvent" and node.value in catches:
            pool.flows[f"link {node.id}"] = Flow(f"link {node.id}", node.id, catches[node.value].id)
        node.tag, node.name = "exclusiveGateway", ""


def _fold_single_tasks(pool: Pool, remarks: Remarks) -> None:
    """A parallel block of single tasks needs no tracks: it is one state that needs them all."""
    leaving, entering, attached = pool.leaving(), pool.entering(), pool.attached()
    for split in pool.tagged("parallelGateway"):
        branches = leaving[split.id]
        tasks = [pool.nodes[flow.target] for flow in branches]
        if not 1 < len(tasks) <= MAX_ACTIONS_PER_OUTCOME or not all(
            task.tag in TASKS
            and not (task.tracks or task.reminders or task.parts or task.id in attached)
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
        name = clipped(list_of(task.name or task.id for task in tasks))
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


def _are_on_every_task(pool: Pool, events: list[Node]) -> bool:
    """Whether these event sub-processes are the same as their events on the boundary of every task."""
    starts = [start for node in events if node.inside for start in node.inside.tagged("startEvent")]
    are_plain = all(start.interrupting and start.trigger in ("message", "signal") for start in starts)
    waits = any(node.trigger != "link" for node in pool.tagged("intermediateCatchEvent", "eventBasedGateway"))
    return not events or (are_plain and not waits and len(starts) == len(events) <= MAX_INTERRUPTIONS)


def _attach_interruptions(pool: Pool, events: list[Node]) -> None:
    tasks = [node for node in pool.tagged(*TASKS) if not node.by_event]
    for handler in filter(None, (pool.nodes.pop(node.id).inside for node in events)):
        (start,) = handler.tagged("startEvent")
        flows = handler.leaving()[start.id]
        pool.nodes |= {key: node for key, node in handler.nodes.items() if node is not start}
        pool.flows |= {key: flow for key, flow in handler.flows.items() if flow.source != start.id}
        for task in tasks:
            event = replace(start, id=f"{start.id} {task.id}", tag="boundaryEvent", attached_to=task.id)
            pool.nodes[event.id] = event
            pool.flows |= {f"{f.id} {task.id}": replace(f, id=f"{f.id} {task.id}", source=event.id) for f in flows}
