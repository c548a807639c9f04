"""waypost user, waypost member, waypost token"""

import sys
from pathlib import Path

import click

from engine.definition.keys import fold
from engine.definition.targets.cells import Scope
from engine.formats.errors import FileError
from engine.formats.tables.member_grid import EVERY_VALUE, as_pasted
from engine.formats.tables.reading.cells import Row, read_sheets
from engine.operations.access import CONSOLE
from engine.operations.people import accounts, members, tokens
from engine.operations.people.groups.pasting import paste_members
from studio.cli.database import open_site
from studio.cli.files import ENCODING, FILE, content_of, print_notes, reporting_problems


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


def _read_values(_context: click.Context, _option: click.Parameter, pairs: tuple[str, ...]) -> Scope | None:
    values: dict[str, list[str]] = {}
    for field, equals, value in (pair.partition("=") for pair in pairs):
        if not equals:
            raise click.BadParameter("Write it as FIELD=VALUE.")
        values.setdefault(field.strip(), []).append(value)
    return values or None


_FOR = click.option(
    "--for",
    "values",
    multiple=True,
    callback=_read_values,
    metavar="FIELD=VALUE",
    help="Only for this value. Repeat it for more.",
)


@member.command("add")
@click.argument("process")
@click.argument("group")
@click.argument("name")
@_FOR
def add_member(process: str, group: str, name: str, values: Scope | None) -> None:
    """Put a user, or team:NAME, in a group.

    The group `admins` is the process's admins, unless it has a group of that name.
    """
    site = open_site()
    if group == "admins" and not values and not members.has_group(site, CONSOLE, process, group):
        members.grant_role(site, CONSOLE, process, "admin", [name])
    else:
        members.add_members(site, CONSOLE, process, group, [name], values)
    click.echo(f"Added {name} to {group}.")


@member.command("remove")
@click.argument("process")
@click.argument("group")
@click.argument("name")
@_FOR
def remove_member(process: str, group: str, name: str, values: Scope | None) -> None:
    """Take a user, or team:NAME, out of a group."""
    site = open_site()
    before = members.placed_in(site, CONSOLE, process)
    members.change_members(site, CONSOLE, process, group, remove=[members.Membership(name, values)])
    if members.placed_in(site, CONSOLE, process) == before:
        raise click.ClickException(f"{name} is not in {group} in that way. `waypost member list` shows who is.")
    click.echo(f"Removed {name} from {group}.")


@member.command("list")
@click.argument("process")
@click.argument("group")
def list_members(process: str, group: str) -> None:
    """Print a group's members, with their values, in rows that `load` and the People tab take."""
    site = open_site()
    matrix, rows = members.open_matrix(site, CONSOLE, process, group), []
    for line, (cell, holder) in enumerate(members.placed_in(site, CONSOLE, process)[fold(matrix.key)], 1):
        values = dict.fromkeys(matrix.fields, EVERY_VALUE) | matrix.values_of(cell)
        rows.append(Row(line, (*values.values(), str(holder))))
    click.echo(as_pasted(rows), nl=False)


@member.command("load")
@click.argument("process")
@click.argument("group")
@click.argument("file", type=FILE)
@ENCODING
@click.option("--replace", is_flag=True, help="Whoever else is there for these values leaves.")
@click.option("--add-choices", is_flag=True, help="Add new values to the choices of the draft's fields.")
def load_members(process: str, group: str, file: Path, encoding: str | None, replace: bool, add_choices: bool) -> None:
    """Fill a group that has `per` from a CSV file or a workbook's one sheet: values first, and then members."""
    with reporting_problems(file):
        sheets = [sheet for sheet in read_sheets(content_of(file), file.name, encoding) if sheet.rows]
        if len(sheets) != 1:
            raise FileError(f"It has {len(sheets)} sheets with cells in them, and needs one.")
    print_notes(sheets[0].source.notes if sheets[0].source else ())
    text = as_pasted(sheets[0].rows)
    done = paste_members(open_site(), CONSOLE, process, group, text, replace=replace, add_choices=add_choices)
    click.echo(f"{done.added} added, {done.removed} removed.")


@click.command()
@click.argument("name")
@click.option("--label", default="Made on the command line", help="What it is for, as their profile will list it.")
def token(name: str, label: str) -> None:
    """Print a new API token for a user."""
    click.echo(tokens.create_token(open_site(), CONSOLE, label, owner=name))
