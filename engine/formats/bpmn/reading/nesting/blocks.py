"""Parallel and inclusive blocks. Each branch of a split becomes a track, innermost first."""

from collections import Counter
from dataclasses import replace

from engine.definition.editing.endings import verdict_in
from engine.definition.reaching import reached_from
from engine.formats.bpmn.graph import GATEWAYS, SPLITTING, Flow, Guarded, Node, Track, is_passed_through
from engine.formats.bpmn.reading.nesting.leaving import STOPPING, end_after, hoist, lead_out, seam, way_to
from engine.formats.bpmn.reading.nesting.net import Branch, Net, NoNesting
from engine.formats.importing.naming import clipped
from engine.formats.importing.steps import REFUSALS
from engine.messages import list_of, say

_CROSSES = say("No nesting of tracks can express a flow from one parallel branch into another. See")
_NEVER_MEETS = say("No nesting of tracks can express a parallel join whose flows do not come from one split. See")
_STOPS_OTHERS = say("The other branches stop when one leaves its block by this way")
_WAITED_FOR = say("What follows the block also waits for this branch, which has an end of its own")
_ONCE = say("Done once, when all the branches that lead to it are through")


def fold_blocks(net: Net, forks_implied: bool) -> None:
    _one_job_a_gateway(net)
    implied = {_fork(net, node).id for node in list(net.nodes.values()) if forks_implied and _implies_a_fork(net, node)}
    pending = list(dict.fromkeys([*reached_from(net.roots(), net.following), *net.nodes]))
    while pending:
        split = net.nodes.get(pending.pop())
        if not split or split.tag not in SPLITTING or len(net.leaving[split.id]) < 2:
            continue
        branches = [net.branch(flow) for flow in net.leaving[split.id]]
        if early := _meeting_early(net, split, branches):
            pending += split.id, net.fork(split, early, split.tag).id
            continue
        try:
            onward = _onward(net, split, branches)
        except NoNesting:
            if split.id not in implied:
                raise
            (came_by,) = net.entering[split.id]
            for flow in list(net.leaving[split.id]):
                net.join(replace(net.cut(flow), source=came_by.source))
            net.take(net.cut(came_by).target)
        else:
            _fold(net, split, branches, onward)


def check_joins(net: Net) -> None:
    for join in net.pool.tagged("parallelGateway"):
        if net.is_join(join.id):
            raise net.refusal(_NEVER_MEETS, net.entering[join.id][-1])


def _one_job_a_gateway(net: Net) -> None:
    """Afterwards none both joins and splits, and two joins in a row are one."""
    mixed = [each for each in net.pool.tagged(*SPLITTING) if net.is_join(each.id) and net.leaving[each.id][1:]]
    loops = net.loops() if mixed else set()
    for gateway in mixed:
        net.fork(gateway, net.leaving[gateway.id], gateway.tag)
        if sum((flow.source, gateway.id) not in loops for flow in net.entering[gateway.id]) == 1:
            gateway.tag = "exclusiveGateway"  # People lead rework straight back to the split.
    for join in net.pool.tagged(*SPLITTING):
        flows = net.leaving[join.id]
        following = net.nodes[flows[0].target] if len(flows) == 1 else join
        if following is not join and following.tag == join.tag and net.is_join(join.id) and net.is_join(following.id):
            for flow in list(net.entering[join.id]):
                net.join(replace(net.cut(flow), target=following.id))
            net.take(net.cut(flows[0]).source)


def _implies_a_fork(net: Net, node: Node) -> bool:
    """BPMN follows all the flows out of a task. But people also draw a choice so, with a refusal or a way back."""
    flows = net.leaving[node.id]
    if node.tag in GATEWAYS or len(flows) < 2 or node.default or any(f.name or f.condition for f in flows):
        return False
    targets = [net.nodes[flow.target] for flow in flows]
    if any(target.tag == "endEvent" or verdict_in(target.name) in REFUSALS for target in targets):
        return False
    return len({node.id in reached_from([target.id], net.following) for target in targets}) == 1


def _fork(net: Net, node: Node) -> Node:
    return net.fork(node, net.leaving[node.id], "parallelGateway")


def _meeting_early(net: Net, split: Node, branches: list[Branch]) -> list[Flow]:
    """The first flows of some branches that have a join to themselves, and so are a block within the block."""
    arriving = {flow.id: branch.first for branch in branches for flow in branch.exits}
    for join in dict.fromkeys(flow.target for branch in branches for flow in branch.exits):
        flows = net.entering[join]
        if split.tag == "parallelGateway" and net.is_join(join) and all(flow.id in arriving for flow in flows):
            firsts = {arriving[flow.id].id: arriving[flow.id] for flow in flows}
            if 1 < len(firsts) < len(branches):
                return list(firsts.values())
    return []


def _onward(net: Net, split: Node, branches: list[Branch]) -> str | None:
    """Where the request goes when all are through: to their join, or else where branches without an end lead."""
    exits = [(branch, flow) for branch in branches for flow in branch.exits if not net.end_of(flow)]
    joins = [flow.target for _, flow in exits if net.is_join(flow.target)]
    endless = [flow.target for branch, flow in exits if not any(map(net.end_of, branch.exits))]
    if not (counts := Counter(joins or endless)):
        return None
    onward = max(counts, key=counts.__getitem__)
    before = reached_from([onward], lambda at: () if at == split.id else _preceding(net, at)) if joins else {onward}
    strays = [
        (branch, flow)
        for branch, flow in exits
        if flow.target not in (onward, split.id)
        and (
            net.is_join(flow.target)
            or (flow.target in before and not _leads_back(net, flow, split, onward))
            or (not joins and flow.target in endless and not _leads_back(net, flow, split, onward))
        )
    ]
    strays += [(branch, flow) for branch, flow in exits if not branch.nodes and flow.target != onward]
    if strays:  # The flow that crosses is a branch's second way out, or has no task of its own.
        raise net.refusal(_CROSSES, min(strays, key=lambda each: (not each[0].exits[1:], len(each[0].nodes)))[1])
    return onward


def _preceding(net: Net, identifier: str) -> list[str]:
    return [net.nodes[identifier].attached_to, *(flow.source for flow in net.entering[identifier])]


def _leads_back(net: Net, flow: Flow, split: Node, onward: str) -> bool:
    return split.id in reached_from([flow.target], lambda at: () if at == onward else net.following(at))


def _fold(net: Net, split: Node, branches: list[Branch], onward: str | None) -> None:
    """The split stays, with one flow to the holder, as it may have flows into it from anywhere."""
    holder = net.add(Node(f"{split.id} block", "subProcess", is_block=True))  # not a message
    targets = [flow.target for branch in branches for flow in branch.exits]
    arrivals = sum(any(flow.target == onward for flow in branch.exits) for branch in branches)
    if onward and arrivals > 1 and not net.is_join(onward):
        net.remarks.add(_ONCE, str(net.nodes[onward]))
    flows = tuple(branch.first for branch in branches)
    ends = [end for branch in branches if not _has_steps(net, branch) for end in map(net.end_of, branch.exits) if end]
    lanes = Counter(_first_step(net, branch).lane for branch in branches if _has_steps(net, branch))
    for branch in branches:
        if _has_steps(net, branch) or any(end.trigger in STOPPING for end in map(net.end_of, branch.exits) if end):
            step = _first_step(net, branch)
            has_a_lane = max(lanes.values(), default=0) == 1 < len(lanes) and not step.tracks
            name = branch.first.name or (step.lane if has_a_lane else "") or step.name
            track = _track(net, holder, branch, onward, name or say("Branch"))
            track.guard = Guarded(split, branch.first, flows) if split.tag != "parallelGateway" else None
        else:
            for node in net.carve(branch, lambda flow: seam(flow.id)).tagged("intermediateThrowEvent"):
                net.remarks.add(say("Passed over, since no event is sent or listened for"), str(node))
    hoist(net, holder)
    has_a_name = split.name and "gateway" not in split.name.lower()
    names = list_of((track.name for track in holder.tracks), most=3)
    holder.name, split.name = split.name if has_a_name else clipped(names), ""
    last = holder if holder.tracks else split
    if holder.tracks:
        net.link(split.id, holder.id)
    else:
        net.take(holder.id)
    if target := onward or next((end.id for end in ends), None):
        net.link(last.id, target)
    net.drop_if_unreached(targets)


def _has_steps(net: Net, branch: Branch) -> bool:
    return len(branch.exits) > 1 or not all(is_passed_through(net.nodes[at]) for at in branch.nodes)


def _first_step(net: Net, branch: Branch) -> Node:
    nodes = [net.nodes[at] for at in (*branch.nodes, *(flow.target for flow in branch.exits))]
    return next((node for node in nodes if not is_passed_through(node)), nodes[0])


def _track(net: Net, holder: Node, branch: Branch, onward: str | None, name: str) -> Track:
    arrives = any(flow.target == onward for flow in branch.exits)
    early: dict[str, tuple[Node, Node]] = {}

    def end_for(flow: Flow) -> Node:
        end = net.end_of(flow)
        target = end_after(holder, end) if end else net.nodes[flow.target]
        identifier = f"{branch.first.id} {target.id}"
        if flow.target == onward:
            return seam(identifier)
        if end and not arrives and end.trigger not in STOPPING:
            if onward:
                net.remarks.add(_WAITED_FOR, str(end))
            return replace(end, id=f"{branch.first.id} {end.id}")
        if not (end and end.trigger in STOPPING):
            net.remarks.add(_STOPS_OTHERS, str(flow))
        words = flow.name if verdict_in(flow.name) else target.name or say("Stopped")
        own = replace(seam(identifier, words), trigger=end.trigger if end and end.trigger in STOPPING else "")
        return early.setdefault(identifier, (own, way_to(net, holder, target, words)))[0]

    track = Track(net.track_names.new_key(name), name, net.carve(branch, end_for))
    holder.tracks += (track,)
    lead_out(track, early.values())
    return track
