"""Writing a chart in Graphviz's DOT language."""

import graphviz

from engine.diagram.charts.chart import Arrow, Caption, Chart, Node
from engine.diagram.dot.labels import Line, Part, Parts, cell, gap, lines, table
from engine.diagram.dot.legend import legend_entries, legend_table
from engine.diagram.dot.looks import ARROW_LOOKS, COLOURS, FONT, MARK_LOOKS, NODE_LOOKS, STAYS, Look, text_colour
from engine.diagram.dot.text import MAX_LINES
from engine.diagram.overlay import Overlay
from engine.diagram.view import View
from engine.messages import say, worded

# Beyond this many nodes and arrows, Graphviz gets fewer rounds to line them up.
_LARGE = 400
# In inches. Graphviz makes the pointed shapes roomy enough by itself.
_MARGINS = {"box": "0.14,0.07", "tab": "0.14,0.07", "note": "0.14,0.07", "ellipse": "0.02,0.04"}


class DotWriter:
    def __init__(self, view: View, overlay: Overlay) -> None:
        self.parts = Parts()
        self._view = view
        self._overlay = overlay
        self._phases: dict[str, int] = {}
        self._down = view.direction == "down"

    def write(self, chart: Chart) -> str:
        graph = graphviz.Digraph(
            "process",
            graph_attr=self._graph_attributes(chart),
            node_attr={"fontname": FONT, "shape": "box"},
            edge_attr={"fontname": FONT, "arrowsize": "0.75"},
        )
        on_main_path = {node for arrow in chart.arrows if arrow.main for node in (arrow.tail, arrow.head)}
        names: dict[Node, str] = {}
        # Graphviz sets unconnected parts from left to right, or from the bottom up.
        for strip in sorted({node.strip for node in chart.nodes}, reverse=not self._down):
            names |= self._add_strip(graph, [node for node in chart.nodes if node.strip == strip], on_main_path)
        for arrow in sorted(chart.arrows, key=lambda arrow: _left_to_right(arrow, on_main_path)):
            self._add_arrow(graph, arrow, names)
        return str(graph.source)

    def _add_strip(self, graph: graphviz.Digraph, nodes: list[Node], on_main_path: set[Node]) -> dict[Node, str]:
        phases = {name: self._phase(name) for name in dict.fromkeys(node.phase for node in nodes) if name}
        names = {node: self._add_node(phases.get(node.phase, graph), node, node in on_main_path) for node in nodes}
        for phase in phases.values():
            graph.subgraph(phase)
        return names

    def _graph_attributes(self, chart: Chart) -> dict[str, str]:
        attributes = {
            "rankdir": "TB" if self._down else "LR",
            "bgcolor": COLOURS["canvas"],
            "fontname": FONT,
            "pad": "0.1" if self._view.thumbnail else "0.25",
            "nodesep": "0.2" if self._view.thumbnail else "0.45" if self._down else "0.3",
            "ranksep": "0.3",
        }
        if any(node.phase for node in chart.nodes):
            # Ranking each phase apart can leave labelled arrows within one rank, on which Graphviz aborts.
            attributes["newrank"] = "true"
        if len(chart.nodes) + len(chart.arrows) > _LARGE:
            attributes["nslimit"] = "4"
        if heading := self._heading(chart):
            attributes |= {"label": f"<{table(heading)}>", "labelloc": "t", "labeljust": "l"}
        return attributes

    def _heading(self, chart: Chart) -> list[str]:
        """The title and the legend, which stand above so that a long process opens with them in sight."""
        if self._view.thumbnail:
            return []
        rows = []
        title, _, subtitle = worded(self._view.title).partition("\n")
        titles = lines(title, 20, "ink", 640, bold=True), lines(subtitle, 12, "muted", 640)
        for words in filter(None, titles):
            rows += [cell(self.parts, Part("words", centred=False), words), gap(height=3)]
        if self._view.legend and (entries := legend_entries(chart, self._overlay)):
            room = max((line.width for words in titles for line in words), default=0)
            legend = legend_table(self.parts, entries, 4 if self._down else 8, self._view.boxed_legend, room)
            rows.append(f'<td align="left">{legend}</td>')
        return [*rows, gap(height=14)] if rows else []

    def _phase(self, name: str) -> graphviz.Digraph:
        heading = lines(name, 12, "muted", 140, bold=True)
        words = cell(self.parts, Part("words", centred=False), heading)
        if self._down:  # Widen the box, so that the arrow into its middle misses the heading.
            words += gap(max((round(line.width) for line in heading), default=0) + 30)
        identity = self.parts.add(Part("phase"))
        attributes = {
            "id": identity,
            "label": f"<{table([words])}>",
            "labeljust": "l",
            "style": "rounded,filled",
            "color": COLOURS["line"],
            "fillcolor": COLOURS["paper"],
            "margin": "14",
        }
        return graphviz.Digraph(f"cluster_{identity}", graph_attr=attributes)

    def _mark(self, keys: tuple[str, ...]) -> Look | None:
        mark = self._overlay.mark_of(keys)
        return MARK_LOOKS[mark] if mark else None

    def _add_node(self, graph: graphviz.Digraph, node: Node, on_main_path: bool) -> str:
        # It keeps the main path straight past side branches. One group across phases would outweigh their boxes.
        group = f"main{self._phases.setdefault(node.phase, len(self._phases))}" if on_main_path else None
        if node.look == "joint":
            name = self.parts.add(Part("joint"))  # Its dot fills the gap in a PNG. An SVG's round line ends do that.
            graph.node(name, "", shape="point", color=COLOURS["ink"], width="0.02", group=group)
            return name
        look, mark = NODE_LOOKS[node.look], self._mark(node.keys)
        look = look.as_stub if node.stub else look
        paint = NODE_LOOKS["disabled"] if node.disabled else look
        # A stub's colour tells how the request ends, and its arrow bears the mark already.
        paint = mark if mark and not node.stub else paint
        shape = look.shape
        name = self.parts.add(Part("stub" if node.stub else "state", node.place, node.keys, look))
        rows = [cell(self.parts, Part("words"), self._node_lines(node, look, None if node.stub else mark))]
        rows += [self._caption_cell(caption, None) for caption in node.captions]
        width, height = ("0.6", "0.3") if node.stub else ("1.9" if self._down else "1.1", "0.55")
        graph.node(
            name,
            f"<{table(rows)}>",
            id=name,
            shape=None if shape == "box" else shape,
            style=f"{'rounded,' if shape == 'box' else ''}filled,{paint.line}",
            color=COLOURS[paint.stroke],
            fillcolor=COLOURS[paint.fill],
            penwidth="2.6" if mark else "1" if node.stub else "1.4",
            peripheries=None if look.borders == 1 else str(look.borders),
            margin="0.08,0.03" if node.stub else _MARGINS.get(shape, "0.01,0.01"),
            width=width,
            height=height,
            group=group,
            ordering="out" if on_main_path else None,  # so that an edit elsewhere leaves its arrows where they are
        )
        return name

    def _node_lines(self, node: Node, look: Look, mark: Look | None) -> list[Line]:
        label = f"{mark.sign if mark and mark.sign != look.sign else ''} {look.sign} {worded(node.label)}"
        quiet = node.look in ("anywhere", "remark", "jump", "origin", "previous")
        colour = "off-text" if node.disabled else "muted" if quiet else text_colour(look) if node.stub else "ink"
        if node.stub:
            return lines(label, 12, colour, 140, bold=not quiet) + _remark_lines(node.remarks, 10, 140)
        width = 100 if look.shape == "diamond" else 160 if self._down else 110
        if node.look == "phase":
            return lines(label, 18, "primary", 160, bold=True)
        content = lines(label, 14, colour, 260 if node.look == "remark" else width, bold=not quiet)
        return content + _remark_lines(node.remarks, 11, 160) + self._note_lines(node.keys)

    def _note_lines(self, keys: tuple[str, ...]) -> list[Line]:
        notes = [part for note in self._overlay.notes_of(keys) for part in worded(note).split("\n", MAX_LINES)]
        return [line for note in notes for line in lines(note, 11, "primary", 160, bold=True)]

    def _caption_cell(self, caption: Caption, arrow: Arrow | None) -> str:
        """With no arrow, it stands inside its state."""
        size, width = (11, 220) if arrow is None else (12, 170 if self._down else 150)
        centred = arrow is None or not self._down
        mark = self._mark(caption.keys)
        needs_saying = caption.disabled and not (arrow and arrow.disabled)
        label = say("%(label)s (disabled)", label=caption.text) if needs_saying else caption.text
        text = f"{mark.sign if mark else ''} {STAYS.sign if caption.stays else ''} {worded(label)}"
        colour = "off-text" if caption.disabled else "ink" if arrow and arrow.main else "caption"
        content = lines(text, size, text_colour(mark) if mark else colour, width, bold=bool(mark))
        content += lines(caption.timer, 11, "off-text" if caption.disabled else "amber-text", width)
        preset = (say("ends as %(ending)s", ending=caption.preset),) if caption.preset else ()
        content += _remark_lines((*caption.remarks, *preset), 11, width) + self._note_lines(caption.keys)
        return cell(self.parts, Part("caption", caption.place, caption.keys, centred=centred), content)

    def _arrow_label(self, arrow: Arrow) -> str:
        rows = [gap(9 if self._down else 2) + self._caption_cell(each, arrow) + gap(2) for each in arrow.captions]
        if not self._down:  # A label stands on its arrow, and must not seem to hang from the one above.
            rows = [*rows, gap(height=5)] if arrow.main else [gap(height=16), *rows]
        return f"<{table(rows)}>"

    def _add_arrow(self, graph: graphviz.Digraph, arrow: Arrow, names: dict[Node, str]) -> None:
        look, mark = ARROW_LOOKS[arrow.look], self._mark(arrow.keys)
        line = mark.line if mark and mark.line != "solid" else look.line
        from_joint, to_joint = arrow.tail.look == "joint", arrow.head.look == "joint"
        label = None if self._view.thumbnail or from_joint else self._arrow_label(arrow)
        # With no labels, ports would merge an arrow and its way back.
        straight = arrow.main and not self._view.thumbnail
        tail_port, head_port = (None, None) if not straight else ("s", "n") if self._down else ("e", "w")
        # Every arrow is written along the flow, so Graphviz has no loop to break in a way of its own.
        ends = (arrow.head, arrow.tail) if arrow.backward else (arrow.tail, arrow.head)
        graph.edge(
            *(names[node] for node in ends),
            label,
            id=self.parts.add(Part("arrow", arrow.captions[0].place, arrow.keys, straight=straight)),
            dir="back" if arrow.backward else "none" if to_joint else None,
            minlen=str(arrow.span) if to_joint else None,
            color=COLOURS[(mark or look).stroke],
            style=None if line == "solid" else line,
            penwidth="2.6" if mark else "1.9" if arrow.main or line == "dotted" else "1.1",
            tailport="c" if from_joint else tail_port,
            headport="c" if to_joint else head_port,
            tailclip="false" if from_joint else None,
            headclip="false" if to_joint else None,
            weight="100" if arrow.main else None,
        )


def _left_to_right(arrow: Arrow, on_main_path: set[Node]) -> tuple[int, int]:
    """Loops and skips go left of the main path, with the longest outside. Exits and side branches go right."""
    if arrow.main:
        return 1, 0
    if arrow.tail in on_main_path and arrow.head in on_main_path:
        return 0, -arrow.span
    return (2, 0) if arrow.head.stub else (3, -arrow.span)


def _remark_lines(remarks: tuple[str, ...], size: int, width: int) -> list[Line]:
    return [line for remark in remarks for line in lines(remark, size, "muted", width)]
