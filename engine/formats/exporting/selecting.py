"""The part of a file that is to be exported, as the command line and the API name it."""

from typing import TYPE_CHECKING

from engine.definition.keys import KeyMap, fold
from engine.definition.pieces import expand
from engine.definition.spec.document import Document
from engine.definition.spec.levels import all_states, pieces_used
from engine.formats.errors import FileError
from engine.messages import list_of, say, sentences

if TYPE_CHECKING:
    from engine.diagram.view import View


def main_process(document: Document) -> str:
    """The key of the process whose pieces all the others are, or else nothing."""
    specs = document.processes
    return next((key for key, spec in specs.items() if len({key, *pieces_used(spec, specs)}) == len(specs)), "")


def selected(document: Document, process: str | None, view: "View") -> Document:
    """Only `process`, if one is named. A name that the file lacks is refused, where a page would draw the whole."""
    if process:
        if (key := KeyMap(document.processes).spelling(process)) is None:
            raise _missing(say("There is no process %(name)s.", name=process[:60]), list(document.processes))
        document = document.only([key])
    if not (view.around or view.phase):
        return document
    specs = (expand(key, spec, document.processes).spec for key, spec in document.processes.items())
    states = [each for spec in specs for each in all_states(spec)]
    if view.around and fold(view.around) not in (fold(path) for path, _ in states):
        raise FileError(say("There is no state %(name)s.", name=view.around[:60]))
    phases = list(dict.fromkeys(state.phase for _, state in states if state.phase))
    if view.phase and fold(view.phase) not in map(fold, phases):
        raise _missing(say("There is no phase %(name)s.", name=view.phase[:60]), phases)
    return document


def _missing(sentence: str, known: list[str]) -> FileError:
    return FileError(sentences(sentence, say("It has %(names)s.", names=list_of(known, "commas")) if known else ""))
