"""A whole picture: its heading, and its strips in reading order."""

from engine.diagram.arranging.spacing import space
from engine.diagram.arranging.strip import strips_of
from engine.diagram.drawing import Drawing
from engine.diagram.figures.cards import Cards
from engine.diagram.figures.heading import heading
from engine.diagram.figures.shapes import Figure

_BETWEEN_STRIPS = 36


def scene_of(drawing: Drawing) -> Figure:
    chart, view, overlay = drawing.chart, drawing.view, drawing.overlay
    down, cards = view.direction == "down", Cards(view, overlay)
    labels = {arrow: None if view.thumbnail else cards.label(arrow) for arrow in chart.arrows}
    strips = list(strips_of({node: cards.of(node) for node in chart.nodes}, labels, down))
    space([piece for strip in strips for piece in strip.pieces], down)
    figures = [strip.figure(chart.lanes, overlay) for strip in strips]
    gap, margin = (12, 6 + 6j) if view.thumbnail else (_BETWEEN_STRIPS, 18 + 18j)
    reached = 0j
    for figure in figures:
        figure.corner = reached
        reached += figure.size.real + gap if down else (figure.size.imag + gap) * 1j
    ends = [figure.corner + figure.size for figure in figures]
    width, height = max(end.real for end in ends), max(end.imag for end in ends)
    above = heading(chart, view, overlay, width)
    for figure in figures:
        figure.corner += above.size.imag * 1j
    size = complex(max(width, above.size.real), height + above.size.imag) + 2 * margin
    return Figure("scene", size, [above, *figures], corner=margin)
