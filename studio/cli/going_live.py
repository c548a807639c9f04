"""waypost go-live, waypost stand-by"""

import click

from engine.operations.access import CONSOLE
from engine.operations.administration import going_live
from engine.operations.administration.backups import require_site
from engine.operations.site import Site
from engine.store.site.home import Home
from studio.cli.database import open_site, plain_errors

NOT_LIVE = (
    "This site is a copy. It sends nothing, fires no timers and deletes no files until a site admin makes it the live "
    "one, on any page or with: waypost go-live"
)


def say_if_not_live(site: Site) -> None:
    if not going_live.is_live(site):
        click.echo(NOT_LIVE)


def _existing_site() -> Site:
    with plain_errors():
        require_site(Home.from_environment())
    return open_site()


@click.command("go-live")
def go_live() -> None:
    """Make a restored site the live one. Stop the site that it was copied from first."""
    if going_live.go_live(_existing_site(), CONSOLE):
        click.echo("This is now the live site. Its workers send what is queued, and fire the timers that are due.")
    else:
        click.echo("This is the live site already.")


@click.command("stand-by")
def stand_by() -> None:
    """Mark a copy of a site, such as a disk's snapshot, as not the live one."""
    going_live.stand_by(_existing_site(), CONSOLE)
    click.echo(NOT_LIVE)
