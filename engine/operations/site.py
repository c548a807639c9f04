"""A site: its data folder, its database, and what is cached from it."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace
from datetime import UTC, datetime
from threading import Condition, Lock
from typing import Any, ParamSpec, TypeVar

from cachetools import Cache, FIFOCache, LRUCache, cached
from sqlalchemy import Connection
from sqlalchemy.orm import Session

from engine.definition.compiled import Process
from engine.definition.design import Design
from engine.definition.editing.pieces import using
from engine.definition.spec.levels import all_states, pieces_named
from engine.definition.spec.library import Library
from engine.definition.spec.process import ProcessSpec
from engine.run.seats.people import People
from engine.store.database import counters, schema
from engine.store.database.connections import Database
from engine.store.designs.drafts import load_draft
from engine.store.designs.library import load_library
from engine.store.designs.pieces import latest_version_of
from engine.store.designs.versions import load_version
from engine.store.requests.people_changes import last_requests_by_actor
from engine.store.requests.recent_histories import RecentHistories
from engine.store.requests.stored import StoredRequest, read_request
from engine.store.site.home import Home
from engine.store.site.people import Places, in_process, load_everyone, load_places
from engine.store.site.settings import SiteSettings, load_settings
from engine.store.tables.drafts import ProcessRow

CACHED_STATES = 6_000

P = ParamSpec("P")
T = TypeVar("T")


def _draft_key(session: Session, row: ProcessRow, stamp: int) -> Hashable:
    return ("draft", row.id), row.revision, stamp


def _weight(spec: ProcessSpec) -> int:
    """A process that is larger than a cache still gets in, alone."""
    return min(sum(1 for _ in all_states(spec)) + 5, CACHED_STATES)


class Site:
    """Load through its caches before a transaction changes what they read, or a rollback would poison them."""

    def __init__(self, home: Home, database: Database) -> None:
        self.home = home
        self.database = database
        self.histories = RecentHistories(database.single_statements)  # A history only grows, so it needs no snapshot.
        self._lock = Lock()
        self._latest: tuple[Hashable, Process, People, SiteSettings] | None = None
        self._libraries: Cache[Any, Library] = FIFOCache(1)
        self._specs: Cache[Any, ProcessSpec] = LRUCache(CACHED_STATES, _weight)
        self._designs: Cache[Any, Design] = LRUCache(CACHED_STATES, lambda design: _weight(design.spec))
        self._people: Cache[Any, People] = FIFOCache(1_000)
        self._library: Callable[[Session, int], Library]
        self._library = self._cached(self._libraries, lambda session, stamp: load_library(session))
        self._spec = self._cached(self._specs, self._load_spec, lambda _, row: (row.id, row.revision))
        self._draft = self._cached(self._designs, self._load_draft, _draft_key)
        self.published = self._cached(self._designs, load_version)
        # For these, `stamp` is the `people` counter as the transaction read it.
        self.everyone_at = self._cached(FIFOCache(1), self._load_everyone)
        self.people_at = self._cached(self._people, self._load_people)
        self.places_at: Callable[[Connection, int, str], Places]
        self.places_at = self._cached(LRUCache(2_000), lambda connection, stamp, name: load_places(connection, name))
        self.settings_at: Callable[[Connection, int], SiteSettings]
        self.settings_at = self._cached(FIFOCache(1), lambda connection, stamp: load_settings(connection))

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
        return self._library(session, counters.current(session, "library"))

    def draft(self, session: Session, row: ProcessRow) -> Design:
        return self._draft(session, row, counters.current(session, "library"))

    def piece(self, session: Session, key: str) -> Design | None:
        """Its latest published version."""
        latest = latest_version_of(session, key)
        return self.published(session.connection(), *latest) if latest else None

    def with_pieces(self, session: Session, design: Design) -> Design:
        """As a draft. Publishing a piece raises the revisions of the drafts that use it, which keeps caches true."""
        named = dict.fromkeys(pieces_named(design.spec))
        return using(design, filter(None, (self.piece(session, key) for key in named)))

    def people(self, session: Session, process_id: int) -> People:
        return self.people_at(session.connection(), counters.current(session, "people"), process_id)

    def settings(self) -> SiteSettings:
        """For the program's own use, since they hold secrets."""
        with self.database.read_connection() as connection:
            return self.settings_at(connection, counters.current(connection, "people"))

    def remember(self, library: Library, stamp: int, drafts: Iterable[tuple[ProcessRow, ProcessSpec]]) -> None:
        """What has just been committed, so that the next page need not load it. `stamp` is the `library` counter."""
        with self._lock:
            self._libraries[(stamp,)] = library
        for row, spec in drafts:
            self._forget(self._specs, row.id)
            with self._lock:
                self._specs[row.id, row.revision] = spec

    def stored_request(self, connection: Connection, row: Any, now: datetime) -> StoredRequest:
        """From a row of `engine.store.requests.loading`."""
        process_id, version, stamp = key = row[1], row[2], row[-1]
        latest = self._latest  # Rows come in runs, and each cache takes a lock.
        if latest is None or latest[0] != key:
            process = self.published(connection, process_id, version).process
            people = self.people_at(connection, stamp, process_id)
            latest = self._latest = key, process, people, self.settings_at(connection, stamp)
        _, process, people, settings = latest
        return read_request(row, process, people, settings.request_url(row[0]), now)

    def _cached(
        self, cache: Cache[Any, Any], load: Callable[P, T], key: Callable[..., Hashable] = lambda _, *others: others
    ) -> Callable[P, T]:
        """The first argument, a connection or session, is no part of the key. Threads that miss together load once."""
        return cached(cache, key, self._lock, Condition(self._lock))(load)

    def _forget(self, cache: Cache[Any, Any], name: Hashable) -> None:
        """A draft's earlier revisions, which would otherwise crowd out what is still of use."""
        with self._lock:
            for key in [key for key in cache if key[0] == name]:
                del cache[key]

    def _load_spec(self, session: Session, row: ProcessRow) -> ProcessSpec:
        self._forget(self._specs, row.id)
        return load_draft(session, row)

    def _load_draft(self, session: Session, row: ProcessRow, stamp: int) -> Design:
        self._forget(self._designs, ("draft", row.id))
        return self.with_pieces(session, Design(row.key, self._spec(session, row), self._library(session, stamp)))

    def _load_everyone(self, connection: Connection, stamp: int) -> People:
        with self._lock:
            self._people.clear()  # Each holds on to an earlier everyone.
        return replace(load_everyone(connection), changed_by=last_requests_by_actor(connection))

    def _load_people(self, connection: Connection, stamp: int, process_id: int) -> People:
        return in_process(connection, self.everyone_at(connection, stamp), process_id)
