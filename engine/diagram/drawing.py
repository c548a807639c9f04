"""From a process to its diagram in DOT. Nothing is laid out here, so it is cheap."""

from collections.abc import Mapping
from dataclasses import dataclass
from hashlib import sha256

from engine.definition.compiled import Process
from engine.diagram.charts.chart import Chart, Node
from engine.diagram.charts.charting import chart_of
from engine.diagram.charts.excerpts import beginning, part_in_view
from engine.diagram.charts.folding import fold
from engine.diagram.charts.overview import overlay_on
from engine.diagram.charts.phase_boxes import fitted_to_phases
from engine.diagram.charts.stubs import with_stubs
from engine.diagram.dot.labels import Part
from engine.diagram.dot.text import plain
from engine.diagram.dot.writer import DotWriter
from engine.diagram.overlay import Overlay
from engine.diagram.view import View
from engine.messages import say, say_count, worded

_DEFAULT_VIEW = View()


@dataclass(frozen=True, slots=True)
class Drawing:
    dot: str
    digest: str  # changes whenever the picture or what a click on it selects does
    name: str  # for readers who cannot see it
    parts: Mapping[str, Part]
    clickable: bool


def draw(process: Process, view: View = _DEFAULT_VIEW, overlay: Overlay | None = None) -> Drawing:
    chart = _shown(process, view)
    writer = DotWriter(view, overlay_on(chart, overlay))
    dot = writer.write(chart)
    states = say_count("%(count)s state", "%(count)s states", len(process.states))
    name = plain(worded(say("Diagram of %(process)s, %(states)s", process=process.label, states=states)))
    digest = sha256(repr((dot, name, writer.parts)).encode()).hexdigest()
    return Drawing(dot, digest, name, writer.parts, clickable=not view.thumbnail)


def _shown(process: Process, view: View) -> Chart:
    chart = chart_of(process, view)
    if all(node.stub or node.look == "anywhere" for node in chart.nodes):
        return Chart([Node(say("Every state is disabled") if process.states else say("No states yet"), "remark")], [])
    chart = part_in_view(chart, process, view)
    if view.thumbnail:
        return beginning(chart)
    fold(chart, view.direction == "down")
    return fitted_to_phases(with_stubs(chart))
