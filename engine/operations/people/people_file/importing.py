"""Adding and updating people from a table. It only adds: a blank cell changes nothing, and nobody leaves a group."""

from collections.abc import Mapping, Sequence
from datetime import datetime

from sqlalchemy import insert, select, update
from sqlalchemy.orm import Session

from engine.definition.keys import fold
from engine.formats.errors import FileError, Problem
from engine.formats.importing.choices import Unclear
from engine.formats.tables.people import read_people
from engine.messages import joined, list_of, readers_language, say, sentences
from engine.operations.access import Actor, require_site_admin
from engine.operations.errors import Invalid
from engine.operations.people.people_file.plan import Change, Plan, Planner
from engine.operations.people.signing_in.links import readdress_links
from engine.operations.people.teams.keeping import new_team
from engine.operations.requests.reseating import changing_people
from engine.operations.seen import require_as_seen
from engine.operations.site import Site
from engine.store.deliveries.outbox import enqueue_links
from engine.store.site.settings import load_settings
from engine.store.tables.people import Account, Member, Team, TeamMember
from engine.store.tables.site import AuditEntry

_NOT_AS_PREVIEWED = say("Nothing was imported: it would not have done what you saw. This is what it would do now.")


def preview_people(site: Site, actor: Actor, content: bytes, filename: str, encoding: str | None = None) -> Plan:
    require_site_admin(actor)
    try:
        table = read_people(content, filename, encoding)
    except FileError as error:
        tried = error.questions[0].answer if isinstance(error, Unclear) else ""
        return Plan(problems=list(error.problems), encoding=tried)
    with site.database.read_session() as session:
        return Planner(site, session, table).plan()


def import_people(
    site: Site,
    actor: Actor,
    content: bytes,
    filename: str,
    encoding: str | None = None,
    *,
    invite: bool = False,
    seen: str | None = None,
) -> Plan:
    """All or nothing. With `invite`, and mail set up, each new person who has an address is mailed an invitation.

    `seen` is the fingerprint of a preview's plan.
    """
    require_site_admin(actor)
    try:
        table = read_people(content, filename, encoding)
    except FileError as error:
        raise _refusal(error.problems[0]) from None
    with site.database.write_session() as session, changing_people(site, session, actor):
        plan = Planner(site, session, table).plan()
        if plan.problems:
            raise _refusal(plan.problems[0])
        require_as_seen(seen, plan.fingerprint, _NOT_AS_PREVIEWED)
        for name in plan.new_teams:
            new_team(session, actor, name)
        _apply(session, actor, plan.changes, site.now())
        if invite and load_settings(session.connection()).smtp:
            newcomers = [change.name for change in plan.changes if change.is_new and change.email]
            enqueue_links(session.connection(), "invitation", newcomers, site.now())
        return plan


def _refusal(problem: Problem) -> Invalid:
    return Invalid(sentences(say("Nothing was imported."), problem.of_a_row))


def _apply(session: Session, actor: Actor, changes: list[Change], now: datetime) -> None:
    if new := [{"name": change.name, "folded_name": fold(change.name)} for change in changes if change.is_new]:
        session.execute(insert(Account).values(likely_language=readers_language.get()), new)
    ids = dict(session.execute(select(Account.name, Account.id)).all())
    team_ids = dict(session.execute(select(Team.name, Team.id)).all())
    details, members, teammates = [], [], []
    for change in changes:
        user_id = ids[change.name]
        values = {"display_name": change.display_name, "email": change.email, "manager_id": ids.get(change.manager)}
        if given := {column: value for column, value in values.items() if value}:
            details.append({"id": user_id, **given})
        members += [{"user_id": user_id, "process_id": g.process_id, "folded_group": g.cell} for g in change.joins]
        teammates += [{"user_id": user_id, "team_id": team_ids[name]} for name in change.teams]
    if details:
        session.execute(update(Account), sorted(details, key=list))  # Rows with the same columns share a statement.
    if moved := [change.name for change in changes if change.email and not change.is_new]:
        readdress_links(session, moved, now)
    _join(session, Member, members)
    _join(session, TeamMember, teammates)
    if entries := [{"at": now, "user_id": actor.id, "summary": _summary(change)} for change in changes]:
        session.execute(insert(AuditEntry), entries)


def _join(session: Session, table: type[Member | TeamMember], members: Sequence[Mapping[str, object]]) -> None:
    if not members:
        return
    by_claim = select(*(getattr(table, column) for column in members[0])).where(table.by_claim)
    claimed = {tuple(row) for row in session.execute(by_claim)}
    if adopted := [{**member, "by_claim": False} for member in members if tuple(member.values()) in claimed]:
        session.execute(update(table), adopted)  # so that sign-on no longer removes them
    if joining := [member for member in members if tuple(member.values()) not in claimed]:
        session.execute(insert(table), joining)


def _summary(change: Change) -> str:
    name, email, was = change.name, change.email, change.replaces[1]
    address = say("%(new)s (was %(old)s)", new=email, old=was) if was else email
    parts = [
        change.display_name and say("full name"),
        email and say("email address %(address)s", address=address),
        change.manager and say("manager %(name)s", name=change.manager),
        *(say("group %(group)s", group=str(group)) for group in change.joins),
        *(say("team %(team)s", team=team) for team in change.teams),
    ]
    added, changed = say("Added %(name)s from a table", name=name), say("Changed %(name)s from a table", name=name)
    return joined(": ", [added if change.is_new else changed, list_of(filter(None, parts), "commas")])
