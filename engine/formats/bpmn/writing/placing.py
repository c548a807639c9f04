"""Where the nodes and flows of a pool go on the grids of its strips."""

from collections import Counter
from collections.abc import Callable
from itertools import accumulate, chain, count

from engine.formats.bpmn.graph import GATEWAYS, TASKS, Flow, Node, Pool
from engine.formats.bpmn.writing.grid import CROSSING, STRIDE, Grid, Port, Route
from engine.formats.bpmn.writing.ordering import Step, order_of
from engine.formats.bpmn.writing.shortcuts import Shortcuts

_HEADROOM = 4 * STRIDE  # rows above a lane's main line
_NEAR = 2 * STRIDE - 1  # rows from its ends in which a flow looks for a way
_LONGEST_FLOW = 12 * STRIDE  # in columns
_DEAREST_FLOW = 2 * CROSSING + 4
# Where an event may stand: columns and rows of nodes from the other end of its flow, and the cost.
_BESIDE = [
    (columns, rows, cost + 3 * (columns - 1))
    for columns in (1, 2)
    for rows, cost in ((0, 0), (1, 0), (-1, 1), (2, 1.5), (-2, 2.5), (3, 3))
]
_BEHIND = (-1, 1, 2.0)


class Strip:
    def __init__(self, pool: Pool, steps: list[Step], apart: list[Node]) -> None:
        self.grid = Grid()
        # Rows that stay empty take no room, so each lane has more than its nodes and flows could fill.
        needs = Counter(pool.nodes[identifier].lane for step in steps for identifier in step.columns)
        needs.update(pool.nodes[flow.source].lane for step in steps for flow in step.flows)
        needs.update(node.lane for node in apart)
        names = list(needs)  # in the order in which work reaches them
        tops = list(accumulate((2 * _HEADROOM + 3 * STRIDE * needs[name] for name in names), initial=0))
        self.lanes = dict(zip(names, map(range, tops, tops[1:]), strict=False))  # their rows
        self._lowest = {name: rows.start + _HEADROOM for name, rows in self.lanes.items()}
        self._under_events: set[tuple[int, int]] = set()  # cells that their flows need

    def add_node(self, port: Port, events: list[Node]) -> None:
        self.grid.add_node(port, events)
        if events:
            self._under_events.add((port.column, port.row + STRIDE))
        self._lowest[port.node.lane] = max(self._lowest[port.node.lane], port.row)

    def add_route(self, flow: Flow, route: Route) -> None:
        self.grid.add_route(flow, route)
        for lane in (route.source.node.lane, route.target.node.lane):
            if route.row in self.lanes[lane]:
                self._lowest[lane] = max(self._lowest[lane], route.row)

    def add_step(self, step: Step, pool: Pool, attached: dict[str, list[Node]], before: Port | None) -> None:
        """In one row if it can be, and level with the node before it if that is in its lane."""
        placed: dict[str, Port] = {}
        sources = {flow.target: flow.source for flow in step.flows}
        for identifier, column in step.columns.items():
            node = pool.nodes[identifier]
            before = self.grid.ports[sources[identifier]] if placed else before
            row = self.lanes[node.lane].start + _HEADROOM
            last = STRIDE * (column if placed else max(step.columns.values()))
            way = range(STRIDE * column, last + 1)
            if before and before.node.lane == node.lane and (placed or not step.is_main):
                row = before.row + STRIDE * bool(before.node.attached_to)
                way = range(min(before.column + 1, way.start), last + 1)
            placed[identifier] = next(
                port
                for port in (Port(node, STRIDE * column, lower) for lower in count(row, STRIDE))
                if self.grid.has_room(port) and self.grid.is_free(way, port.row) and port[1:3] not in self._under_events
            )
            self.add_node(placed[identifier], attached.get(identifier, []))

    def add_apart(self, node: Node) -> None:
        """A node that no flow joins, where it makes the picture least larger."""
        ports = [port for port in self.grid.ports.values() if not port.node.attached_to]
        tasks = [port for port in ports if port.node.tag in TASKS]
        wide = [port.column for port in sorted(tasks, key=lambda port: (not port.node.inside, port.column))]
        rows = range(self.lanes[node.lane].start + _HEADROOM, self._lowest[node.lane] + STRIDE + 1, STRIDE)
        inside = (Port(node, column, row) for row in rows for column in wide)
        beyond = Port(node, STRIDE + max(port.column for port in ports), rows.start)
        self.add_node(next(filter(self.grid.has_room, inside), beyond), [])

    def way(self, source: Port, target: Port) -> Route | None:
        def along(rows: set[int]) -> list[Route]:
            usable = sorted(row for row in rows if not barred >> row & 1)
            return [route for row in usable for route in self.grid.routes_along(source, target, row)]

        barred, used = self.grid.barred(source, target), self.grid.rows
        direct = self.grid.cheapest(along({source.row, target.row}))
        if direct and direct.cost < CROSSING:
            return direct
        rows = {self._lowest[source.node.lane] + 1}
        for port in (source, target):
            # Of several empty rows together, one is as good as another.
            above = range(max(port.row - _NEAR, self.lanes[port.node.lane].start), port.row)
            rows.update(row for row in above if row in used or row + 1 in used)
            rows.update(row for row in range(port.row, port.row + _NEAR + 1) if row in used or row - 1 in used)
        return self.grid.cheapest(along(rows))

    def add_beside(self, port: Port, event: Node, flow: Flow) -> None:
        """An event that has only this flow, near the node at its other end."""
        after = flow.target == event.id

        def routes(columns: int, row: int, cost: float) -> list[Route]:
            spot = Port(event, port.column + STRIDE * (columns if after else -columns), row)
            if row not in self.lanes[event.lane] or not self.grid.has_room(spot):
                return []
            return self.grid.routes_along(*((port, spot) if after else (spot, port)), row, cost)

        def near(places: list[tuple[int, int, float]]) -> Route | None:
            found = (routes(columns, port.row + STRIDE * rows, cost) for columns, rows, cost in places)
            return self.grid.cheapest(chain.from_iterable(found))

        route = near(_BESIDE[:1]) or near(_BESIDE[1:3])
        if not route or route.cost > CROSSING:
            route = near([*_BESIDE, _BEHIND] if port.node.attached_to else _BESIDE)
        under_all = (self._lowest[event.lane] // STRIDE + 1) * STRIDE
        route = route or next(filter(None, (self.grid.cheapest(routes(each, under_all, 0)) for each in count(1))))
        self.add_node(route.target if after else route.source, [])
        self.add_route(flow, route)


def place(pool: Pool) -> list[Strip]:
    """Changes the pool: it gains the end events and links that spare the picture its long flows."""
    order, shortcuts = order_of(pool), Shortcuts(pool)
    attached, entering = pool.attached(), pool.entering()
    apart = [node for node in pool.nodes.values() if node.by_event]
    strips = [Strip(pool, steps, [] if number else apart) for number, steps in enumerate(order.strips)]
    homes: dict[str, Strip] = {}
    waiting = dict(pool.flows)
    for strip, steps in zip(strips, order.strips, strict=True):
        ports = strip.grid.ports
        for step in sorted(steps, key=lambda step: not step.is_main):
            first, column = next(iter(step.columns.items()))
            sources = [ports[flow.source] for flow in entering[first] if flow.source in ports]
            earlier = [port for port in sources if port.column < STRIDE * column]
            strip.add_step(step, pool, attached, max(earlier, key=lambda port: port.column, default=None))
            homes |= dict.fromkeys(step.columns, strip)
            flows = [flow for identifier in step.columns for flow in entering[identifier] if flow.source in ports]
            for flow in sorted(flows, key=lambda flow: flow.id not in order.main):
                source, target = ports[flow.source], ports[flow.target]
                is_straight = source.row == target.row and 0 < target.column - source.column <= _LONGEST_FLOW
                if is_straight and (route := strip.grid.cheapest(strip.grid.routes_along(source, target, source.row))):
                    strip.add_route(waiting.pop(flow.id), route)
    for flow in sorted(waiting.values(), key=_urgency(pool, homes, order.main)):
        _add_flow(flow, pool, homes, shortcuts, by_link=order.is_tangled and flow.id not in order.main)
    for node in apart:
        strips[0].add_apart(node)
    return strips


def _urgency(pool: Pool, homes: dict[str, Strip], main: set[str]) -> Callable[[Flow], tuple[int, ...]]:
    """The main path has the first choice of ways, then short flows, and long ones have what is left."""

    def urgency(flow: Flow) -> tuple[int, ...]:
        here, there = homes.get(pool.host(flow.source)), homes.get(flow.target)
        if not here or pool.nodes[flow.target].tag in GATEWAYS:
            return (0,)
        span = here.grid.ports[flow.target].column - here.grid.ports[flow.source].column if here is there else STRIDE
        return 1, flow.id not in main, abs(span), here is not there, bool(pool.nodes[flow.source].attached_to)

    return urgency


def _add_flow(flow: Flow, pool: Pool, homes: dict[str, Strip], shortcuts: Shortcuts, by_link: bool) -> None:
    here, there = homes.get(pool.host(flow.source)), homes.get(flow.target)
    if not here:
        strip = homes[flow.target]
        strip.add_beside(strip.grid.ports[flow.target], pool.nodes[flow.source], flow)
        return
    source = here.grid.ports[flow.source]._replace(alone=pool.nodes[flow.source].default == flow.id)
    if not there:
        here.add_beside(source, shortcuts.own_end(flow), flow)
        return
    target = there.grid.ports[flow.target]
    can_link = target.node.tag not in GATEWAYS
    if not can_link or (here is there and not by_link and abs(target.column - source.column) <= _LONGEST_FLOW):
        route = here.way(source, target)
        if route and (route.cost < _DEAREST_FLOW or not can_link):
            here.add_route(flow, route)
            return
    if onward := shortcuts.new_catch(target.node):
        there.add_beside(target, pool.nodes[onward.source], onward)
    here.add_beside(source, shortcuts.throw(flow), flow)
