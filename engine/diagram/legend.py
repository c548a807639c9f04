"""The legend: only what occurs in the picture."""

from engine.diagram.chart import Chart
from engine.diagram.labels import Line, Part, Parts, cell, gap, identity, table
from engine.diagram.looks import ARROW_LOOKS, COLOURS, MARK_LOOKS, NODE_LOOKS, STAYS, Look
from engine.diagram.overlay import Overlay

ENTRIES: dict[str, Look] = {
    **NODE_LOOKS,
    "timed": ARROW_LOOKS["timed"],
    "stays": STAYS,
    **{str(mark): look for mark, look in MARK_LOOKS.items()},
}


def legend_entries(chart: Chart, overlay: Overlay) -> list[str]:
    captions = [caption for arrow in chart.arrows for caption in arrow.captions]
    captions += [caption for node in chart.nodes for caption in node.captions]
    occurring: set[str | None] = {node.look for node in chart.nodes} | {arrow.look for arrow in chart.arrows}
    occurring |= {"stays" for caption in captions if caption.stays}
    for things in (chart.nodes, captions):
        occurring |= {"disabled" for thing in things if thing.disabled}
        occurring |= {overlay.mark_of(thing.keys) for thing in things}
    return [name for name, look in ENTRIES.items() if name in occurring and look.meaning]


def legend_table(parts: Parts, entries: list[str], most_columns: int) -> str:
    rows = -(-len(entries) // most_columns)
    columns = -(-len(entries) // rows)
    cells = [_entry(parts, name) for name in entries]
    return table("".join(cells[first : first + columns]) for first in range(0, len(cells), columns))


def _entry(parts: Parts, name: str) -> str:
    """The swatch is a plain box here, and gets its shape in the SVG."""
    look = ENTRIES[name]
    sign = f'<font point-size="8" color="{COLOURS[look.stroke]}">{look.sign}</font>' if look.sign else ""
    border = 'sides="b"' if look.shape == "arrow" else f'bgcolor="{COLOURS[look.fill]}"'
    style = "" if look.line == "solid" else f' style="{look.line}"'
    swatch = (
        f'<td {identity(parts, Part("swatch", look=name))} width="24" height="14" '
        f'border="1" color="{COLOURS[look.stroke]}" {border}{style}>{sign}</td>'
    )
    words = cell(parts, Part("words", centred=False), [Line(look.meaning, 11, "muted")], padding=4)
    box = table([swatch], ' fixedsize="true" width="26" height="16"')
    return f"<td>{box}</td>{gap(5)}{words}{gap(8)}"
