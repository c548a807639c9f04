"""Where a pool's nodes stand: left to right in their lanes, with a slot kept free for each flow in every column.

Graphviz has no lanes. Nodes take the even columns, and the labels of flows the odd ones.
"""

from collections import defaultdict
from itertools import accumulate
from typing import NamedTuple

from engine.formats.bpmn.graph import TASKS, Flow, Node, Pool
from engine.formats.bpmn.writing.sizes import EVENT_SIZE, ROOM_PER_TIMER, Box, label_size, room_size, shape_size
from engine.formats.errors import FileError
from engine.messages import say

CHANNEL = 30  # between columns, where flows run up and down
MAX_SLOTS = 100_000

_GAP = 10
_BRANCH = 56  # how far from its node's level a flow runs when it cannot go straight on
_PADDING = 24
_LOWEST_LANE = 130


class Placing(NamedTuple):
    shapes: dict[str, Box]
    labels: dict[str, Box]  # of nodes and flows
    rooms: dict[str, Box]  # what is kept free for each node, with its label and events
    slots: dict[str, list[Box]]  # of each flow, from its source to its target
    lanes: dict[str, Box]  # from the top, with no gaps. A pool without lanes has one with no name.


class _Spot(NamedTuple):
    lane: str
    column: int
    width: float
    height: float
    level: float = 0  # below the main line of its lane


def place(pool: Pool) -> Placing:
    grid = _Grid(pool)
    spots = [*grid.rooms.values(), *(slot for slots in grid.slots.values() for slot in slots)]
    widths = [0.0] * (1 + max((spot.column for spot in spots), default=0))
    reaches = dict.fromkeys(pool.lanes or [""], (0.0, 0.0))
    for spot in spots:
        widths[spot.column] = max(widths[spot.column], spot.width)
        above, below = reaches[spot.lane]
        reaches[spot.lane] = max(above, spot.height / 2 - spot.level), max(below, spot.height / 2 + spot.level)
    lefts = list(accumulate((width + CHANNEL for width in widths), initial=2.0 * CHANNEL))
    lanes, main_lines, top = {}, {}, 0.0
    for name, (above, below) in reaches.items():
        height = 2 * round(max(above + below + 2 * _PADDING, _LOWEST_LANE) / 2)
        lanes[name] = Box(round(lefts[-1] / 2), top + height / 2, 2 * round(lefts[-1] / 2), height)
        main_lines[name] = top + (height + above - below) / 2
        top += height

    def box_at(spot: _Spot) -> Box:
        x, y = lefts[spot.column] + widths[spot.column] / 2, main_lines[spot.lane] + spot.level
        return Box(round(x), round(y), spot.width, spot.height)

    slots = {identifier: list(map(box_at, each)) for identifier, each in grid.slots.items()}
    placing = Placing({}, {}, {identifier: box_at(spot) for identifier, spot in grid.rooms.items()}, slots, lanes)
    for identifier, room in placing.rooms.items():
        _place_node(placing, pool.nodes[identifier], room, grid.attached.get(identifier, []))
    for flow in (flow for flow in pool.flows.values() if flow.name):
        slot, size = slots[flow.id][0], label_size(flow.name)
        placing.labels[flow.id] = Box(slot.x, slot.y - size[1] / 2 - 3, *size)
    return placing


def _ranks(following: dict[str, list[Flow]]) -> dict[str, int]:
    """Steps from a start by the longest way, leaving out the flows that close a loop."""
    finished: list[str] = []
    seen: set[str] = set()
    stack = [("", iter(following))]
    while stack:
        if target := next((each for each in stack[-1][1] if each not in seen), None):
            seen.add(target)
            stack.append((target, (flow.target for flow in following[target])))
        else:
            finished.append(stack.pop()[0])
    position = {identifier: index for index, identifier in enumerate(reversed(finished[:-1]))}
    ranks = dict.fromkeys(position, 0)
    for source in position:
        for flow in following[source]:
            if position[flow.target] > position[source]:
                ranks[flow.target] = max(ranks[flow.target], ranks[source] + 1)
    return ranks


class _Grid:
    """Filled depth first, so the main path has the main lines, and what branches off sooner runs further out."""

    def __init__(self, pool: Pool) -> None:
        self.attached = pool.attached()
        self.rooms: dict[str, _Spot] = {}
        self.slots: dict[str, list[_Spot]] = {}
        self._pool = pool
        self._following = pool.following()
        self._columns = {identifier: 2 * rank for identifier, rank in _ranks(self._following).items()}
        self._lane_numbers = {name: number for number, name in enumerate(pool.lanes or [""])}
        self._taken: defaultdict[tuple[str, int], list[tuple[float, float]]] = defaultdict(list)  # tops and bottoms
        if sum(len(self._crossed(flow)) for flow in pool.flows.values()) > MAX_SLOTS:
            raise FileError(say("%(name)s has too many long flows to lay out. Export it as a table.", name=pool.name))
        for identifier in self._following:
            if identifier not in self.rooms:
                self._add_node(identifier)
                self._follow(identifier)

    def _follow(self, first: str) -> None:
        pending = self._in_turn(first)
        while pending:
            flow = pending.pop()
            is_new = flow.target not in self.rooms
            self._add_flow(flow)
            pending += self._in_turn(flow.target) if is_new else ()

    def _in_turn(self, identifier: str) -> list[Flow]:
        """Last is the flow that goes straight on. One that soon turns into another lane runs outside the others."""

        def reluctance(flow: Flow) -> tuple[bool, ...]:
            goes_back = self._columns[flow.target] <= self._columns[identifier]
            return flow.source != identifier, goes_back, self._pool.nodes[flow.target].tag == "endEvent"

        def outwardness(flow: Flow) -> tuple[int, ...]:
            turns = self._pool.nodes[flow.target].lane != self._pool.nodes[identifier].lane
            return flow.source != identifier, turns, -self._columns[flow.target] if turns else 0

        flows = sorted(self._following[identifier], key=reluctance)
        return [*flows[:1], *sorted(flows[1:], key=outwardness)][::-1]

    def _crossed(self, flow: Flow) -> range:
        here, there = self._columns[self._pool.host(flow.source)], self._columns[flow.target]
        return range(here + 1, there) if here < there else range(here - 1, there, -1)

    def _room(self, identifier: str) -> _Spot:
        node = self._pool.nodes[identifier]
        return _Spot(node.lane, self._columns[identifier], *room_size(node, self.attached.get(identifier, [])))

    def _add_node(self, identifier: str) -> None:
        (self.rooms[identifier],) = self._take([self._room(identifier)], 0, 1)

    def _add_flow(self, flow: Flow) -> None:
        """It runs level in its source's lane, on the side of its target's. Within a lane, loops run above."""
        source, target = self.rooms[self._pool.host(flow.source)], self._room(flow.target)
        (width, height), (first, *rest) = label_size(flow.name), self._crossed(flow)
        goes_back = target.column < source.column
        least = 2 * _GAP if goes_back else _GAP
        spots = [_Spot(source.lane, first, max(width, 1), max(2 * height + 8, least))]
        spots += [_Spot(source.lane, column, 1, least) for column in rest]
        lanes_down = self._lane_numbers[target.lane] - self._lane_numbers[source.lane]
        level, side = source.level, -1 if lanes_down < 0 or (goes_back and not lanes_down) else 1
        with_target = flow.target not in self.rooms and not lanes_down
        wanted = [*spots, target] if with_target else spots
        if self._pool.nodes[flow.source].attached_to:
            level, side = level + source.height / 2, 1
        elif goes_back or self._blocked(wanted, level, side) is not None:
            level += side * _BRANCH
        taken = self._take(wanted, level, side)
        self.slots[flow.id] = taken[: len(spots)]
        if with_target:
            self.rooms[flow.target] = taken[-1]
        elif flow.target not in self.rooms:
            self._add_node(flow.target)

    def _take(self, spots: list[_Spot], level: float, side: int) -> list[_Spot]:
        """All at the first level that is free, going down (1) or up (-1)."""
        while (beyond := self._blocked(spots, level, side)) is not None:
            level = beyond
        for spot in spots:
            # Near neighbours count as one stretch, so that a crowded column is passed in a few steps.
            top, bottom, apart = level - spot.height / 2, level + spot.height / 2, []
            for other in self._taken[spot.lane, spot.column]:
                if other[0] < bottom + _BRANCH and top - _BRANCH < other[1]:
                    top, bottom = min(top, other[0]), max(bottom, other[1])
                else:
                    apart.append(other)
            self._taken[spot.lane, spot.column] = [*apart, (top, bottom)]
        return [spot._replace(level=level) for spot in spots]

    def _blocked(self, spots: list[_Spot], level: float, side: int) -> float | None:
        """If something is in the way, the next level to try."""
        tried = level
        for spot in spots:
            clearance = spot.height / 2 + _GAP
            for top, bottom in self._taken[spot.lane, spot.column]:
                if top - clearance < level < bottom + clearance:
                    level = bottom + clearance if side > 0 else top - clearance
        return None if level == tried else level


def _place_node(placing: Placing, node: Node, room: Box, events: list[Node]) -> None:
    placing.shapes[node.id] = shape = Box(room.x, room.y, *shape_size(node, len(events)))
    bottom = shape.y + shape.height / 2
    if node.name and node.tag not in TASKS:
        width, height = label_size(node.name)
        placing.labels[node.id] = Box(shape.x, bottom + 5 + height / 2, width, height)
    for index, event in enumerate(events):
        x = shape.x + shape.width / 2 - 24 - index * ROOM_PER_TIMER
        placing.shapes[event.id] = Box(x, bottom, EVENT_SIZE, EVENT_SIZE)
        width, height = label_size(event.name)
        placing.labels[event.id] = Box(x - 5 - width / 2, bottom + EVENT_SIZE / 2 + height / 2, width, height)
