"""Which way a chart flows: its main path, the arrows that go back, and how far down each node stands."""

from collections import defaultdict
from collections.abc import Iterator

from engine.diagram.charts.chart import Arrow, Chart, Node
from engine.diagram.charts.stubs import MAX_SPAN

Leaving = dict[Node, list[Arrow]]


def arrange(chart: Chart) -> None:
    """Flags main and backward arrows, and ranks the nodes. Only the process's own order breaks ties."""
    leaving = {node: sorted(arrows, key=_reluctance) for node, arrows in chart.leaving().items()}
    roots = sorted(chart.nodes, key=lambda node: (node.look != "start", node.disabled, node.closing, node.stub))
    for arrow in _main_path(roots[0], leaving) if roots else ():
        arrow.main = True
        leaving[arrow.tail].sort(key=lambda each: not each.main)
    order = _flow_order(roots, leaving)
    position = {node: index for index, node in enumerate(order)}
    arriving: defaultdict[Node, list[Arrow]] = defaultdict(list)
    for node in order:
        for arrow in leaving[node]:
            arrow.backward = position[arrow.head] < position[node]
        _keep_rework_near(node, arriving[node], leaving[node])
        for arrow in leaving[node]:
            if position[arrow.head] > position[node]:
                arrow.head.rank = max(arrow.head.rank, node.rank + 1)
                arriving[arrow.head].append(arrow)


def _keep_rework_near(node: Node, arriving: list[Arrow], leaving: list[Arrow]) -> None:
    """A state that only leads back stays by the steps that it repeats, though a much later one sends there too."""
    ways_on = [arrow for arrow in leaving if not (arrow.head.closing or arrow.head.stub)]
    if not ways_on or not all(arrow.backward for arrow in ways_on) or any(arrow.main for arrow in arriving):
        return
    repeated = max(arrow.head.rank for arrow in ways_on)
    senders = [arrow.tail.rank for arrow in arriving if arrow.tail.rank >= repeated]
    if senders and node.rank - repeated > MAX_SPAN:
        node.rank = min(senders) + 1
        for arrow in arriving:
            arrow.backward = arrow.tail.rank >= node.rank


def _reluctance(arrow: Arrow) -> tuple[bool, ...]:
    """The main path goes on for as long as it can, by ordinary outcomes."""
    detour = all(caption.detour for caption in arrow.captions)
    return arrow.disabled, detour, arrow.head.closing or arrow.head.stub


def _completes(arrow: Arrow) -> bool:
    return any(caption.closes_as == "complete" and not caption.disabled for caption in arrow.captions)


def _main_path(start: Node, leaving: Leaving) -> list[Arrow]:
    """Disabling a step must not tear the picture apart, so it runs through that if no other way completes."""
    path = _first_way(start, leaving, through_disabled=False)
    if any(map(_completes, path)):
        return path
    whole = _first_way(start, leaving, through_disabled=True)
    return whole if any(map(_completes, whole)) else path


def _first_way(start: Node, leaving: Leaving, through_disabled: bool) -> list[Arrow]:
    """The first way to completion, depth first, or else the longest way that was tried."""
    came_by: dict[Node, Arrow | None] = {}
    depths: dict[Node, int] = {}
    pending: list[tuple[Node, Arrow | None]] = [(start, None)]
    while pending:
        node, arrow = pending.pop()
        if node in came_by:
            continue
        came_by[node] = arrow
        depths[node] = depths[arrow.tail] + 1 if arrow else 0
        if arrow and _completes(arrow):
            ending = [each for each in leaving[node] if each.head.stub and _completes(each)]
            return [*_way_to(node, came_by), *ending]
        if arrow is None or not all(caption.closes_as for caption in arrow.captions):
            pending.extend(
                (each.head, each) for each in reversed(leaving[node]) if through_disabled or not each.disabled
            )
    return list(_way_to(max(depths, key=depths.__getitem__), came_by))


def _way_to(node: Node, came_by: dict[Node, Arrow | None]) -> Iterator[Arrow]:
    while arrow := came_by[node]:
        yield arrow
        node = arrow.tail


def _flow_order(roots: list[Node], leaving: Leaving) -> list[Node]:
    """Reverse postorder, in which only an arrow that closes a loop points to an earlier node."""
    seen: set[Node] = set()
    finished: list[Node] = []
    stack: list[tuple[Node | None, Iterator[Node]]] = [(None, iter(roots))]
    while stack:
        node, heads = stack[-1]
        if head := next((each for each in heads if each not in seen), None):
            seen.add(head)
            stack.append((head, (arrow.head for arrow in leaving[head])))
        else:
            stack.pop()
            finished += [node] if node else []
    return finished[::-1]
