"""Folding a long, slim chart into columns (or rows), so that it has about the shape of a slide."""

from bisect import bisect_right
from collections import Counter
from math import ceil, log

from engine.diagram.charts.chart import Chart
from engine.diagram.charts.stubs import MAX_SPAN

# Few and far apart, so that adding a state seldom moves the folds.
_STRIP_LENGTHS = (5, 8, 12, 18, 27, 40)
_MOST_STATES_A_RANK = 1.5
_LEEWAY = 3  # ranks by which a fold may move to a better place
_ARROWS_A_PHASE_IS_WORTH = 3


def fold(chart: Chart, down: bool) -> None:
    """Folds a chart that is long enough to gain by it."""
    states = [node for node in chart.nodes if not node.stub]
    length = 1 + max(node.rank for node in states)
    # A rank is about five times as wide as it is high going down, and about square going right.
    longest_unfolded, squareness = (18, 3.0) if down else (9, 1.0)
    # Lanes make a strip broader, and so do the boxes of phases, which should also stay whole.
    squareness *= 1.65 if any(node.phase for node in states) and not down else max(1, len(chart.lanes) / 2)
    if length <= longest_unfolded or len(states) > length * _MOST_STATES_A_RANK:
        return
    ranks = min(_STRIP_LENGTHS, key=lambda each: abs(log(each * each / length / squareness)))
    fold_at(chart, even_folds(chart, length, ceil(length / ranks - 0.2)))


def even_folds(chart: Chart, length: int, parts: int) -> list[int]:
    """The ranks at which all but the first part begin, each moved a little to where it cuts least."""
    harm, folds, leeway = _harm_of_folds(chart), [0], min(_LEEWAY, length // parts // 2)
    for parts_left in range(parts, 1, -1):
        ideal = folds[-1] + (length - folds[-1]) // parts_left
        near = range(ideal - leeway, ideal + leeway + 1)
        folds.append(min((harm[rank], abs(rank - ideal), rank) for rank in near)[-1])
    return folds[1:]


def fold_at(chart: Chart, folds: list[int]) -> None:
    """Gives each node its strip. A new one begins at each of these ranks."""
    for node in chart.nodes:
        node.strip = bisect_right(folds, node.rank)
    leading_on = {a.tail for a in chart.arrows if a.main or not (a.backward or a.head.closing or a.head.stub)}
    for arrow in sorted(chart.arrows, key=lambda arrow: arrow.tail.rank):
        # What leads only back or out stays with the arrow that holds it, or it would stand alone in the next strip.
        holds = arrow.span == 1 and not (arrow.main or arrow.backward)
        if arrow.head.stub or (holds and arrow.head not in leading_on):
            arrow.head.strip = arrow.tail.strip
        elif arrow.tail.stub:
            arrow.tail.strip = arrow.head.strip


def _harm_of_folds(chart: Chart) -> Counter[int]:
    """For each rank, the arrows and phases that a fold just before it would cut."""
    harm: Counter[int] = Counter()
    for arrow in chart.arrows:
        if not (arrow.head.stub or arrow.head.closing) and arrow.span <= MAX_SPAN:
            first = min(arrow.tail.rank, arrow.head.rank) + 1
            within_phase = bool(arrow.tail.phase) and arrow.tail.phase == arrow.head.phase
            for rank in range(first, first + arrow.span):
                harm[rank] += _ARROWS_A_PHASE_IS_WORTH if within_phase else 1
    return harm
