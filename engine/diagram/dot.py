"""Writing a chart in Graphviz's DOT language."""

import graphviz

from engine.diagram.chart import Arrow, Caption, Chart, Node
from engine.diagram.labels import Line, Part, Parts, cell, gap, lines, table
from engine.diagram.legend import legend_entries, legend_table
from engine.diagram.looks import ARROW_LOOKS, COLOURS, FONT, MARK_LOOKS, NODE_LOOKS, STAYS, Look, text_colour
from engine.diagram.overlay import Overlay
from engine.diagram.view import View

# Beyond this many nodes and arrows, Graphviz gets fewer rounds to untangle them.
_LARGE = 150
# In inches. Graphviz makes the pointed shapes roomy enough by itself.
_MARGINS = {"box": "0.14,0.07", "tab": "0.14,0.07", "note": "0.14,0.07", "ellipse": "0.02,0.04"}


class DotWriter:
    def __init__(self, view: View, overlay: Overlay) -> None:
        self.parts = Parts()
        self._view = view
        self._overlay = overlay
        self._down = view.direction == "down"

    def write(self, chart: Chart) -> str:
        graph = graphviz.Digraph(
            "process",
            graph_attr=self._graph_attributes(chart),
            node_attr={"fontname": FONT, "shape": "box"},
            edge_attr={"fontname": FONT, "arrowsize": "0.75"},
        )
        on_main_path = {node for arrow in chart.arrows if arrow.main for node in (arrow.tail, arrow.head)}
        names, phases = {}, dict[str, graphviz.Digraph]()
        for node in chart.nodes:
            if node.phase and node.phase not in phases:
                phases[node.phase] = self._phase(node.phase)
            names[node] = self._add_node(phases.get(node.phase, graph), node, node in on_main_path)
        for phase in phases.values():
            graph.subgraph(phase)
        # Graphviz starts from this order, which keeps ways back on one side of the main path and exits on the other.
        for arrow in sorted(chart.arrows, key=lambda arrow: (not arrow.backward, not arrow.main, arrow.head.stub)):
            self._add_arrow(graph, arrow, names)
        return str(graph.source)

    def _graph_attributes(self, chart: Chart) -> dict[str, str]:
        attributes = {
            "rankdir": "TB" if self._down else "LR",
            "bgcolor": COLOURS["canvas"],
            "fontname": FONT,
            "pad": "0.1" if self._view.thumbnail else "0.25",
            "nodesep": "0.2" if self._view.thumbnail else "0.35" if self._down else "0.25",
            "ranksep": "0.3",
        }
        if len(chart.nodes) + len(chart.arrows) > _LARGE:
            attributes |= {"mclimit": "0.3", "nslimit": "4"}
        if heading := self._heading(chart):
            attributes |= {"label": f"<{table(heading)}>", "labelloc": "t", "labeljust": "l"}
        return attributes

    def _heading(self, chart: Chart) -> list[str]:
        """The title and the legend, which stand above so that a long process opens with them in sight."""
        if self._view.thumbnail:
            return []
        rows = []
        title, _, subtitle = self._view.title.partition("\n")
        if words := lines(title, 20, "ink", 640, bold=True) + lines(subtitle, 12, "muted", 640):
            rows += [cell(self.parts, Part("words", centred=False), words), gap(height=6)]
        if self._view.legend and (entries := legend_entries(chart, self._overlay)):
            legend = legend_table(self.parts, entries, 4 if self._down else 8)
            rows.append(f"<td>{table([f'<td>{legend}</td>'], _FLUSH_LEFT)}</td>")
        return [*rows, gap(height=14)] if rows else []

    def _phase(self, name: str) -> graphviz.Digraph:
        words = cell(self.parts, Part("words", centred=False), lines(name, 12, "muted", 200, bold=True))
        identity = self.parts.add(Part("phase"))
        attributes = {
            "id": identity,
            "label": f"<{table([words])}>",
            "labeljust": "l",
            "style": "rounded,filled",
            "color": COLOURS["line"],
            "fillcolor": COLOURS["paper"],
            "margin": "12",
        }
        return graphviz.Digraph(f"cluster_{identity}", graph_attr=attributes)

    def _mark(self, keys: tuple[str, ...]) -> Look | None:
        mark = self._overlay.mark_of(keys)
        return MARK_LOOKS[mark] if mark else None

    def _add_node(self, graph: graphviz.Digraph, node: Node, on_main_path: bool) -> str:
        look, mark = NODE_LOOKS[node.look], self._mark(node.keys)
        paint = NODE_LOOKS["disabled"] if node.disabled else look
        if mark:
            # A stub's colour is all that tells how the request ends, and its arrow bears the mark already.
            paint = paint if node.stub else mark
        shape = "box" if node.stub and node.look != "missing" else look.shape
        name = self.parts.add(Part("stub" if node.stub else "state", node.place, node.keys, shape))
        rows = [cell(self.parts, Part("words"), self._node_lines(node, look, None if node.stub else mark))]
        rows += [self._caption_cell(caption, 11, 220, centred=True) for caption in node.captions]
        width, height = ("0.6", "0.3") if node.stub else ("1.7" if self._down else "1.1", "0.55")
        graph.node(
            name,
            f"<{table(rows)}>",
            id=name,
            shape=None if shape == "box" else shape,
            style=f"{'rounded,' if shape == 'box' else ''}filled,{paint.line}",
            color=COLOURS[paint.stroke],
            fillcolor=COLOURS[paint.fill],
            penwidth="2.6" if mark else "1" if node.stub else "1.4",
            peripheries=None if node.stub or look.borders == 1 else str(look.borders),
            margin="0.08,0.03" if node.stub else _MARGINS.get(shape, "0.01,0.01"),
            width=width,
            height=height,
            group="main" if on_main_path else None,
        )
        return name

    def _node_lines(self, node: Node, look: Look, mark: Look | None) -> list[Line]:
        label = f"{mark.sign if mark else look.sign} {node.label}"
        quiet = node.look in ("anywhere", "remark", "jump", "previous")
        colour = "off-text" if node.disabled else "muted" if quiet else text_colour(look) if node.stub else "ink"
        if node.stub:
            return lines(label, 12, colour, 140, bold=not quiet) + _remark_lines(node.remarks, 10, 140)
        width = 100 if look.shape == "diamond" else 160 if self._down else 110
        content = lines(label, 14, colour, 260 if node.look == "remark" else width, bold=not quiet)
        return content + _remark_lines(node.remarks, 11, 160) + self._note_lines(node.keys)

    def _note_lines(self, keys: tuple[str, ...]) -> list[Line]:
        return [line for note in self._overlay.notes_of(keys) for line in lines(note, 11, "primary", 160, bold=True)]

    def _caption_cell(self, caption: Caption, size: int, width: int, centred: bool) -> str:
        mark = self._mark(caption.keys)
        text = f"{mark.sign if mark else ''} {STAYS.sign if caption.stays else ''} {caption.text}"
        colour = text_colour(mark) if mark else "off-text" if caption.disabled else "ink"
        content = lines(f"{text} (off)" if caption.disabled else text, size, colour, width, bold=bool(mark))
        content += lines(caption.timer, 11, "off-text" if caption.disabled else "amber-text", width)
        preset = (f"ends as {caption.preset}",) if caption.preset else ()
        content += _remark_lines((*caption.remarks, *preset), 11, width) + self._note_lines(caption.keys)
        return cell(self.parts, Part("caption", caption.place, caption.keys, centred=centred), content)

    def _add_arrow(self, graph: graphviz.Digraph, arrow: Arrow, names: dict[Node, str]) -> None:
        look, mark = ARROW_LOOKS[arrow.look], self._mark(arrow.keys)
        line = mark.line if mark and mark.line != "solid" else look.line
        label = None
        if not self._view.thumbnail:
            width = 170 if self._down else 130
            cells = (self._caption_cell(caption, 12, width, centred=not self._down) for caption in arrow.captions)
            label = f"<{table(gap(7 if self._down else 2) + each + gap(2) for each in cells)}>"
        # Every arrow is written along the flow, so Graphviz has no loop to break in a way of its own.
        ends = (arrow.head, arrow.tail) if arrow.backward else (arrow.tail, arrow.head)
        graph.edge(
            *(names[node] for node in ends),
            label,
            id=self.parts.add(Part("arrow", arrow.captions[0].place, arrow.keys)),
            dir="back" if arrow.backward else None,
            color=COLOURS[(mark or look).stroke],
            style=None if line == "solid" else line,
            penwidth="2.6" if mark else "1.7" if arrow.main or line == "dotted" else "1.1",
            weight="50" if arrow.main else None,
        )


_FLUSH_LEFT = ' align="left"'


def _remark_lines(remarks: tuple[str, ...], size: int, width: int) -> list[Line]:
    return [line for remark in remarks for line in lines(remark, size, "muted", width)]
