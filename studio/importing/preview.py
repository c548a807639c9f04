"""What the preview shows of each process."""

from typing import NamedTuple

from markupsafe import Markup

from engine.checks.finding import Finding
from engine.checks.quick import quick_findings
from engine.definition.compiled import Process
from engine.definition.keys import KeyMap
from engine.definition.wording import counted
from engine.diagram.drawing import draw
from engine.diagram.overlay import Mark, Overlay
from engine.diagram.picture import LayoutError, inline_svg
from engine.formats.assembly import some_of
from engine.operations.designs.transfer import Imported, ImportReport

MAX_DIAGRAMS = 12


class Shown(NamedTuple):
    process: Process
    effect: str
    changes: list[str]  # to the draft that it replaces
    findings: list[Finding]
    diagram: Markup | None
    why_no_diagram: str = ""


def shown_processes(report: ImportReport) -> list[Shown]:
    return [_shown(imported, index < MAX_DIAGRAMS) for index, imported in enumerate(report.processes)]


def library_additions(report: ImportReport) -> list[str]:
    keys: dict[str, list[str]] = {}
    for level, key in report.new_items:
        keys.setdefault(level, []).append(key)
    return [f"{counted(len(names), level)}: {some_of(names, quoted=False)}" for level, names in keys.items()]


def _shown(imported: Imported, drawn: bool) -> Shown:
    process = imported.design.process
    findings = quick_findings(process)
    changes = _changes(imported.replaces.process, process) if imported.replaces else []
    shown = Shown(process, imported.effect, changes, findings, None, f"Only the first {MAX_DIAGRAMS} are drawn.")
    if not drawn:
        return shown
    marks: dict[str, Mark] = {str(finding.place): "error" for finding in findings if finding.severity == "error"}
    try:
        return shown._replace(diagram=Markup(inline_svg(draw(process, overlay=Overlay(marks)))))
    except LayoutError:
        return shown._replace(why_no_diagram="This one is too tangled to draw whole. It can still be imported.")


def _changes(old: Process, new: Process) -> list[str]:
    """Losses first: a table says nothing of fields or tests, and replaces them all the same."""
    lost, added, changed = [], [], []
    before, after = old.spec.plain(), new.spec.plain()
    for section in dict.fromkeys([*before, *after]):
        was, now = before.get(section), after.get(section)
        words = _SECTION_WORDS.get(section, section.replace("_", " "))
        if isinstance(was or now, dict) and section != "calendar":
            was, now = KeyMap(was or {}), KeyMap(now or {})
            if names := [key for key in was if not now.spelling(key)]:
                lost.append(f"Removes {words} {some_of(names)}.")
            if names := [key for key in now if not was.spelling(key)]:
                added.append(f"Adds {words} {some_of(names)}.")
            if names := [key for key in now if was.spelling(key) and was.find(key) != now[key]]:
                changed.append(f"Changes {words} {some_of(names)}.")
        elif was != now:
            (changed if now else lost).append(f"{'Changes' if now else 'Removes'} {words}.")
    return [*lost, *added, *changed]


_SECTION_WORDS = {
    "label": "the name",
    "description": "the description",
    "started_by": "who may start it",
    "visible_to": "who else may see it",
    "own_requests": "leave to decide one’s own requests",
    "calendar": "the calendar",
    "rules": "the rules",
    "everywhere": "outcomes of any state",
    "scenarios": "tests",
}
