"""A chart as a file for Graphviz, with the same cards and words. Whoever opens it lays it out afresh."""

import html
from collections.abc import Iterable
from itertools import count

import graphviz

from engine.diagram.charts.chart import Arrow, Chart, Node
from engine.diagram.figures.cards import Cards
from engine.diagram.figures.heading import legend_entries, title_lines
from engine.diagram.figures.shapes import SMALLEST_PRINT, Figure, Text, lines
from engine.diagram.looks import AREA, ARROW_LOOKS, COLOURS, NODE_LOOKS, Look, font, text_colour
from engine.diagram.overlay import Overlay
from engine.diagram.view import View
from engine.messages import worded

_UNSEEN = {"shape": "point", "style": "invis"}  # not a message


def as_dot(chart: Chart, view: View, overlay: Overlay) -> str:  # not a message
    lettering = {"fontname": font()}
    graph = graphviz.Digraph("process", node_attr={**lettering, "shape": "plain"}, edge_attr=lettering)
    # Ranking each box apart can leave labelled arrows within one rank, on which Graphviz aborts.
    graph.attr(rankdir="TB" if view.direction == "down" else "LR", fontname=font(), newrank="true", ranksep="0.3")
    if above := _heading(chart, view, overlay):
        graph.attr(label=f"<{above}>", labelloc="t", labeljust="l")
    if chart.inner():
        graph.attr(compound="true")
    _Writer(chart, view, overlay, graph).level(chart, graph)
    return str(graph.source)


class _Writer:  # not a message
    """A holder is a cluster. Arrows come in at its words, and leave from an unseen point under its tracks."""

    def __init__(self, chart: Chart, view: View, overlay: Overlay, whole: graphviz.Digraph) -> None:
        self._cards, self._overlay, self._whole = Cards(view, overlay), overlay, whole
        nodes = (node for level in chart.levels() for node in level.nodes)
        self._names = {node: f"n{number}" for number, node in enumerate(nodes)}
        self._numbers = count()

    def level(self, chart: Chart, graph: graphviz.Digraph) -> None:
        boxes: dict[tuple[int, str], graphviz.Digraph] = {}
        for node in chart.nodes:
            name = node.lane or node.phase
            if name and (node.strip, name) not in boxes:
                boxes[node.strip, name] = self._box(lines(name, 12, "muted", 200, bold=True))
            home = boxes.get((node.strip, name), graph)
            if node.bands:
                home.subgraph(self._holder(node))
            else:
                home.node(self._names[node], f"<{_card(node, self._cards.of(node), self._overlay)}>")
        for box in boxes.values():
            graph.subgraph(box)
        for arrow in chart.arrows:
            self._arrow(arrow)

    def _box(self, words: list[Text], look: Look = AREA, name: str = "") -> graphviz.Digraph:
        box = graphviz.Digraph(f"cluster_{name or next(self._numbers)}")
        box.attr(label=f"<{_markup(words)}>" if words else "", style=f"rounded,filled,{look.line}")
        box.attr(color=COLOURS[look.stroke], fillcolor=COLOURS[look.fill])
        return box

    def _holder(self, node: Node) -> graphviz.Digraph:
        name = self._names[node]
        box = self._box([], NODE_LOOKS["disabled" if node.disabled else "holder"], name)
        box.node(name, f"<{_card(node, self._cards.of(node), self._overlay)}>")
        box.node(self._end(node), **_UNSEEN)
        for band in node.bands:
            look = self._overlay.look_of(band.heading.keys)
            look = look or (NODE_LOOKS["disabled"] if band.heading.disabled else AREA)
            inner = self._box(self._cards.track_lines(band.heading, 200), look)
            if band.chart:
                self.level(band.chart, inner)
                first, last = (pick(band.chart.nodes, key=lambda each: each.rank) for pick in (min, max))
                top, bottom = self._names[first], self._end(last)
            else:
                inner.node(top := (bottom := f"folded{next(self._numbers)}"), **_UNSEEN)
            box.subgraph(inner)
            self._whole.edge(name, top, style="invis")
            self._whole.edge(bottom, self._end(node), style="invis")
        return box

    def _end(self, node: Node) -> str:
        return self._names[node] + ("_end" if node.bands else "")

    def _arrow(self, arrow: Arrow) -> None:
        look, mark = ARROW_LOOKS[arrow.look], self._overlay.look_of(arrow.keys)
        # Every arrow is written along the flow, so Graphviz has no loop to break in a way of its own.
        upper, lower = (arrow.head, arrow.tail) if arrow.backward else (arrow.tail, arrow.head)
        self._whole.edge(
            self._end(upper),
            self._names[lower],
            f"<{_table(f'<td>{_markup(_texts(self._cards.label(arrow)))}</td>')}>",
            dir="back" if arrow.backward else None,
            color=COLOURS[(mark or look).stroke],
            style=look.line,
            penwidth="1.8" if arrow.main or mark else "1.2",
            weight="100" if arrow.main else None,
            ltail=f"cluster_{self._names[upper]}" if upper.bands else None,
            lhead=f"cluster_{self._names[lower]}" if lower.bands else None,
        )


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
    entries = legend_entries(chart, overlay).values() if view.legend else ()
    legend = (Text(f"{look.sign} {worded(look.meaning)}", SMALLEST_PRINT, text_colour(look)) for look in entries)
    return (_markup(title_lines(view, 640)) + _markup(legend, "    ")).strip()
