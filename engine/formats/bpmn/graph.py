"""A BPMN process as plain nodes and flows: what a file is parsed into, and what an export is written from."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

from engine.definition.targets import Requester, Target
from engine.formats.bpmn.terms import described
from engine.formats.importing.assembly import Plain, grouped
from engine.formats.importing.steps import Step

MODEL = "http://www.omg.org/spec/BPMN/20100524/MODEL"
WAYPOST = "urn:waypost:bpmn:1"

HUMAN_TASKS = frozenset({"task", "userTask", "manualTask"})
SUB_PROCESSES = frozenset({"subProcess", "transaction", "adHocSubProcess"})
MACHINE_TASKS = frozenset({"serviceTask", "scriptTask", "sendTask", "receiveTask", "businessRuleTask"})
TASKS = HUMAN_TASKS | SUB_PROCESSES | MACHINE_TASKS | {"callActivity"}
SPLITTING = frozenset({"parallelGateway", "inclusiveGateway", "complexGateway"})
GATEWAYS = SPLITTING | {"exclusiveGateway", "eventBasedGateway"}
EVENTS = frozenset({"startEvent", "endEvent", "boundaryEvent", "intermediateCatchEvent", "intermediateThrowEvent"})
NODES = TASKS | GATEWAYS | EVENTS

OPTIONS = "Options."  # not a message: before the id of an outcome's flow, it is that of the gateway to its options
MAX_INTERRUPTIONS = 5  # event sub-processes in a pool

_BEFORE_CONDITION = " [if "  # not a message
_LONGEST_CONDITION = 90


def attribute(element: Element, name: str) -> str:
    """In whichever tool's namespace."""
    return next((value for key, value in element.items() if key.rpartition("}")[2] == name), "").strip()


class Declared(NamedTuple):
    """A variable, as a form has it."""

    label: str = ""
    choices: tuple[str, ...] = ()


class Quorum(NamedTuple):
    """How many of a task's people it takes to go on, and to refuse. Each is an action's `count`."""

    agree: int | str
    refuse: int | str


class Reminder(NamedTuple):
    name: str
    after: str
    every: str | None


class Closing(NamedTuple):
    track: str
    status: str


class Guarded(NamedTuple):
    """One of the flows out of an inclusive gateway."""

    split: "Node"
    flow: "Flow"
    among: tuple["Flow", ...]


@dataclass(slots=True, eq=False)
class Track:
    key: str
    name: str
    pool: "Pool"
    uses: str = ""  # the key of the process that is called, whose pool that is
    guard: Guarded | None = None
    event: "Node | None" = None  # that it waits for, beside its holder's own work
    when: list[Plain] = field(default_factory=list)

    @property
    def must_finish(self) -> bool:
        """A timer's work is about the delay, and so is needless once the delay is over."""
        return self.event is not None and self.event.trigger != "timer"

    def __deepcopy__(self, memo: Any) -> "Track":
        """The copies of a step share its tracks."""
        return self


@dataclass(slots=True)
class Node:
    id: str
    tag: str
    name: str = ""
    documentation: str = ""
    trigger: str = ""  # of an event: timer, message, error, link...
    value: str = ""  # a timer's, a link's name, or an error's id
    attached_to: str = ""
    interrupting: bool = True
    by_event: bool = False  # of a sub-process that an event starts, and no flow
    inside: "Pool | None" = None  # of a sub-process, if it has steps
    calls: str = ""  # the id of a call activity's process
    closes_as: str = ""  # of an end event that we draw, or by which a track leaves its holder
    default: str = ""  # a flow's id
    people: tuple[Target, ...] = ()  # a group has its name in place of a key
    quorum: Quorum | None = None
    sets: dict[str, Declared] = field(default_factory=dict)  # variables
    lane: str = ""  # its name
    parts: tuple["Node", ...] = ()  # the tasks of a parallel block that this node stands for
    tracks: tuple[Track, ...] = ()
    reminders: tuple[Reminder, ...] = ()
    closings: tuple[Closing, ...] = ()  # any of which sets off a holder's boundary event
    is_block: bool = False  # It stands for the branches of a split.
    is_seam: bool = False  # It ends a branch where that was cut from its pool.
    is_optional: bool = False  # It waits for an event that need not happen.

    @property
    def main_tracks(self) -> list[Track]:
        """Those that are its work, and do not only run beside that."""
        return [track for track in self.tracks if not track.event]

    @property
    def by_requester(self) -> bool:
        return Requester() in self.people

    def __str__(self) -> str:
        return described(self.tag, self.name, self.id)


@dataclass(slots=True)
class Flow:
    id: str
    source: str
    target: str
    name: str = ""
    documentation: str = ""
    condition: str = ""
    shows_condition: bool = False  # since its name does not say it

    @property
    def caption(self) -> str:
        """`Approve [if Amount is at most 500]`, as a file names it."""
        if not (self.shows_condition and self.condition):
            return self.name
        words = self.condition.replace("[", "(")
        words = words if len(words) <= _LONGEST_CONDITION else f"{words[:_LONGEST_CONDITION].rstrip()}…"
        return f"{self.name}{_BEFORE_CONDITION}{words}]"

    def __str__(self) -> str:
        return described("flow", self.name, self.id)


def is_passed_through(node: Node) -> bool:
    return node.tag == "intermediateThrowEvent" or (node.tag in GATEWAYS and node.tag != "eventBasedGateway")


def name_in(caption: str) -> str:
    """Without the condition that a flow's caption shows."""
    return (caption.endswith("]") and caption.rpartition(_BEFORE_CONDITION)[0]) or caption


Way = tuple[Flow, ...]  # from a step, through gateways, to the next


@dataclass(slots=True)
class Pool:
    id: str
    name: str
    documentation: str = ""
    nodes: dict[str, Node] = field(default_factory=dict)
    flows: dict[str, Flow] = field(default_factory=dict)
    lanes: dict[str, tuple[Target, ...]] = field(default_factory=dict)  # that we drew: by name, their people
    definition: str = ""  # our extension element: a process file in JSON
    is_block: bool = False  # the inside of a holder that we draw
    steps: dict[str, Step[Node]] = field(default_factory=dict)  # once it is traced

    def levels(self) -> Iterator["Pool"]:
        """Itself and its tracks however deep, but no process that it calls."""
        yield self
        for track in (track for node in self.nodes.values() for track in node.tracks if not track.uses):
            yield from track.pool.levels()

    def leaving(self) -> dict[str, list[Flow]]:
        return self._flows_by(lambda flow: flow.source)

    def entering(self) -> dict[str, list[Flow]]:
        return self._flows_by(lambda flow: flow.target)

    def _flows_by(self, end: Callable[[Flow], str]) -> dict[str, list[Flow]]:
        return {identifier: [] for identifier in self.nodes} | grouped((end(f), f) for f in self.flows.values())

    def host(self, identifier: str) -> str:
        """The task that a boundary event is on, or else the node itself."""
        return self.nodes[identifier].attached_to or identifier

    def following(self) -> dict[str, list[Flow]]:
        """As `leaving`, but a boundary event's flows count as its task's."""
        flows = self._flows_by(lambda flow: self.host(flow.source))
        return {node.id: flows[node.id] for node in self.nodes.values() if not node.attached_to}

    def attached(self) -> dict[str, list[Node]]:
        return grouped((node.attached_to, node) for node in self.nodes.values() if node.attached_to)

    def tagged(self, *tags: str) -> list[Node]:
        return [node for node in self.nodes.values() if node.tag in tags]


@dataclass(slots=True)
class Origins:
    """What the elements of our own export stand for."""

    states: dict[str, str] = field(default_factory=dict)  # by a node's id
    shared_ends: dict[str, str] = field(default_factory=dict)  # by name: end events that are no state's only node
    outcomes: dict[str, str] = field(default_factory=dict)  # by a flow's id
    options: dict[str, int] = field(default_factory=dict)  # by a flow's id, the option's place in its outcome
    interruptions: dict[str, str] = field(default_factory=dict)  # by an event sub-process's id, its outcome
    keys: dict[str, list[str]] = field(default_factory=dict)  # every state's key, with its outcomes' keys
    holders: dict[str, dict[str, tuple[str, "Origins"]]] = field(default_factory=dict)  # by id, and each track's id
