"""Which cells of a strip are taken, and the cheapest way for a flow through those that are left.

Graphviz has no lanes, and puts no labels beside square lines. Here the columns come in fours: nodes, a channel out of
them, the labels of flows, and a channel into the next nodes. A flow leaves its source, runs along one row, and enters
its target. Lines are shared only by flows out of one node before their labels, or into one node after them. A column
keeps its taken rows as the bits of a number.
"""

from collections import defaultdict
from collections.abc import Iterable
from functools import reduce
from operator import or_
from typing import NamedTuple

from engine.formats.bpmn.graph import TASKS, Flow, Node

STRIDE = 4  # from a column or row of nodes to the next
LABELS = 2  # their place among the four columns
CROSSING = 6.0  # its cost, where a bend costs `_BEND`

_BEND, _NEW_ROW, _ROW_ASIDE, _OFF_THE_SIDE = 1.5, 1.0, 0.2, 0.4

Owner = tuple[str, bool]  # a node's id, and whether the line leads into it


class Port(NamedTuple):
    """A node where it stands, or might. A boundary event has its task's cell."""

    node: Node
    column: int
    row: int
    alone: bool = False  # for a default flow, whose mark must be on a line of its own


class Route(NamedTuple):
    cost: float
    source: Port
    target: Port
    row: int
    leaves: int  # the column in which it comes to its row: its source's, or the channel after
    arrives: int  # the column in which it turns from its row: its target's, or the channel before
    label: int  # a column


class _Lines:
    """All the level lines of a strip, or all the upright ones."""

    def __init__(self) -> None:
        self.rows: defaultdict[int, int] = defaultdict(int)  # by column
        self.owned: defaultdict[tuple[int, Owner], int] = defaultdict(int)

    def add(self, column: int, rows: int, owner: Owner) -> None:
        self.rows[column] |= rows
        self.owned[column, owner] |= rows

    def of_others(self, column: int, owner: Owner) -> int:
        return self.rows[column] & ~self.owned.get((column, owner), 0)


def _between(row: int, other: int) -> int:
    """Without the first."""
    return (1 << row) - (1 << other) if other < row else (2 << other) - (2 << row)


def _upright_owner(port: Port, column: int, enters: bool) -> Owner:
    """The events on one task share the room beneath it."""
    if port.node.attached_to and column == port.column:
        return f"under {port.node.attached_to}", False  # not a message
    if port.alone and column == port.column:
        return port.node.default, False
    return port.node.id, enters


class Grid:
    def __init__(self) -> None:
        self.ports: dict[str, Port] = {}
        self.routes: list[tuple[Flow, Route]] = []
        self.rows: set[int] = set()  # in use
        self.upright = _Lines()
        self._level = _Lines()
        self._solid: defaultdict[int, int] = defaultdict(int)  # nodes and labels, by column

    def is_free(self, columns: Iterable[int], row: int) -> bool:
        level, upright = self._level.rows, self.upright.rows
        return not any((self._solid[x] | (0 if x % STRIDE else level[x] | upright[x])) >> row & 1 for x in columns)

    def has_room(self, port: Port) -> bool:
        """With the cells on both sides, which are kept for its flows."""
        sides = self._level.rows[port.column - 1] | self._level.rows[port.column + 1]
        return not sides >> port.row & 1 and self.is_free([port.column], port.row)

    def barred(self, source: Port, target: Port) -> int:
        """The rows in which a node or a label stands between the two."""
        left, right = sorted((source.column, target.column))
        return reduce(or_, (self._solid[column] for column in range(left + LABELS, right, 2)), 0)

    def add_node(self, port: Port, events: Iterable[Node] = ()) -> None:
        node, column, row, _ = self.ports[port.node.id] = port
        self.rows.add(row)
        self._solid[column] |= 1 << row
        if node.tag != "endEvent":
            self._level.add(column - 1, 1 << row, (node.id, True))
            self._level.add(column + 1, 1 << row, (node.id, False))
        for event in events:
            self.ports[event.id] = on_it = Port(event, column, row)
            self.upright.add(column, 2 << row, _upright_owner(on_it, column, False))

    def add_route(self, flow: Flow, route: Route) -> None:
        _, source, target, row, leaves, arrives, label = route
        self.routes.append((flow, route))
        self.rows.add(row)
        self.upright.add(leaves, _between(source.row, row), _upright_owner(source, leaves, False))
        self.upright.add(arrives, _between(target.row, row), _upright_owner(target, arrives, True))
        for columns, owner in _run(route):
            for column in columns:
                self._level.add(column, 1 << row, owner)
        self._solid[label] |= 1 << row

    def cheapest(self, routes: Iterable[Route]) -> Route | None:
        """Of those that are free, with their crossings counted in."""
        best = None
        for route in sorted(routes, key=lambda route: route.cost):
            if best and route.cost >= best.cost:
                break
            crossings = self._crossings(route)
            if crossings is not None and (not best or route.cost + CROSSING * crossings < best.cost):
                best = route._replace(cost=route.cost + CROSSING * crossings)
        return best

    def routes_along(self, source: Port, target: Port, row: int, extra: float = 0) -> list[Route]:
        """Free or not. Only a task is entered from above or below, and no event is left that way."""
        low, high = sorted((source.row, target.row))
        cost = extra + _ROW_ASIDE * max(low - row, row - high, 0) + _NEW_ROW * (row not in self.rows)
        if row == source.row:
            exits = [] if source.node.attached_to else [(source.column, 0.0)]
        else:
            turns_up = bool(source.node.attached_to) and row < source.row
            exits = [(source.column + 1, 2 * _BEND + CROSSING * turns_up)]
            if not turns_up:
                exits.append((source.column, _BEND + 2 * _OFF_THE_SIDE * (source.node.tag in TASKS)))
        entries = [(target.column, 0.0)] if row == target.row else [(target.column - 1, 2 * _BEND)]
        if row != target.row and target.node.tag in TASKS:
            entries.append((target.column, _BEND + _OFF_THE_SIDE))
        return [
            Route(cost + leaving + arriving, source, target, row, leaves, arrives, label)
            for leaves, leaving in exits
            for arrives, arriving in entries
            if (label := _label_column(leaves, arrives)) is not None
        ]

    def _crossings(self, route: Route) -> int | None:
        """None if something is in the way."""
        _, source, target, row, leaves, arrives, label = route
        crossings = 0
        for port, column, enters in ((source, leaves, False), (target, arrives, True)):
            if port.row != row:
                rows, owner = _between(port.row, row), _upright_owner(port, column, enters)
                if column == port.column and rows & (self._solid[column] | self.upright.of_others(column, owner)):
                    return None
                shared = self.upright.owned.get((column, owner), 0)
                crossings += (rows & ~shared & self._level.of_others(column, owner)).bit_count()
        if (self._level.rows[label] | self.upright.rows[label]) >> row & 1:
            return None
        bit, solid, level, upright = 1 << row, self._solid, self._level.rows, self.upright.rows
        for columns, owner in _run(route):
            for column in columns:
                if solid[column] & bit or (level[column] & bit and self._level.of_others(column, owner) & bit):
                    return None
                if upright[column] & bit and column not in (leaves, arrives):
                    crossings += 1
        return crossings


def _label_column(leaves: int, arrives: int) -> int | None:
    """The first for labels, or else that of the nodes, where a flow returns to the column that it left."""
    if arrives - leaves == -2 and leaves % STRIDE == 1:
        return leaves - 1
    first = leaves + (LABELS - leaves) % (STRIDE if leaves < arrives else -STRIDE)
    return first if abs(first - leaves) < abs(arrives - leaves) else None


def _run(route: Route) -> list[tuple[range, Owner]]:
    """The cells that a flow takes in its row, before its label and from there on."""
    _, source, target, row, leaves, arrives, label = route
    step = 1 if leaves < arrives else -1
    before = range(leaves + step * (row == source.row), label, step)
    after = range(label, arrives + step * (row != target.row), step)
    return [(before, (source.node.id, False)), (after, (target.node.id, True))]
