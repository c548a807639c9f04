"""From grids to pixels: each column is as wide as what is in it, and each row as high."""

from collections import defaultdict
from itertools import groupby

from engine.formats.bpmn.graph import TASKS, Node, Pool
from engine.formats.bpmn.writing.bands import lay_out_block
from engine.formats.bpmn.writing.grid import STRIDE, Owner, Port, Route
from engine.formats.bpmn.writing.placing import Strip, place
from engine.formats.bpmn.writing.sizes import (
    EVENT_SIZE,
    ROOM_PER_TIMER,
    Box,
    Lane,
    Layout,
    Point,
    heading_length,
    label_size,
    least_width,
    shape_size,
)

_LEAST_WIDTHS = (0, 12, 0, 18)  # of the four kinds of column
_TRACK = 12  # between upright lines in a channel
_GAP = 18  # between rows
_LABEL_GAP = 4
_PADDING = 14
HEADING = 30  # of a lane or a pool
_TITLE = 14  # of a sub-process
_LOWEST_LANE = 100
_TIMER_INSET = 24


def lay_out(pool: Pool, least_height: int, top: int = 0) -> Layout:
    """Changes the pool, as `place` does."""
    attached = pool.attached()
    layout = Layout(height=top, inside=_insides(pool, attached))
    for strip in place(pool):
        _Measured(strip, layout, attached).draw()
    if layout.parts and layout.height < least_height:
        last = layout.parts[-1].pop()
        layout.parts[-1].append(last._replace(height=least_height - last.top))
    layout.width, layout.height = max(layout.width, least_height), max(layout.height, least_height)
    return layout


def _insides(pool: Pool, attached: dict[str, list[Node]]) -> dict[str, Layout]:
    layouts = {}
    for node in pool.nodes.values():
        if inside := node.inside:
            is_block = inside.is_block
            layout = lay_out_block(inside, _insides(inside, {})) if is_block else lay_out(inside, _LOWEST_LANE, _TITLE)
            layout.width = max(layout.width, least_width(node, len(attached.get(node.id, ()))))
            layouts[node.id] = layout
    return layouts


class _Measured:
    """A strip, under what the layout holds already."""

    def __init__(self, strip: Strip, layout: Layout, attached: dict[str, list[Node]]) -> None:
        self._strip, self._layout, self._attached = strip, layout, attached
        self._ports = [port for port in strip.grid.ports.values() if not port.node.attached_to]
        self._sizes = {port.node.id: self._size(port.node) for port in self._ports}
        self._widths: defaultdict[int, int] = defaultdict(int)
        self._above, self._below = dict.fromkeys(strip.grid.rows, 0), dict.fromkeys(strip.grid.rows, 0)
        for node, column, row, _ in self._ports:
            (width, height), events = self._sizes[node.id], attached.get(node.id, [])
            label_width, label_height = label_size("" if node.tag in TASKS else node.name)
            under = _room_under(events) + len(events) * _TRACK // 2 if events else label_height + _LABEL_GAP
            self._make_room(column, row, max(width, label_width), height // 2, height // 2 + under)
        for flow, route in strip.grid.routes:
            width, height = label_size(flow.caption)
            self._make_room(route.label, route.row, width, height + _LABEL_GAP, 0)
        self._tracks = self._share_channels()
        self._lefts, self._ys = self._columns(), self._rows()

    def _size(self, node: Node) -> tuple[int, int]:
        if inside := self._layout.inside.get(node.id):
            return inside.width, inside.height
        return shape_size(node, len(self._attached.get(node.id, ())))

    def _make_room(self, column: int, row: int, width: int, above: int, below: int) -> None:
        self._widths[column] = max(self._widths[column], width)
        self._above[row], self._below[row] = max(self._above[row], above), max(self._below[row], below)

    def _share_channels(self) -> dict[tuple[int, Owner], int]:
        """Each owner's distance into its channel. Short lines are nearest to their nodes."""
        tracks: dict[tuple[int, Owner], int] = {}
        taken: defaultdict[int, list[int]] = defaultdict(list)
        for (column, owner), rows in sorted(
            self._strip.grid.upright.owned.items(), key=lambda each: each[1].bit_count()
        ):
            if rows and column % STRIDE:
                rows |= 1 << self._strip.grid.ports[owner[0]].row
                track = next((number for number, others in enumerate(taken[column]) if not others & rows), None)
                if track is None:
                    track = len(taken[column])
                    taken[column].append(0)
                taken[column][track] |= rows
                tracks[column, owner] = _LEAST_WIDTHS[column % STRIDE] + track * _TRACK
                self._widths[column] = _LEAST_WIDTHS[column % STRIDE] + len(taken[column]) * _TRACK
        return tracks

    def _columns(self) -> dict[int, int]:
        lefts, x = {}, _PADDING + HEADING * any(self._strip.lanes)
        for column in range(min(self._widths) - 1, max(self._widths) + 3):
            lefts[column] = x
            x += max(self._widths[column], _LEAST_WIDTHS[column % STRIDE])
        self._layout.width = max(self._layout.width, x + _PADDING + x % 2)
        return lefts

    def _rows(self) -> dict[int, int]:
        ys = {}
        self._layout.parts.append([])
        for name, rows in self._strip.lanes.items():
            used = sorted(row for row in self._above if row in rows)
            needed = sum(self._above[row] + self._below[row] + _GAP for row in used) - _GAP
            height = max(needed + 2 * _PADDING, _LOWEST_LANE * bool(name), heading_length(name))
            height += height % 2
            y = self._layout.height + (height - needed) // 2
            for row in used:
                ys[row] = y + self._above[row]
                y = ys[row] + self._below[row] + _GAP
            members = [port.node.id for port in self._strip.grid.ports.values() if port.row in rows]
            self._layout.parts[-1].append(Lane(name, self._layout.height, height, members))
            self._layout.height += height
        return ys

    def _middle(self, column: int) -> int:
        return (self._lefts[column] + self._lefts[column + 1]) // 2

    def draw(self) -> None:
        shapes, labels = self._layout.shapes, self._layout.labels
        for node, column, row, _ in self._ports:
            shapes[node.id] = shape = Box(self._middle(column), self._ys[row], *self._sizes[node.id])
            bottom = shape.y + shape.height // 2
            if node.name and node.tag not in TASKS:
                width, height = label_size(node.name)
                labels[node.id] = Box(shape.x, bottom + _LABEL_GAP + height // 2, width, height)
            for index, event in enumerate(self._attached.get(node.id, ())):
                x = shape.x + shape.width // 2 - _TIMER_INSET - index * ROOM_PER_TIMER
                shapes[event.id] = Box(x, bottom, EVENT_SIZE, EVENT_SIZE)
                if event.name:
                    width, height = label_size(event.name)
                    y = bottom + (EVENT_SIZE + height) // 2
                    labels[event.id] = Box(x - _LABEL_GAP - width // 2, y, width, height)
        for flow, route in self._strip.grid.routes:
            self._layout.lines[flow.id] = self._line(route)
            if flow.caption:
                width, height = label_size(flow.caption)
                y = self._ys[route.row] - _LABEL_GAP - height // 2
                labels[flow.id] = Box(self._middle(route.label), y, width, height)

    def _line(self, route: Route) -> list[Point]:
        way = 1 if route.leaves < route.arrives else -1
        start = self._end(route.source, route.leaves, route.row, way, enters=False)
        end = self._end(route.target, route.arrives, route.row, -way, enters=True)
        return [point for point, _ in groupby([*start, *reversed(end)])]

    def _end(self, port: Port, column: int, row: int, side: int, enters: bool) -> list[Point]:
        """From the node's edge to the flow's row."""
        x, y, width, height = self._layout.shapes[port.node.id]
        if row == port.row:
            return [(x + side * width // 2, y)]
        if column == port.column:
            return [(x, y + (height if row > port.row else -height) // 2), (x, self._ys[row])]
        depth = self._tracks[column, (port.node.id, enters)]
        track = self._lefts[column + 1] - depth if enters else self._lefts[column] + depth
        if port.node.attached_to:
            events = self._attached[port.node.attached_to]
            floor = y + _room_under(events) + events.index(port.node) * _TRACK // 2
            return [(x, y + height // 2), (x, floor), (track, floor), (track, self._ys[row])]
        return [(x + (-width if enters else width) // 2, y), (track, y), (track, self._ys[row])]


def _room_under(events: list[Node]) -> int:
    return EVENT_SIZE // 2 + _LABEL_GAP + max(label_size(event.name)[1] for event in events)
