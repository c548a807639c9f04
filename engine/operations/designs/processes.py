"""Listing, opening, creating, archiving and deleting processes."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple, cast

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from engine.definition.design import Design
from engine.definition.editing.chain import add_chain
from engine.definition.editing.workbench import EditError
from engine.definition.keys import fold_for_search, key_from_label, unused_key
from engine.definition.spec.places import Place
from engine.definition.spec.settings import MAX_LABEL_LENGTH
from engine.definition.time.calendar import timezones
from engine.messages import say
from engine.operations import access
from engine.operations.access import Actor, Rights, audit, label_of, no_such_process, process_to_edit, require_designer
from engine.operations.designs.designing import EMPTY_PROCESS, designing, workbench
from engine.operations.errors import Invalid, NotFound
from engine.operations.inputs import checked_text
from engine.operations.site import Site
from engine.store.database import counters
from engine.store.designs.edits import Edits, Reversible
from engine.store.designs.versions import IS_NEWEST
from engine.store.tables import Base
from engine.store.tables.drafts import DraftEdit, ProcessRow
from engine.store.tables.people import ProcessRole
from engine.store.tables.versions import VersionRow

# Columns and not whole rows, because the inbox lists every process and the ORM would take half of its time.
_LISTED = select(
    ProcessRow.id, ProcessRow.key, ProcessRow.label, ProcessRow.description, ProcessRow.archived, ProcessRow.edited_at
).order_by(ProcessRow.id)
_NEWEST_VERSIONS = select(
    VersionRow.process_id, VersionRow.number, VersionRow.label, VersionRow.description, VersionRow.published_at
).where(IS_NEWEST)
# These are large, and cannot be searched by process.
_ONLY_ONCE_PUBLISHED = ("request", "history")


class Listing(NamedTuple):
    id: int
    key: str
    label: str
    description: str
    archived: bool
    edited_at: datetime
    latest_version: int | None
    rights: Rights


@dataclass(frozen=True)
class Opened:
    """A process as one person has it open: its draft, or the version numbered `version`."""

    id: int
    design: Design
    version: int | None
    latest_version: int | None
    latest_digest: str | None
    rights: Rights
    archived: bool
    undo: Reversible | None = None
    redo: Reversible | None = None

    @property
    def key(self) -> str:
        return self.design.key

    @property
    def can_edit(self) -> bool:
        return self.rights.edit and self.can_save_tests

    @property
    def can_save_tests(self) -> bool:
        return self.rights.test and self.version is None and not self.archived


def listings(session: Session, actor: Actor) -> list[Listing]:
    """Someone who may not see a draft is shown the published wording, never the draft's."""
    roles: defaultdict[int, set[str]] = defaultdict(set)
    own_roles = select(ProcessRole.process_id, ProcessRole.role).filter_by(user_id=actor.id)
    for process_id, role in session.execute(own_roles):
        roles[process_id].add(role)
    versions = {version.process_id: version for version in session.execute(_NEWEST_VERSIONS)}
    found = []
    for row in session.execute(_LISTED):
        rights, version = access.rights_from(actor, roles[row.id]), versions.get(row.id)
        if rights.test:
            shown = (label_of(cast(ProcessRow, row)), row.description, row.archived, row.edited_at)
        elif version and not row.archived:
            shown = (version.label, version.description, False, version.published_at)
        else:
            continue
        found.append(Listing(row.id, row.key, *shown, version.number if version else None, rights))
    return found


def list_processes(site: Site, actor: Actor, search: str = "", archived: bool = False) -> list[Listing]:
    wanted = fold_for_search(search.strip())
    with site.database.read_session() as session:
        everything = listings(session, actor)
    shelved_alike = (item for item in everything if item.archived == archived)
    return [item for item in shelved_alike if wanted in fold_for_search(f"{item.label} {item.key}")]


def newest_version(session: Session, row: ProcessRow) -> VersionRow | None:
    return session.scalar(select(VersionRow).filter_by(process_id=row.id).order_by(VersionRow.number.desc()).limit(1))


def visible_process(session: Session, actor: Actor, key: str) -> tuple[ProcessRow, Rights, VersionRow | None]:
    """With its newest version. One that has none is seen only by its admins and testers."""
    if row := access.process_row(session, key):
        rights, latest = access.rights_to(session, actor, row.id), newest_version(session, row)
        if latest or rights.test:
            return row, rights, latest
    raise no_such_process(key)


def published_version(site: Site, session: Session, row: ProcessRow, number: int) -> Design:
    latest = newest_version(session, row)
    if latest is None:
        raise NotFound(say("%(process)s has not been published yet.", process=label_of(row)))
    if not 1 <= number <= latest.number:
        raise NotFound(say("%(process)s has no version %(number)s.", process=latest.label, number=number))
    return site.published(session.connection(), row.id, number)


def open_process(site: Site, actor: Actor, key: str, version: int | None = None, *, published: bool = False) -> Opened:
    """The version asked for; else the draft, unless `published` is set or the actor may not see it; else the latest."""
    with site.database.read_session() as session:
        row, rights, latest = visible_process(session, actor, key)
        about = (latest.number if latest else None, latest.digest if latest else None, rights, row.archived)
        if version is None and rights.test and not published:
            undo, redo = Edits(session, DraftEdit, process_id=row.id).reversible(actor.id)
            return Opened(row.id, site.draft(session, row), None, *about, undo, redo)
        number = latest.number if latest and version is None else version or 0
        return Opened(row.id, published_version(site, session, row, number), number, *about)


def create_process(
    site: Site,
    actor: Actor,
    label: str,
    *,
    like: Design | None = None,
    steps: tuple[str, ...] = (),
    approvals: bool = False,
    last_closes: bool = True,
    timezone: str | None = None,
) -> str:
    """A copy of `like`, or else a chain of named steps with its calendar in `timezone`. Gives its key."""
    require_designer(actor)
    label = checked_text(label, "label", MAX_LABEL_LENGTH)
    if not label:
        raise Invalid(say("Give the process a name."), "label")
    with designing(site, actor) as work:
        key = unused_key(key_from_label(label, "PROCESS"), work.session.scalars(select(ProcessRow.key)))
        if like:
            design = like.over(work.library, key)
        else:
            bench = workbench(work.session, 0, Design(key, EMPTY_PROCESS, work.library))
            if timezone in timezones() - {"UTC"}:
                bench.put(Place(), {"calendar": {"timezone": timezone}})
            try:
                add_chain(bench, steps, approvals=approvals, last_closes=last_closes)
            except EditError as error:
                raise Invalid(str(error), "steps") from None
            design = bench.result()
        work.library = design.library
        work.create(key, design.spec.model_copy(update={"label": label}), say("Created the process"))
    return key


def set_archived(site: Site, actor: Actor, key: str, archived: bool) -> None:
    """An archived process is hidden, cannot be edited and takes no new requests. Its open ones go on."""
    with site.database.write_session() as session:
        row = process_to_edit(session, actor, key)
        row.archived = archived
        audit(session, actor, say("Archived the process") if archived else say("Restored the process"), row.key)


def delete_process(site: Site, actor: Actor, key: str) -> None:
    """Only one that was never published, and so has no requests. What it added to the library stays there."""
    with designing(site, actor) as work:
        row = process_to_edit(work.session, actor, key)
        if newest_version(work.session, row):
            stays = say("%(name)s has been published, so it stays on record. Archive it instead.", name=label_of(row))
            raise Invalid(stays)
        if row.needs_approval:
            # It could be imported again without the requirement.
            raise Invalid(say("%(name)s needs a second admin’s approval. Turn that off first.", name=label_of(row)))
        for table in reversed(Base.metadata.sorted_tables):
            if "process_id" in table.c and table.name not in _ONLY_ONCE_PUBLISHED:
                work.session.execute(delete(table).where(table.c.process_id == row.id))
        work.session.delete(row)
        counters.advance(work.session, "people")
        audit(work.session, actor, say("Deleted the process %(process)s", process=label_of(row)), row.key)
