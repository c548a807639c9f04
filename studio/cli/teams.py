"""waypost team"""

import click

from engine.operations.access import CONSOLE
from engine.operations.people.teams import keeping, showing
from studio.cli.database import open_site


@click.group()
def team() -> None:
    """Manage teams, which any process's groups may have as members."""


@team.command()
@click.argument("name")
@click.argument("users", nargs=-1)
def create(name: str, users: tuple[str, ...]) -> None:
    """Add a team."""
    keeping.create_team(open_site(), CONSOLE, name, users)
    click.echo(f"Added the team {name}.")


@team.command()
@click.argument("name")
@click.argument("users", nargs=-1, required=True)
@click.option("--only", is_flag=True, help="Everyone else leaves, unless sign-on added them.")
def add(name: str, users: tuple[str, ...], only: bool) -> None:
    """Put users in a team."""
    keeping.change_team(open_site(), CONSOLE, name, add=users, only=only)
    click.echo(f"Added {', '.join(users)} to {name}.")


@team.command()
@click.argument("name")
@click.argument("users", nargs=-1, required=True)
def remove(name: str, users: tuple[str, ...]) -> None:
    """Take users out of a team."""
    keeping.change_team(open_site(), CONSOLE, name, remove=users)
    click.echo(f"Removed {', '.join(users)} from {name}.")


@team.command()
@click.argument("name")
@click.argument("new_name")
def rename(name: str, new_name: str) -> None:
    """Its groups, and sign-on's rules, follow."""
    keeping.change_team(open_site(), CONSOLE, name, name=new_name)
    click.echo(f"Renamed {name} to {new_name}.")


@team.command()
@click.argument("name")
@click.option("--even-if-used", is_flag=True, help="Take it out of the groups that it is in.")
def delete(name: str, even_if_used: bool) -> None:
    """Delete a team."""
    keeping.delete_team(open_site(), CONSOLE, name, even_if_used=even_if_used)
    click.echo(f"Deleted the team {name}.")


@team.command("list")
@click.argument("name", required=False)
def list_(name: str | None) -> None:
    """List the teams, or one team's members and the groups that it is in."""
    if name is None:
        lines = [each.name for each in showing.all_teams(open_site(), CONSOLE)]
    else:
        found = showing.open_team(open_site(), CONSOLE, name)
        lines = [*(each.name for each in found.members), *(f"in {use.process}.{use.group}" for use in found.uses)]
    for line in lines:
        click.echo(line)
