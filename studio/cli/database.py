"""Opening the site for a command, and waypost upgrade."""

from collections.abc import Iterator
from contextlib import contextmanager

import click
from sqlalchemy.exc import DatabaseError

from engine.operations.site import Site
from engine.store.database import schema
from engine.store.database.connections import Database
from engine.store.database.outages import DatabaseUnavailable
from engine.store.site.home import Home, HomeError


@contextmanager
def plain_errors() -> Iterator[None]:
    """What is wrong with the disk, the database or the settings is a sentence, and no traceback."""
    try:
        yield
    except DatabaseUnavailable as error:
        raise click.ClickException(error.in_full) from None
    except DatabaseError as error:
        raise click.ClickException(f"The database refused: {error.orig}") from None
    except BrokenPipeError:
        raise  # Click ends quietly.
    except (schema.SchemaError, HomeError, OSError) as error:
        raise click.ClickException(str(error)) from None


def open_site() -> Site:
    """Errors are plain from here to the end of the command."""
    click.get_current_context().with_resource(plain_errors())
    return Site.open()


@click.command()
@click.option("--backed-up", is_flag=True, help="Say that you have a backup. PostgreSQL is not upgraded without it.")
def upgrade(backed_up: bool) -> None:
    """Create the database, or bring it up to this version."""
    with plain_errors():
        schema.upgrade(Database.open(Home.from_environment().database_url()), backed_up=backed_up)
    click.echo("The database is up to date.")
