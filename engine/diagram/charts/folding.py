"""Folding a long, slim chart into columns (or rows), so that it has about the shape of a slide."""

from bisect import bisect_right
from collections import Counter

from engine.diagram.charts.chart import Chart

# Few and far apart, so that adding a state seldom moves the folds.
_STRIP_LENGTHS = (8, 12, 18, 27, 40)
_MOST_STATES_A_RANK = 1.5
# No slide holds more, and strips side by side take Graphviz twice as long as one.
_LONGEST_FOLDED = 500
_LEEWAY = 3  # ranks by which a fold may move to a better place
_ARROWS_A_PHASE_IS_WORTH = 3


def fold(chart: Chart, down: bool) -> None:
    """Folds a chart that is long enough to gain by it."""
    states = [node for node in chart.nodes if not node.stub]
    length = 1 + max(node.rank for node in states)
    # A rank is about five times as wide as it is high going down, and about square going right.
    longest_unfolded, squareness = (18, 3.0) if down else (12, 1.2)
    if not longest_unfolded < length <= _LONGEST_FOLDED or len(states) > length * _MOST_STATES_A_RANK:
        return
    ranks = next(each for each in _STRIP_LENGTHS if each * each >= length * squareness)
    harm, folds = _harm_of_folds(chart), [0]
    for strips_left in range(round(length / ranks), 1, -1):
        ideal = folds[-1] + (length - folds[-1]) // strips_left
        near = range(ideal - _LEEWAY, ideal + _LEEWAY + 1)
        folds.append(min((harm[rank], abs(rank - ideal), rank) for rank in near)[-1])
    fold_at(chart, folds[1:])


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
        if not (arrow.head.stub or arrow.head.closing) and arrow.span <= _STRIP_LENGTHS[0]:
            first = min(arrow.tail.rank, arrow.head.rank) + 1
            within_phase = bool(arrow.tail.phase) and arrow.tail.phase == arrow.head.phase
            for rank in range(first, first + arrow.span):
                harm[rank] += _ARROWS_A_PHASE_IS_WORTH if within_phase else 1
    return harm
