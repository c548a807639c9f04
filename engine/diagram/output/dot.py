"""A chart as a file for Graphviz, with the same cards and words. Whoever opens it lays it out afresh."""

import html
from collections.abc import Iterable

import graphviz

from engine.diagram.charts.chart import Chart, Node
from engine.diagram.figures.cards import Cards
from engine.diagram.figures.heading import legend_entries
from engine.diagram.figures.shapes import SMALLEST_PRINT, Figure, Text, lines
from engine.diagram.looks import ARROW_LOOKS, COLOURS, FONT, NODE_LOOKS, text_colour
from engine.diagram.overlay import Overlay
from engine.diagram.view import View
from engine.messages import worded


def as_dot(chart: Chart, view: View, overlay: Overlay) -> str:  # not a message
    cards, names = Cards(view, overlay), {node: f"n{number}" for number, node in enumerate(chart.nodes)}
    graph = graphviz.Digraph("process", node_attr={"fontname": FONT, "shape": "plain"}, edge_attr={"fontname": FONT})
    # Ranking each box apart can leave labelled arrows within one rank, on which Graphviz aborts.
    graph.attr(rankdir="TB" if view.direction == "down" else "LR", fontname=FONT, newrank="true", ranksep="0.3")
    if above := _heading(chart, view, overlay):
        graph.attr(label=f"<{above}>", labelloc="t", labeljust="l")
    boxes: dict[tuple[int, str], list[Node]] = {}
    for node in chart.nodes:
        graph.node(names[node], f"<{_card(node, cards.of(node), overlay)}>")
        if name := node.lane or node.phase:
            boxes.setdefault((node.strip, name), []).append(node)
    for number, ((_, name), members) in enumerate(boxes.items()):
        box = graphviz.Digraph(f"cluster_{number}", body=[f"\t{names[node]}\n" for node in members])
        box.attr(label=f"<{_markup(lines(name, 12, 'muted', 200, bold=True))}>", style="rounded,filled")
        box.attr(color=COLOURS["line"], fillcolor=COLOURS["paper"])
        graph.subgraph(box)
    for arrow in chart.arrows:
        look, mark = ARROW_LOOKS[arrow.look], overlay.look_of(arrow.keys)
        # Every arrow is written along the flow, so Graphviz has no loop to break in a way of its own.
        ends = (arrow.head, arrow.tail) if arrow.backward else (arrow.tail, arrow.head)
        graph.edge(
            *(names[node] for node in ends),
            f"<{_table(f'<td>{_markup(_texts(cards.label(arrow)))}</td>')}>",
            dir="back" if arrow.backward else None,
            color=COLOURS[(mark or look).stroke],
            style=look.line,
            penwidth="1.8" if arrow.main or mark else "1.2",
            weight="100" if arrow.main else None,
        )
    return str(graph.source)


def _texts(figure: Figure) -> list[Text]:
    return [shape for _, shape in figure.within() if isinstance(shape, Text) and shape.colour != "canvas"]


def _markup(texts: Iterable[Text], between: str = '<br align="left"/>') -> str:  # not a message
    def font(text: Text) -> str:
        words = html.escape(graphviz.escape(text.text)) or " "  # Graphviz reads `\N` and the like here too.
        words = f"<b>{words}</b>" if text.bold else words
        return f'<font point-size="{text.size}" color="{COLOURS[text.colour]}">{words}</font>'

    return "".join(font(text) + between for text in texts) or " "


def _table(cells: str, attributes: str = 'border="0"') -> str:  # not a message
    return f'<table {attributes} cellborder="0" cellspacing="0" cellpadding="4"><tr>{cells}</tr></table>'


def _card(node: Node, card: Figure, overlay: Overlay) -> str:  # not a message
    look, mark = NODE_LOOKS["disabled" if node.disabled else node.look], overlay.look_of(node.keys)
    signs = _markup([Text(each.sign, 12, text_colour(each)) for each in (NODE_LOOKS[node.look], mark) if each], "")
    edge = "" if node.stub else f'<td bgcolor="{COLOURS[look.stroke]}" cellpadding="2"></td>'
    paint = mark if mark and not node.stub else look
    style = "rounded" if node.stub else paint.line if paint.line == "dashed" else "solid"
    frame = f'border="1" style="{style}" color="{COLOURS[paint.stroke]}" bgcolor="{COLOURS[paint.fill]}"'
    return _table(f'{edge}<td valign="top">{signs}</td><td>{_markup(_texts(card))}</td>', frame)


def _heading(chart: Chart, view: View, overlay: Overlay) -> str:
    title, _, subtitle = worded(view.title).partition("\n")
    entries = legend_entries(chart, overlay).values() if view.legend else ()
    legend = (Text(f"{look.sign} {worded(look.meaning)}", SMALLEST_PRINT, text_colour(look)) for look in entries)
    texts = lines(title, 20, "ink", 640, bold=True) + lines(subtitle, 12, "muted", 640)
    return (_markup(texts) + _markup(legend, "    ")).strip()
