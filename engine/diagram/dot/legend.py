"""The legend: only what occurs in the picture."""

from engine.diagram.charts.chart import Caption, Chart, Node
from engine.diagram.dot.labels import CELL_FILL, Line, Part, Parts, cell, gap, identity, table
from engine.diagram.dot.looks import ARROW_LOOKS, COLOURS, MARK_LOOKS, NODE_LOOKS, STAYS, Look, text_colour
from engine.diagram.overlay import Overlay
from engine.messages import worded

_BESIDE_WORDS = 47  # points of an entry: its sample, gaps and padding


def legend_entries(chart: Chart, overlay: Overlay) -> list[Look]:
    captions = [caption for arrow in chart.arrows for caption in arrow.captions]
    captions += [caption for node in chart.nodes for caption in node.captions]
    things: list[Node | Caption] = [*chart.nodes, *captions]
    states = {node.look for node in chart.nodes if not node.stub}
    kinds = {node.look for node in chart.nodes} | {"disabled" for thing in things if thing.disabled}
    marks = {overlay.mark_of(thing.keys) for thing in things}
    entries = [look if name in states else look.as_stub for name, look in NODE_LOOKS.items() if name in kinds]
    if any(arrow.look == "timed" for arrow in chart.arrows):
        entries.append(ARROW_LOOKS["timed"])
    if any(caption.stays for caption in captions):
        entries.append(STAYS)
    entries += [look for mark, look in MARK_LOOKS.items() if mark in marks]
    return [look for look in entries if look.meaning]


def legend_table(parts: Parts, entries: list[Look], most_columns: int, boxed: bool, room: float) -> str:
    """It fills what it leaves of `room`, or Graphviz would stretch each entry and part its sample from its words."""
    rows = -(-len(entries) // most_columns)
    columns = -(-len(entries) // rows)
    cells = [_entry(parts, look, boxed) for look in entries]
    lines = ["".join(cells[first : first + columns]) for first in range(0, len(cells), columns)]
    spare = round(room - sum(_BESIDE_WORDS + _words(look).width for look in entries[:columns]))
    return table([line + gap(spare) for line in lines] if spare > 0 else lines)


def _words(look: Look) -> Line:
    return Line(worded(look.meaning), 11, "muted")


def _entry(parts: Parts, look: Look, boxed: bool) -> str:
    sign = f'<font point-size="9" color="{COLOURS[text_colour(look)]}">{look.sign}</font>' if look.sign else ""
    sides = ' sides="b"' if look.shape == "arrow" else ""
    style = "" if look.line == "solid" else f' style="{look.line}"'
    plain_box = f'border="1" color="{COLOURS[look.stroke]}" bgcolor="{COLOURS[look.fill]}"{sides}{style}'
    paint = plain_box if boxed else f'bgcolor="{CELL_FILL}"'
    swatch = f'<td {identity(parts, Part("swatch", look=look))} width="24" height="14" {paint}>{sign}</td>'
    words = cell(parts, Part("words", centred=False), [_words(look)], padding=4)
    box = table([swatch], ' fixedsize="true" width="26" height="16"')
    return f"<td>{box}</td>{gap(5)}{words}{gap(8)}"
