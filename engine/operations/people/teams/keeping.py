"""A site admin adding, changing and deleting teams."""

from collections.abc import Iterable

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from engine.messages import joined, list_of, say, sentences
from engine.operations.access import Actor, audit, require_site_admin
from engine.operations.errors import Invalid
from engine.operations.people.accounts import accounts_named, require_active
from engine.operations.people.teams.naming import checked_name, existing_team, folded_name, team_named
from engine.operations.people.teams.showing import uses_of
from engine.operations.requests.reseating import changing_people
from engine.operations.site import Site
from engine.store.database import counters
from engine.store.site.settings import change_settings, load_settings
from engine.store.tables.people import Account, GroupTeam, Team, TeamMember


def create_team(site: Site, actor: Actor, name: str, members: Iterable[str] = ()) -> int:
    require_site_admin(actor)
    with site.database.write_session() as session:
        counters.lock(session, "people")  # It is in no group yet, so nobody's seat changes.
        team = new_team(session, actor, name)
        _set_members(session, actor, team, members, (), only=False)
        return team.id


def new_team(session: Session, actor: Actor, name: str) -> Team:
    name = _free_name(session, name)
    session.add(team := Team(name=name, folded_name=folded_name(name)))
    session.flush()
    audit(session, actor, say("Added the team %(team)s", team=name))
    return team


def _free_name(session: Session, name: str, own: Team | None = None) -> str:
    name = checked_name(name)
    if (other := team_named(session, name)) and other is not own:
        raise Invalid(say("There is a team called %(name)s already.", name=other.name), "name")
    return name


def change_team(
    site: Site,
    actor: Actor,
    which: int | str,
    *,
    name: str | None = None,
    add: Iterable[str] = (),
    remove: Iterable[str] = (),
    only: bool = False,
) -> None:
    """All or nothing. With `only`, everyone else who was added by hand leaves. Sign-on's members stay."""
    require_site_admin(actor)
    with site.database.write_session() as session, changing_people(site, session, actor):
        team = existing_team(session, which)
        if name is not None and (name := _free_name(session, name, team)) != team.name:
            audit(session, actor, say("Renamed the team %(old)s to %(new)s", old=team.name, new=name))
            _follow_in_rules(session, team.name, name)
            team.name, team.folded_name = name, folded_name(name)
        _set_members(session, actor, team, add, remove, only=only)


def _set_members(
    session: Session, actor: Actor, team: Team, add: Iterable[str], remove: Iterable[str], *, only: bool
) -> None:
    rows = session.execute(select(Account, TeamMember).join(TeamMember).where(TeamMember.team_id == team.id))
    held = dict(rows.all())
    joining, leaving = accounts_named(session, add, "add"), accounts_named(session, remove, "remove")
    staying = set(joining)
    leaving += (account for account, member in held.items() if only and not member.by_claim)
    for account in dict.fromkeys(leaving):
        if account in held and account not in staying:
            session.delete(held[account])
            audit(session, actor, say("Removed %(name)s from the team %(team)s", name=account.name, team=team.name))
    for account in joining:
        if account not in held:
            session.add(TeamMember(team_id=team.id, user_id=require_active(account, "add").id))
        elif held[account].by_claim:
            held[account].by_claim = False
        else:
            continue
        audit(session, actor, say("Added %(name)s to the team %(team)s", name=account.name, team=team.name))


def delete_team(site: Site, actor: Actor, which: int | str, *, even_if_used: bool = False) -> None:
    """It leaves its groups, and sign-on's rules for it go."""
    require_site_admin(actor)
    with site.database.write_session() as session, changing_people(site, session, actor):
        team = existing_team(session, which)
        uses = uses_of(site, session, team)
        if uses and not even_if_used:
            groups = list_of((joined(" › ", (use.process_label, use.group_label)) for use in uses), most=10)
            used = say("The team %(team)s is in %(groups)s.", team=team.name, groups=groups)
            raise Invalid(sentences(used, say("Deleting it takes its people out of those.")))
        for use in uses:
            summary = say("Removed the team %(team)s from the group %(group)s", team=team.name, group=use.group)
            audit(session, actor, summary, use.process)
        for table in (GroupTeam, TeamMember):
            session.execute(delete(table).filter_by(team_id=team.id))
        _follow_in_rules(session, team.name, None)
        session.delete(team)
        audit(session, actor, say("Deleted the team %(team)s", team=team.name))


def _follow_in_rules(session: Session, old: str, new: str | None) -> None:
    claim = load_settings(session.connection()).group_claim
    if (changed := claim.with_team_renamed(old, new)) != claim:
        change_settings(session, group_claim=changed)
