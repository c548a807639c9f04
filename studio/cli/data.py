"""waypost data"""

from datetime import datetime

import click

from engine.operations.access import Actor
from engine.operations.data_out.exporting import FILE_NAMES, export_data
from engine.operations.insights import scope_of
from engine.operations.people.accounts import existing_account
from studio.cli.database import open_site

_DAY = click.DateTime(["%Y-%m-%d"])


@click.command()
@click.argument("process")
@click.argument("file", type=click.Choice(FILE_NAMES))
@click.option("--as", "name", required=True, metavar="USER", help="Only requests that this user may see are written.")
@click.option("--version", type=click.IntRange(1), help="Only requests that are on this version.")
@click.option("--from", "first", type=_DAY, help="Only requests started on this day or later.")
@click.option("--to", "last", type=_DAY, help="Only requests started on this day or earlier.")
@click.option("-o", "--output", type=click.Path(dir_okay=False, allow_dash=True), help="Where to, or - to print it.")
def data(
    process: str,
    file: str,
    name: str,
    version: int | None,
    first: datetime | None,
    last: datetime | None,
    output: str | None,
) -> None:
    """Write a process's requests, visits or event log to a file."""
    site = open_site()
    with site.database.read_session() as session:
        actor = Actor.of(existing_account(session, name))
    scope = scope_of(site, actor, process, version, *(day.date() if day else None for day in (first, last)))
    export = export_data(site, actor, file, scope.filters)
    target = output or export.name
    try:
        with click.open_file(target, "wb") as stream:
            stream.writelines(export.chunks)
    except OSError as error:
        raise click.ClickException(f"{target} cannot be written: {error.strerror}.") from None
    if target != "-":
        click.echo(f"Wrote {target}", err=True)
