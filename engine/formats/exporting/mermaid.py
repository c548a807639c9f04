"""The diagram as a Mermaid flowchart."""

import json
import re
from collections.abc import Iterable, Iterator

from engine.definition.compiled import Process
from engine.diagram.charts.chart import Caption, Chart, Node
from engine.diagram.charts.charting import chart_of
from engine.diagram.charts.excerpts import part_in_view
from engine.diagram.charts.overview import overlay_on
from engine.diagram.looks import COLOURS, MARK_LOOKS, NODE_LOOKS, STAYS, Look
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
    body = _Flowchart(chart, overlay_on(chart, options.overlay)).lines()
    lines = ["---", f"title: {title}", "---", f"flowchart {'TB' if view.direction == 'down' else 'LR'}"]
    text = "\n".join([*lines, *(f"    {line}" for line in body), ""])
    notes = [say("Mermaid has no legend, so it is left out.")] if view.legend else []
    if len(chart.arrows) > MAX_EDGES or len(text) > MAX_CHARACTERS:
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
    def __init__(self, chart: Chart, overlay: Overlay) -> None:
        self._chart = chart
        self._overlay = overlay
        self._names = {node: f"s{number}" for number, node in enumerate(chart.nodes, 1)}

    def lines(self) -> Iterator[str]:
        phases = grouped((node.lane or node.phase, node) for node in self._names)
        yield from map(self._node, phases.pop("", ()))
        for number, (phase, nodes) in enumerate(phases.items(), 1):  # not a message
            yield f"subgraph phase{number} [{_quoted([phase])}]"
            yield from (f"    {self._node(node)}" for node in nodes)
            yield "end"
            yield f"style phase{number} fill:{COLOURS['paper']},stroke:{COLOURS['line']},color:{COLOURS['muted']}"
        for index, arrow in enumerate(self._chart.arrows):
            label = _quoted(line for caption in arrow.captions for line in self._words(caption))
            line = "-.->" if arrow.look in ("disabled", "timed") else "-->"
            yield f"{self._names[arrow.tail]} {line}|{label}| {self._names[arrow.head]}"
            if mark := self._overlay.mark_of(arrow.keys):
                yield f"linkStyle {index} stroke:{COLOURS[MARK_LOOKS[mark].stroke]},stroke-width:3px"
        looks: dict[str, Look] = {**NODE_LOOKS, **{str(mark): look for mark, look in MARK_LOOKS.items()}}
        for look, names in grouped((self._look(node), name) for node, name in self._names.items()).items():
            yield f"classDef is_{look} {_style(looks[look])}"
            yield f"class {','.join(names)} is_{look}"

    def _look(self, node: Node) -> str:
        return self._overlay.mark_of(node.keys) or ("disabled" if node.disabled else node.look)

    def _node(self, node: Node) -> str:
        opening, closing = ("([", "])") if node.stub else ("(", ")")
        inside = (line for caption in node.captions for line in self._words(caption))
        notes = () if node.stub or node.look == "phase" else self._overlay.notes_of(node.keys)
        name = joined(" ", (NODE_LOOKS[node.look].sign, node.label))
        label = _quoted([name, node.who, node.due, *node.remarks, *notes, *inside])
        return f"{self._names[node]}{opening}{label}{closing}"

    def _words(self, caption: Caption) -> list[str]:
        label = say("%(outcome)s, disabled", outcome=caption.text) if caption.disabled else caption.text
        text = joined(" ", (STAYS.sign if caption.stays else "", label))
        return [text, caption.condition, caption.timer, *caption.asides, *self._overlay.notes_of(caption.keys)]
