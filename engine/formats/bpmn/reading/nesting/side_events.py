"""Events that start work beside a task or a whole level, without interrupting it."""

from collections.abc import Callable
from dataclasses import replace

from engine.formats.bpmn.graph import MACHINE_TASKS, Flow, Node, Pool, Reminder, Track
from engine.formats.bpmn.reading.nesting.leaving import STOPPING, lead_out, passed_on, seam
from engine.formats.bpmn.reading.nesting.net import Branch, Net
from engine.formats.bpmn.timers import from_iso, repeats
from engine.formats.importing.words import REMINDING
from engine.messages import say

_REJOINS = say(
    "No nesting of tracks can express a flow back into the main one from an event that does not interrupt it. See"
)


def wrap_level(pool: Pool, events: list[Node]) -> None:
    """An event sub-process is the same as a boundary event on a sub-process that holds the rest of its level."""
    for node in events:
        del pool.nodes[node.id]
    inside = Pool(f"{pool.id} main", pool.name, nodes=pool.nodes, flows=pool.flows)  # not a message
    main = Node(inside.id, "subProcess", pool.name or say("Main flow"), inside=inside)
    start, end = Node(f"{main.id} first", "startEvent"), Node(f"{main.id} last", "endEvent", say("End"))
    pool.nodes = {node.id: node for node in (start, main, end)}
    pool.flows = {f"{a.id} →": Flow(f"{a.id} →", a.id, b.id) for a, b in ((start, main), (main, end))}
    for handler in filter(None, (node.inside for node in events)):
        pool.flows |= handler.flows
        for node in handler.nodes.values():
            is_start = node.tag == "startEvent"
            pool.nodes[node.id] = replace(node, tag="boundaryEvent", attached_to=main.id) if is_start else node


def set_aside(net: Net, simplify: Callable[[Pool], None]) -> None:
    """What follows each boundary event that does not interrupt becomes a reminder of its task, or a track."""
    for event in net.pool.tagged("boundaryEvent"):
        if event.interrupting or event.id not in net.nodes or not net.leaving[event.id]:
            continue
        host = net.nodes[net.take(event.id).attached_to]
        event.attached_to, event.is_optional = "", True
        root = net.add(Node(f"{event.id} root", "startEvent"))  # not a message
        net.nodes[event.id] = event
        branch = net.branch(net.link(root.id, event.id))
        for flow in branch.exits:
            if not net.end_of(flow) and flow.target != host.id:
                raise net.refusal(_REJOINS, flow)
        if _only_reminds(net, event, branch):
            _remind(net, host, event, net.carve(branch, lambda flow: seam(flow.id)))
        else:
            _hold(net, host, event, branch, simplify)
        net.take(root.id)
        net.drop_if_unreached(flow.target for flow in branch.exits)


def _only_reminds(net: Net, event: Node, branch: Branch) -> bool:
    def sends(node: Node) -> bool:
        is_said_to = node.tag in (*MACHINE_TASKS, "task") and REMINDING.occur_in(node.name) and not node.by_requester
        return is_said_to or node.tag in ("sendTask", "intermediateThrowEvent")

    ends = filter(None, map(net.end_of, branch.exits))
    is_a_line = all(len(list(net.following(at))) <= 1 for at in branch.nodes)
    is_timed = event.trigger == "timer" and from_iso(event.value) not in (None, "0")
    sending = all(sends(net.nodes[at]) for at in branch.nodes[1:])
    return is_timed and is_a_line and sending and not any(end.trigger in STOPPING for end in ends)


def _remind(net: Net, host: Node, event: Node, pool: Pool) -> None:
    after = from_iso(event.value) or ""
    name = next((node.name for node in pool.nodes.values() if node.name and node is not event and not node.is_seam), "")
    host.reminders += (Reminder(name or say("Reminder"), after, after if repeats(event.value) else None),)
    heading = say("Became a reminder by email to those who are waited for, which repeats without limit if it repeats")
    net.remarks.add(heading, str(event))


def _hold(net: Net, host: Node, event: Node, branch: Branch, simplify: Callable[[Pool], None]) -> None:
    """The track waits for the event. If that can happen again, it goes back to waiting when its work is done."""

    def end_for(flow: Flow) -> Node:
        end = net.end_of(flow)
        return replace(end, id=f"{event.id} {end.id}") if end else seam(f"{event.id} {host.id}")

    pool, what = net.carve(branch, end_for), str(event)
    event.tag = "intermediateCatchEvent"
    simplify(pool)
    stopping = [end for end in pool.tagged("endEvent") if end.trigger in STOPPING]
    if event.trigger != "timer" or repeats(event.value):
        last = {pool.nodes.pop(end.id).id for end in pool.tagged("endEvent") if end not in stopping}
        for flow in (flow for flow in pool.flows.values() if flow.target in last):
            flow.target = event.id
    name = next((node.name for node in pool.nodes.values() if node.name), say("Event"))
    track = Track(net.track_names.new_key(name), name, pool, event=event)
    host.tracks += (track,)
    lead_out(track, [(end, passed_on(net, host, end)) for end in stopping])
    if track.must_finish:
        heading = say("Became a track. Once it has happened, its work must be done before the request goes on")
    else:
        heading = say("Became a track, which stops when the request goes on")
    net.remarks.add(heading, what)
