"""Who is in which cell of a group: in person, or through a team."""

from sqlalchemy import CompoundSelect, select, union_all

from engine.store.tables.people import GroupTeam, Member, TeamMember


def memberships(**only: object) -> CompoundSelect[int, str, int]:
    """Rows of `process_id`, `folded_group` and `user_id`, narrowed by those columns. A row may come twice."""
    in_person = select(Member.process_id, Member.folded_group, Member.user_id)
    in_teams = select(GroupTeam.process_id, GroupTeam.folded_group, TeamMember.user_id)
    ways = in_person, in_teams.join(TeamMember, TeamMember.team_id == GroupTeam.team_id)
    return union_all(*(way.where(*(way.selected_columns[name] == it for name, it in only.items())) for way in ways))
