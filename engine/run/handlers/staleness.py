"""Whether a command that names an earlier revision comes too late. What happened in another track is no matter."""

from collections.abc import Iterable

from engine.definition.paths import TOP, track_of
from engine.run import commands
from engine.run.handlers.editing import may_edit
from engine.run.request import Request
from engine.run.situation import Situation


def is_stale(situation: Situation, command: commands.Command, revision: int) -> bool:
    """Also if it would overwrite, unseen, a blank that another level has filled."""
    given = (command.data or ()) if isinstance(command, commands.Decide | commands.Edit) else ()
    if any(revision < situation.request.filled_with.get(situation.process.fields.respell(key), 0) for key in given):
        return True
    tracks = map(situation.process.tracks.respell, _own_levels(situation, command))
    return has_moved_on(situation.request, tracks, revision)


def has_moved_on(request: Request, tracks: Iterable[str], revision: int) -> bool:
    """In any of these levels, since a revision that is not the request's own."""
    if not request.levels or revision > request.revision:
        return True
    levels = list(map(request.level, tracks))
    return not levels or any(level is None or revision < level.since for level in levels)


def _own_levels(situation: Situation, command: commands.Command) -> Iterable[str]:
    match command:
        case commands.Decide(outcome=path) | commands.Move(state=path):
            return (track_of(path),)
        case commands.HandOver(track=track):
            return situation.running_levels() if track is None else (track,)
        case commands.Edit(actor=actor, data=data):
            given = set(map(situation.process.fields.respell, data))
            visits = (each for each in situation.running() if given & each.state.edit and may_edit(each, actor))
            return (each.request.track for each in visits)
    return (TOP,)
