"""waypost user, waypost member, waypost token"""

import sys

import click

from engine.operations.access import CONSOLE
from engine.operations.people import accounts, members, tokens
from studio.cli.database import open_site


@click.group()
def user() -> None:
    """Manage accounts."""


@user.command("add")
@click.argument("name")
@click.option("--admin", is_flag=True, help="Make them a site admin.")
@click.option("--designer", is_flag=True, help="Let them create processes and library items.")
@click.option("--password-stdin", is_flag=True, help="Read the password from standard input instead of asking.")
def add_user(name: str, admin: bool, designer: bool, password_stdin: bool) -> None:
    """Create an account."""
    if password_stdin:
        password = sys.stdin.readline().rstrip("\r\n")
    else:
        password = click.prompt("Password", hide_input=True, confirmation_prompt=True)
    accounts.add_user(open_site(), CONSOLE, name, password, admin=admin, designer=designer)
    click.echo(f"Added {name}.")


@click.group()
def member() -> None:
    """Manage the members of a process's groups."""


@member.command("add")
@click.argument("process")
@click.argument("group")
@click.argument("name")
def add_member(process: str, group: str, name: str) -> None:
    """Put a user in a group. The group `admins` is the process's admins, unless it has a group of that name."""
    site = open_site()
    if group == "admins" and not members.has_group(site, CONSOLE, process, group):
        members.grant_role(site, CONSOLE, process, "admin", [name])
    else:
        members.add_members(site, CONSOLE, process, group, [name])
    click.echo(f"Added {name} to {group}.")


@click.command()
@click.argument("name")
@click.option("--label", default="Made on the command line", help="What it is for, as their profile will list it.")
def token(name: str, label: str) -> None:
    """Print a new API token for a user."""
    click.echo(tokens.create_token(open_site(), CONSOLE, label, owner=name))
