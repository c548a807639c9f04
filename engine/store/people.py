"""Loading the people of a process as the step wants them."""

from collections import defaultdict

from sqlalchemy import select
from sqlalchemy.orm import Session

from engine.run.people import People
from engine.store.tables.people import Account, Member, ProcessRole


def load_everyone(session: Session) -> People:
    """What all processes share."""
    columns = select(Account.id, Account.name, Account.display_name, Account.active, Account.manager_id)
    accounts = session.connection().execute(columns).all()
    names = {account.id: account.name for account in accounts}
    return People(
        active=frozenset(account.name for account in accounts if account.active),
        managers={account.name: names[account.manager_id] for account in accounts if account.manager_id},
        display_names={account.name: account.display_name for account in accounts if account.display_name},
    )


def load_groups(session: Session, process_id: int) -> dict[str, frozenset[str]]:
    groups: defaultdict[str, set[str]] = defaultdict(set)
    members = select(Member.folded_group, Account.name).join(Account).where(Member.process_id == process_id)
    for group, name in session.connection().execute(members):
        groups[group].add(name)
    return {group: frozenset(names) for group, names in groups.items()}


def load_role(session: Session, process_id: int, role: str) -> frozenset[str]:
    holders = select(Account.name).join(ProcessRole).filter_by(process_id=process_id, role=role)
    return frozenset(session.scalars(holders))
