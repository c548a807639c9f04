"""A site: its data folder, its database, and what is cached from it."""

from dataclasses import replace
from datetime import UTC, datetime

from sqlalchemy import select
from sqlalchemy.orm import Session

from engine.definition.design import Design
from engine.definition.library import Library
from engine.definition.process import ProcessSpec
from engine.run.people import People
from engine.store import counters, schema
from engine.store.cache import Cache
from engine.store.database import Database
from engine.store.draft_loader import load_draft
from engine.store.home import Home
from engine.store.library import load_library
from engine.store.people import load_everyone, load_groups, load_role
from engine.store.tables.drafts import ProcessRow
from engine.store.tables.versions import VersionRow

CACHED_STATES = 6_000


class Site:
    """Load through these methods before a transaction changes what they read, or a rollback would poison a cache."""

    def __init__(self, home: Home, database: Database) -> None:
        self.home = home
        self.database = database
        self.libraries: Cache[Library] = Cache(1)
        self.specs: Cache[ProcessSpec] = Cache(CACHED_STATES, lambda spec: len(spec.states) + 5)
        self.designs: Cache[Design] = Cache(CACHED_STATES, lambda design: len(design.spec.states) + 5)
        self._people: Cache[People] = Cache(1_000)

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
        text = select(VersionRow.document).filter_by(id=version_id)
        return self.designs.get(("version", version_id), 0, lambda: Design.from_text(session.scalars(text).one()))

    def people(self, session: Session, process_id: int) -> People:
        stamp = counters.current(session, "people")

        def load() -> People:
            everyone = self._people.get("everyone", stamp, lambda: load_everyone(session))
            return replace(
                everyone, groups=load_groups(session, process_id), admins=load_role(session, process_id, "admin")
            )

        return self._people.get(process_id, stamp, load)
