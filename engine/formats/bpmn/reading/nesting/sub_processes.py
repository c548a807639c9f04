"""A sub-process, or a call to a process in the file, as a holder with one track."""

from collections.abc import Mapping
from dataclasses import replace

from engine.formats.bpmn.graph import Flow, Node, Pool, Track
from engine.formats.bpmn.reading.nesting.leaving import THROWN, fix_statuses, hoist, lead_out, passed_on
from engine.formats.bpmn.reading.nesting.net import Net
from engine.formats.importing.assembly import grouped
from engine.messages import say

Callees = Mapping[str, tuple[str, Pool]]  # by id, the processes that have been read: each one's key, and its pool


def give_one_start(pool: Pool) -> None:
    """Several start events are a choice. With none, BPMN starts all that no flow leads to."""
    starts, entering = pool.tagged("startEvent"), pool.entering()
    if len(starts) == 1:
        return
    start = Node(f"{pool.id} start", "startEvent")  # not a message
    firsts = starts or [n for n in pool.nodes.values() if not (entering[n.id] or n.attached_to or n.by_event)]
    fork = Node(f"{pool.id} fork", "exclusiveGateway" if starts else "parallelGateway")  # not a message
    pool.nodes |= {start.id: start, fork.id: fork}
    pool.flows[f"{start.id} →"] = Flow(f"{start.id} →", start.id, fork.id)
    for node in firsts or list(pool.nodes.values())[:1]:
        pool.flows[f"→ {node.id}"] = Flow(f"→ {node.id}", fork.id, node.id, node.name if starts else "")
    for node in starts:
        pool.nodes[node.id] = replace(node, tag="exclusiveGateway", name="", trigger="")


def prepare_for_callers(pool: Pool) -> None:
    """Each error that a called process throws gets a status, by which its callers tell them apart."""
    thrown = grouped(((end.trigger, end.value), end) for end in pool.tagged("endEvent") if end.trigger in THROWN)
    fix_statuses(pool, list(thrown.values()))


def hold(net: Net, node: Node, pool: Pool, uses: str = "") -> None:
    """`pool` has been simplified. An error that ends it goes to the boundary event for it, or else further out."""
    name = node.name or pool.name or say("Sub-process")
    track = Track(net.track_names.new_key(name), name, pool, uses)
    node.tracks, node.inside = (track, *node.tracks), None
    events, ends = list(net.attached.get(node.id, ())), []
    for end in (end for end in pool.tagged("endEvent") if end.trigger in THROWN):
        catching = [each for each in events if each.trigger == end.trigger and net.leaving[each.id]]
        catching = [each for each in catching if each.value == end.value or not (each.value and end.value)]
        if catching:
            ends.append((end, max(catching, key=lambda each: each.value == end.value)))
        elif end.trigger != "escalation":
            ends.append((end, passed_on(net, node, end)))
    lead_out(track, ends)
    hoist(net, node)
