"""The groups that sign-on fills from a claim, and telling the admins when the claim does not come."""

from typing import NamedTuple

from sqlalchemy import select, union
from sqlalchemy.orm import Session

from engine.definition.keys import fold
from engine.messages import joined, say, sentences
from engine.operations.access import Actor, audit, require_site_admin
from engine.operations.people.sign_on.claims import Claims, Unread, group_values
from engine.operations.requests.reseating import changing_people
from engine.operations.site import Site
from engine.run.seats.people_changes import Fact
from engine.store.deliveries.outbox import Notice, enqueue_notice
from engine.store.requests.people_changes import Author
from engine.store.site.settings import SiteSettings, load_settings
from engine.store.tables.drafts import ProcessRow
from engine.store.tables.people import Account, GroupTeam, Member, Team, TeamMember

# Providers also leave the claim out for someone who is in no group, which is no cause for alarm.
_BY_CLAIM = union(*(select(table.user_id).filter_by(by_claim=True) for table in (Member, TeamMember)))
_MATTERS = (Account.groups_unread == "overage") | Account.id.in_(_BY_CLAIM)


class UnreadGroups(NamedTuple):
    name: str
    why: Unread
    matters: bool


def follow_claim(site: Site, session: Session, account: Account, claims: Claims) -> None:
    settings = load_settings(session.connection())
    rules = settings.group_claim.rules
    values = group_values(claims, settings.group_claim.name) if rules else set()
    if isinstance(values, str):
        if account.groups_unread != values:
            account.groups_unread = values
            _tell_admins(site, session, settings, account, values)
    else:
        set_claimed_groups(site, session, None, account, {(r.process, r.group) for r in rules if r.value in values})


def set_claimed_groups(
    site: Site, session: Session, chooser: Actor | None, account: Account, groups: set[tuple[str, str]]
) -> None:
    """`groups` are keys of a process and its group, or a blank and a team's name. Members added by hand stay."""
    account.groups_unread = None
    ids = dict(session.execute(select(ProcessRow.key, ProcessRow.id)).all())
    keys = {process_id: key for key, process_id in ids.items()}
    wanted = {(ids[process], fold(group)) for process, group in groups if process in ids}
    members = session.scalars(select(Member).filter_by(user_id=account.id))
    held = {(member.process_id, member.folded_group): member for member in members}
    joins = sorted(wanted - held.keys())
    leaves = sorted(place for place, member in held.items() if member.by_claim and place not in wanted)
    teams = _teams_to_change(session, account, {fold(name) for process, name in groups if not process})
    if not joins and not leaves and not teams:
        return
    actor = Actor.of(account)
    authors = load_settings(session.connection()).group_claim.authors

    def by_rule(fact: Fact) -> Author | None:
        place = fact.process_id or 0, fact.other
        if place in joins or place in leaves:
            author = authors.get(keys[place[0]], {}).get(fact.other)
        else:
            author = through_teams.get(place)
        return Author(*author) if author else None

    through_teams = {
        (placed.process_id, placed.folded_group): author
        for team in teams
        if (author := authors.get("", {}).get(team.folded_name))
        for placed in session.scalars(select(GroupTeam).filter_by(team_id=team.id))
    }
    with changing_people(site, session, chooser, by_rule):
        for team, member in teams.items():
            named = {"name": account.name, "team": team.name}
            if member:
                session.delete(member)
                audit(session, actor, say("Sign-on removed %(name)s from the team %(team)s", **named))
            else:
                session.add(TeamMember(team_id=team.id, user_id=account.id, by_claim=True))
                audit(session, actor, say("Sign-on added %(name)s to the team %(team)s", **named))
        for process_id, group in joins:
            session.add(Member(process_id=process_id, folded_group=group, user_id=account.id, by_claim=True))
            summary = say("Sign-on added %(name)s to the group %(group)s", name=account.name, group=group.upper())
            audit(session, actor, summary, keys[process_id])
        for process_id, group in leaves:
            session.delete(held[process_id, group])
            summary = say("Sign-on removed %(name)s from the group %(group)s", name=account.name, group=group.upper())
            audit(session, actor, summary, keys[process_id])


def _teams_to_change(session: Session, account: Account, wanted: set[str]) -> dict[Team, TeamMember | None]:
    """Those to join, and those to leave with their rows."""
    own = (TeamMember.team_id == Team.id) & (TeamMember.user_id == account.id)
    teams = select(Team, TeamMember).outerjoin(TeamMember, own).order_by(Team.id)
    rows = session.execute(teams.where(Team.folded_name.in_(wanted) | TeamMember.by_claim))
    return {team: member for team, member in rows if not member or team.folded_name not in wanted}


def _tell_admins(site: Site, session: Session, settings: SiteSettings, account: Account, why: Unread) -> None:
    who = {"name": account.name, "claim": settings.group_claim.name}
    if why == "missing":
        cause = say("The sign-on of %(name)s came without the claim “%(claim)s”.", **who)
    else:
        cause = say("%(name)s is in too many groups for the provider to send the claim “%(claim)s”.", **who)
    summary = sentences(cause, say("Their groups were left as they are."))
    audit(session, Actor.of(account), summary)
    if settings.smtp and session.scalar(select(_MATTERS).select_from(Account).filter_by(id=account.id)):
        admins = select(Account.name).filter_by(is_admin=True, active=True).where(Account.email != "")
        advice = sentences(summary, say("Check that those groups are still right."))
        text = joined("\n\n", [advice, f"{settings.address}/admin/sign-on"])
        subject = say("Sign-on could not read the groups of %(name)s", name=account.name)
        enqueue_notice(session.connection(), Notice(frozenset(session.scalars(admins)), subject, text), site.now())


def with_groups_unread(site: Site, actor: Actor) -> list[UnreadGroups]:
    require_site_admin(actor)
    unread = select(Account.name, Account.groups_unread, _MATTERS).order_by(~_MATTERS, Account.folded_name)
    with site.database.read_session() as session:
        rows = session.execute(unread.where(Account.groups_unread.is_not(None), Account.active))
        return list(map(UnreadGroups._make, rows))
