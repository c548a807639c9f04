"""End events that are repeated, and link events, in place of long flows. An import takes them out again."""

from collections import Counter
from dataclasses import replace

from engine.formats.bpmn.graph import Flow, Node, Pool

_AGAIN, _THROW, _CATCH, _ONWARD = "Again.", "Throw.", "Catch.", "Onward."  # not a message: they begin ids
_LONGEST_LINK_NAME = 60


class Shortcuts:
    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        self._reached: set[str] = set()
        self._link_names: set[str] = set()
        self._namesakes = Counter[str]()

    def own_end(self, flow: Flow) -> Node:
        """The first flow keeps the end event, and each later one gets its like."""
        end = self._pool.nodes[flow.target]
        if end.id in self._reached:
            end = replace(end, id=_AGAIN + flow.id)
        self._reached.add(end.id)
        return self._lead(flow, end)

    def new_catch(self, target: Node) -> Flow | None:
        """The flow from the link event that leads to the node, unless it has one already."""
        if _CATCH + target.id in self._pool.nodes:
            return None
        name = words = target.name[:_LONGEST_LINK_NAME].strip() or "…"
        while name in self._link_names:
            self._namesakes[words] += 1
            name = f"{words} ({self._namesakes[words] + 1})"
        self._link_names.add(name)
        catch = Node(_CATCH + target.id, "intermediateCatchEvent", name, trigger="link", value=name, lane=target.lane)
        self._pool.nodes[catch.id] = catch
        return self._pool.flows.setdefault(_ONWARD + target.id, Flow(_ONWARD + target.id, catch.id, target.id))

    def throw(self, flow: Flow) -> Node:
        catch = self._pool.nodes[_CATCH + flow.target]
        return self._lead(flow, replace(catch, id=_THROW + flow.id, tag="intermediateThrowEvent"))

    def _lead(self, flow: Flow, event: Node) -> Node:
        self._pool.nodes[event.id] = event
        flow.target, event.lane = event.id, self._pool.nodes[flow.source].lane
        return event


def remove_shortcuts(pool: Pool, drawn: Pool) -> None:
    """Leads each flow to where its link or repeated end stands for. One that no longer does stays, as a change."""
    leaving, stands_for = pool.leaving(), dict[str, str]()
    links = [node for node in pool.nodes.values() if node.trigger == "link"]
    onward = {}
    for catch in (node for node in links if node.id.startswith(_CATCH)):
        namesakes = [node for node in links if node.value == catch.value and node is not catch]
        if len(leaving[catch.id]) == 1 and all(node.tag == "intermediateThrowEvent" for node in namesakes):
            onward[catch.id] = flow = leaving[catch.id][0]
            stands_for |= dict.fromkeys((catch.id, *(node.id for node in namesakes)), flow.target)
    for copy in pool.tagged("endEvent"):
        was = drawn.flows.get(copy.id.removeprefix(_AGAIN))
        end = drawn.nodes[was.target] if was else None
        if end and end.tag == copy.tag and (_is_like(copy, end) or _is_like(copy, pool.nodes.get(end.id, end))):
            pool.nodes.setdefault(end.id, replace(copy, id=end.id))
            stands_for[copy.id] = end.id
    for identifier in stands_for:
        del pool.nodes[identifier]
    for flow in onward.values():
        del pool.flows[flow.id]
    for flow in pool.flows.values():
        flow.target = stands_for.get(flow.target, flow.target)


def _is_like(one: Node, other: Node) -> bool:
    same_words = one.name == other.name and one.documentation.split() == other.documentation.split()
    return same_words and one.trigger == other.trigger
