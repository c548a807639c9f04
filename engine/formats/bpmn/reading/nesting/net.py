"""A pool that is being cut up, with its flows kept at hand."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from engine.definition.reaching import reached_from
from engine.formats.bpmn.graph import SPLITTING, Flow, Node, Pool, is_passed_through
from engine.formats.importing.assembly import Remarks
from engine.formats.importing.naming import Names
from engine.messages import say


class NoNesting(Exception):
    """What is wrong, as a heading, and with which flow."""


class Branch(NamedTuple):
    """The nodes that only one flow leads to. An end event is never among them, as any flow may share one."""

    first: Flow
    nodes: list[str]
    exits: list[Flow]


class Net:
    def __init__(self, pool: Pool, track_names: Names, remarks: Remarks) -> None:
        self.pool, self.nodes, self.track_names, self.remarks = pool, pool.nodes, track_names, remarks
        self.leaving, self.entering, self.attached = pool.leaving(), pool.entering(), pool.attached()

    def add(self, node: Node) -> Node:
        self.nodes[node.id], self.leaving[node.id], self.entering[node.id] = node, [], []
        if node.attached_to:
            self.attached.setdefault(node.attached_to, []).append(node)
        return node

    def take(self, identifier: str) -> Node:
        node = self.nodes.pop(identifier)
        if node.attached_to:
            self.attached[node.attached_to].remove(node)
        return node

    def join(self, flow: Flow) -> Flow:
        self.pool.flows[flow.id] = flow
        self.leaving[flow.source].append(flow)
        self.entering[flow.target].append(flow)
        return flow

    def link(self, source: str, target: str) -> Flow:
        return self.join(Flow(f"{source} → {target}", source, target))

    def cut(self, flow: Flow) -> Flow:
        self.leaving[flow.source].remove(flow)
        self.entering[flow.target].remove(flow)
        return self.pool.flows.pop(flow.id)

    def fork(self, source: Node, flows: Iterable[Flow], tag: str) -> Node:
        """A new gateway after the node, which takes over these of its flows."""
        gateway = self.add(Node(f"{source.id} ({len(self.leaving)})", tag, default=source.default))
        for flow in list(flows):
            self.join(replace(self.cut(flow), source=gateway.id))
        self.link(source.id, gateway.id)
        return gateway

    def following(self, identifier: str) -> Iterator[str]:
        yield from (flow.target for flow in self.leaving[identifier])
        yield from (event.id for event in self.attached.get(identifier, ()))

    def roots(self) -> list[str]:
        return [key for key, node in self.nodes.items() if not (self.entering[key] or node.attached_to)]

    def loops(self) -> set[tuple[str, str]]:
        """The source and target of each flow that leads back."""
        found, seen = set(), set[str]()
        trail: dict[str, Iterator[str]] = {"": iter(self.roots())}
        while trail:
            here = next(reversed(trail))
            if (there := next(trail[here], None)) is None:
                trail.popitem()
            elif there in trail:
                found.add((here, there))
            elif there not in seen:
                seen.add(there)
                trail[there] = self.following(there)
        return found

    def is_join(self, identifier: str) -> bool:
        return self.nodes[identifier].tag in SPLITTING and len(self.entering[identifier]) > 1

    def end_of(self, flow: Flow) -> Node | None:
        """The end event, if the flow only merges with others on its way there."""

        def merging(at: str) -> Iterable[str]:
            merges = self.nodes[at].tag == "exclusiveGateway" and len(self.leaving[at]) == 1
            return self.following(at) if merges else ()

        *_, last = reached_from([flow.target], merging)
        return self.nodes[last] if self.nodes[last].tag == "endEvent" else None

    def branch(self, first: Flow) -> Branch:
        """The search stops at joins, so that it stays local, until one proves to lie within the branch."""
        within: set[str] = set()

        def is_inside(at: str) -> bool:
            return at != first.source and self.nodes[at].tag != "endEvent" and (at in within or not self.is_join(at))

        while True:
            nodes = self._only_after(first, is_inside)
            flows = (first, *(flow for at in nodes for flow in self.leaving[at]))
            exits = [flow for flow in flows if flow.target not in nodes]
            joins = {flow.target for flow in exits if self.is_join(flow.target)} - within - {first.source}
            if not (own := {at for at in joins if all(flow.source in nodes for flow in self.entering[at])}):
                return Branch(first, list(nodes), exits)
            within |= own

    def _only_after(self, first: Flow, is_inside: Callable[[str], bool]) -> dict[str, None]:
        def onward(at: str) -> Iterable[str]:
            return filter(is_inside, self.following(at))

        reached = reached_from(filter(is_inside, [first.target]), onward)
        entered = (at for at in reached if any(f is not first and f.source not in reached for f in self.entering[at]))
        shared = reached_from(entered, onward)
        return {at: None for at in reached if at not in shared}

    def carve(self, branch: Branch, end_for: Callable[[Flow], Node]) -> Pool:
        """Moves the branch into a pool of its own, in which each way out leads to the node that `end_for` gives."""
        ends = {flow.id: end_for(flow) for flow in branch.exits}
        pool = Pool(branch.first.id, "")
        start = Node(f"before {branch.first.id}", "startEvent")  # not a message
        for flow in (branch.first, *(flow for at in branch.nodes for flow in list(self.leaving[at]))):
            target = ends[flow.id].id if flow.id in ends else flow.target
            pool.flows[flow.id] = replace(self.cut(flow), target=target)
        pool.flows[branch.first.id] = Flow(start.id + " →", start.id, pool.flows[branch.first.id].target)
        pool.flows = {flow.id: flow for flow in pool.flows.values()}
        pool.nodes = {node.id: node for node in (start, *map(self.take, branch.nodes), *ends.values())}
        return pool

    def drop_if_unreached(self, identifiers: Iterable[str]) -> None:
        """The end events and merges that only carved branches led to."""
        pending = list(identifiers)
        for at in pending:
            node = self.nodes.get(at)
            if node and not self.entering[at] and (node.tag == "endEvent" or is_passed_through(node)):
                pending += (self.cut(flow).target for flow in list(self.leaving[at]))
                self.take(at)

    def refusal(self, heading: str, flow: Flow) -> NoNesting:
        source, target = self.nodes[flow.source], self.nodes[flow.target]
        ends = {"source": str(source), "target": str(target)}
        return NoNesting(heading, say("%(flow)s from %(source)s to %(target)s", flow=str(flow), **ends))
