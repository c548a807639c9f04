"""The title and the legend, which stand above so that a long process opens with them in sight."""

from engine.diagram.charts.chart import Caption, Chart, Node
from engine.diagram.figures.shapes import SMALLEST_PRINT, Figure, Shape, Text, extent, lines, stacked
from engine.diagram.figures.signs import mark_sign, sign
from engine.diagram.looks import ARROW_LOOKS, MARK_LOOKS, NODE_LOOKS, STAYS, Look, text_colour
from engine.diagram.overlay import Overlay
from engine.diagram.view import View
from engine.messages import worded

_LEAST_ROOM = 420
_ROW = 20


def legend_entries(chart: Chart, overlay: Overlay) -> dict[str, Look]:
    """Only what occurs, by the name of its sign or mark."""
    levels = list(chart.levels())
    nodes, arrows = [n for level in levels for n in level.nodes], (a for level in levels for a in level.arrows)
    captions = [caption for level in levels for caption in level.captions()]
    things: list[Node | Caption] = [*nodes, *captions]
    kinds = {node.look for node in nodes} | {"disabled" for thing in things if thing.disabled}
    marks = {overlay.mark_of(thing.keys) for thing in things} if overlay.marks else ()
    entries = {name: look for name, look in NODE_LOOKS.items() if name in kinds and look.meaning}
    entries |= {"timed": ARROW_LOOKS["timed"]} if any(arrow.look == "timed" for arrow in arrows) else {}
    entries |= {"again": STAYS} if any(caption.stays for caption in captions) else {}
    return entries | {mark: look for mark, look in MARK_LOOKS.items() if mark in marks}


def title_lines(view: View, room: float) -> list[Text]:
    title, _, subtitle = worded(view.title).partition("\n")
    return lines(title, 20, "ink", room, bold=True) + lines(subtitle, 12, "muted", room)


def heading(chart: Chart, view: View, overlay: Overlay, room: float) -> Figure:
    room = max(room, _LEAST_ROOM)
    words = title_lines(view, room)
    shapes: list[Shape] = [*stacked(words, 0)]
    width, top, left = extent(words).real, extent(words).imag + (8 if words else 0), 0.0
    for name, look in legend_entries(chart, overlay).items() if view.legend and not view.thumbnail else ():
        meaning = Text(worded(look.meaning), SMALLEST_PRINT, "muted")
        if left and left + 20 + meaning.width > room:
            top, left = top + _ROW, 0
        middle = complex(left + 7, top + 7)
        shapes += [mark_sign(look, middle)] if name in MARK_LOOKS else sign(name, middle, text_colour(look), 0.9)
        shapes += stacked([meaning], complex(left + 19, top))
        width, left = max(width, left + 19 + meaning.width), left + 35 + meaning.width
    return Figure("heading", complex(width, top + (_ROW if left else 0) + (12 if shapes else 0)), shapes)
