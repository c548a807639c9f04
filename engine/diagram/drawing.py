"""From a process to what its diagram shows. Nothing is laid out here, so it is cheap."""

from dataclasses import dataclass

from engine.definition.compiled import Process
from engine.diagram.charts.chart import Chart
from engine.diagram.charts.charting import chart_of
from engine.diagram.charts.excerpts import beginning, part_in_view
from engine.diagram.charts.folding import fold
from engine.diagram.charts.overview import overlay_on
from engine.diagram.charts.stubs import with_stubs
from engine.diagram.overlay import Overlay
from engine.diagram.text import plain
from engine.diagram.view import View
from engine.messages import say, say_count, worded

_DEFAULT_VIEW = View()


@dataclass(frozen=True, slots=True)
class Drawing:
    chart: Chart
    view: View
    overlay: Overlay
    name: str  # for readers who cannot see it

    @property
    def dot(self) -> str:
        from engine.diagram.output.dot import as_dot  # A page never needs the graphviz package.

        return as_dot(self.chart, self.view, self.overlay)


def draw(process: Process, view: View = _DEFAULT_VIEW, overlay: Overlay | None = None) -> Drawing:
    chart = _shown(process, view)
    states = say_count("%(count)s state", "%(count)s states", len(process.states))
    name = plain(worded(say("Diagram of %(process)s, %(states)s", process=process.label, states=states)))
    return Drawing(chart, view, overlay_on(chart, overlay), name)


def _shown(process: Process, view: View) -> Chart:
    chart = part_in_view(chart_of(process, view), process, view)
    return beginning(chart) if view.thumbnail else _fitted(chart, view)


def _fitted(chart: Chart, view: View) -> Chart:
    for band in (band for node in chart.nodes for band in node.bands):
        band.chart = band.chart and _fitted(band.chart, view)
    fold(chart, view.direction == "down")
    return with_stubs(chart)
