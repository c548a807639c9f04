"""Stand-ins: who votes in whose seat, and when. A person sets their own, and a site admin anyone's."""

from datetime import datetime
from typing import NamedTuple

from sqlalchemy import delete, or_, select
from sqlalchemy.orm import aliased

from engine.definition.keys import fold
from engine.messages import say, say_moment
from engine.operations.access import Actor, audit, require_site_admin
from engine.operations.errors import Invalid, NotFound
from engine.operations.people.accounts import active_account
from engine.operations.requests.reseating import changing_people
from engine.operations.site import Site
from engine.store.database.parameters import as_id
from engine.store.tables.people import Account
from engine.store.tables.requests import AbsenceRow

MAX_ABSENCES_EACH = 50


class PlannedAbsence(NamedTuple):
    id: int
    person: Actor
    stand_in: Actor
    begins: datetime
    ends: datetime
    is_covered: bool  # False once the stand-in is deactivated.


def _require_self_or_admin(actor: Actor, person: str) -> None:
    if fold(person) != fold(actor.name):
        require_site_admin(actor)


def objection_to_stand_in(actor: Actor, away: Account, stand_in: Account) -> str | None:
    if away is stand_in:
        return say("Nobody stands in for themselves. Choose someone else.")
    if stand_in.id == actor.id:
        return say("You cannot make yourself a stand-in. %(name)s or another site admin can do that.", name=away.name)
    return None


def add_absence(site: Site, actor: Actor, person: str, stand_in: str, begins: datetime, ends: datetime) -> int:
    """From `begins` up to but not including `ends`, which both have a time zone. Gives the absence's id."""
    _require_self_or_admin(actor, person)
    if begins.tzinfo is None or ends.tzinfo is None or not 2000 <= begins.year <= ends.year < 3000 or ends <= begins:
        raise Invalid(say("An absence ends after it begins, and both times have a time zone. Check the dates."), "ends")
    if ends <= site.now():
        raise Invalid(say("That absence is over already. Check the dates."), "ends")
    with site.database.write_session() as session, changing_people(site, session, actor):
        away, other = active_account(session, person, "person"), active_account(session, stand_in, "stand_in")
        if objection := objection_to_stand_in(actor, away, other):
            raise Invalid(objection, "stand_in")
        # Every command reads the absences, so those that are over do not pile up. The audit log keeps them.
        session.execute(delete(AbsenceRow).where(AbsenceRow.ends <= site.now()))
        planned = session.scalars(select(AbsenceRow).filter_by(user_id=away.id)).all()
        if any(row.begins < ends and begins < row.ends for row in planned):
            taken = say("%(name)s has a stand-in for part of that time. Remove that one first.", name=away.name)
            raise Invalid(taken, "begins")
        if len(planned) >= MAX_ABSENCES_EACH:
            full = say("A person has at most %(most)s absences planned. Remove one first.", most=MAX_ABSENCES_EACH)
            raise Invalid(full, "begins")
        row = AbsenceRow(user_id=away.id, stand_in_id=other.id, begins=begins, ends=ends)
        session.add(row)
        session.flush()
        first, last = say_moment(begins), say_moment(ends)
        who = {"stand_in": other.name, "name": away.name, "begins": first, "ends": last}
        audit(session, actor, say("Made %(stand_in)s the stand-in of %(name)s from %(begins)s to %(ends)s", **who))
        return row.id


def remove_absence(site: Site, actor: Actor, absence_id: int) -> None:
    with site.database.write_session() as session, changing_people(site, session, actor):
        row = session.get(AbsenceRow, as_id(absence_id))
        if row is None or not (actor.is_admin or row.user_id == actor.id):
            raise NotFound(say("There is no such stand-in that you may remove."))
        away, other = session.get_one(Account, row.user_id), session.get_one(Account, row.stand_in_id)
        session.delete(row)
        audit(session, actor, say("%(stand_in)s no longer stands in for %(name)s", stand_in=other.name, name=away.name))


def list_absences(site: Site, actor: Actor, person: str) -> list[PlannedAbsence]:
    """Current and coming ones, soonest first: the person's own, and those that they stand in for."""
    _require_self_or_admin(actor, person)
    away, other = aliased(Account), aliased(Account)
    query = select(AbsenceRow, away, other).join(away, AbsenceRow.user_id == away.id)
    query = query.join(other, AbsenceRow.stand_in_id == other.id).where(AbsenceRow.ends > site.now(), away.active)
    query = query.where(or_(away.folded_name == fold(person), other.folded_name == fold(person)))
    with site.database.read_session() as session:
        return [
            PlannedAbsence(row.id, Actor.of(person), Actor.of(stand_in), row.begins, row.ends, stand_in.active)
            for row, person, stand_in in session.execute(query.order_by(AbsenceRow.begins, AbsenceRow.id))
        ]
