"""A process's real people: the members of its groups, its admins and its testers."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from engine.definition.keys import fold, is_key
from engine.operations.access import Actor, audit, label_of, process_to_edit, process_to_test
from engine.operations.errors import Invalid
from engine.operations.people.accounts import account_named
from engine.operations.requests.reseating import changing_people
from engine.operations.site import Site
from engine.run.seats.people import People
from engine.store.site.people import load_role
from engine.store.tables.people import Account, Member, ProcessRole

Role = Literal["admin", "tester"]


class Roster(NamedTuple):
    people: People
    testers: frozenset[str]


def roster(site: Site, actor: Actor, key: str) -> Roster:
    with site.database.read_session() as session:
        row, _ = process_to_test(session, actor, key)
        return Roster(site.people(session, row.id), load_role(session, row.id, "tester"))


def find_user(site: Site, name: str) -> Actor | None:
    with site.database.read_session() as session:
        account = account_named(session, name)
        return Actor.of(account) if account else None


def _account(session: Session, name: str) -> Account:
    account = account_named(session, name)
    if account is None:
        raise Invalid(f"There is no user called {name[:60]}.", "name")
    return account


def _active_account(session: Session, name: str) -> Account:
    account = _account(session, name)
    if not account.active:
        raise Invalid(f"{account.name} is deactivated. A site admin can reactivate them.", "name")
    return account


def has_group(site: Site, actor: Actor, key: str, group: str) -> bool:
    with site.database.read_session() as session:
        return fold(group) in map(fold, site.draft(session, process_to_test(session, actor, key)[0]).spec.groups)


def add_members(
    site: Site, actor: Actor, key: str, group: str, names: Iterable[str], *, by_claim: bool = False
) -> None:
    """`by_claim` puts back someone whom sign-on had added, and may remove again."""
    with site.database.write_session() as session, changing_people(site, session, actor):
        row = process_to_edit(session, actor, key)
        groups = site.draft(session, row).spec.groups
        if fold(group) not in map(fold, groups):
            known = f"Its groups are {', '.join(groups)}." if groups else "It has no groups."
            raise Invalid(f"{label_of(row)} has no group {group[:60]}. {known}", "group")
        for account in (_active_account(session, name) for name in names):
            session.merge(Member(process_id=row.id, folded_group=fold(group), user_id=account.id, by_claim=by_claim))
            audit(session, actor, f"Added {account.name} to the group {group}", row.key)


def remove_member(site: Site, actor: Actor, key: str, group: str, name: str) -> bool:
    """Gives whether it was sign-on that had added them."""
    with site.database.write_session() as session, changing_people(site, session, actor):
        row, account = process_to_edit(session, actor, key), _account(session, name)
        if not is_key(group):
            raise Invalid(f"{label_of(row)} has no such group.", "group")
        removal = delete(Member).filter_by(process_id=row.id, folded_group=fold(group), user_id=account.id)
        by_claim = session.scalar(removal.returning(Member.by_claim))
        if by_claim is not None:
            audit(session, actor, f"Removed {account.name} from the group {group}", row.key)
        return bool(by_claim)


def grant_role(site: Site, actor: Actor, key: str, role: Role, names: Iterable[str]) -> None:
    with site.database.write_session() as session, changing_people(site, session, actor):
        row = process_to_edit(session, actor, key)
        for account in (_active_account(session, name) for name in names):
            session.merge(ProcessRole(process_id=row.id, role=role, user_id=account.id))
            audit(session, actor, f"Made {account.name} a process {role}", row.key)


def revoke_role(site: Site, actor: Actor, key: str, role: Role, name: str) -> None:
    with site.database.write_session() as session, changing_people(site, session, actor):
        row, account = process_to_edit(session, actor, key), _account(session, name)
        if role == "admin" and _is_last_admin(session, row.id, account):
            raise Invalid("A process keeps at least one admin who is active. Add another first.")
        session.execute(delete(ProcessRole).filter_by(process_id=row.id, role=role, user_id=account.id))
        audit(session, actor, f"{account.name} is no longer a process {role}", row.key)


def _is_last_admin(session: Session, process_id: int, account: Account) -> bool:
    admins = select(Account).join(ProcessRole).filter_by(process_id=process_id, role="admin")
    holders = session.scalars(admins).all()
    return account in holders and not any(other.active for other in holders if other is not account)
