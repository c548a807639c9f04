"""What is wrong between a track and its state, or its piece."""

from engine.definition.compile import compile_process
from engine.definition.compiled import Process, Track
from engine.definition.editing.pieces import lacking, needs_of
from engine.definition.fields import Field
from engine.definition.fields.base import Problems
from engine.definition.form.readers import are_among, readers_of
from engine.definition.keys import fold, label_from_key
from engine.messages import list_of, say, sentences


def of_track(process: Process, track: Track, place: str) -> Problems:
    for fault in process.expansion.faults:
        if fault.track == track.key:
            yield sentences(say("%(place)s cannot use its piece.", place=place), fault.problem[0]), fault.problem[1]
    if process.states[track.holder].is_closing:
        problem = say("%(place)s is in a state that closes, so it would never run.", place=place)
        yield problem, say("Make that state a step.")
    if sum(state.kind == "start" and not state.disabled for state in track.states.values()) > 1:
        yield say("%(place)s has more than one start.", place=place), say("Keep one, and make the others steps.")
    if track.uses:
        yield from _of_its_needs(process, track, place)


def _of_its_needs(process: Process, track: Track, place: str) -> Problems:
    if names := [part.label or label_from_key(at.key) for at, part in lacking(process, track.key).items()]:
        problem = say("%(place)s needs these fields or groups: %(names)s.", place=place, names=list_of(names, "commas"))
        yield problem, say("Add them. The track’s form does that in one click.")
    piece = compile_process("", needs_of(process, track.key), process.library)
    for theirs, ours in ((field, process.fields.find(key)) for key, field in piece.fields.items()):
        named = {"place": place, "field": (ours or theirs).label}
        if ours and _shape(ours) != _shape(theirs):
            problem = say("%(place)s uses a piece in which %(field)s has another type, choices or columns.", **named)
            yield problem, say("Make the field as it is in the piece.")
        if ours and not are_among(readers_of(process.restricted, ours.key), readers_of(piece.restricted, ours.key)):
            problem = say("%(place)s uses a piece that shows %(field)s to fewer people.", **named)
            yield problem, say("Make the field visible only to those who see it in the piece.")


def _shape(field: Field) -> object:
    columns = {fold(key): _shape(column) for key, column in field.columns.items()}
    return field.type_name, field.holds_several, {*field.choices}, columns
