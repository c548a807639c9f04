"""Noting in a history that someone saw the request or a field only by changing their own place among the people.

It is noted when they are first shown it, since one change may open a million requests to them, or those yet to come.
"""

from collections.abc import Iterable
from functools import cache

from sqlalchemy import Connection

from engine.operations.requests.recording import record
from engine.operations.site import Site
from engine.run.history.events import GainedView
from engine.run.moving.clock import caught_up
from engine.run.seats.people_changes import without
from engine.run.situation import Situation
from engine.run.standing.waiting import is_visible
from engine.run.view.hiding import hidden_fields
from engine.store.requests.history import events_of, load_entries
from engine.store.requests.loading import lock_row
from engine.store.requests.people_changes import changes_to_self
from engine.store.requests.stored import StoredRequest


def note_own_views(site: Site, reader: str, shown: Iterable[StoredRequest]) -> bool:
    """Whether any needed it. Call it outside a transaction. It reads nothing unless the reader has changed people."""
    suspect = [stored for stored in shown if stored.situation.people.changed_by.get(reader, 0) >= stored.id]
    if not suspect:
        return False
    with site.database.read_connection() as connection:
        own, undone, gained = changes_to_self(connection, reader), cache(without), []
        for stored in suspect:
            now = stored.situation
            if changes := tuple(change for last_request, change in own if last_request >= stored.id):
                before = Situation(now.process, now.request, undone(now.people, stored.process_id, changes), now.now)
                sees_more = not hidden_fields(before, reader) <= hidden_fields(now, reader)
                if is_visible(now, reader) and (sees_more or not is_visible(before, reader)):
                    gained.append(stored.id)
        if not gained or not _unnoted(connection, reader, gained):
            return False
    with site.database.write_connection() as connection:
        rows = {id_: lock_row(connection, id_, None) for id_ in sorted(gained)}
        for row in map(rows.__getitem__, _unnoted(connection, reader, gained)):
            stored = site.stored_request(connection, row, site.now())
            now, due = caught_up(stored.situation)
            record(connection, site.settings_at(connection, row[-1]), stored, now, [*due, GainedView(now.now, reader)])
    return True


def _unnoted(connection: Connection, reader: str, ids: list[int]) -> list[int]:
    return [
        id_
        for id_, entries in load_entries(connection, ids).items()
        if not any(isinstance(event, GainedView) and event.actor == reader for event in events_of(entries))
    ]
