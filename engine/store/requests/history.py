"""Writing events as history rows, and reading them back."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any, NamedTuple, cast

from msgspec import structs
from sqlalchemy import Connection, bindparam, select

from engine.definition.paths import TOP
from engine.definition.spec.scenario import Status
from engine.run.history.events import Edited, Entered, Event, Migrated, Moved, Stayed, Stopped, Taken
from engine.run.history.past import data_after
from engine.run.level import Level
from engine.run.request import Request
from engine.store.database.prepared import Prepared
from engine.store.requests.encoding import events_from_json, events_to_json
from engine.store.requests.stored import StoredRequest
from engine.store.tables.requests import HistoryRow

_BLANK_ROW = dict.fromkeys(HistoryRow.__table__.c.keys())
_ENTRIES = (
    select(HistoryRow.request_id, HistoryRow.version, HistoryRow.at, HistoryRow.events)
    .where(HistoryRow.request_id.in_(bindparam("ids", expanding=True)))
    .order_by(HistoryRow.request_id, HistoryRow.sequence)
)
_SO_FAR = Prepared(
    select(HistoryRow.at, HistoryRow.events)
    .where(HistoryRow.request_id == bindparam("id"), HistoryRow.sequence <= bindparam("last"))
    .order_by(HistoryRow.sequence)
)


class Entry(NamedTuple):
    """Events of one command at one instant. `version` is the one that the request was on before the command."""

    version: int
    events: list[Event]


def history_rows(before: StoredRequest, events: list[Event]) -> list[dict[str, Any]]:
    """At least one row, so that even a command that changed nothing has a place for its idempotency key."""
    request = before.request
    # Each level's state and status.
    levels = {track: (level.state, level.status) for track, level in request.levels.items()} if request.levels else {}
    levels[TOP] = request.state, request.status
    rows: list[dict[str, Any]] = []
    for sequence, (at, run) in enumerate(_runs(events) or [(before.situation.now, [])], before.sequence + 1):
        row: dict[str, Any] = {
            **_BLANK_ROW,
            "request_id": before.id,
            "sequence": sequence,
            "process_id": before.process_id,
            "version": before.version,
            "at": at,
            "events": events_to_json(run),
        }
        moving = None
        for event in run:
            if isinstance(event, (Taken, Moved, Stayed)):
                moving, (row["state"], status) = event.track, levels.get(event.track, (None, None))
                if not isinstance(event, Moved):
                    row["outcome"], row["qualifier"] = event.outcome, event.qualifier
                if isinstance(event, Taken):
                    row["status"] = event.ends or status
                    levels[moving] = event.state, row["status"]
            elif isinstance(event, Entered):
                levels[event.track] = event.state, event.status
                if event.track == moving and row["state"]:
                    moving, row["option"], row["next_state"], row["status"] = None, event.option, *levels[event.track]
        rows.append(row)
    return rows


def _runs(events: list[Event]) -> list[tuple[datetime, list[Event]]]:
    runs: list[tuple[datetime, list[Event]]] = []
    has_move = False
    for event in events:
        is_move = isinstance(event, (Taken, Moved, Stayed))
        if not runs or event.at != runs[-1][0] or (is_move and has_move):
            runs.append((event.at, []))
            has_move = False
        runs[-1][1].append(event)
        has_move |= is_move
    return runs


def load_entries(connection: Connection, request_ids: Iterable[int]) -> dict[int, list[Entry]]:
    entries: defaultdict[int, list[Entry]] = defaultdict(list)
    for request_id, version, at, text in connection.execute(_ENTRIES, {"ids": list(request_ids)}):
        entries[request_id].append(Entry(version, events_from_json(text, at)))
    return entries


def events_of(entries: Iterable[Entry]) -> list[Event]:
    return [event for entry in entries for event in entry.events]


def load_events(connection: Connection, request_id: int) -> list[Event]:
    return events_of(load_entries(connection, [request_id])[request_id])


class Past(NamedTuple):
    events: list[Event]
    rows: int
    size: int  # as stored


def pasts_of(connection: Connection, found: Sequence[StoredRequest]) -> list[Past]:
    """Of each request, without whatever has happened since it was loaded."""
    if len(found) == 1:
        return [_past(_SO_FAR.run(connection, {"id": found[0].id, "last": found[0].sequence}))]
    rows: defaultdict[int, list[tuple[datetime, str]]] = defaultdict(list)
    for request_id, _, at, text in connection.execute(_ENTRIES, {"ids": [stored.id for stored in found]}).all():
        rows[request_id].append((at, text))
    return [_past(rows[stored.id][: stored.sequence]) for stored in found]


def _past(rows: Sequence[tuple[datetime, str]]) -> Past:
    events = [event for at, text in rows for event in events_from_json(text, at)]
    return Past(events, len(rows), sum(len(text) for _, text in rows))


def events_so_far(connection: Connection, found: Sequence[StoredRequest]) -> list[list[Event]]:
    return [past.events for past in pasts_of(connection, found)]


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
