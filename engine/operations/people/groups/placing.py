"""Putting users and teams into the cells of one group, and taking them out."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

from sqlalchemy import bindparam, delete, false, insert, select
from sqlalchemy.orm import Session

from engine.definition.keys import fold
from engine.definition.matrix import Matrix
from engine.definition.targets.cells import group_of
from engine.messages import list_of, say
from engine.operations.access import Actor, audit
from engine.operations.people.accounts import active_account, existing_account
from engine.operations.people.teams.naming import existing_team, team_in
from engine.store.site.settings import TEAM
from engine.store.tables.drafts import ProcessRow
from engine.store.tables.people import Account, GroupTeam, Member, Team


class Holder(NamedTuple):
    """A member of a group: a user or a team."""

    is_team: bool
    name: str
    id: int

    def __str__(self) -> str:
        return TEAM + self.name if self.is_team else self.name


class Placed(NamedTuple):
    cell: str
    holder: Holder


def holder_named(session: Session, text: str, *, joining: bool) -> Holder:
    """A user name, or `team:NAME`."""
    if (name := team_in(text)) is not None:
        team = existing_team(session, name, "name")
        return Holder(True, team.name, team.id)
    account = (active_account if joining else existing_account)(session, text, "name")
    return Holder(False, account.name, account.id)


def load_placed(session: Session, process_id: int) -> dict[Placed, bool]:
    """In all of a process's groups, each with whether it was sign-on that did it."""
    users = select(Member.folded_group, Account.name, Account.id, Member.by_claim).join(Account)
    teams = select(GroupTeam.folded_group, Team.name, Team.id, false()).join(Team)
    queries = users.where(Member.process_id == process_id), teams.where(GroupTeam.process_id == process_id)
    return {
        Placed(cell, Holder(is_team, name, id_)): by_claim
        for is_team, query in zip((False, True), queries, strict=True)
        for cell, name, id_, by_claim in session.connection().execute(query)
    }


class Placing:
    """Use it within `changing_people`."""

    def __init__(self, session: Session, actor: Actor, row: ProcessRow, matrix: Matrix) -> None:
        self.session, self.actor, self.row, self.matrix = session, actor, row, matrix
        everyone, key = load_placed(session, row.id), fold(matrix.key)
        self.held = {placed: by_claim for placed, by_claim in everyone.items() if group_of(placed.cell) == key}

    def add(self, wanted: Iterable[Placed], *, by_claim: bool = False) -> list[Placed]:
        """Gives those that are new. Adding by hand someone whom sign-on had added makes them stay."""
        changed = [placed for placed in dict.fromkeys(wanted) if self.held.get(placed) is not by_claim]
        new = [placed for placed in changed if placed not in self.held]
        self._delete([placed for placed in changed if placed in self.held])
        for table, rows in self._rows(changed):
            self.session.execute(
                insert(table), [row | {"by_claim": by_claim} for row in rows] if table is Member else rows
            )
        self.held |= dict.fromkeys(changed, by_claim)
        for holder, group in self._by_holder(changed):
            user = say("Added %(name)s to the group %(group)s", name=holder.name, group=group)
            team = say("Added the team %(team)s to the group %(group)s", team=holder.name, group=group)
            audit(self.session, self.actor, team if holder.is_team else user, self.row.key)
        return new

    def remove(self, unwanted: Iterable[Placed]) -> dict[Placed, bool]:
        """Gives those that there were, as in `held`."""
        gone = {placed: self.held.pop(placed) for placed in list(unwanted) if placed in self.held}
        self._delete(list(gone))
        for holder, group in self._by_holder(gone):
            user = say("Removed %(name)s from the group %(group)s", name=holder.name, group=group)
            team = say("Removed the team %(team)s from the group %(group)s", team=holder.name, group=group)
            audit(self.session, self.actor, team if holder.is_team else user, self.row.key)
        return gone

    def _delete(self, placed: list[Placed]) -> None:
        for table, rows in self._rows(placed):
            each = (table.__table__.c[name] == bindparam(name) for name in rows[0])
            self.session.connection().execute(delete(table).where(*each), rows)

    def _rows(self, placed: list[Placed]) -> Iterable[tuple[type[Member | GroupTeam], list[dict[str, Any]]]]:
        for table, column, is_team in ((Member, "user_id", False), (GroupTeam, "team_id", True)):
            own = ((cell, holder.id) for cell, holder in placed if holder.is_team == is_team)
            if rows := [{"process_id": self.row.id, "folded_group": cell, column: id_} for cell, id_ in own]:
                yield table, rows

    def _by_holder(self, placed: Iterable[Placed]) -> Iterable[tuple[Holder, str]]:
        values: defaultdict[Holder, list[str]] = defaultdict(list)
        for cell, holder in placed:
            values[holder].append(self.matrix.words(cell))
        for holder, words in values.items():
            some = say("%(group)s for %(values)s", group=self.matrix.key, values=list_of(words, most=50))
            yield holder, some if all(words) else self.matrix.key
