"""Teams' names, and finding a team by one."""

import re
from itertools import islice

from sqlalchemy import select
from sqlalchemy.orm import Session

from engine.definition.keys import fold
from engine.formats.tables.people import SEPARATORS
from engine.messages import say
from engine.operations.errors import Invalid, NotFound
from engine.operations.inputs import checked_line, storable
from engine.operations.matching import rows_matching
from engine.operations.site import Site
from engine.store.database.parameters import as_id
from engine.store.site.settings import TEAM
from engine.store.tables.people import Team

MAX_SUGGESTED = 10


def folded_name(name: str) -> str:
    return fold(" ".join(storable(name).split()))


def team_in(text: str) -> str | None:
    """The name in `team:NAME`."""
    return text[len(TEAM) :].strip() if fold(text[: len(TEAM)]) == TEAM else None


def checked_name(name: str) -> str:
    """Lists of members and sign-on's rules must be able to say it."""
    name = checked_line(name, "name")
    if not name or re.search(f"[={SEPARATORS}]", name):
        raise Invalid(say("A team needs a name, without commas, semicolons or equals signs."), "name")
    return name


def team_named(session: Session, name: str) -> Team | None:
    return session.scalar(select(Team).filter_by(folded_name=folded_name(name)))


def existing_team(session: Session, which: int | str, about: str | None = None) -> Team:
    """By its number or its name. `about` is the input in which the name was typed, if it was."""
    team = team_named(session, which) if isinstance(which, str) else session.get(Team, as_id(which))
    if team is None:
        raise (Invalid if about else NotFound)(say("There is no team %(name)s.", name=str(which)[:60]), about)
    return team


def search_teams(site: Site, text: str) -> list[str]:
    """Any signed-in user may ask, as they may for users' names."""
    names = select(Team.id, Team.name).order_by(Team.folded_name != folded_name(text), Team.folded_name)
    with site.database.read_session() as session:
        return [team.name for team in islice(rows_matching(session, names, text), MAX_SUGGESTED)]
