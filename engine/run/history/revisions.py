"""A request as it was at an earlier revision, from its history."""

from dataclasses import replace
from datetime import datetime
from typing import cast

from msgspec import structs

from engine.definition.paths import TOP
from engine.definition.spec.scenario import Status
from engine.run.history.events import Edited, Entered, Event, Migrated, Moved, Stopped, Taken
from engine.run.history.past import data_after
from engine.run.level import Level
from engine.run.request import Request


def _is_mapping(events: list[Event], at: datetime) -> bool:
    """Entering a mapped state has the migration's own revision."""
    return [(type(event), event.at) for event in events] == [(Migrated, at), (Moved, at)]


def at_revision(request: Request, history: list[Event], revision: int) -> Request:
    """With the states, statuses and data that it had then, which are what made people eligible.

    Of its tracks, it has only those that were running.
    """
    earlier = replace(request, revision=0, visit=structs.replace(request.visit, handed={}, handed_as={}))
    levels = {TOP: Level()}
    for number, event in enumerate(history):
        if earlier.revision >= revision:
            break
        earlier.data = data_after(earlier.data, event)
        if isinstance(event, Entered):
            levels[event.track] = Level(event.state, event.status)
            if not event.track and _is_mapping(history[max(number - 2, 0) : number], event.at):
                continue
        elif isinstance(event, Taken) and event.ends:
            levels[event.track] = Level(event.state, event.ends)
        elif isinstance(event, Stopped):
            del levels[event.track]
            continue
        elif not isinstance(event, Edited | Migrated):
            continue
        earlier.revision += 1
    top = levels.pop(TOP)
    earlier.state, earlier.status = top.state, cast(Status, top.status)
    earlier.levels = {track: level for track, level in levels.items() if level.is_running}
    return earlier
