"""Deactivating someone, and handing what depends on them to a successor."""

from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from engine.definition.editing.replacing_users import with_user_replaced
from engine.definition.spec.places import Place
from engine.operations.access import Actor, audit, process_to_edit, require_site_admin
from engine.operations.designs.designing import Designing, designing
from engine.operations.errors import Invalid
from engine.operations.people.accounts import active_account, existing_account
from engine.operations.people.leaving.dependents import Dependent, dependents_of
from engine.operations.people.leaving.seats import hand_seats_on
from engine.operations.people.users import switch_account
from engine.operations.requests.reseating import changing_people
from engine.operations.seen import fingerprint, require_as_seen
from engine.operations.site import Site
from engine.store.database import counters
from engine.store.tables.people import Account, Member, ProcessRole
from engine.store.tables.requests import AbsenceRow

_CHANGED = "Nothing was done yet: the list has changed, or the successor cannot take all of it. Check it, then confirm."


class Leaving(NamedTuple):
    dependents: list[Dependent]
    is_active: bool = True

    @property
    def seen(self) -> str:
        """The same for every successor who can take all of it."""
        return fingerprint(self)


def _successor(session: Session, account: Account, name: str | None) -> Account | None:
    successor = active_account(session, name, "successor") if name else None
    if successor is account:
        raise Invalid("Nobody is their own successor. Choose someone else.", "successor")
    return successor


def preview_leaving(site: Site, actor: Actor, name: str, successor: str | None = None) -> Leaving:
    require_site_admin(actor)
    with site.database.read_session() as session:
        account = existing_account(session, name)
        heir = _successor(session, account, successor)
        return Leaving(dependents_of(site, session, actor, account, heir), account.active)


def deactivate(
    site: Site, actor: Actor, name: str, successor: str | None, chosen: Collection[str], seen: str | None = None
) -> None:
    """The successor takes the dependents whose ids are `chosen`. The person may be deactivated already."""
    require_site_admin(actor)
    with designing(site, actor) as work:
        session = work.session
        counters.lock(session, "people")
        account = existing_account(session, name)
        heir = _successor(session, account, successor)
        leaving = Leaving(dependents_of(site, session, actor, account, heir), account.active)
        require_as_seen(seen, leaving.seen, _CHANGED)
        handed = [dependent for dependent in leaving.dependents if dependent.id in chosen]
        if heir:
            # While the person still has them, so that each request's history says where the seat came from.
            seats = (request_id for dependent in handed for request_id in dependent.requests)
            hand_seats_on(site, session.connection(), actor, account, heir, seats)
        with changing_people(site, session, actor):
            if heir:
                for dependent in handed:
                    _hand_on(work, dependent, account, heir)
            switch_account(session, actor, account, active=False)


def _hand_on(work: Designing, dependent: Dependent, account: Account, heir: Account) -> None:
    if dependent.kind == "reports":
        _hand_on_reports(work.session, work.actor, account, heir)
    elif dependent.kind == "absence" and not dependent.refused:
        work.session.get_one(AbsenceRow, int(dependent.key)).stand_in_id = heir.id
        summary = f"Made {heir.name} the stand-in of {dependent.names[0]} in place of {account.name}"
        audit(work.session, work.actor, summary)
    elif dependent.process:
        _hand_on_in_process(work, dependent, account, heir)


def _hand_on_reports(session: Session, actor: Actor, account: Account, heir: Account) -> None:
    reports = select(Account).filter_by(manager_id=account.id, active=True).where(Account.id != heir.id)
    for report in session.scalars(reports).all():
        report.manager_id = heir.id
        audit(session, actor, f"Made {heir.name} the manager of {report.name} in place of {account.name}")


def _hand_on_in_process(work: Designing, dependent: Dependent, account: Account, heir: Account) -> None:
    session, actor = work.session, work.actor
    row = process_to_edit(session, actor, dependent.process)
    match dependent.kind:
        case "requests":
            audit(session, actor, f"Handed the seats of {account.name} in open requests to {heir.name}", row.key)
        case "admin":
            session.execute(delete(ProcessRole).filter_by(process_id=row.id, role="admin", user_id=account.id))
            session.merge(ProcessRole(process_id=row.id, role="admin", user_id=heir.id))
            audit(session, actor, f"Made {heir.name} a process admin in place of {account.name}", row.key)
        case "group":
            session.execute(delete(Member).filter_by(process_id=row.id, folded_group=dependent.key, user_id=account.id))
            session.merge(Member(process_id=row.id, folded_group=dependent.key, user_id=heir.id))
            summary = f"Added {heir.name} to the group {dependent.key.upper()} in place of {account.name}"
            audit(session, actor, summary, row.key)
        case "draft":
            before = work.editable_draft(row)
            after = with_user_replaced(before.spec, account.name, heir.name)
            work.edit(row, before, after, f"Named {heir.name} in place of {account.name}", Place())
