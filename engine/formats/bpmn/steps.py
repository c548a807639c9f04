"""From a simplified pool to states and their ways out. Each way through a chain of gateways is one outcome."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from engine.definition.endings import suggested_kind
from engine.definition.keys import RESERVED_STATE_KEYS
from engine.definition.process import Ending
from engine.definition.settings import MAX_LABEL_LENGTH, MAX_TEXT_LENGTH
from engine.formats.assembly import Remarks
from engine.formats.bpmn.graph import HUMAN_TASKS, TASKS, Flow, Node, Origins, Pool
from engine.formats.bpmn.simplifying import is_passed_through, simplify
from engine.formats.bpmn.timers import from_iso, from_words
from engine.formats.errors import FileError, Problem
from engine.formats.naming import Names, identity

# Chained gateways multiply the ways through them.
MAX_FLOWS_FOLLOWED = 300_000
MAX_WAYS_OUT = 1_000

_QUESTION_MARKS = ("?", "？")
_EVENT_OUTCOMES = {"timer": "Timed out", "message": "Message received", "": "Interrupted"}
_ENDS_AS: dict[str, Ending] = {"error": "denied", "escalation": "denied", "cancel": "cancelled"}

Way = tuple[Flow, ...]


class Route(NamedTuple):
    option: int | None  # which of the outcome's options it was drawn for, if we drew it
    state: str | None  # None where it stops at a gateway


@dataclass(slots=True)
class Exit:
    label: str
    description: str = ""
    after: str | None = None
    optional: bool = False
    routes: list[Route] = field(default_factory=list)  # none: the request ends here


class ExitKey(NamedTuple):
    outcome: str
    by_event: bool  # An outcome that both the clock and people take is drawn twice.


@dataclass(slots=True)
class Step:
    node: Node
    label: str
    start: bool = False
    closes_as: Ending | None = None  # a guess
    exits: dict[ExitKey, Exit] = field(default_factory=dict)


def steps_of(pool: Pool, remarks: Remarks, origins: Origins) -> dict[str, Step]:
    simplify(pool, remarks)
    return _Tracer(pool, remarks, origins).steps()


class _Tracer:
    def __init__(self, pool: Pool, remarks: Remarks, origins: Origins) -> None:
        self._pool = pool
        self._remarks = remarks
        self._origins = origins
        self._leaving, self._attached = pool.leaving(), pool.attached()
        self._entering = {flow.target: flow for flow in pool.flows.values()}
        self._names = Names("STATE", RESERVED_STATE_KEYS)
        for key in (*origins.keys, *origins.shared_ends.values()):
            self._names.keep(key, "")
        self._end_keys = {identity(name): key for name, key in origins.shared_ends.items()}
        self._keys: dict[str, str] = {}  # by a node's id
        self._steps: dict[str, Step] = {}
        self._followed = 0

    def steps(self) -> dict[str, Step]:
        starts = self._starts()
        start_ids = {node.id for node in starts}
        unnamed_ends = sum(node.tag == "endEvent" and not node.name for node in self._pool.nodes.values())
        for node in self._in_flow_order(starts):
            if node.tag == "endEvent":
                self._add_end(node, alone=unnamed_ends == 1)
            elif node.id in start_ids or not (is_passed_through(node) or node.tag in ("startEvent", "boundaryEvent")):
                self._add_step(node, node.id in start_ids)
            elif node.tag == "intermediateThrowEvent" or (node.tag == "startEvent" and node.trigger):
                self._remarks.add("Passed over, since no event is sent or listened for", str(node))
            elif node.name and node.tag != "boundaryEvent" and not node.name.endswith(_QUESTION_MARKS):
                self._remarks.add("Their names are not kept, since they become no state", str(node))
        for step in self._steps.values():
            if not step.closes_as:
                self._add_exits(step)
        return self._steps

    def _starts(self) -> list[Node]:
        """A start event's one task, or else the event itself, where the request has a choice to make."""
        nodes = self._pool.nodes.values()
        starts = []
        for event in (node for node in nodes if node.tag == "startEvent"):
            ends = [self._pool.nodes[way[-1].target] for way in self._ways(event)]
            starts.append(ends[0] if len(ends) == 1 and ends[0].tag in TASKS else event)
        if not starts:
            starts = [node for node in nodes if node.id not in self._entering and node.tag in TASKS]
            for node in starts:
                self._remarks.add("Taken to be the start, since there is no start event", str(node))
        return starts

    def _in_flow_order(self, starts: list[Node]) -> list[Node]:
        order, seen = list(starts), {node.id for node in starts}
        for node in order:
            following = (self._pool.nodes[flow.target] for flow in self._leaving[node.id])
            for other in (*following, *self._attached.get(node.id, ())):
                if other.id not in seen:
                    seen.add(other.id)
                    order.append(other)
        distinct = {node.id: node for node in (*order, *self._pool.nodes.values())}
        return sorted(distinct.values(), key=lambda node: node.tag == "endEvent")

    def _add_step(self, node: Node, start: bool) -> None:
        label = node.name or ("Start" if node.tag == "startEvent" else "Step" if node.tag in TASKS else "Waiting")
        self._keys[node.id] = key = self._origins.states.get(node.id) or self._names.new_key(label)
        self._steps[key] = Step(node, label, start)
        if node.tag not in HUMAN_TASKS and node.tag != "startEvent" and not self._only_waits(node):
            self._remarks.add("Nothing is run or received here, so a person says when it is done", str(node))

    def _only_waits(self, node: Node) -> bool:
        return node.trigger == "timer" or node.tag == "eventBasedGateway"

    def _add_end(self, node: Node, alone: bool) -> None:
        """End events of one name are one closing state."""
        came_by = self._entering.get(node.id)
        before = came_by and (came_by.name or self._pool.nodes[came_by.source].name)
        label = node.name or ("End" if alone or not before else f"End after {before}"[:MAX_LABEL_LENGTH])
        key = self._origins.states.get(node.id) or self._end_keys.get(identity(label)) or self._names.new_key(label)
        self._keys[node.id] = key
        self._end_keys.setdefault(identity(label), key)
        closes_as = suggested_kind(label) or _ENDS_AS.get(node.trigger, "complete")
        self._steps.setdefault(key, Step(node, label, closes_as=closes_as))
        if node.trigger not in ("", "terminate", *_ENDS_AS):
            self._remarks.add("Passed over, since no event is sent or listened for", f"the {node.trigger} of {node}")

    def _ways(self, source: Node) -> Iterator[Way]:
        pending: list[Way] = [(flow,) for flow in reversed(self._leaving[source.id])]
        while pending:
            way = pending.pop()
            self._followed += len(way)
            if self._followed > MAX_FLOWS_FOLLOWED:
                raise _too_many_ways(source)
            reached = way[-1].target
            if not is_passed_through(self._pool.nodes[reached]) or not self._leaving[reached]:
                yield way
            elif all(flow.source != reached for flow in way):  # A loop of gateways leads nowhere new.
                pending += ((*way, flow) for flow in reversed(self._leaving[reached]))

    def _add_exits(self, step: Step) -> None:
        node = step.node
        outcomes = Names("OUTCOME")
        for taken in self._origins.keys.get(self._keys[node.id], ()):
            outcomes.keep(taken, "")
        for source in (node, *self._attached.get(node.id, ())):
            ways = list(self._ways(source))
            if len(ways) > MAX_WAYS_OUT:
                raise _too_many_ways(source)
            after = self._delay(source) if source.trigger == "timer" and source.tag != "startEvent" else None
            if after and len(ways) > 1:
                self._remarks.add("The clock takes the first of the ways that follow", str(source))
            optional = source is not node and not after and node.tag != "eventBasedGateway"
            for way in ways:
                key, label = self._outcome(source, way, alone=len(ways) == 1)
                blank = Exit(label[:MAX_LABEL_LENGTH], self._description(way), after, optional)
                way_out = step.exits.setdefault(ExitKey(key or outcomes.new_key(label), source is not node), blank)
                option = next((self._origins.options[f.id] for f in way if f.id in self._origins.options), None)
                way_out.routes.append(Route(option, self._keys.get(way[-1].target)))
            if source is not node and source.trigger != "timer":
                self._remarks.add("A person says when this happens, as an outcome", str(source))
        self._mind_flows_out(step, outcomes)

    def _mind_flows_out(self, step: Step, outcomes: Names) -> None:
        node, flows = step.node, self._leaving[step.node.id]
        if node.tag == "eventBasedGateway":
            return
        if not flows:
            step.exits[ExitKey(outcomes.new_key("Done"), False)] = Exit("Done")
            self._remarks.add("No flow leaves it, so it completes the request", str(node))
        elif sum(not flow.condition and flow.id != node.default for flow in flows) > 1:
            self._remarks.add("A person chooses one of its flows, where BPMN would follow them all", str(node))

    def _delay(self, timer: Node) -> str | None:
        if after := from_iso(timer.value):
            return after
        if not timer.value and (after := from_words(timer.name)):
            self._remarks.add("The timer has no value, so its name was read as its time", str(timer))
            return after
        given = f" ({timer.value[:60]})" if timer.value else ""
        self._remarks.add("The timer gives no fixed span of time, so a person takes its outcome", f"{timer}{given}")
        return None

    def _outcome(self, source: Node, way: Way, alone: bool) -> tuple[str | None, str]:
        """Its key, if we drew it and nobody has added a choice to it, and its label."""
        origins = self._origins
        named = [flow for flow in way if flow.name]
        drawn = next((flow for flow in way if flow.id in origins.outcomes), None)
        if drawn and all(flow is drawn or flow.id in origins.options for flow in named):
            return origins.outcomes[drawn.id], drawn.name
        if len(named) > 1:
            return None, " › ".join(f"{self._question(flow)} {flow.name}".strip() for flow in named)
        if named:
            return None, named[0].name
        if source.attached_to and alone:
            return None, source.name or _EVENT_OUTCOMES.get(source.trigger, source.trigger.capitalize())
        reached = self._steps.get(self._keys.get(way[-1].target, ""))
        return None, f"To {reached.label}" if reached and not alone else "Done"

    def _question(self, flow: Flow) -> str:
        gateway = self._pool.nodes[flow.source]
        return gateway.name if is_passed_through(gateway) and gateway.name.endswith(_QUESTION_MARKS) else ""

    def _description(self, way: Way) -> str:
        lines = []
        for flow in way:
            lines += [flow.documentation, self._question(flow) and f"{self._question(flow)} {flow.name}".strip()]
            if flow.condition:
                lines.append(f"Condition: {flow.condition}")
                remark = "Conditions are not run. Each is in its outcome’s description, and a person chooses"
                self._remarks.add(remark, f"“{' '.join(flow.condition.split())[:60]}”")
        return "\n".join(filter(None, lines))[:MAX_TEXT_LENGTH]


def _too_many_ways(source: Node) -> FileError:
    return FileError(Problem(None, f"There are too many ways through the gateways after {source}. Put tasks between."))
