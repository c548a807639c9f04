"""In what order a pool's steps are read, and where a long process is folded into strips, one under another."""

from bisect import bisect_left
from collections import Counter
from itertools import accumulate
from math import ceil
from typing import NamedTuple

from engine.diagram.charts import chart as charts
from engine.diagram.charts.flow import arrange
from engine.diagram.charts.folding import fold_at
from engine.diagram.charts.stubs import MAX_SPAN
from engine.formats.bpmn.graph import GATEWAYS, Flow, Node, Pool
from engine.formats.importing.assembly import grouped

_LONGEST_UNFOLDED, _LONGEST_STRIP = 14, 22  # in columns of nodes
_COLUMN_WIDTH, _LANE_HEIGHT = 150, 130  # about, in pixels
_COLUMNS_A_LINK_IS_WORTH = 2
_MOST_WAYS_ON = 3.5  # from a step to others, on average
_SHEET = 1.5  # its width over its height
_SLIDE = 1900  # pixels that read well across one
_COST_OF_A_FOLD = 0.05  # as a share of the picture's size


class Step(NamedTuple):
    """A task with the gateways that follow it."""

    columns: dict[str, int]  # of each of these nodes, the task's first
    flows: list[Flow]  # out of them
    is_main: bool


class Order(NamedTuple):
    strips: list[list[Step]]
    main: set[str]  # the flows of the main path
    is_tangled: bool  # Most steps lead to most others, and lines would bury the picture.


def order_of(pool: Pool) -> Order:
    """Events are no steps: each is put beside the node that its flow joins. Nor are event sub-processes."""
    following, entering = pool.following(), pool.entering()

    def is_step(node: Node) -> bool:
        if node.tag == "startEvent":
            return all(pool.nodes[flow.target].tag == "endEvent" for flow in following[node.id])
        return not (node.attached_to or node.by_event or (node.tag in (*GATEWAYS, "endEvent") and entering[node.id]))

    ways = {node.id: _ways_out(pool, node.id, following) for node in pool.nodes.values() if is_step(node)}
    chart, ways_of_arrows = _chart(pool, ways)
    arrange(chart)
    # A boundary event's end stands between the task and its gateway, where it is in no flow's way.
    ending = (flow for flow in pool.flows.values() if pool.nodes[flow.target].tag == "endEvent")
    spaced = {pool.nodes[flow.source].attached_to for flow in ending}
    lengths = {a: len(way) + (len(way) > 1 and a.tail.place in spaced) for a, way in ways_of_arrows.items()}
    fold_at(chart, _folds(chart, pool, _columns(chart, lengths)))
    main = {flow.id for arrow, way in ways_of_arrows.items() if arrow.main for flow in way}
    on_main = {node for arrow in chart.arrows if arrow.main for node in (arrow.tail, arrow.head)}
    columns = _columns(chart, lengths)
    strips: dict[int, list[Step]] = {}
    for node in sorted((node for node in chart.nodes if not node.stub), key=lambda node: (node.strip, node.rank)):
        flows = {flow.id: (depth, flow) for way in ways[node.place] for depth, flow in enumerate(way)}.values()
        own = {node.place: columns[node]}
        own |= {flow.source: columns[node] + depth + (node.place in spaced) for depth, flow in flows if depth}
        strips.setdefault(node.strip, []).append(Step(own, [flow for _, flow in flows], node in on_main))
    joins = {(arrow.tail, arrow.head) for arrow in chart.arrows if not arrow.head.stub}
    return Order(list(strips.values()), main, is_tangled=len(joins) > _MOST_WAYS_ON * len(ways))


def _ways_out(pool: Pool, identifier: str, following: dict[str, list[Flow]]) -> list[list[Flow]]:
    """Each gateway that we draw has one flow into it."""
    ways: list[list[Flow]] = []
    for flow in following[identifier]:
        onward = _ways_out(pool, flow.target, following) if pool.nodes[flow.target].tag in GATEWAYS else []
        ways += [[flow, *way] for way in onward or [[]]]
    return ways


def _chart(pool: Pool, ways: dict[str, list[list[Flow]]]) -> tuple[charts.Chart, dict[charts.Arrow, list[Flow]]]:
    first = {flow.target for flow in pool.flows.values() if pool.nodes[flow.source].tag == "startEvent"}
    steps = {each: charts.Node("", "start" if each in first else "", place=each) for each in ways}
    arrows, ends = {}, []
    for identifier, step in steps.items():
        for way in ways[identifier]:
            target = pool.nodes[way[-1].target]
            if target.id not in steps:
                ends.append(charts.Node("", "", closing=True, stub=True))
            detour = way[0].source != identifier or target.closes_as not in ("", "complete")
            caption = charts.Caption("", "", (), closes_as=target.closes_as, detour=detour)
            arrows[charts.Arrow(step, steps.get(target.id) or ends[-1], [caption])] = way
    return charts.Chart([*steps.values(), *ends], list(arrows)), arrows


def _columns(chart: charts.Chart, lengths: dict[charts.Arrow, int]) -> Counter[charts.Node]:
    """Each step stands after the gateways that lead on to it in its strip."""
    columns = Counter[charts.Node]()
    for arrow in sorted(chart.arrows, key=lambda arrow: arrow.tail.rank):
        if arrow.head.strip == arrow.tail.strip and arrow.head.rank > arrow.tail.rank:
            columns[arrow.head] = max(columns[arrow.head], columns[arrow.tail] + lengths[arrow])
    return columns


def _folds(chart: charts.Chart, pool: Pool, columns: Counter[charts.Node]) -> list[int]:
    """So that the picture is largest on a sheet. Ranks differ in width, and each strip repeats the lanes it uses."""
    ranks = grouped((node.rank, node) for node in chart.nodes if not node.stub)
    length, width = 1 + max(ranks, default=0), max(columns.values(), default=0)
    if width <= _LONGEST_UNFOLDED:
        return []
    lefts = [*accumulate((max((columns[n] for n in ranks.get(r, ())), default=0) for r in range(length)), max), width]
    cut = (arrow for arrow in chart.arrows if not arrow.head.stub and arrow.span <= MAX_SPAN)
    links = grouped((rank + 1, a.head) for a in cut for rank in range(*sorted((a.tail.rank, a.head.rank))))

    def fold_near(column: float) -> int:
        even = bisect_left(lefts, column)
        near = range(max(even - 2, 0), min(even + 2, length + 1))
        return min(near, key=lambda r: abs(lefts[r] - column) + _COLUMNS_A_LINK_IS_WORTH * len(set(links.get(r, ()))))

    def size(folds: list[int]) -> float:
        strips = list(map(range, [0, *folds], [*folds, length]))
        lanes = ({pool.nodes[node.place].lane for rank in strip for node in ranks.get(rank, ())} for strip in strips)
        height = sum(2 + len(each) for each in lanes) * _LANE_HEIGHT
        longest = (2 + max(lefts[strip.stop] - lefts[strip.start] for strip in strips)) * _COLUMN_WIDTH
        return max(longest, _SHEET * height, _SLIDE) * (1 + _COST_OF_A_FOLD * len(folds))

    fewest = ceil(width / _LONGEST_STRIP)
    choices = (
        sorted({fold_near(width * n / strips) for n in range(1, strips)}) for strips in range(fewest, fewest + 3)
    )
    return min(choices, key=size)
