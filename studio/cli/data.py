"""waypost data"""

from collections.abc import Callable
from datetime import datetime
from typing import Any, TypeVar

import click

from engine.operations.access import Actor
from engine.operations.data_out.exporting import FILE_NAMES, export_data
from engine.operations.insights import Scope, scope_of
from engine.operations.people.accounts import existing_account
from engine.operations.site import Site
from studio.cli.database import open_site

_DAY = click.DateTime(["%Y-%m-%d"])


Command = TypeVar("Command", bound=Callable[..., None])
_SCOPE = (
    click.argument("process"),
    click.option("--as", "name", required=True, metavar="USER", help="Only requests that this user may see."),
    click.option("--version", type=click.IntRange(1), help="Only requests that are on this version."),
    click.option("--from", "first", type=_DAY, help="Only requests started on this day or later."),
    click.option("--to", "last", type=_DAY, help="Only requests started on this day or earlier."),
)


def scope_options(command: Command) -> Command:
    for option in reversed(_SCOPE):
        command = option(command)
    return command


def scope_asked(
    process: str, name: str, version: int | None, first: datetime | None, last: datetime | None
) -> tuple[Site, Actor, Scope]:
    site = open_site()
    with site.database.read_session() as session:
        actor = Actor.of(existing_account(session, name))
    return site, actor, scope_of(site, actor, process, version, *(day.date() if day else None for day in (first, last)))


@click.command()
@scope_options
@click.argument("file", type=click.Choice(FILE_NAMES))
@click.option("-o", "--output", type=click.Path(dir_okay=False, allow_dash=True), help="Where to, or - to print it.")
def data(file: str, output: str | None, **asked: Any) -> None:
    """Write a process's requests, visits or event log to a file."""
    site, actor, scope = scope_asked(**asked)
    export = export_data(site, actor, file, scope.filters)
    target = output or export.name
    try:
        with click.open_file(target, "wb") as stream:
            stream.writelines(export.chunks)
    except OSError as error:
        raise click.ClickException(f"{target} cannot be written: {error.strerror}.") from None
    if target != "-":
        click.echo(f"Wrote {target}", err=True)
