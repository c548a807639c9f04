"""Adding and updating people from a table. It only adds: a blank cell changes nothing, and nobody leaves a group."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import insert, select, update
from sqlalchemy.orm import Session

from engine.definition.keys import fold
from engine.definition.settings import check_person_name
from engine.formats.errors import FileError, Problem
from engine.formats.people_table import PeopleTable, PersonRow, read_people
from engine.operations.access import Actor, require_site_admin
from engine.operations.errors import Invalid
from engine.operations.inputs import checked_email, checked_line, checking
from engine.operations.site import Site
from engine.store import counters
from engine.store.outbox import enqueue_links
from engine.store.password_links import void_links
from engine.store.site_settings import load_settings
from engine.store.tables.drafts import GroupRow, ProcessRow
from engine.store.tables.people import Account, Member
from engine.store.tables.site import AuditEntry


class Group(NamedTuple):
    process_id: int
    process_key: str
    key: str

    def __str__(self) -> str:
        return f"{self.process_key}.{self.key}"


class Change(NamedTuple):
    """What one row does. A blank part stays as it is."""

    name: str
    is_new: bool
    display_name: str
    email: str
    manager: str
    joins: tuple[Group, ...]


@dataclass
class Plan:
    changes: list[Change] = field(default_factory=list)
    unchanged: int = 0
    problems: list[Problem] = field(default_factory=list)
    ignored_columns: list[str] = field(default_factory=list)


def preview_people(site: Site, actor: Actor, content: bytes, filename: str) -> Plan:
    require_site_admin(actor)
    try:
        table = read_people(content, filename)
    except FileError as error:
        return Plan(problems=list(error.problems))
    with site.database.read() as session:
        return _Planner(session, table).plan()


def import_people(site: Site, actor: Actor, content: bytes, filename: str, *, invite: bool = False) -> Plan:
    """All or nothing. With `invite`, and mail set up, each new person who has an address is mailed an invitation."""
    require_site_admin(actor)
    try:
        table = read_people(content, filename)
    except FileError as error:
        raise _refusal(error.problems[0]) from None
    with site.database.write() as session:
        counters.advance(session, "people")
        plan = _Planner(session, table).plan()
        if plan.problems:
            raise _refusal(plan.problems[0])
        _apply(session, actor, plan.changes, site.now())
        if invite and load_settings(session.connection()).smtp:
            newcomers = [change.name for change in plan.changes if change.is_new and change.email]
            enqueue_links(session.connection(), "invitation", newcomers, site.now())
        return plan


def _refusal(problem: Problem) -> Invalid:
    return Invalid(f"Nothing was imported. {f'Row {problem.line}: ' if problem.line else ''}{problem.message}")


class _Planner:
    def __init__(self, session: Session, table: PeopleTable) -> None:
        connection = session.connection()
        self._table = table
        self._accounts = {row.folded_name: row for row in connection.execute(select(Account.__table__))}
        self._members = {
            tuple(row)
            for row in connection.execute(
                select(Member.user_id, Member.process_id, Member.folded_group).filter_by(by_claim=False)
            )
        }
        self._first_rows = {fold(row.name): row for row in reversed(table.rows)}
        self._groups: defaultdict[str, list[Group]] = defaultdict(list)
        for row in connection.execute(select(ProcessRow.id, ProcessRow.key, GroupRow.key).join(GroupRow)):
            group = Group(*row)
            self._groups[fold(str(group))].append(group)
            self._groups[fold(group.key)].append(group)

    def plan(self) -> Plan:
        plan = Plan(ignored_columns=self._table.ignored_columns)
        for row in self._table.rows:
            try:
                change = self._change(row)
            except Invalid as error:
                plan.problems.append(Problem(row.line, str(error)))
                continue
            if change.is_new or change.display_name or change.email or change.manager or change.joins:
                plan.changes.append(change)
            else:
                plan.unchanged += 1
        return plan

    def _change(self, row: PersonRow) -> Change:
        with checking("name"):
            check_person_name(row.name)
        if (first := self._first_rows[fold(row.name)]) is not row:
            raise Invalid(f"{row.name} is in row {first.line} already. Put all of a person's groups in one cell.")
        display_name, email = checked_line(row.display_name, "display_name"), checked_email(row.email)
        manager, groups = self._manager(row), tuple(dict.fromkeys(map(self._group, row.groups)))
        account = self._accounts.get(fold(row.name))
        if account is None:
            return Change(row.name, True, display_name, email, manager, groups)
        known_manager = self._accounts.get(fold(manager))
        return Change(
            account.name,
            False,
            "" if display_name == account.display_name else display_name,
            "" if email == account.email else email,
            "" if known_manager and known_manager.id == account.manager_id else manager,
            tuple(group for group in groups if (account.id, group.process_id, fold(group.key)) not in self._members),
        )

    def _manager(self, row: PersonRow) -> str:
        if not row.manager:
            return ""
        if fold(row.manager) == fold(row.name):
            raise Invalid(f"{row.name} cannot be their own manager.")
        manager = self._accounts.get(fold(row.manager)) or self._first_rows.get(fold(row.manager))
        if manager is None:
            raise Invalid(f"The manager “{row.manager[:60]}” is not a user name, here or in this file.")
        return manager.name

    def _group(self, text: str) -> Group:
        match self._groups.get(fold(text), []):
            case [group]:
                return group
            case []:
                raise Invalid(f"No process has a group “{text[:60]}”. Write its key, as GROUP or PROCESS.GROUP.")
            case several:
                raise Invalid(f"Several processes have the group {text}. Say which, like {several[0]}.")


def _apply(session: Session, actor: Actor, changes: list[Change], now: datetime) -> None:
    if new := [{"name": change.name, "folded_name": fold(change.name)} for change in changes if change.is_new]:
        session.execute(insert(Account), new)
    ids = dict(session.execute(select(Account.name, Account.id)).all())
    details, members = [], []
    for change in changes:
        user_id = ids[change.name]
        values = {"display_name": change.display_name, "email": change.email, "manager_id": ids.get(change.manager)}
        if given := {column: value for column, value in values.items() if value}:
            details.append({"id": user_id, **given})
        members += [{"user_id": user_id, "process_id": g.process_id, "folded_group": fold(g.key)} for g in change.joins]
    if moved := [change.name for change in changes if change.email and not change.is_new]:
        void_links(session.connection(), *moved)
    if details:
        session.execute(update(Account), sorted(details, key=list))  # Rows with the same columns share a statement.
    by_claim = select(Member.user_id, Member.process_id, Member.folded_group).filter_by(by_claim=True)
    claimed = {tuple(row) for row in session.execute(by_claim)}
    if adopted := [member | {"by_claim": False} for member in members if tuple(member.values()) in claimed]:
        session.execute(update(Member), adopted)  # so that sign-on no longer removes them
    if joining := [member for member in members if tuple(member.values()) not in claimed]:
        session.execute(insert(Member), joining)
    if entries := [{"at": now, "user_id": actor.id, "summary": _summary(change)} for change in changes]:
        session.execute(insert(AuditEntry), entries)


def _summary(change: Change) -> str:
    parts = [
        change.display_name and "full name",
        change.email and "email address",
        change.manager and f"manager {change.manager}",
        *(f"group {group}" for group in change.joins),
    ]
    what = ", ".join(filter(None, parts))
    return f"{'Added' if change.is_new else 'Changed'} {change.name} from a table{what and f': {what}'}"
