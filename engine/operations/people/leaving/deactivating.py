"""Deactivating someone, and handing what depends on them to a successor."""

from collections.abc import Collection
from functools import partial
from typing import NamedTuple

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from engine.definition.editing.renaming import with_user_replaced
from engine.definition.spec.places import Place
from engine.definition.targets.cells import group_of
from engine.messages import say
from engine.operations.access import Actor, audit, process_to_edit, require_site_admin
from engine.operations.designs.designing import Designing, designing
from engine.operations.errors import Invalid
from engine.operations.people.accounts import active_account, existing_account
from engine.operations.people.leaving.dependents import Dependent, Succession
from engine.operations.people.leaving.seats import hand_seats_on
from engine.operations.people.users import switch_account
from engine.operations.requests.reseating import changing_people
from engine.operations.seen import fingerprint, require_as_seen
from engine.operations.site import Site
from engine.store.database import counters
from engine.store.tables.people import Account, Member, ProcessRole, TeamMember
from engine.store.tables.requests import AbsenceRow

_CHANGED = say("Nothing was done yet: the list has changed, or the successor cannot take all of it. Check it again.")


class Leaving(NamedTuple):
    dependents: list[Dependent]
    is_active: bool = True

    @property
    def seen(self) -> str:
        """The same for every successor who can take all of it."""
        return fingerprint(self)


def _succession(site: Site, session: Session, actor: Actor, name: str, successor: str | None) -> Succession:
    account = existing_account(session, name)
    heir = active_account(session, successor, "successor") if successor else None
    if heir is account:
        raise Invalid(say("Nobody is their own successor. Choose someone else."), "successor")
    return Succession(site, session, actor, account, heir)


def preview_leaving(site: Site, actor: Actor, name: str, successor: str | None = None) -> Leaving:
    require_site_admin(actor)
    with site.database.read_session() as session:
        succession = _succession(site, session, actor, name, successor)
        return Leaving(succession.dependents(), succession.account.active)


def deactivate(
    site: Site, actor: Actor, name: str, successor: str | None, chosen: Collection[str], seen: str | None = None
) -> None:
    """The successor takes the dependents whose ids are `chosen`. The person may be deactivated already."""
    require_site_admin(actor)
    with designing(site, actor) as work:
        session = work.session
        counters.lock(session, "people")
        *_, account, heir = succession = _succession(site, session, actor, name, successor)
        leaving = Leaving(succession.dependents(), account.active)
        require_as_seen(seen, leaving.seen, _CHANGED)
        handed = [dependent for dependent in leaving.dependents if dependent.id in chosen]
        if handed and not heir:
            raise Invalid(say("Choose who takes over what is ticked, or untick it."), "successor")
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
    session, actor, who = work.session, work.actor, {"heir": heir.name, "name": account.name}
    log = partial(audit, session, actor, process_key=dependent.process or None)
    row = process_to_edit(session, actor, dependent.process) if dependent.process else None
    match dependent.kind:
        case "reports":
            reports = select(Account).filter_by(manager_id=account.id, active=True).where(Account.id != heir.id)
            for report in session.scalars(reports).all():
                report.manager_id = heir.id
                log(say("Made %(heir)s the manager of %(report)s in place of %(name)s", report=report.name, **who))
        case "absence" if not dependent.refused:
            session.get_one(AbsenceRow, int(dependent.key)).stand_in_id = heir.id
            log(say("Made %(heir)s the stand-in of %(away)s in place of %(name)s", away=dependent.names[0], **who))
        case "team":
            session.execute(delete(TeamMember).filter_by(team_id=int(dependent.key), user_id=account.id))
            session.merge(TeamMember(team_id=int(dependent.key), user_id=heir.id, by_claim=False))
            log(say("Added %(heir)s to the team %(team)s in place of %(name)s", team=dependent.names[0], **who))
        case "requests":
            log(say("Handed the seats of %(name)s in open requests to %(heir)s", **who))
        case "admin" if row:
            session.execute(delete(ProcessRole).filter_by(process_id=row.id, role="admin", user_id=account.id))
            session.merge(ProcessRole(process_id=row.id, role="admin", user_id=heir.id))
            log(say("Made %(heir)s a process admin in place of %(name)s", **who))
        case "group" if row:
            for member in session.scalars(select(Member).filter_by(process_id=row.id, user_id=account.id)).all():
                if group_of(member.folded_group) == dependent.key:
                    session.delete(member)
                    cell = {"process_id": row.id, "folded_group": member.folded_group}
                    session.merge(Member(**cell, user_id=heir.id, by_claim=False))
            log(say("Added %(heir)s to the group %(group)s in place of %(name)s", group=dependent.key.upper(), **who))
        case "draft" if row:
            before = work.editable_draft(row)
            after = with_user_replaced(before.spec, account.name, heir.name)
            work.edit(row, before, after, say("Named %(heir)s in place of %(name)s", **who), Place())
