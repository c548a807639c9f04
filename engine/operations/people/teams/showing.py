"""Teams as a site admin sees them: their members, and where each is used."""

from collections import defaultdict
from typing import NamedTuple

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from engine.definition.matrix import Matrix
from engine.definition.targets.cells import group_of
from engine.operations.access import Actor, label_of, require_site_admin
from engine.operations.matching import page_matching
from engine.operations.paging import Page
from engine.operations.people.accounts import existing_account
from engine.operations.people.teams.naming import existing_team
from engine.operations.site import Site
from engine.store.site.settings import load_settings
from engine.store.tables.drafts import ProcessRow
from engine.store.tables.people import Account, GroupTeam, Team, TeamMember


class TeamSummary(NamedTuple):
    id: int
    name: str
    members: int  # who are active
    processes: int


class Teammate(NamedTuple):
    name: str
    display_name: str
    active: bool
    by_claim: bool


class Use(NamedTuple):
    process: str
    process_label: str
    group: str
    group_label: str
    values: list[str]  # in words; none if it belongs for every value


class TeamDetails(NamedTuple):
    id: int
    name: str
    members: list[Teammate]
    uses: list[Use]
    claim_values: list[str]  # by which sign-on fills it


_MEMBERS = select(func.count()).select_from(TeamMember).join(Account).where(Account.active)
_PROCESSES = select(func.count(GroupTeam.process_id.distinct()))
_SUMMARIES = select(
    Team.id,
    Team.name,
    _MEMBERS.where(TeamMember.team_id == Team.id).scalar_subquery(),
    _PROCESSES.where(GroupTeam.team_id == Team.id).scalar_subquery(),
).order_by(Team.folded_name)


def list_teams(site: Site, actor: Actor, search: str = "", page: int = 1) -> Page[TeamSummary]:
    require_site_admin(actor)
    with site.database.read_session() as session:
        return page_matching(session, _SUMMARIES, (Team.id, Team.name), search, page, TeamSummary)


def all_teams(site: Site, actor: Actor, of: str | None = None) -> list[TeamSummary]:
    """Or only those `of` one user."""
    require_site_admin(actor)
    with site.database.read_session() as session:
        query = _SUMMARIES
        if of is not None:
            theirs = select(TeamMember.team_id).filter_by(user_id=existing_account(session, of).id)
            query = query.where(Team.id.in_(theirs))
        return list(map(TeamSummary._make, session.execute(query)))


def open_team(site: Site, actor: Actor, which: int | str) -> TeamDetails:
    require_site_admin(actor)
    with site.database.read_session() as session:
        team = existing_team(session, which)
        columns = select(Account.name, Account.display_name, Account.active, TeamMember.by_claim).join(TeamMember)
        rows = session.execute(columns.where(TeamMember.team_id == team.id).order_by(Account.folded_name))
        members = [Teammate(name, shown or name, active, by_claim) for name, shown, active, by_claim in rows]
        rules = load_settings(session.connection()).group_claim.rules
        values = [rule.value for rule in rules if rule.team == team.name]
        return TeamDetails(team.id, team.name, members, uses_of(site, session, team), values)


def uses_of(site: Site, session: Session, team: Team) -> list[Use]:
    cells: defaultdict[tuple[ProcessRow, str], list[str]] = defaultdict(list)
    placed = select(ProcessRow, GroupTeam.folded_group).join(GroupTeam).where(GroupTeam.team_id == team.id)
    for row, cell in session.execute(placed.order_by(ProcessRow.folded_key, GroupTeam.folded_group)):
        cells[row, group_of(cell)].append(cell)
    uses = []
    for (row, group), within in cells.items():
        matrix = Matrix(site.draft(session, row).process, group)
        values = list(map(matrix.words, within))
        uses.append(Use(row.key, label_of(row), matrix.key, matrix.label, values if all(values) else []))
    return uses
