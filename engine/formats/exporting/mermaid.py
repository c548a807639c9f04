"""The diagram as a Mermaid flowchart."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import count

from engine.definition.compiled import Process
from engine.diagram.charts.chart import Caption, Chart, Node
from engine.diagram.charts.charting import chart_of
from engine.diagram.charts.excerpts import part_in_view
from engine.diagram.charts.overview import overlay_on
from engine.diagram.looks import AREA, COLOURS, MARK_LOOKS, NODE_LOOKS, STAYS, Look
from engine.diagram.overlay import Overlay
from engine.diagram.text import plain
from engine.formats.exporting.options import ExportOptions, Output
from engine.formats.exporting.pictures import titled_view
from engine.formats.importing.assembly import grouped
from engine.messages import joined, say, worded

# Mermaid's own defaults, beyond which it shows an error in place of the picture.
MAX_EDGES = 500
MAX_CHARACTERS = 50_000

# All but what is plain in both Mermaid and Markdown. Its parser also finds `direction TB` within quotes.
_SPECIAL = re.compile(r"[^A-Za-z0-9 ,?'/\x80-\U0010ffff]|(?<=direction) |[ﬂ¶]")


def write_mermaid(process: Process, options: ExportOptions) -> Output:
    view = titled_view(process, options)
    chart = part_in_view(chart_of(process, view), process, view)
    heading = " · ".join(map(plain, worded(view.title).split("\n")))
    title = json.dumps(heading, ensure_ascii=False).replace("<", "\\u003c")
    direction = "TB" if view.direction == "down" else "LR"
    body = _Flowchart(chart, overlay_on(chart, options.overlay), direction).lines()
    lines = ["---", f"title: {title}", "---", f"flowchart {direction}"]
    text = "\n".join([*lines, *(f"    {line}" for line in body), ""])
    notes = [say("Mermaid has no legend, so it is left out.")] if view.legend else []
    if sum(len(level.arrows) for level in chart.levels()) > MAX_EDGES or len(text) > MAX_CHARACTERS:
        notes.append(say("Mermaid will draw a diagram this large only if its maxEdges and maxTextSize are raised."))
    return text.encode(), notes


def _quoted(lines: Iterable[str]) -> str:
    texts = filter(None, (plain(worded(line)) for line in lines))
    escaped = (_SPECIAL.sub(lambda match: f"#{ord(match[0])};", text) for text in texts)
    return f'"{"<br>".join(escaped) or " "}"'


def _style(look: Look) -> str:
    dashes = "" if look.line == "solid" else ",stroke-dasharray:5 3"
    return f"fill:{COLOURS[look.fill]},stroke:{COLOURS[look.stroke]},color:{COLOURS['ink']}{dashes}"


class _Flowchart:
    def __init__(self, chart: Chart, overlay: Overlay, direction: str) -> None:
        self._direction = direction
        self._chart = chart
        self._overlay = overlay
        nodes = (node for level in chart.levels() for node in level.nodes)
        self._names = {node: f"s{number}" for number, node in enumerate(nodes, 1)}
        self._boxes = count(1)

    def lines(self) -> Iterator[str]:
        yield from self._level(self._chart)
        for index, arrow in enumerate(arrow for level in self._chart.levels() for arrow in level.arrows):
            label = _quoted(line for caption in arrow.captions for line in self._words(caption))
            line = "-.->" if arrow.look in ("disabled", "timed") else "-->"
            yield f"{self._names[arrow.tail]} {line}|{label}| {self._names[arrow.head]}"
            if mark := self._overlay.mark_of(arrow.keys):
                yield f"linkStyle {index} stroke:{COLOURS[MARK_LOOKS[mark].stroke]},stroke-width:3px"
        looks: dict[str, Look] = {**NODE_LOOKS, **{str(mark): look for mark, look in MARK_LOOKS.items()}}
        for look, names in grouped((self._look(node), name) for node, name in self._names.items()).items():
            yield f"classDef is_{look} {_style(looks[look])}"
            yield f"class {','.join(names)} is_{look}"

    def _level(self, chart: Chart) -> Iterator[str]:  # not a message
        for phase, nodes in sorted(
            grouped((node.lane or node.phase, node) for node in chart.nodes).items(), key=lambda each: bool(each[0])
        ):
            lines = (line for node in nodes for line in (self._holder(node) if node.bands else [self._node(node)]))
            yield from self._box(f"phase{next(self._boxes)}", phase, lines) if phase else lines

    def _holder(self, node: Node) -> Iterator[str]:  # not a message
        """A box's title has room for one line, so its other words stand in a note."""
        name, inside = self._names[node], []
        if any(about := self._about(node)):
            inside += [f"{name}_about[{_quoted(about)}]", f"style {name}_about fill:none,stroke:none"]
        for band in node.bands:
            title = joined(" · ", self._words(band.heading))
            mark = self._overlay.look_of(band.heading.keys)
            look = mark or (NODE_LOOKS["disabled"] if band.heading.disabled else AREA)
            inside += self._box(f"track{next(self._boxes)}", title, self._level(band.chart) if band.chart else (), look)
        yield from self._box(name, joined(" ", (NODE_LOOKS[node.look].sign, node.label)), inside, None)

    def _box(self, name: str, title: str, lines: Iterable[str], look: Look | None = AREA) -> Iterator[str]:
        # not a message
        yield f"subgraph {name} [{_quoted([title])}]"
        yield from (f"    {line}" for line in (f"direction {self._direction}", *lines))
        yield "end"
        if look:
            yield f"style {name} {_style(look)}"

    def _look(self, node: Node) -> str:
        return self._overlay.mark_of(node.keys) or ("disabled" if node.disabled else node.look)

    def _node(self, node: Node) -> str:
        opening, closing = ("([", "])") if node.stub else ("(", ")")
        name = joined(" ", (NODE_LOOKS[node.look].sign, node.label))
        return f"{self._names[node]}{opening}{_quoted([name, *self._about(node)])}{closing}"

    def _about(self, node: Node) -> list[str]:
        inside = (line for caption in node.captions for line in self._words(caption))
        notes = () if node.stub or node.look == "phase" else self._overlay.notes_of(node.keys)
        return [node.who, node.due, *node.remarks, *notes, *inside]

    def _words(self, caption: Caption) -> list[str]:
        label = say("%(outcome)s, disabled", outcome=caption.text) if caption.disabled else caption.text
        text = joined(" ", (STAYS.sign if caption.stays else "", label))
        return [text, caption.condition, caption.timer, *caption.asides, *self._overlay.notes_of(caption.noted)]
