"""What depends on one person: the list that a site admin sees before handing it on. It holds no request's content."""

from collections.abc import Iterator
from datetime import datetime
from itertools import groupby
from typing import Literal, NamedTuple

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from engine.definition.editing.renaming import names_user
from engine.definition.matrix import Matrix
from engine.definition.targets import Group
from engine.definition.targets.cells import cells_fitting, group_of, values_in
from engine.definition.words.parts import target_words
from engine.messages import list_of, say
from engine.operations.access import Actor, label_of
from engine.operations.people.absences import objection_to_stand_in
from engine.operations.people.leaving.seats import requests_seating, would_be_stuck
from engine.operations.site import Site
from engine.store.tables.drafts import ProcessRow
from engine.store.tables.people import Account, Member, Team, TeamMember
from engine.store.tables.requests import AbsenceRow
from engine.store.tables.versions import VersionRow

Kind = Literal["requests", "admin", "group", "draft", "version", "team", "reports", "absence"]


class Dependent(NamedTuple):
    kind: Kind
    key: str = ""  # a group's, or the number of a version, a team or an absence
    process: str = ""
    process_label: str = ""
    names: tuple[str, ...] = ()  # a group's label, a team's name, the reports, or whoever is away
    requests: tuple[int, ...] = ()
    span: tuple[datetime, datetime] | None = None
    is_last: bool = False  # Nobody else who is active has this place.
    stranded: int = 0  # How many of the requests are stuck without the person.
    refused: int = 0  # How many of those, or of the people or absences, the successor cannot take.

    @property
    def id(self) -> str:
        return f"{self.kind}/{self.process}/{self.key}"


class Succession(NamedTuple):
    """The `actor` looks into `account` leaving, perhaps with a successor."""

    site: Site
    session: Session
    actor: Actor
    account: Account
    heir: Account | None

    def dependents(self) -> list[Dependent]:
        found = []
        for row in self.session.scalars(select(ProcessRow).order_by(ProcessRow.folded_key)).all():
            in_process = (*self._requests(row), *self._places(row), *self._designs(row))
            found += [each._replace(process=row.key, process_label=label_of(row)) for each in in_process]
        return [*found, *self._teams(), *self._reports(), *self._absences()]

    def _requests(self, row: ProcessRow) -> Iterator[Dependent]:
        site, session, actor, account, heir = self
        ids, stranded, refused = [], 0, 0
        for stored in requests_seating(site, session.connection(), row.id, account):
            ids.append(stored.id)
            if would_be_stuck(stored.situation, actor, account, None):
                stranded += 1
                refused += heir is not None and would_be_stuck(stored.situation, actor, account, heir)
        if ids:
            yield Dependent("requests", requests=tuple(sorted(ids)), stranded=stranded, refused=refused)

    def _places(self, row: ProcessRow) -> Iterator[Dependent]:
        people, name = self.site.people(self.session, row.id), self.account.name
        others = people.active - {name}
        if name in people.admins:
            yield Dependent("admin", is_last=not people.admins & others)
        own = select(Member.folded_group).filter_by(process_id=row.id, user_id=self.account.id)
        for key, held in groupby(sorted(self.session.scalars(own), key=lambda cell: (group_of(cell), cell)), group_of):
            process, cells = self.site.draft(self.session, row).process, list(held)
            label, values = target_words(process, Group(key)), list(map(Matrix(process, key).words, cells))
            if all(values):
                label = say("%(group)s for %(values)s", group=label, values=list_of(values, most=10))
            wider = (cells_fitting(key, tuple(values_in(cell).items())) for cell in cells)
            is_last = any(all(people.members(cell).isdisjoint(others) for cell in each) for each in wider)
            yield Dependent("group", key, names=(label,), is_last=is_last)

    def _teams(self) -> Iterator[Dependent]:
        others = select(TeamMember.team_id).join(Account).where(Account.active, Account.id != self.account.id)
        own = select(Team.id, Team.name, Team.id.not_in(others.correlate(None))).join(TeamMember)
        for id_, name, is_last in self.session.execute(
            own.filter_by(user_id=self.account.id).order_by(Team.folded_name)
        ):
            yield Dependent("team", str(id_), names=(name,), is_last=is_last)

    def _designs(self, row: ProcessRow) -> Iterator[Dependent]:
        if row.archived:
            return
        site, session, name = self.site, self.session, self.account.name
        if names_user(site.draft(session, row).spec, name):
            yield Dependent("draft")
        latest = session.scalar(select(func.max(VersionRow.number)).filter_by(process_id=row.id))
        if latest and names_user(site.published(session.connection(), row.id, latest).spec, name):
            yield Dependent("version", str(latest))

    def _reports(self) -> Iterator[Dependent]:
        reports = select(Account.name).filter_by(manager_id=self.account.id, active=True).order_by(Account.folded_name)
        if names := tuple(self.session.scalars(reports)):
            yield Dependent("reports", names=names, refused=int(self.heir is not None and self.heir.name in names))

    def _absences(self) -> Iterator[Dependent]:
        site, session, actor, account, heir = self
        covered = select(AbsenceRow, Account).join(Account, AbsenceRow.user_id == Account.id)
        covered = covered.where(AbsenceRow.stand_in_id == account.id, AbsenceRow.ends > site.now(), Account.active)
        for row, away in session.execute(covered.order_by(AbsenceRow.id)):
            refused = int(bool(heir and objection_to_stand_in(actor, away, heir)))
            yield Dependent("absence", str(row.id), names=(away.name,), span=(row.begins, row.ends), refused=refused)
