"""What becomes of a line's progress when the data changes, and when a turn ends."""

from collections.abc import Sequence

from engine.definition.compiled import Process
from engine.definition.keys import NEXT_IN_LINE, fold
from engine.definition.paths import path_in
from engine.run.history.events import Entered, Event, Taken
from engine.run.line_progress import AFRESH, LineProgress
from engine.run.request import Data
from engine.run.situation import Situation


def progress_with(situation: Situation, key: str, data: Data) -> LineProgress:
    """Of one state's line, once a person has changed the data to this. A signature is for the data that was signed."""
    request, line = situation.request, situation.process.states[key].line
    progress = request.lines.get(key, AFRESH)
    if line and (data is request.data or line.outlasts(situation.process.fields, request.data, data)):
        return progress
    return LineProgress(deciders=progress.deciders)


def someone_follows(situation: Situation, data: Data) -> bool:
    """Whether someone else would have the turn, were it passed on by a command that changes the data to this."""
    if (line := situation.state.line) is None:
        return False
    passed = progress_with(situation, situation.request.state, data).passed.union(map(fold, situation.turn()))
    if situation.recorder:
        situation.recorder.read_who_follows(situation, line, data, passed)
    return any(line.people(situation, data, passed))


def progress_after(situation: Situation, person: str, passes: bool) -> LineProgress:
    """Once an outcome has ended this person's turn. Only `next_in_line` passes them."""
    progress = situation.request.lines.get(situation.request.state, AFRESH)
    if passes:
        return LineProgress(progress.passed | {fold(person)}, progress.deciders)
    return LineProgress(progress.passed, progress.deciders, person)


def goes_on_in_line(process: Process, events: Sequence[Event], place: int) -> bool:
    """Whether the event at this place took `next_in_line`. For a rule, the request has then not been through."""
    taken = events[place]
    if not isinstance(taken, Taken) or taken.ends or process.states.spelling(path_in(taken.track, NEXT_IN_LINE)):
        return False
    return next((each.option for each in events[place:] if isinstance(each, Entered)), None) == NEXT_IN_LINE
