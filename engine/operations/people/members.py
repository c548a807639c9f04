"""A process's real people: the members of its groups, its admins and its testers."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Literal, NamedTuple

from sqlalchemy import delete
from sqlalchemy.orm import Session

from engine.definition.keys import fold, is_key
from engine.definition.matrix import Matrix
from engine.definition.targets.cells import Scope, group_of, spelled, values_in
from engine.messages import list_of, say, sentences
from engine.operations.access import Actor, audit, label_of, process_to_edit, process_to_test
from engine.operations.errors import Invalid
from engine.operations.inputs import checking
from engine.operations.people.accounts import account_named, active_account, existing_account
from engine.operations.people.groups.placing import Placed, Placing, holder_named, load_placed
from engine.operations.people.users import role_change
from engine.operations.requests.reseating import changing_people
from engine.operations.site import Site
from engine.run.seats.people import People
from engine.store.site.people import load_role, sole_admin_of
from engine.store.tables.drafts import ProcessRow
from engine.store.tables.people import ProcessRole

Role = Literal["admin", "tester"]
_ROLES = {"admin": say("a process admin"), "tester": say("a process tester")}


class Membership(NamedTuple):
    """A user name or `team:NAME`. Without values, they join for every value, or leave the whole group."""

    name: str
    values: Scope | None = None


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


def matrix_in(site: Site, session: Session, row: ProcessRow, key: str, about: str) -> Matrix:
    """A group as the draft has it."""
    process = site.draft(session, row).process
    groups = process.groups
    if groups.spelling(key):
        return Matrix(process, key)
    missing = say("%(process)s has no group %(group)s.", process=label_of(row), group=key[:60])
    known = say("Its groups are %(groups)s.", groups=list_of(groups)) if groups else say("It has no groups.")
    raise Invalid(sentences(missing, known), about)


def has_group(site: Site, actor: Actor, key: str, group: str) -> bool:
    with site.database.read_session() as session:
        return fold(group) in map(fold, site.draft(session, process_to_test(session, actor, key)[0]).spec.groups)


def placed_in(site: Site, actor: Actor, key: str) -> Mapping[str, list[Placed]]:
    """The users and teams in each of a process's groups, by its folded key, as they were put there."""
    groups: defaultdict[str, list[Placed]] = defaultdict(list)
    with site.database.read_session() as session:
        for placed in sorted(load_placed(session, process_to_test(session, actor, key)[0].id)):
            groups[group_of(placed.cell)].append(placed)
    return groups


def open_matrix(site: Site, actor: Actor, key: str, group: str) -> Matrix:
    with site.database.read_session() as session:
        return matrix_in(site, session, process_to_test(session, actor, key)[0], group, "group")


@contextmanager
def _placing(site: Site, actor: Actor, key: str, group: str, *, adds: bool) -> Iterator[Placing]:
    """Members can be removed from a group that the draft no longer has."""
    with site.database.write_session() as session, changing_people(site, session, actor):
        row = process_to_edit(session, actor, key)
        if not adds and not is_key(group):
            raise Invalid(say("%(process)s has no such group.", process=label_of(row)), "group")
        matrix = (
            matrix_in(site, session, row, group, "group") if adds else Matrix(site.draft(session, row).process, group)
        )
        yield Placing(session, actor, row, matrix)


def _joining(placing: Placing, name: str, values: Scope | None) -> list[Placed]:
    holder = holder_named(placing.session, name, joining=True)
    with checking("values"):
        return [Placed(cell, holder) for cell in placing.matrix.cells(values or {})]


def _leaving(placing: Placing, name: str, values: Scope | None) -> list[Placed]:
    """The values need not be choices any more."""
    holder = holder_named(placing.session, name, joining=False)
    own = [placed for placed in placing.held if placed.holder == holder]
    if values is None:
        return own
    wanted = {fold(field): set(map(spelled, each)) for field, each in values.items()}
    in_cells = ((placed, values_in(placed.cell)) for placed in own)
    return [p for p, held in in_cells if held.keys() == wanted.keys() and all(held[f] in wanted[f] for f in held)]


def change_members(
    site: Site, actor: Actor, key: str, group: str, add: Iterable[Membership] = (), remove: Iterable[Membership] = ()
) -> None:
    """All or nothing, and the removals first."""
    with _placing(site, actor, key, group, adds=True) as placing:
        placing.remove(placed for each in remove for placed in _leaving(placing, *each))
        placing.add(placed for each in add for placed in _joining(placing, *each))


def add_members(
    site: Site,
    actor: Actor,
    key: str,
    group: str,
    names: Iterable[str],
    values: Scope | None = None,
    *,
    by_claim: bool = False,
) -> None:
    """`by_claim` puts back someone whom sign-on had added, and may remove again."""
    with _placing(site, actor, key, group, adds=True) as placing:
        placing.add((placed for name in names for placed in _joining(placing, name, values)), by_claim=by_claim)


def remove_member(site: Site, actor: Actor, key: str, group: str, name: str, values: Scope | None = None) -> bool:
    """Gives whether it was sign-on that had added them."""
    with _placing(site, actor, key, group, adds=False) as placing:
        return any(placing.remove(_leaving(placing, name, values)).values())


def settle_stray(site: Site, actor: Actor, key: str, group: str, cell: str, values: Scope | None) -> None:
    """Give the members of a cell these values too. Without any, take them out of it."""
    with _placing(site, actor, key, group, adds=True) as placing:
        own = [placed for placed in placing.held if placed.cell == cell]
        if values is None:
            placing.remove(own)
            return
        with checking("values"):
            cells = placing.matrix.cells(values)
        placing.add(Placed(new, placed.holder) for placed in own for new in cells)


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
