"""What the preview shows of each process."""

from typing import NamedTuple

from markupsafe import Markup

from engine.checks.finding import Finding
from engine.checks.quick import quick_findings
from engine.definition.changes.designs import Change, losses
from engine.definition.compiled import Process
from engine.definition.spec.library import Library
from engine.diagram.drawing import draw
from engine.diagram.overlay import Mark, Overlay
from engine.diagram.picture import LayoutError, inline_svg
from engine.formats.importing.assembly import MOST_NAMED, grouped, headed
from engine.formats.process_file import counted_items
from engine.messages import list_of, say
from engine.operations.designs.cut_off import cut_off_states
from engine.operations.designs.transfer import Imported, ImportReport

MAX_DIAGRAMS = 12


class Shown(NamedTuple):
    process: Process
    effect: str
    changes: list[Change]  # to the draft that it replaces
    losses: list[Change]
    findings: list[Finding]
    diagram: Markup | None
    why_no_diagram: str = ""


def shown_processes(report: ImportReport) -> list[Shown]:
    return [_shown(imported, index < MAX_DIAGRAMS) for index, imported in enumerate(report.processes)]


def library_additions(report: ImportReport, library: Library) -> list[str]:
    added = grouped((level, library.label(level, key)) for level, key in report.new_items).items()
    return [headed(counted_items(level, len(names)), list_of(names, most=MOST_NAMED)) for level, names in added]


def _shown(imported: Imported, drawn: bool) -> Shown:
    process = imported.design.process
    findings, changes = [*cut_off_states(process), *quick_findings(process)], imported.changes()
    why = say("Only the first %(most)s are drawn.", most=MAX_DIAGRAMS)
    shown = Shown(process, imported.effect, changes, losses(changes), findings, None, why)
    if not drawn:
        return shown
    marked = (finding for finding in findings if finding.severity == "error" or finding.code == "unreachable")
    marks: dict[str, Mark] = {str(finding.place): finding.severity for finding in marked}
    try:
        return shown._replace(diagram=Markup(inline_svg(draw(process, overlay=Overlay(marks)))))
    except LayoutError:
        return shown._replace(why_no_diagram=say("This one is too tangled to draw whole. It can still be imported."))
