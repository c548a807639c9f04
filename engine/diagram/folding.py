"""Folding a long, slim chart into columns (or rows), so that it has about the shape of a slide."""

from engine.diagram.chart import Chart

# Few and far apart, so that adding a state seldom moves the folds.
_STRIP_LENGTHS = (8, 12, 18, 27, 40)
_MOST_STATES_A_RANK = 1.5
# No slide holds more, and strips side by side take Graphviz twice as long as one.
_LONGEST_FOLDED = 500


def fold(chart: Chart, down: bool) -> None:
    """Gives each node its strip."""
    states = [node for node in chart.nodes if not node.stub]
    length = 1 + max(node.rank for node in states)
    # A rank is about five times as wide as it is high going down, and about square going right.
    longest_unfolded, squareness = (18, 3.0) if down else (12, 1.2)
    if not longest_unfolded < length <= _LONGEST_FOLDED or len(states) > length * _MOST_STATES_A_RANK:
        return
    ranks = next(each for each in _STRIP_LENGTHS if each * each >= length * squareness)
    last = (length - 3) // ranks  # One or two ranks are not worth a strip of their own.
    for node in states:
        node.strip = min(node.rank // ranks, last)
    for arrow in chart.arrows:
        if arrow.head.stub:
            arrow.head.strip = arrow.tail.strip
