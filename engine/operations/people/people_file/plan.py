"""What a table of people would change on this site."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from engine.definition.keys import fold
from engine.definition.matrix import Matrix
from engine.definition.spec.settings import check_person_name
from engine.definition.targets.cells import cell_of
from engine.formats.errors import Problem
from engine.formats.importing.assembly import some_of
from engine.formats.importing.naming import identity
from engine.formats.tables.member_grid import EVERY_VALUE
from engine.formats.tables.people import PeopleTable, PersonRow
from engine.messages import say, sentences
from engine.operations.errors import Invalid
from engine.operations.inputs import checked_email, checked_line, checking
from engine.operations.people.teams.naming import checked_name, folded_name, team_in
from engine.operations.seen import fingerprint
from engine.operations.site import Site
from engine.run.seats.people import manager_circles
from engine.store.tables.drafts import GroupRow, ProcessRow
from engine.store.tables.people import Account, Member, Team, TeamMember


class Group(NamedTuple):
    process_id: int
    process_key: str
    key: str
    values: tuple[tuple[str, str], ...] = ()  # for a group with `per`, a field and its value

    @property
    def cell(self) -> str:
        return cell_of(self.key, self.values)

    def __str__(self) -> str:
        return f"{self.process_key}.{self.key}" + "".join(f"[{value}]" for _, value in self.values)


class Change(NamedTuple):
    """What one row does. A blank part stays as it is."""

    name: str
    is_new: bool
    display_name: str
    email: str
    manager: str
    joins: tuple[Group, ...]
    replaces: tuple[str, ...] = ("", "", "")  # the full name, address and manager that it overwrites
    teams: tuple[str, ...] = ()  # that they join


@dataclass
class Plan:
    changes: list[Change] = field(default_factory=list)
    unchanged: int = 0
    problems: list[Problem] = field(default_factory=list)
    ignored_columns: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # guesses, and what is allowed but seldom meant
    new_teams: list[str] = field(default_factory=list)
    encoding: str = ""  # empty where it cannot matter

    @property
    def fingerprint(self) -> str:
        return fingerprint(self.changes, self.new_teams)


class Planner:
    def __init__(self, site: Site, session: Session, table: PeopleTable) -> None:
        connection = session.connection()
        self._table = table
        self._matrix = cache(
            lambda id_, key: Matrix(site.draft(session, session.get_one(ProcessRow, id_)).process, key)
        )
        self._teams = dict(connection.execute(select(Team.folded_name, Team.name)).all())
        self._new_teams: dict[str, str] = {}
        teammates = select(TeamMember.user_id, Team.name).join(Team).where(~TeamMember.by_claim)
        self._teammates = {tuple(row) for row in connection.execute(teammates)}
        self._accounts = {row.folded_name: row for row in connection.execute(select(Account.__table__))}
        self._members = {
            tuple(row)
            for row in connection.execute(
                select(Member.user_id, Member.process_id, Member.folded_group).filter_by(by_claim=False)
            )
        }
        self._first_rows = {fold(row.name): row for row in reversed(table.rows)}
        self._names = {account.id: account.name for account in self._accounts.values()}
        self._addresses: defaultdict[str, list[str]] = defaultdict(list)
        addresses = {folded: account.email for folded, account in self._accounts.items()}
        addresses |= {folded: row.email for folded, row in self._first_rows.items() if row.email}
        for folded, email in addresses.items():
            self._addresses[fold(email)].append(folded)
        self._keys: defaultdict[str, list[Group]] = defaultdict(list)
        self._labels: defaultdict[str, list[Group]] = defaultdict(list)
        groups = select(ProcessRow.id, ProcessRow.key, GroupRow.key, GroupRow.settings).join(GroupRow)
        for process_id, process, key, settings in connection.execute(groups):
            for prefix in ("", f"{process}."):
                self._keys[fold(prefix + key)].append(Group(process_id, process, key))
                for name in {identity(prefix + key), identity(prefix + settings.get("label", key))}:
                    self._labels[name].append(Group(process_id, process, key))

    def plan(self) -> Plan:
        plan = Plan(ignored_columns=self._table.ignored_columns)
        if (source := self._table.source) and not source.text.isascii():
            plan.encoding, plan.notes = source.encoding, source.notes
        for row in self._table.rows:
            try:
                change = self._change(row)
            except Invalid as error:
                plan.problems.append(Problem(row.line, str(error)))
                continue
            if change.is_new or change.display_name or change.email or change.manager or change.joins or change.teams:
                plan.changes.append(change)
            else:
                plan.unchanged += 1
        plan.new_teams = list(self._new_teams.values())
        plan.notes += self._remarks(plan.changes)
        return plan

    def _remarks(self, changes: list[Change]) -> Iterator[str]:
        if self._table.unread_sheets:
            yield say("Only the first sheet is read, and not %(names)s.", names=some_of(self._table.unread_sheets))
        if self._new_teams:
            yield say("These teams are new: %(names)s.", names=some_of(list(self._new_teams.values())))
        inactive = {account.name for account in self._accounts.values() if not account.active}
        if names := [change.name for change in changes if change.name in inactive]:
            yield say("These people are deactivated, and stay so: %(names)s.", names=some_of(names))
        if names := [change.manager for change in changes if change.manager in inactive]:
            yield say("Requests that need these deactivated managers will be stuck: %(names)s.", names=some_of(names))
        managers = {each.name: self._names[each.manager_id] for each in self._accounts.values() if each.manager_id}
        given = {change.name: change.manager for change in changes if change.manager}
        for circle in (each for each in manager_circles(managers | given, given) if given.keys() & each):
            yield say("These people would manage each other in a circle: %(names)s.", names=some_of(circle))

    def _change(self, row: PersonRow) -> Change:
        with checking("name"):
            check_person_name(row.name)
        if (first := self._first_rows[fold(row.name)]) is not row:
            twice = say("%(name)s is in row %(row)s already.", name=row.name, row=first.line)
            raise Invalid(sentences(twice, say("Put all of a person's groups in one cell.")))
        display_name, email = checked_line(row.display_name, "display_name"), checked_email(row.email)
        manager = self._manager(row)
        groups = tuple(dict.fromkeys(group for text in row.groups for group in self._cells(text)))
        teams = tuple(dict.fromkeys(map(self._team, row.teams)))
        account = self._accounts.get(fold(row.name))
        if account is None:
            return Change(row.name, True, display_name, email, manager, groups, teams=teams)
        stored = account.display_name, account.email, self._names.get(account.manager_id, "")
        pairs = list(zip((display_name, email, manager), stored, strict=True))
        display_name, email, manager = ("" if new == old else new for new, old in pairs)
        joins = tuple(group for group in groups if (account.id, group.process_id, group.cell) not in self._members)
        replaced = tuple(old if new not in ("", old) else "" for new, old in pairs)
        teams = tuple(team for team in teams if (account.id, team) not in self._teammates)
        return Change(account.name, False, display_name, email, manager, joins, replaced, teams)

    def _team(self, text: str) -> str:
        name = checked_name(team_in(text) or text)
        return self._teams.get(folded_name(name)) or self._new_teams.setdefault(folded_name(name), name)

    def _cells(self, text: str) -> list[Group]:
        """`OWNERS[Sales|Legal][*]` has a pair of brackets for each field that the group is kept per."""
        name, bracket, rest = text.partition("[")
        if not bracket or not rest.endswith("]"):
            return self._groups(text)
        if not (fold(name.strip()) in self._keys or identity(name) in self._labels) and identity(text) in self._labels:
            return self._groups(text)
        *others, group = self._groups(name.strip())
        matrix, given = self._matrix(group.process_id, group.key), rest[:-1].split("][")
        if len(given) > len(matrix.fields):
            raise Invalid(
                say("“%(text)s” has more brackets than %(group)s has fields.", text=text[:60], group=matrix.label)
            )
        scope = {
            key: [values] if matrix.choice(key, values) else values.split("|")
            for key, values in zip(matrix.fields, given, strict=False)
            if values.strip() != EVERY_VALUE
        }
        with checking("groups"):
            return [*others, *(group._replace(values=tuple(matrix.values_of(c).items())) for c in matrix.cells(scope))]

    def _manager(self, row: PersonRow) -> str:
        if not row.manager:
            return ""
        folded = fold(row.manager)
        found = [folded] if folded in self._accounts or folded in self._first_rows else self._addresses.get(folded, [])
        if len(found) != 1:
            who = {"manager": row.manager[:60], "names": some_of(found)}
            shared = say("%(names)s share the address %(manager)s. Write the manager's user name.", **who)
            unknown = say("The manager “%(manager)s” is not a user name or address, here or in this file.", **who)
            raise Invalid(shared if found else unknown)
        if found == [fold(row.name)]:
            raise Invalid(say("%(name)s cannot be their own manager.", name=row.name))
        return (self._accounts.get(found[0]) or self._first_rows[found[0]]).name

    def _groups(self, text: str) -> list[Group]:
        """One group by its key or label, or else several keys between spaces."""
        words = text.split()
        match self._keys.get(fold(text)) or self._labels.get(identity(text), []):
            case [group]:
                return [group]
            case [] if len(words) > 1 and all(fold(word) in self._keys for word in words):
                return [group for word in words for group in self._groups(word)]
            case []:
                why = say("No process has a group “%(text)s”. Write its name or key, or PROCESS.GROUP.", text=text[:60])
            case several:
                named = {"text": text, "example": str(several[0])}
                why = say("Several processes have the group %(text)s. Say which, like %(example)s.", **named)
        raise Invalid(why)
