"""Reading events from the rows of the history."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, select

from engine.run.history.events import Event
from engine.store.database.prepared import Prepared
from engine.store.requests.encoding import events_from_json
from engine.store.requests.stored import StoredRequest
from engine.store.tables.requests import HistoryRow

_ENTRIES = (
    select(HistoryRow.request_id, HistoryRow.version, HistoryRow.at, HistoryRow.events)
    .where(HistoryRow.request_id.in_(bindparam("ids", expanding=True)))
    .order_by(HistoryRow.request_id, HistoryRow.sequence)
)
_BETWEEN = Prepared(
    select(HistoryRow.at, HistoryRow.events)
    .where(HistoryRow.request_id == bindparam("id"), HistoryRow.sequence.between(bindparam("first"), bindparam("last")))
    .order_by(HistoryRow.sequence)
)


class Entry(NamedTuple):
    """Events of one command at one instant. `version` is the one that the request was on before the command."""

    version: int
    events: list[Event]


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


def past_between(connection: Connection, request_id: int, first: int, last: int) -> Past:
    """From one row's sequence to another's, both included."""
    return _past(_BETWEEN.run(connection, {"id": request_id, "first": first, "last": last}))


def pasts_of(connection: Connection, found: Sequence[StoredRequest]) -> list[Past]:
    """Of each request, without whatever has happened since it was loaded."""
    if len(found) == 1:
        return [past_between(connection, found[0].id, 1, found[0].sequence)]
    rows: defaultdict[int, list[tuple[datetime, str]]] = defaultdict(list)
    for request_id, _, at, text in connection.execute(_ENTRIES, {"ids": [stored.id for stored in found]}).all():
        rows[request_id].append((at, text))
    return [_past(rows[stored.id][: stored.sequence]) for stored in found]


def _past(rows: Sequence[tuple[datetime, str]]) -> Past:
    events = [event for at, text in rows for event in events_from_json(text, at)]
    return Past(events, len(rows), sum(len(text) for _, text in rows))
