"""Opening the site for a command, and waypost upgrade."""

import click
from sqlalchemy.exc import DatabaseError

from engine.operations.site import Site
from engine.store.home import HomeError
from engine.store.schema import SchemaError


def open_site() -> Site:
    try:
        return Site.open()
    except DatabaseError as error:
        raise click.ClickException(f"The database cannot be opened: {error.orig}") from None
    except (SchemaError, HomeError, OSError) as error:
        raise click.ClickException(str(error)) from None


@click.command()
def upgrade() -> None:
    """Create the database, or bring it up to this version."""
    open_site()
    click.echo("The database is up to date.")
