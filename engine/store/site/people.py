"""Loading the people of a process as the step wants them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from sqlalchemy import Connection, select
from sqlalchemy.orm import Session

from engine.definition.keys import fold
from engine.run.seats.people import Absence, People
from engine.store.site.memberships import memberships
from engine.store.tables.drafts import ProcessRow
from engine.store.tables.people import Account, ProcessRole
from engine.store.tables.requests import AbsenceRow


def load_everyone(connection: Connection) -> People:
    """What all processes share."""
    columns = select(Account.id, Account.name, Account.display_name, Account.active, Account.manager_id)
    accounts = connection.execute(columns).all()
    names = {account.id: account.name for account in accounts}
    absences = select(AbsenceRow.user_id, AbsenceRow.stand_in_id, AbsenceRow.begins, AbsenceRow.ends)
    away = connection.execute(absences).all()
    return People(
        active=frozenset(account.name for account in accounts if account.active),
        managers={account.name: names[account.manager_id] for account in accounts if account.manager_id},
        # One that names an account newer than those just read comes with a counter that is newer too.
        absences=tuple(
            Absence(names[a], names[b], begins, ends) for a, b, begins, ends in away if {a, b} <= names.keys()
        ),
        display_names={account.name: account.display_name for account in accounts if account.display_name},
    )


def in_process(connection: Connection, everyone: People, process_id: int) -> People:
    groups, admins = load_groups(connection, process_id), load_role(connection, process_id, "admin")
    return replace(everyone, groups=groups, admins=admins)


def load_groups(connection: Connection, process_id: int) -> dict[str, frozenset[str]]:
    groups: defaultdict[str, set[str]] = defaultdict(set)
    members = memberships(process_id=process_id).subquery()
    for group, name in connection.execute(
        select(members.c.folded_group, Account.name).join(Account, Account.id == members.c.user_id)
    ):
        groups[group].add(name)
    return {group: frozenset(names) for group, names in groups.items()}


def load_role(session: Session | Connection, process_id: int, role: str) -> frozenset[str]:
    holders = select(Account.name).join(ProcessRole).filter_by(process_id=process_id, role=role)
    return frozenset(session.scalars(holders))


def sole_admin_of(session: Session, account: Account) -> Sequence[ProcessRow]:
    """The processes that this person is an admin of, and nobody else who is active."""
    admins = select(ProcessRole.process_id).filter_by(role="admin")
    others = admins.join(Account).where(Account.active, Account.id != account.id)
    own = ProcessRow.id.in_(admins.filter_by(user_id=account.id))
    return session.scalars(select(ProcessRow).where(own, ProcessRow.id.not_in(others)).order_by(ProcessRow.id)).all()


class Places(NamedTuple):
    """One person's groups, as (process, cell), the processes that they are an admin of, and whom they manage."""

    groups: list[tuple[int, str]]
    admin_of: list[int]
    reports: list[str]


def load_places(connection: Connection, name: str) -> Places:
    user = select(Account.id).filter_by(folded_name=fold(name)).correlate(None).scalar_subquery()
    return Places(
        list({(process_id, cell) for process_id, cell, _ in connection.execute(memberships(user_id=user))}),
        list(connection.scalars(select(ProcessRole.process_id).filter_by(user_id=user, role="admin"))),
        list(connection.scalars(select(Account.name).filter_by(manager_id=user))),
    )
