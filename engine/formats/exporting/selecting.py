"""The part of a file that is to be exported, as the command line and the API name it."""

from engine.definition.keys import KeyMap, fold
from engine.definition.spec.document import Document
from engine.diagram.view import View
from engine.formats.errors import FileError, Problem


def selected(document: Document, process: str | None, view: View) -> Document:
    """Only `process`, if one is named. A name that the file lacks is refused, where a page would draw the whole."""
    if process:
        key = KeyMap(document.processes).spelling(process)
        if key is None:
            raise _missing("process", process, list(document.processes))
        document = document.only([key])
    specs = document.processes.values()
    if view.around and not any(KeyMap(spec.states).spelling(view.around) for spec in specs):
        raise _missing("state", view.around, [])
    phases = list(dict.fromkeys(state.phase for spec in specs for state in spec.states.values() if state.phase))
    if view.phase and fold(view.phase) not in map(fold, phases):
        raise _missing("phase", view.phase, phases)
    return document


def _missing(kind: str, name: str, known: list[str]) -> FileError:
    others = f" It has {', '.join(known)}." if known else ""
    return FileError(Problem(None, f"There is no {kind} {name[:60]}.{others}"))
