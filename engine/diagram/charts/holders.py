"""Folding a holder to one box that lists its tracks, or one of its bands to a heading."""

from engine.diagram.charts.chart import Band, Caption, Chart, Node
from engine.diagram.view import View


def fold_as_asked(chart: Chart, view: View) -> None:
    for node in (node for level in chart.levels() for node in level.nodes if node.bands):
        if (node.place in view.folded) == view.tracks:
            fold_holder(node)
        for band in node.bands:
            if band.heading.place in view.folded:
                _fold_band(band)


def fold_holder(node: Node) -> None:
    for band in node.bands:
        _fold_band(band)
    node.captions[:0] = (band.heading for band in node.bands)
    node.bands = []


def _fold_band(band: Band) -> None:
    """Its heading then bears the marks of all that it hides."""
    for level in band.chart.levels() if band.chart else ():
        things: list[Node | Caption] = [*level.nodes, *level.captions()]
        band.heading.keys += tuple(key for thing in things for key in thing.keys)
        band.heading.hides += tuple(node.label for node in level.nodes if node.place and not node.stub)
        band.heading.hides += tuple(name for caption in level.captions() for name in caption.hides)
    band.chart = None
