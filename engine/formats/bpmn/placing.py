"""Where Graphviz puts a pool's nodes, left to right, with a slot kept free for each flow in every column it crosses."""

import json
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

import graphviz

from engine.diagram.layout import layouts
from engine.diagram.text import ems
from engine.formats.bpmn.graph import GATEWAYS, TASKS, Flow, Node, Pool
from engine.formats.errors import FileError, Problem

EVENT_SIZE = 36
CHANNEL = 36  # between columns, where flows run up and down
MAX_SLOTS = 100_000

_LABEL_WIDTH = 90  # at which modelling tools wrap
_FONT_SIZE, _LINE_HEIGHT = 11.5, 14
_ROOM_PER_TIMER = 96
_GAP = 12
_LARGE = 600


class Box(NamedTuple):
    """By its centre."""

    x: float
    y: float
    width: float
    height: float


class Placing(NamedTuple):
    shapes: dict[str, Box]
    labels: dict[str, Box]  # of nodes and flows
    rooms: dict[str, Box]  # what is kept free for each node, with its label and events
    slots: dict[str, list[Box]]  # of each flow, from its source to its target


def label_size(text: str) -> tuple[float, float]:
    """With as many lines as breaking between words may take."""
    lines, used = 0, float(_LABEL_WIDTH)
    for word in text.split():
        width = ems(f" {word}") * _FONT_SIZE
        if used + width > _LABEL_WIDTH:
            lines, used = lines + 1 + int(width // (_LABEL_WIDTH + 4)), 0
        used += width
    return min(_LABEL_WIDTH, ems(text) * _FONT_SIZE + 4) if text else 0, lines * _LINE_HEIGHT


def _shape_size(node: Node, events: int) -> tuple[float, float]:
    if node.tag in TASKS:
        return max(120, events * _ROOM_PER_TIMER + 24), max(80, 30 + ems(node.name) // 7 * _LINE_HEIGHT)
    return (50, 50) if node.tag in GATEWAYS else (EVENT_SIZE, EVENT_SIZE)


def _room(node: Node, events: list[Node]) -> tuple[float, float]:
    width, height = _shape_size(node, len(events))
    if node.tag in TASKS:
        return width, height + 2 * max((EVENT_SIZE / 2 + 8 + label_size(each.name)[1] for each in events), default=0)
    label_width, label_height = label_size(node.name)
    return max(width, label_width), height + 2 * (label_height + 4)


def _host(pool: Pool, identifier: str) -> str:
    return pool.nodes[identifier].attached_to or identifier


def _ranks(pool: Pool) -> dict[str, int]:
    """Steps from a start by the longest way, leaving out the flows that close a loop."""
    following: dict[str, list[str]] = {node.id: [] for node in pool.nodes.values() if not node.attached_to}
    for flow in pool.flows.values():
        following[_host(pool, flow.source)].append(flow.target)
    finished: list[str] = []
    seen: set[str] = set()
    stack = [("", iter(following))]
    while stack:
        if target := next((each for each in stack[-1][1] if each not in seen), None):
            seen.add(target)
            stack.append((target, iter(following[target])))
        else:
            finished.append(stack.pop()[0])
    position = {identifier: index for index, identifier in enumerate(reversed(finished[:-1]))}
    ranks = dict.fromkeys(position, 0)
    for source in position:
        for target in following[source]:
            if position[target] > position[source]:
                ranks[target] = max(ranks[target], ranks[source] + 1)
    return ranks


def place(pool: Pool) -> Placing:
    ranks, attached = _ranks(pool), pool.attached()
    spans = {flow.id: ranks[flow.target] - ranks[_host(pool, flow.source)] for flow in pool.flows.values()}
    slot_count = sum(2 * abs(span) - 1 for span in spans.values())
    if slot_count > MAX_SLOTS:
        raise FileError(Problem(None, f"{pool.name} has too many long flows to lay out. Export it as a table."))
    attributes = {"rankdir": "LR", "splines": "none", "nodesep": "0.3", "ranksep": f"{CHANNEL / 72}"}
    if slot_count > _LARGE:  # Each round of straightening takes longer too, so the rounds must fall faster.
        attributes |= {"mclimit": "0.2", "nslimit": f"{4 * (_LARGE / slot_count) ** 2:.4f}"}
    graph = graphviz.Digraph(graph_attr=attributes, node_attr={"shape": "none", "label": "", "fixedsize": "true"})
    sizes: list[tuple[float, float]] = []

    def reserve(width: float, height: float) -> int:
        graph.node(str(len(sizes)), width=f"{width / 72:.3f}", height=f"{height / 72:.3f}")
        sizes.append((width, height))
        return len(sizes) - 1

    rooms = {each: reserve(*_room(pool.nodes[each], attached.get(each, []))) for each in ranks}
    slots = {}
    for flow, weight in _weighted(pool, spans):
        width, height = label_size(flow.name)
        least = 8 if spans[flow.id] > 0 else 56  # A flow that goes back passes clear of the tasks beside it.
        slots[flow.id] = [reserve(max(width, 1), max(2 * height + 8, least))]
        slots[flow.id] += [reserve(1, least) for _ in range(2 * abs(spans[flow.id]) - 2)]
        chain = [rooms[_host(pool, flow.source)], *slots[flow.id], rooms[flow.target]]
        for index, (left, right) in enumerate(pairwise(chain if spans[flow.id] > 0 else chain[::-1])):
            graph.edge(str(left), str(right), weight=str(weight if index in (0, len(chain) - 2) else 20))
    boxes = [Box(*centre, *size) for centre, size in zip(_centres(graph), sizes, strict=True)]
    timed = [flow for flow in pool.flows.values() if pool.nodes[flow.source].attached_to]
    if sum(boxes[slots[flow.id][0]].y - boxes[rooms[_host(pool, flow.source)]].y for flow in timed) < 0:
        bottom = max(box.y + box.height / 2 for box in boxes)  # Timers hang below their tasks: turn it over.
        boxes = [box._replace(y=round(bottom) - box.y) for box in boxes]
    _straighten(boxes, slots.values())
    placing = Placing({}, {}, {each: boxes[index] for each, index in rooms.items()}, {})
    for identifier, room in placing.rooms.items():
        _place_node(placing, pool.nodes[identifier], room, attached.get(identifier, []))
    for identifier, indexes in slots.items():
        placing.slots[identifier] = [boxes[index] for index in indexes]
        if name := pool.flows[identifier].name:
            slot, (width, height) = boxes[indexes[0]], label_size(name)
            placing.labels[identifier] = Box(slot.x, slot.y - height / 2 - 3, width, height)
    return placing


def _weighted(pool: Pool, spans: dict[str, int]) -> list[tuple[Flow, int]]:
    """Each node's first flow forwards is kept straightest."""
    weighted, continued = [], set()
    for flow in pool.flows.values():
        main = spans[flow.id] > 0 and not pool.nodes[flow.source].attached_to and flow.source not in continued
        weighted.append((flow, 12 if main else 1))
        if main:
            continued.add(flow.source)
    return weighted


def _centres(graph: graphviz.Digraph) -> list[tuple[int, int]]:
    layout = json.loads(layouts.render(graph.source, "json"))
    top = float(layout["bb"].split(",")[3])
    nodes = sorted(layout.get("objects", ()), key=lambda node: int(node["name"]))
    return [(round(x), round(top - y)) for x, y in (map(float, node["pos"].split(",")) for node in nodes)]


def _straighten(boxes: list[Box], chains: Iterable[list[int]]) -> None:
    """Graphviz lets a long flow descend in small steps. Keep it level for as long as nothing is in its way."""
    columns: dict[float, list[int]] = {}
    for index, box in enumerate(boxes):
        columns.setdefault(box.x, []).append(index)
    for previous, index in (pair for chain in chains for pair in pairwise(chain)):
        box, y = boxes[index], boxes[previous].y
        low, high = min(box.y, y) - _GAP, max(box.y, y) + _GAP
        others = (boxes[other] for other in columns[box.x] if other != index)
        if y != box.y and not any(o.y + o.height / 2 > low and o.y - o.height / 2 < high for o in others):
            boxes[index] = box._replace(y=y)


def _place_node(placing: Placing, node: Node, room: Box, events: list[Node]) -> None:
    placing.shapes[node.id] = shape = Box(room.x, room.y, *_shape_size(node, len(events)))
    bottom = shape.y + shape.height / 2
    if node.name and node.tag not in TASKS:
        width, height = label_size(node.name)
        placing.labels[node.id] = Box(shape.x, bottom + 5 + height / 2, width, height)
    for index, event in enumerate(events):
        x = shape.x + shape.width / 2 - 24 - index * _ROOM_PER_TIMER
        placing.shapes[event.id] = Box(x, bottom, EVENT_SIZE, EVENT_SIZE)
        width, height = label_size(event.name)
        placing.labels[event.id] = Box(x - 5 - width / 2, bottom + EVENT_SIZE / 2 + height / 2, width, height)
