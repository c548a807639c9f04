"""Flows as level and upright lines, through the slots that were kept free for them."""

from itertools import chain, pairwise

from engine.formats.bpmn.graph import GATEWAYS, TASKS, Flow, Pool
from engine.formats.bpmn.writing.placing import CHANNEL, Placing
from engine.formats.bpmn.writing.sizes import Box
from engine.formats.importing.assembly import grouped

Point = tuple[float, float]

_TRACKS = (0.5, 0.25, 0.75, 0.375, 0.625, 0.125, 0.875)  # across a channel
_CLEARANCE = 12


def route(pool: Pool, placing: Placing) -> dict[str, list[Point]]:
    router = _Router(pool, placing)
    return {flow.id: _without_straight_joints(router.points(flow)) for flow in pool.flows.values()}


def _without_straight_joints(points: list[Point]) -> list[Point]:
    kept = points[:1]
    for point, following in pairwise(points[1:]):
        if not (kept[-1][0] == point[0] == following[0] or kept[-1][1] == point[1] == following[1]):
            kept.append(point)
    return [*kept, points[-1]]


class _Router:
    def __init__(self, pool: Pool, placing: Placing) -> None:
        self._pool = pool
        self._placing = placing
        self._rooms = grouped((room.x, room) for room in placing.rooms.values())
        boxes = chain(placing.rooms.values(), *placing.slots.values())
        # Of each column, by its middle.
        self._widths = {x: max(widths) for x, widths in grouped((box.x, box.width) for box in boxes).items()}
        self._tracks: dict[float, list[tuple[str, int, float, float]]] = {}

    def points(self, flow: Flow) -> list[Point]:
        slots = self._placing.slots[flow.id]
        source = self._pool.nodes[flow.source]
        forward = self._placing.rooms[flow.target].x > slots[-1].x
        points = self._from_event(flow, slots[0]) if source.attached_to else self._end(flow.source, slots[0], forward)
        for slot, following in pairwise(slots):
            points += self._across(slot, following, flow.id)
        return [*points, *reversed(self._end(flow.target, slots[-1], forward))]

    def _end(self, identifier: str, slot: Box, forward: bool) -> list[Point]:
        """From a node's edge to the slot beside it: by its top or bottom where that suits, or else by its side."""
        node = self._pool.nodes[identifier]
        shape, room = self._placing.shapes[identifier], self._placing.rooms[identifier]
        side, down = (1 if slot.x > shape.x else -1), (1 if slot.y > shape.y else -1)
        suits = node.tag in GATEWAYS or (node.tag in TASKS and not forward)
        if suits and abs(slot.y - shape.y) > shape.height / 2 + _CLEARANCE and self._is_clear(room, slot.y):
            has_events = down > 0 and room.height > shape.height and node.tag in TASKS
            x = shape.x - shape.width / 2 + 8 if has_events else shape.x
            return [(x, shape.y + down * shape.height / 2), (x, slot.y)]
        y = shape.y + (down * shape.height / 4 if node.tag in TASKS and not forward else 0)
        owner = f"{identifier} {forward}"
        return [(shape.x + side * shape.width / 2, y), *self._across(room._replace(y=y), slot, owner)]

    def _from_event(self, flow: Flow, slot: Box) -> list[Point]:
        event = self._placing.shapes[flow.source]
        room = self._placing.rooms[self._pool.nodes[flow.source].attached_to]
        start, floor = (event.x, event.y + event.height / 2), room.y + room.height / 2
        if slot.y >= start[1] + _CLEARANCE and self._is_clear(room, slot.y):
            return [start, (event.x, slot.y)]
        return [start, (event.x, floor), *self._across(room._replace(y=floor), slot, flow.id)]

    def _is_clear(self, room: Box, y: float) -> bool:
        low, high = sorted((room.y, y))
        return not any(
            other != room and other.y + other.height / 2 > low and other.y - other.height / 2 < high
            for other in self._rooms[room.x]
        )

    def _across(self, here: Box, there: Box, owner: str) -> list[Point]:
        """Over the channel between two columns. Only flows that part or meet at one node share a track."""
        if here.y == there.y:
            return []
        left = min(here.x, there.x)
        edge = left + self._widths[left] / 2
        low, high = sorted((here.y, there.y))
        used = self._tracks.setdefault(edge, [])
        near = [(whose, track) for whose, track, top, bottom in used if top <= high and bottom >= low]
        busy = {track for whose, track in near if whose != owner}
        free = (*(track for whose, track in near if whose == owner), *range(len(_TRACKS)))
        track = next((track for track in free if track not in busy), 0)
        used.append((owner, track, low, high))
        x = edge + CHANNEL * _TRACKS[track]
        return [(x, here.y), (x, there.y)]
