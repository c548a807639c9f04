"""Teams, and the members of a process's groups."""

from itertools import islice
from typing import Annotated

from msgspec import Struct

from engine.definition.keys import fold
from engine.operations.access import Actor
from engine.operations.people import members
from engine.operations.people.teams import keeping, showing
from studio.api.calls import Resource
from studio.api.wire import Input, Query, told
from studio.context import site

teams = Resource("teams", "Teams", "They are for site admins. A change counts at once in every process.")
groups = Resource("members", "Members", "A process's admins change them, and its testers may read them.")

MAX_LISTED = 10_000

UserNames = Annotated[list[str], told("User names.")]
MemberName = Annotated[str, told("A user name, or `team:NAME`.")]


class TeamSummary(Struct):
    """A team in a list."""

    id: int
    name: str
    members: Annotated[int, told("How many are active.")]
    processes: Annotated[int, told("How many use it.")]


class Teams(Struct):
    """By name."""

    items: list[TeamSummary]


class TeamUse(Struct):
    """A group that a team is in."""

    process: str
    group: str


class Team(Struct):
    """A list of people that groups may have as a member."""

    id: int
    name: str
    members: Annotated[list[str], told("User names, of deactivated people too.")]
    used_in: list[TeamUse]


class NewTeam(Input):
    """A team to add."""

    name: str
    members: UserNames = []


class TeamChange(Input):
    """What is left out stays as it is."""

    name: str | None = None
    members: Annotated[list[str] | None, told("Everyone else leaves, unless sign-on added them.")] = None
    add: UserNames = []
    remove: UserNames = []


class Deletion(Query):
    even_if_used: Annotated[bool, told("Take it out of the groups that it is in.")] = False


class Member(Struct):
    """One user or team, for one value of each field that is named."""

    name: MemberName
    values: Annotated[dict[str, str], told("Empty for every value.")]
    is_stray: Annotated[bool, told("Whether the draft no longer has these values.")]


class Members(Struct):
    """Of a group, whose fields and choices are the draft's."""

    per: list[str]
    items: list[Member]
    with_nobody: Annotated[list[dict[str, str]], told("The first 10,000 values that have no active member.")]


class Membership(Input):
    """A user or team that joins or leaves."""

    name: MemberName
    values: Annotated[
        dict[str, list[str]] | None, told("By field. Without them, they join for every value or leave the whole group.")
    ] = None


class MemberChange(Input):
    """All or nothing, and the removals first."""

    add: list[Membership] = []
    remove: list[Membership] = []


def _as_team(caller: Actor, id: int) -> Team:
    team = showing.open_team(site(), caller, id)
    uses = [TeamUse(use.process, use.group) for use in team.uses]
    return Team(team.id, team.name, [member.name for member in team.members], uses)


@teams.call("GET /teams", failures=[403])
def get_teams(caller: Actor) -> Teams:
    """List teams"""
    return Teams([TeamSummary(*team) for team in showing.all_teams(site(), caller)])


@teams.call("POST /teams", 201, failures=[403], once=True)
def add_team(caller: Actor, body: NewTeam) -> Team:
    """Add a team"""
    return _as_team(caller, keeping.create_team(site(), caller, body.name, body.members))


@teams.call("GET /teams/<int:id>", failures=[403])
def get_team(caller: Actor, id: int) -> Team:
    """Read a team"""
    return _as_team(caller, id)


@teams.call("POST /teams/<int:id>", failures=[403], once=True)
def change_team(caller: Actor, id: int, body: TeamChange) -> Team:
    """Change a team

    All or nothing. It is `not_allowed` if it would change who decides a request of your own.
    """
    joining, only = [*(body.members or ()), *body.add], body.members is not None
    keeping.change_team(site(), caller, id, name=body.name, add=joining, remove=body.remove, only=only)
    return _as_team(caller, id)


@teams.call("DELETE /teams/<int:id>", failures=[403])
def delete_team(caller: Actor, id: int, query: Deletion) -> Teams:
    """Delete a team

    It answers with the teams that are left.
    """
    keeping.delete_team(site(), caller, id, even_if_used=query.even_if_used)
    return get_teams(caller)


@groups.call("GET /processes/<key>/groups/<group>/members")
def get_members(caller: Actor, key: str, group: str) -> Members:
    """List a group's members"""
    matrix, people = members.open_matrix(site(), caller, key, group), members.roster(site(), caller, key).people
    own = members.placed_in(site(), caller, key)[fold(matrix.key)]
    items = [Member(str(holder), matrix.values_of(cell), matrix.is_stray(cell)) for cell, holder in own]
    lacking = islice(matrix.uncovered(people.groups, people.active)[1], MAX_LISTED)
    return Members(list(matrix.fields), items, [dict(zip(matrix.fields, each, strict=True)) for each in lacking])


@groups.call("POST /processes/<key>/groups/<group>/members", failures=[403], once=True)
def change_members(caller: Actor, key: str, group: str, body: MemberChange) -> Members:
    """Add and remove members

    It is `not_allowed` if it would change who decides a request of your own.
    """
    add, remove = ([members.Membership(each.name, each.values) for each in some] for some in (body.add, body.remove))
    members.change_members(site(), caller, key, group, add, remove)
    return get_members(caller, key, group)
