"""A site: its data folder, its database, and what is cached from it."""

from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Connection, select
from sqlalchemy.orm import Session

from engine.cache import Cache
from engine.definition.design import Design
from engine.definition.spec.library import Library
from engine.definition.spec.process import ProcessSpec
from engine.run.seats.people import People
from engine.store.database import counters, schema
from engine.store.database.connections import Database
from engine.store.designs.draft_loader import load_draft
from engine.store.designs.library import load_library
from engine.store.requests.people_changes import last_requests_by_actor
from engine.store.requests.stored import StoredRequest, read_request
from engine.store.site.home import Home
from engine.store.site.people import Places, load_everyone, load_groups, load_places, load_role
from engine.store.site.settings import SiteSettings, load_settings
from engine.store.tables.drafts import ProcessRow
from engine.store.tables.versions import VersionRow

CACHED_STATES = 6_000


def in_process(connection: Connection, everyone: People, process_id: int) -> People:
    groups, admins = load_groups(connection, process_id), load_role(connection, process_id, "admin")
    return replace(everyone, groups=groups, admins=admins)


class Site:
    """Load through these methods before a transaction changes what they read, or a rollback would poison a cache."""

    def __init__(self, home: Home, database: Database) -> None:
        self.home = home
        self.database = database
        self.libraries: Cache[Library] = Cache(1)
        self.specs: Cache[ProcessSpec] = Cache(CACHED_STATES, lambda spec: len(spec.states) + 5)
        self.designs: Cache[Design] = Cache(CACHED_STATES, lambda design: len(design.spec.states) + 5)
        self._people: Cache[People] = Cache(1_000)
        self._places: Cache[Places] = Cache(2_000)
        self._settings: Cache[SiteSettings] = Cache(1)

    @classmethod
    def open(cls, home: Home | None = None) -> "Site":
        """Creates or upgrades the database."""
        home = home or Home.from_environment()
        database = Database.open(home.database_url())
        schema.upgrade(database)
        return cls(home, database)

    def now(self) -> datetime:
        return datetime.now(UTC)

    def library(self, session: Session) -> Library:
        return self.libraries.get("library", counters.current(session, "library"), lambda: load_library(session))

    def draft(self, session: Session, row: ProcessRow) -> Design:
        def load() -> Design:
            spec = self.specs.get(row.id, row.revision, lambda: load_draft(session, row))
            return Design(row.key, spec, self.library(session))

        return self.designs.get(("draft", row.id), (row.revision, counters.current(session, "library")), load)

    def version(self, session: Session, version_id: int) -> Design:
        process_id, number = session.execute(
            select(VersionRow.process_id, VersionRow.number).filter_by(id=version_id)
        ).one()
        return self.published(session.connection(), process_id, number)

    def published(self, connection: Connection, process_id: int, number: int) -> Design:
        def load() -> Design:
            text = select(VersionRow.document).filter_by(process_id=process_id, number=number)
            return Design.from_text(connection.scalars(text).one())

        return self.designs.get((process_id, number), 0, load)

    def people(self, session: Session, process_id: int) -> People:
        return self.people_at(session.connection(), counters.current(session, "people"), process_id)

    # In the methods below, `stamp` is the `people` counter as this transaction read it.

    def everyone_at(self, connection: Connection, stamp: int) -> People:
        def load() -> People:
            return replace(load_everyone(connection), changed_by=last_requests_by_actor(connection))

        return self._people.get("everyone", stamp, load)

    def people_at(self, connection: Connection, stamp: int, process_id: int) -> People:
        def load() -> People:
            return in_process(connection, self.everyone_at(connection, stamp), process_id)

        return self._people.get(process_id, stamp, load)

    def places_at(self, connection: Connection, stamp: int, name: str) -> Places:
        return self._places.get(name, stamp, lambda: load_places(connection, name))

    def settings_at(self, connection: Connection, stamp: int) -> SiteSettings:
        return self._settings.get("settings", stamp, lambda: load_settings(connection))

    def stored_request(self, connection: Connection, row: Any, now: datetime) -> StoredRequest:
        """From a row of `engine.store.requests.loading`."""
        request_id, process_id, version, stamp = row[0], row[1], row[2], row[-1]
        process = self.published(connection, process_id, version).process
        url = self.settings_at(connection, stamp).request_url(request_id)
        return read_request(row, process, self.people_at(connection, stamp, process_id), url, now)
