"""Holding every stored request against its history."""

import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

from msgspec import structs
from sqlalchemy import Connection, select

from engine.definition.compiled import Process
from engine.definition.fields import files_in
from engine.delivery.files import StorageError, file_store
from engine.messages import list_of, say, sentences
from engine.operations.site import Site
from engine.run.history.events import Edited, Entered, Event, Migrated, Started
from engine.run.history.revisions import at_revision
from engine.run.request import Request
from engine.scenarios.replaying.rebuilding import NotReproduced, rebuild
from engine.store.requests import terms
from engine.store.requests.attachments import FileRef, read_reference
from engine.store.requests.history import Entry, events_of, load_entries
from engine.store.requests.loading import STAMPED_ROWS
from engine.store.requests.stored import DAMAGE, StoredRequest
from engine.store.site.settings import SiteSettings, load_settings
from engine.store.tables.delivery import AttachmentRow
from engine.store.tables.requests import RequestRow, RequestTerm

BATCH = 100


class Verdict(NamedTuple):
    """It names what differs, and never a value: whoever runs the server need not be able to see the request.

    `unproven` says where the step could not follow the history. The state was then compared with the events alone.
    """

    request_id: int
    differences: list[str]
    unproven: str = ""


def damage_to_database(site: Site) -> list[str]:
    """SQLite's own checks of its file and references. PostgreSQL has its own tools for that."""
    if not site.database.is_sqlite:
        return []
    with site.database.read_connection() as connection:
        found = [line for (line,) in connection.exec_driver_sql("PRAGMA integrity_check(20)") if line != "ok"]
        broken = {(row[0], row[2]) for row in connection.exec_driver_sql("PRAGMA foreign_key_check")}
    return found + [say("Rows of %(one)s refer to a missing %(other)s.", one=a, other=b) for a, b in sorted(broken)]


def verify_requests(site: Site) -> Iterator[Verdict]:
    """One for each request, all from one snapshot, so the site can stay in use. It holds one batch at a time."""
    with site.database.read_connection() as connection:
        settings, filed, last_id = load_settings(connection), _terms_by_request(connection), 0
        query = STAMPED_ROWS.order_by(RequestRow.id).limit(BATCH)
        next_filed = next(filed, None)
        while rows := connection.execute(query.where(RequestRow.id > last_id)).all():
            batch = _Batch(site, connection, settings, [row[0] for row in rows])
            for row in rows:
                while next_filed and next_filed[0] < row[0]:
                    next_filed = next(filed, None)
                yield batch.verdict(row, next_filed[1] if next_filed and next_filed[0] == row[0] else set())
            last_id = rows[-1][0]


def _terms_by_request(connection: Connection) -> Iterator[tuple[int, set[str]]]:
    """No index gives this order, so the database sorts them once and we read along."""
    query = select(RequestTerm.request_id, RequestTerm.term).order_by(RequestTerm.request_id)
    for request_id, rows in groupby(connection.execute(query.execution_options(yield_per=2_000)), itemgetter(0)):
        yield request_id, {term for _, term in rows}


class _Batch:
    def __init__(self, site: Site, connection: Connection, settings: SiteSettings, ids: list[int]) -> None:
        self._site, self._connection, self._settings = site, connection, settings
        copies = select(RequestRow.id, RequestRow.due, RequestRow.wake_at, RequestRow.search_text)
        self._columns = {row.id: row for row in connection.execute(copies.where(RequestRow.id.in_(ids)))}
        self._files: defaultdict[int, dict[FileRef, Any]] = defaultdict(dict)
        for file in connection.execute(select(AttachmentRow.__table__).where(AttachmentRow.request_id.in_(ids))):
            self._files[file.request_id][FileRef(file.name, file.key)] = file

    def verdict(self, row: Any, filed: set[str]) -> Verdict:
        try:
            stored = self._site.stored_request(self._connection, row, self._site.now())
            entries = load_entries(self._connection, [stored.id])[stored.id]
            if len(entries) != stored.sequence:
                counts = {"found": len(entries), "expected": stored.sequence}
                return Verdict(
                    stored.id, [say("Its history has %(found)s entries, and should have %(expected)s.", **counts)]
                )
            return self._compare(stored, entries, filed)
        except DAMAGE as error:
            return Verdict(row[0], [say("It or its history cannot be read (%(error)s).", error=type(error).__name__)])

    def _compare(self, stored: StoredRequest, entries: list[Entry], filed: set[str]) -> Verdict:
        def version(number: int) -> Process:
            return self._site.published(self._connection, stored.process_id, number).process

        events, unproven = events_of(entries), ""
        try:
            rebuilt = rebuild(version, entries[0].version, [entry.events for entry in entries], stored.situation)
        except NotReproduced as error:
            rebuilt, unproven = _by_events_alone(stored.request, events), str(error)
        columns = self._columns[stored.id]
        versions = [entries[0].version, *(event.to_version for event in events if isinstance(event, Migrated))]
        pairs = [
            *((name, value, getattr(stored.request, name)) for name, value in vars(rebuilt).items() if name != "visit"),
            *(
                (name, value, getattr(stored.request.visit, name))
                for name, value in structs.asdict(rebuilt.visit).items()
            ),
            ("version", versions[-1], stored.version),
            ("entered_at", [e.at for e in events if isinstance(e, Entered) and not e.track][-1], stored.entered_at),
            ("due", rebuilt.earliest_due, columns.due),
            ("wake_at", rebuilt.wake_at, columns.wake_at),
            ("search_text", terms.search_text(stored.request), columns.search_text),
        ]
        differing = list_of(dict.fromkeys(name for name, expected, found in pairs if expected != found), "commas")
        differences: list[str] = (
            [say("What is stored differs from its history in: %(what)s.", what=differing)] if differing else []
        )
        if filed != terms.terms_of(stored.process_id, stored.situation):
            differences.append(say("Its open work and search terms do not fit its state."))
        return Verdict(stored.id, differences + list(self._missing_files(stored.id, events)), unproven)

    def _missing_files(self, request_id: int, events: list[Event]) -> Iterator[str]:
        for file in sorted(set(_attached(events))):
            row = self._files[request_id].get(file)
            try:
                if row is None or file_store(self._site.home, self._settings, row.place).size(file.key) != row.size:
                    yield say("The attachment %(key)s is missing or incomplete.", key=file.key)
            except StorageError as error:
                yield sentences(say("The attachment %(key)s cannot be read.", key=file.key), str(error))


def _by_events_alone(stored: Request, events: list[Event]) -> Request:
    """What they do not say is taken as it is stored."""
    told = at_revision(stored, events, sys.maxsize)
    closed = {track: level for track, level in stored.levels.items() if not level.is_running}
    running = {
        track: structs.replace(stored.levels.get(track, level), state=level.state, status=level.status)
        for track, level in told.levels.items()
    }
    return replace(told, visit=stored.visit, levels=closed | running)


def _attached(events: list[Event]) -> Iterator[FileRef]:
    """Those that were replaced later too, since the history still links to them."""
    for event in events:
        if isinstance(event, Started | Edited) and event.actor:
            for value in (event.data if isinstance(event, Started) else event.changes).values():
                yield from filter(None, map(read_reference, files_in(value)))
