"""A whole picture: its heading, and its strips in reading order."""

from engine.diagram.arranging.spacing import space
from engine.diagram.arranging.strip import Strip, strips_of
from engine.diagram.charts.chart import Chart, Node
from engine.diagram.drawing import Drawing
from engine.diagram.figures.cards import Cards
from engine.diagram.figures.heading import heading
from engine.diagram.figures.holders import holder
from engine.diagram.figures.shapes import Figure

_BETWEEN_STRIPS = 36


def scene_of(drawing: Drawing) -> Figure:
    (whole,) = _laid_out([drawing.chart], drawing)
    above = heading(drawing.chart, drawing.view, drawing.overlay, whole.size.real)
    whole.corner = above.size.imag * 1j
    margin = 6 + 6j if drawing.view.thumbnail else 18 + 18j
    size = complex(max(whole.size.real, above.size.real), whole.size.imag + above.size.imag) + 2 * margin
    return Figure("scene", size, [above, whole], corner=margin)


def _laid_out(charts: list[Chart], drawing: Drawing) -> list[Figure]:
    """From the inside out, since a holder is as large as its tracks. Graphviz is called once for each depth."""
    view, overlay = drawing.view, drawing.overlay
    down, cards = view.direction == "down", Cards(view, overlay)
    inner = [each for chart in charts for each in chart.inner()]
    inside = dict(zip(inner, _laid_out(inner, drawing), strict=True)) if inner else {}

    def figure_of(node: Node) -> Figure:
        return holder(node, inside, cards, overlay, down) if node.bands else cards.of(node)

    strips = {}
    for chart in charts:
        labels = {arrow: None if view.thumbnail else cards.label(arrow) for arrow in chart.arrows}
        strips[chart] = list(strips_of({node: figure_of(node) for node in chart.nodes}, labels, down))
    space([piece for each in strips.values() for strip in each for piece in strip.pieces], down)
    return [_in_reading_order(each, chart.lanes, drawing) for chart, each in strips.items()]


def _in_reading_order(strips: list[Strip], lanes: list[str], drawing: Drawing) -> Figure:
    figures = [strip.figure(lanes, drawing.overlay) for strip in strips]
    gap, reached = 12 if drawing.view.thumbnail else _BETWEEN_STRIPS, 0j
    for figure in figures:
        figure.corner = reached
        reached += figure.size.real + gap if drawing.view.direction == "down" else (figure.size.imag + gap) * 1j
    ends = [figure.corner + figure.size for figure in figures]
    return Figure("level", complex(max(end.real for end in ends), max(end.imag for end in ends)), [*figures])
