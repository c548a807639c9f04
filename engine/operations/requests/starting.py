"""Which processes someone may start, and what the start form needs."""

from typing import NamedTuple

from sqlalchemy import func, select

from engine.definition.compiled import Process
from engine.definition.keys import fold
from engine.definition.targets import read_target
from engine.definition.targets.of_the_site import SiteTarget
from engine.definition.words.parts import targets_words
from engine.messages import say
from engine.operations.access import Actor, no_such_process, process_row
from engine.operations.errors import Forbidden
from engine.operations.requests.searching import audiences_of
from engine.operations.site import Site
from engine.run.handlers.starting import may_start
from engine.run.seats.people import People
from engine.store.database import counters
from engine.store.designs.versions import IS_NEWEST
from engine.store.tables.drafts import ProcessRow
from engine.store.tables.versions import VersionRow


class Startable(NamedTuple):
    key: str
    label: str
    description: str
    version: int


class StartForm(NamedTuple):
    process: Process
    version: int
    people: People
    may_start: bool
    process_id: int


def startable_processes(site: Site, actor: Actor) -> list[Startable]:
    """By label. No version's document is read."""
    about = select(ProcessRow.key, VersionRow.label, VersionRow.description, VersionRow.number)
    versions = about.add_columns(ProcessRow.id, VersionRow.started_by).join_from(ProcessRow, VersionRow)
    with site.database.read_connection() as connection:
        stamp = counters.current(connection, "people")
        if actor.name not in site.everyone_at(connection, stamp).active:
            return []
        mine = set(audiences_of(actor.name, site.places_at(connection, stamp, actor.name), None))
        rows = connection.execute(versions.where(IS_NEWEST, ~ProcessRow.archived)).all()
    found = [
        Startable(*row[:4])
        for row in rows
        if any(
            isinstance(each, SiteTarget) and each.audience(row.id) in mine for each in map(read_target, row.started_by)
        )
    ]
    return sorted(found, key=lambda process: fold(process.label))


def start_form(site: Site, actor: Actor, key: str) -> StartForm:
    """The latest version. Raises NotFound if there is none, or if the process is archived."""
    with site.database.read_session() as session:
        row = process_row(session, key)
        number = row and session.scalar(select(func.max(VersionRow.number)).filter_by(process_id=row.id))
        if not row or not number or row.archived:
            raise no_such_process(key)
        process, people = site.published(session.connection(), row.id, number).process, site.people(session, row.id)
    return StartForm(process, number, people, may_start(process, actor.name, people), row.id)


def own_start_form(site: Site, actor: Actor, key: str) -> StartForm:
    """As `start_form`, and raises Forbidden if the actor may not start the process."""
    form = start_form(site, actor, key)
    if not form.may_start:
        if any(target.is_only_for_starting for target in form.process.started_by):
            raise Forbidden(say("%(name)s runs only as part of other processes.", name=form.process.label))
        parts = {"process": form.process.label, "people": targets_words(form.process, form.process.started_by)}
        raise Forbidden(say("%(process)s is started by %(people)s, not by you.", **parts))
    return form
