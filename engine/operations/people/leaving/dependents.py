"""What depends on one person: the list that a site admin sees before handing it on. It holds no request's content."""

from collections.abc import Iterator
from datetime import datetime
from typing import Literal, NamedTuple

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from engine.definition.editing.replacing_users import names_user
from engine.definition.targets import Group
from engine.definition.words.parts import target_words
from engine.operations.access import Actor, label_of
from engine.operations.people.absences import objection_to_stand_in
from engine.operations.people.leaving.seats import requests_seating, would_be_stuck
from engine.operations.site import Site
from engine.store.site.people import sole_admin_of
from engine.store.tables.drafts import ProcessRow
from engine.store.tables.people import Account, Member, ProcessRole
from engine.store.tables.requests import AbsenceRow
from engine.store.tables.versions import VersionRow

Kind = Literal["requests", "admin", "group", "draft", "version", "reports", "absence"]


class Dependent(NamedTuple):
    kind: Kind
    key: str = ""  # a group's, or the number of a version or an absence
    process: str = ""
    process_label: str = ""
    names: tuple[str, ...] = ()  # a group's label, the reports, or whoever is away
    requests: tuple[int, ...] = ()
    span: tuple[datetime, datetime] | None = None
    is_last: bool = False  # Nobody else who is active has this place.
    stranded: int = 0  # How many of the requests are stuck without the person.
    refused: int = 0  # How many of those, or of the people or absences, the successor cannot take.

    @property
    def id(self) -> str:
        return f"{self.kind}/{self.process}/{self.key}"


def dependents_of(
    site: Site, session: Session, actor: Actor, account: Account, successor: Account | None
) -> list[Dependent]:
    found = []
    for row in session.scalars(select(ProcessRow).order_by(ProcessRow.folded_key)).all():
        in_process = (
            *_requests(site, session, actor, row, account, successor),
            *_places(site, session, row, account),
            *_designs(site, session, row, account),
        )
        found += [each._replace(process=row.key, process_label=label_of(row)) for each in in_process]
    return [*found, *_reports(session, account, successor), *_absences(site, session, actor, account, successor)]


def _requests(
    site: Site, session: Session, actor: Actor, row: ProcessRow, account: Account, successor: Account | None
) -> Iterator[Dependent]:
    ids, stranded, refused = [], 0, 0
    for stored in requests_seating(site, session.connection(), row.id, account):
        ids.append(stored.id)
        if would_be_stuck(stored.situation, actor, account, None):
            stranded += 1
            refused += successor is not None and would_be_stuck(stored.situation, actor, account, successor)
    if ids:
        yield Dependent("requests", requests=tuple(sorted(ids)), stranded=stranded, refused=refused)


def _places(site: Site, session: Session, row: ProcessRow, account: Account) -> Iterator[Dependent]:
    if session.get(ProcessRole, (row.id, "admin", account.id)):
        yield Dependent("admin", is_last=row in sole_admin_of(session, account))
    groups = select(Member.folded_group).filter_by(process_id=row.id, user_id=account.id).order_by(Member.folded_group)
    for key in session.scalars(groups).all():
        people, group = site.people(session, row.id), Group(key)
        others = (people.named(group) & people.active) - {account.name}
        yield Dependent(
            "group", key, names=(target_words(site.draft(session, row).process, group),), is_last=not others
        )


def _designs(site: Site, session: Session, row: ProcessRow, account: Account) -> Iterator[Dependent]:
    if row.archived:
        return
    if names_user(site.draft(session, row).spec, account.name):
        yield Dependent("draft")
    latest = session.scalar(select(func.max(VersionRow.number)).filter_by(process_id=row.id))
    if latest and names_user(site.published(session.connection(), row.id, latest).spec, account.name):
        yield Dependent("version", str(latest))


def _reports(session: Session, account: Account, successor: Account | None) -> Iterator[Dependent]:
    reports = select(Account.name).filter_by(manager_id=account.id, active=True).order_by(Account.folded_name)
    if names := tuple(session.scalars(reports)):
        yield Dependent("reports", names=names, refused=int(successor is not None and successor.name in names))


def _absences(
    site: Site, session: Session, actor: Actor, account: Account, successor: Account | None
) -> Iterator[Dependent]:
    covered = select(AbsenceRow, Account).join(Account, AbsenceRow.user_id == Account.id)
    covered = covered.where(AbsenceRow.stand_in_id == account.id, AbsenceRow.ends > site.now(), Account.active)
    for row, away in session.execute(covered.order_by(AbsenceRow.id)):
        refused = int(bool(successor and objection_to_stand_in(actor, away, successor)))
        yield Dependent("absence", str(row.id), names=(away.name,), span=(row.begins, row.ends), refused=refused)
