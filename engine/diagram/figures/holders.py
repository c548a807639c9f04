"""A holder as a box: its own words at the top, and under them a band for each track."""

from collections.abc import Mapping
from itertools import accumulate
from math import ceil

from engine.diagram.charts.chart import Band, Chart, Node
from engine.diagram.figures.cards import Cards
from engine.diagram.figures.shapes import Box, Figure, Paint, Shape, Text, extent, stacked
from engine.diagram.figures.signs import fold_sign, mark_sign
from engine.diagram.overlay import Overlay

_RIM, _BETWEEN = 10, 8  # round the bands, and between two
_MARGIN = 14  # round a band's chart
_PADDING = 7  # above and below its heading
_LEAST_ROOM = 170
_FOLD_ROOM = 20


def holder(node: Node, inside: Mapping[Chart, Figure], cards: Cards, overlay: Overlay, down: bool) -> Figure:
    """Bands stand beside each other across the flow. `inside` has their charts, laid out."""
    charts = [inside[band.chart] if band.chart else Figure("level", 0, []) for band in node.bands]
    widths = [ceil(max(chart.size.real, _LEAST_ROOM)) + 2 * _MARGIN for chart in charts]
    widths = widths if down else [max(widths)] * len(widths)
    headings = [
        cards.track_lines(band.heading, width - 2 * _MARGIN - _FOLD_ROOM)
        for band, width in zip(node.bands, widths, strict=True)
    ]
    tops = [ceil(extent(words).imag) + 2 * _PADDING for words in headings]
    tops = [max(tops)] * len(tops) if down else tops
    heights = [
        top + (chart.size.imag + 2 * _MARGIN if chart.size else 0) for top, chart in zip(tops, charts, strict=True)
    ]
    heights = [max(heights)] * len(heights) if down else heights
    steps = [width + _BETWEEN for width in widths] if down else [(height + _BETWEEN) * 1j for height in heights]
    corners = list(accumulate(steps[:-1], initial=0j))
    room = corners[-1] + complex(widths[-1], heights[-1]) + complex(2 * _RIM + 4, _RIM)
    card = cards.card(node, room)
    first = complex(_RIM + 4, card.size.imag - room.imag)
    shapes: list[Shape] = [card]
    for index, (band, chart) in enumerate(zip(node.bands, charts, strict=True)):
        drawn = _band(band, headings[index], complex(widths[index], heights[index]), tops[index], overlay)
        drawn.corner = first + corners[index]
        indent = (widths[index] - chart.size.real) / 2 if down else _MARGIN
        chart.corner = drawn.corner + complex(indent, tops[index] + _MARGIN)
        shapes += drawn, chart
    # No part stands within another, so that each is marked, dimmed and moved by itself.
    return Figure("holder", card.size, shapes, overhang=card.overhang)


def _band(band: Band, words: list[Text], size: complex, top: float, overlay: Overlay) -> Figure:
    heading = band.heading
    mark = overlay.look_of(heading.keys)
    stroke, line = (mark.stroke, mark.line) if mark else ("off", "dashed") if heading.disabled else ("line", "solid")
    shapes: list[Shape] = [
        Box(0, size, 6, Paint("paper", stroke, 2 if mark else 1, line, "outline")),
        Box(2 + 2j, complex(size.real - 4, top - 4), 4, Paint(mark.fill if mark else "label", role="body")),
        *stacked(words, complex(_MARGIN, _PADDING)),
        fold_sign(heading.place, complex(size.real - 17, 15), is_folded=band.chart is None),
    ]
    shapes += [mark_sign(mark, size.real - 3 + 3j)] if mark else []
    return Figure("track", size, shapes, heading.place, heading.keys, heading.facts)
