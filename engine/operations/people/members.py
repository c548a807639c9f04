"""A process's real people: the members of its groups, its admins and its testers."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from sqlalchemy import delete
from sqlalchemy.orm import Session

from engine.definition.keys import KeyMap, fold, is_key
from engine.messages import list_of, say, sentences
from engine.operations.access import Actor, audit, label_of, process_to_edit, process_to_test
from engine.operations.errors import Invalid
from engine.operations.people.accounts import account_named, active_account, existing_account
from engine.operations.people.users import role_change
from engine.operations.requests.reseating import changing_people
from engine.operations.site import Site
from engine.run.seats.people import People
from engine.store.site.people import load_role, sole_admin_of
from engine.store.tables.drafts import ProcessRow
from engine.store.tables.people import Member, ProcessRole

Role = Literal["admin", "tester"]
_ROLES = {"admin": say("a process admin"), "tester": say("a process tester")}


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


def group_in(site: Site, session: Session, row: ProcessRow, key: str, about: str) -> str:
    """Its key, as the draft spells it."""
    groups = KeyMap(site.draft(session, row).spec.groups)
    if spelling := groups.spelling(key):
        return spelling
    missing = say("%(process)s has no group %(group)s.", process=label_of(row), group=key[:60])
    known = say("Its groups are %(groups)s.", groups=list_of(groups)) if groups else say("It has no groups.")
    raise Invalid(sentences(missing, known), about)


def has_group(site: Site, actor: Actor, key: str, group: str) -> bool:
    with site.database.read_session() as session:
        return fold(group) in map(fold, site.draft(session, process_to_test(session, actor, key)[0]).spec.groups)


def add_members(
    site: Site, actor: Actor, key: str, group: str, names: Iterable[str], *, by_claim: bool = False
) -> None:
    """`by_claim` puts back someone whom sign-on had added, and may remove again."""
    with site.database.write_session() as session, changing_people(site, session, actor):
        row = process_to_edit(session, actor, key)
        group_in(site, session, row, group, "group")
        for account in (active_account(session, name, "name") for name in names):
            session.merge(Member(process_id=row.id, folded_group=fold(group), user_id=account.id, by_claim=by_claim))
            summary = say("Added %(name)s to the group %(group)s", name=account.name, group=group)
            audit(session, actor, summary, row.key)


def remove_member(site: Site, actor: Actor, key: str, group: str, name: str) -> bool:
    """Gives whether it was sign-on that had added them."""
    with site.database.write_session() as session, changing_people(site, session, actor):
        row, account = process_to_edit(session, actor, key), existing_account(session, name, "name")
        if not is_key(group):
            raise Invalid(say("%(process)s has no such group.", process=label_of(row)), "group")
        removal = delete(Member).filter_by(process_id=row.id, folded_group=fold(group), user_id=account.id)
        by_claim = session.scalar(removal.returning(Member.by_claim))
        if by_claim is not None:
            summary = say("Removed %(name)s from the group %(group)s", name=account.name, group=group)
            audit(session, actor, summary, row.key)
        return bool(by_claim)


def grant_role(site: Site, actor: Actor, key: str, role: Role, names: Iterable[str]) -> None:
    with site.database.write_session() as session, changing_people(site, session, actor):
        row = process_to_edit(session, actor, key)
        for account in (active_account(session, name, "name") for name in names):
            session.merge(ProcessRole(process_id=row.id, role=role, user_id=account.id))
            audit(session, actor, role_change(account.name, _ROLES[role], given=True), row.key)


def revoke_role(site: Site, actor: Actor, key: str, role: Role, name: str) -> None:
    with site.database.write_session() as session, changing_people(site, session, actor):
        row, account = process_to_edit(session, actor, key), existing_account(session, name, "name")
        if role == "admin" and row in sole_admin_of(session, account):
            raise Invalid(say("A process keeps at least one admin who is active. Add another first."))
        session.execute(delete(ProcessRole).filter_by(process_id=row.id, role=role, user_id=account.id))
        audit(session, actor, role_change(account.name, _ROLES[role], given=False), row.key)
