"""The one transaction in which drafts and the library change."""

import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from engine.definition.design import Design
from engine.definition.editing.library_changes import changed_items, plain_changes
from engine.definition.editing.workbench import Workbench
from engine.definition.keys import fold
from engine.definition.spec.library import Level, Library
from engine.definition.spec.places import Place
from engine.definition.spec.process import ProcessSpec
from engine.messages import say
from engine.operations.access import Actor, audit, label_of, process_to_edit
from engine.operations.designs.reviewing.tracking import Tracker
from engine.operations.errors import Invalid
from engine.operations.site import Site
from engine.store.database import counters
from engine.store.designs import library
from engine.store.designs.drafts import save_draft
from engine.store.designs.edits import Edits
from engine.store.designs.pieces import drafts_using
from engine.store.tables.drafts import DraftEdit, ProcessRow
from engine.store.tables.people import Account, ProcessRole

EMPTY_PROCESS = ProcessSpec(states={})


def workbench(session: Session, row_id: int, design: Design) -> Workbench:
    def is_shared(level: Level, key: str) -> bool:
        return any(use.process_id != row_id for use in library.uses(session, level, key))

    return Workbench(
        design, is_shared, partial(library.is_published, session), partial(library.kinds_in_drafts, session)
    )


def reversal(before: Design, after: Library) -> bytes:
    """The earlier document, and how the edit changed each library item."""
    return zlib.compress(f"{json.dumps(plain_changes(before.library, after))}\n{before.text}".encode(), 1)


def read_reversal(stored: bytes) -> tuple[Design, list[Any]]:
    changes, _, text = zlib.decompress(stored).decode().partition("\n")
    return Design.from_text(text), json.loads(changes)


class Designing:
    """Changes are gathered here and written together, the library's first."""

    def __init__(self, site: Site, session: Session, actor: Actor) -> None:
        self.site, self.session, self.actor = site, session, actor
        # One designer at a time, because the library is shared. An edit takes milliseconds.
        self._revision = counters.advance(session, "designs")
        self.library = self._library_before = site.library(session)
        self.drafts: list[tuple[ProcessRow, ProcessSpec, ProcessSpec]] = []
        self.tracker = Tracker(site, session, actor)

    def editable_draft(self, row: ProcessRow) -> Design:
        if row.archived:
            raise Invalid(say("%(process)s is archived. Restore it before changing it.", process=label_of(row)))
        return self.site.draft(self.session, row)

    def draft_to_edit(self, key: str) -> tuple[ProcessRow, Design]:
        """If the actor is one of its admins."""
        row = process_to_edit(self.session, self.actor, key)
        return row, self.editable_draft(row)

    def create(self, key: str, spec: ProcessSpec, summary: str) -> ProcessRow:
        row = ProcessRow(key=key, folded_key=fold(key), edited_at=self.site.now())
        self.session.add(row)
        self.session.flush()
        # What the command line creates belongs to the site's admins, so that no process is without one.
        site_admins = select(Account.id).filter_by(is_admin=True, active=True)
        for user_id in [self.actor.id] if self.actor.id else self.session.scalars(site_admins).all():
            self.session.add(ProcessRole(process_id=row.id, user_id=user_id, role="admin"))
        counters.advance(self.session, "people")
        self.tracker.contribute(row.id, set())
        self.replace(row, EMPTY_PROCESS, spec, summary)
        return row

    def replace(self, row: ProcessRow, before: ProcessSpec, after: ProcessSpec, summary: str) -> None:
        self.drafts.append((row, before, after))
        audit(self.session, self.actor, summary, row.key)

    def edit(
        self, row: ProcessRow, before: Design, after: ProcessSpec, summary: str, place: Place, is_deletion: bool = False
    ) -> None:
        """A change that can be undone. Set `library` first."""
        edit_id = Edits(self.session, DraftEdit, process_id=row.id).add(
            user_id=self.actor.id,
            at=self.site.now(),
            summary=summary,
            place=str(place),
            is_deletion=is_deletion,
            reversal=reversal(before, self.library),
        )
        self.tracker.edited(row.id, edit_id, before.spec, after, place)
        self.replace(row, before.spec, after, summary)

    def renew_users(self, piece: str) -> None:
        """The drafts that use a piece change with its new version, and that is the doing of whoever publishes it."""
        for row, tracks in drafts_using(self.session, piece).items():
            row.revision = self._revision
            self.tracker.contribute(row.id, {str(Place("track", path)) for path in tracks})

    def write(self) -> int:
        """Gives the library's counter."""
        session, before, after = self.session, self._library_before, self.library
        library_changed = bool(changed_items(before, after))
        if library_changed:
            self.tracker.library_changed(before, after, {row.id: spec for row, _, spec in self.drafts})
            library.save_library(session, before, after)
        for row, old, new in self.drafts:
            row.revision, row.edited_at = self._revision, self.site.now()
            save_draft(session, row, old, new)
        if not library_changed:
            return counters.current(session, "library")
        library.delete_items(session, before, after)
        return counters.advance(session, "library")


@contextmanager
def designing(site: Site, actor: Actor) -> Iterator[Designing]:
    with site.database.write_session() as session:
        work = Designing(site, session, actor)
        yield work
        library_counter = work.write()
    # Only once committed, so that the caches never hold what was rolled back.
    site.remember(work.library, library_counter, [(row, spec) for row, _, spec in work.drafts])
