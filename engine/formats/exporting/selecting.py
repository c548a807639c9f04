"""The part of a file that is to be exported, as the command line and the API name it."""

from engine.definition.keys import KeyMap, fold
from engine.definition.spec.document import Document
from engine.diagram.view import View
from engine.formats.errors import FileError
from engine.messages import list_of, say, sentences


def selected(document: Document, process: str | None, view: View) -> Document:
    """Only `process`, if one is named. A name that the file lacks is refused, where a page would draw the whole."""
    if process:
        if (key := KeyMap(document.processes).spelling(process)) is None:
            raise _missing(say("There is no process %(name)s.", name=process[:60]), list(document.processes))
        document = document.only([key])
    specs = document.processes.values()
    if view.around and not any(KeyMap(spec.states).spelling(view.around) for spec in specs):
        raise FileError(say("There is no state %(name)s.", name=view.around[:60]))
    phases = list(dict.fromkeys(state.phase for spec in specs for state in spec.states.values() if state.phase))
    if view.phase and fold(view.phase) not in map(fold, phases):
        raise _missing(say("There is no phase %(name)s.", name=view.phase[:60]), phases)
    return document


def _missing(sentence: str, known: list[str]) -> FileError:
    return FileError(sentences(sentence, say("It has %(names)s.", names=list_of(known, "commas")) if known else ""))
