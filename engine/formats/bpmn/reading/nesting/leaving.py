"""Tracks that leave their holder early. How one closes says where to, and the holder has an outcome for that."""

from collections.abc import Iterable
from dataclasses import replace

from engine.definition.editing.endings import suggested_kind
from engine.definition.spec.process import Ending
from engine.formats.bpmn.graph import Closing, Flow, Node, Pool, Track, is_passed_through
from engine.formats.bpmn.reading.nesting.net import Net, NoNesting
from engine.formats.importing.steps import REFUSALS
from engine.messages import say

THROWN = ("error", "cancel", "escalation")
STOPPING = ("terminate", "error", "cancel")

_TOO_MANY = say("A track closes in only three ways, so it cannot lead to this many places. Merge some of them, such as")


def seam(identifier: str, name: str = "") -> Node:
    return Node(identifier, "endEvent", name or say("Done"), is_seam=True)


def fix_statuses(pool: Pool, groups: list[list[Node]]) -> None:
    """Gives each group of end events a status that no other end of the pool has."""
    if not groups:
        return
    leaving, early = pool.leaving(), {end.id for ends in groups for end in ends}
    others = [node for node in pool.nodes.values() if not leaving[node.id] and node.id not in early]
    free: list[Ending] = [*REFUSALS] if others else [*REFUSALS, "complete"]
    for ends in groups:
        if not free:
            raise NoNesting(_TOO_MANY, _way_into(pool, ends[0]))
        liked = {"cancel": "cancelled", "error": "denied"}.get(ends[0].trigger) or suggested_kind(ends[0].name)
        liked = liked or ("complete" if ends[0].trigger == "terminate" else "denied")
        status = free.pop(next((place for place, each in enumerate(free) if each == liked), 0))
        for end in ends:
            end.closes_as = status
    for end in (node for node in others if node.tag == "endEvent"):
        end.closes_as = next((each for each in free if each == suggested_kind(end.name)), "complete")


def _way_into(pool: Pool, end: Node) -> str:
    sources = (pool.nodes[pool.host(flow.source)] for flow in pool.flows.values() if flow.target == end.id)
    source = next(sources, end)
    return say("the flow out of %(element)s", element=str(source))


def lead_out(track: Track, ends: Iterable[tuple[Node, Node]]) -> None:
    """Each pair is an end event of the track, and the holder's boundary event that takes it."""
    groups: dict[str, tuple[Node, list[Node]]] = {}
    for end, event in ends:
        groups.setdefault(event.id, (event, []))[1].append(end)
    if not track.uses:  # A piece closes in the same ways for all its users.
        fix_statuses(track.pool, [its for _, its in groups.values()])
    for event, its in groups.values():
        event.closings += tuple(dict.fromkeys(Closing(track.key, end.closes_as) for end in its))


def way_to(net: Net, holder: Node, target: Node, name: str) -> Node:
    """The holder's boundary event that leads there. An end event that is not in the pool is put there."""
    if target.id not in net.nodes:
        net.add(target)
    if (identifier := f"{holder.id} ⇒ {target.id}") not in net.nodes:
        net.add(Node(identifier, "boundaryEvent", name or target.name, attached_to=holder.id))
        net.link(identifier, target.id)
    return net.nodes[identifier]


def passed_on(net: Net, holder: Node, end: Node) -> Node:
    """The boundary event by which an end that stops everything stops the holder's level too."""
    return way_to(net, holder, end_after(holder, end), end.name)


def end_after(holder: Node, end: Node) -> Node:
    """Ends of one error, or of one name, share it, and so take only one of a track's ways to close."""
    identifier = f"{holder.id} {end.trigger} {end.value or end.name or end.id}"
    return replace(end, id=identifier, closes_as="", is_seam=False)


def hoist(net: Net, holder: Node) -> None:
    """A track that is nothing but a holder gives way to that one's tracks."""
    events = net.attached.get(holder.id, [])
    for track in list(holder.tracks):
        inner, statuses = _only_holder(track.pool) if not (track.uses or track.event) else (None, {})
        early = {each.status for event in events for each in event.closings if each.track == track.key}
        if not inner or early != statuses.keys() or any(t.event or (t.guard and track.guard) for t in inner.tracks):
            continue
        if len(inner.tracks) > 1 and (track.guard or not inner.is_block or len(holder.tracks) > 1):
            continue
        for each in inner.tracks:
            each.guard = each.guard or track.guard
        holder.tracks = tuple(each for old in holder.tracks for each in (inner.tracks if old is track else [old]))
        for event in events:
            closings = (statuses[each.status] if each.track == track.key else [each] for each in event.closings)
            event.closings = tuple(each for several in closings for each in several)


def _only_holder(pool: Pool) -> tuple[Node | None, dict[str, list[Closing]]]:
    """And for each status that the pool can close with early, what in the holder causes that."""
    leaving, statuses = pool.leaving(), dict[str, list[Closing]]()
    plain = ("startEvent", "endEvent", "boundaryEvent")
    steps = [node for node in pool.nodes.values() if node.tag not in plain and not is_passed_through(node)]
    if len(steps) != 1 or steps[0].reminders or any(flows[1:] for flows in leaving.values()):
        return None, {}

    def last(flow: Flow) -> Node:
        return pool.nodes[flow.target]

    for event in pool.tagged("boundaryEvent"):
        if not (event.closings and leaving[event.id] and last(leaving[event.id][0]).tag == "endEvent"):
            return None, {}
        statuses.setdefault(last(leaving[event.id][0]).closes_as, []).extend(event.closings)
    early = {last(leaving[event.id][0]).id for event in pool.tagged("boundaryEvent")}
    late = (end for end in pool.tagged("endEvent") if end.id not in early)
    if any(end.trigger or suggested_kind(end.name) in REFUSALS for end in late):
        return None, {}
    return (steps[0] if steps[0].tracks else None), statuses
