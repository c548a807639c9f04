"""waypost verify"""

import click

from engine.operations.administration.backups import require_site
from engine.operations.administration.verifying import damage_to_database, verify_requests
from engine.operations.site import Site
from engine.store.database import schema
from engine.store.database.connections import Database
from engine.store.site.home import Home
from studio.cli.database import plain_errors


@click.command()
@plain_errors()
def verify() -> None:
    """Rebuild each request from its history, and report any that differs. It changes nothing."""
    home = Home.from_environment()
    require_site(home)
    site = Site(home, Database.open(home.database_url()))
    schema.require_current(site.database)
    damage = damage_to_database(site)
    for line in damage:
        click.echo(f"Database: {line}")
    checked = differing = unproven = 0
    for verdict in verify_requests(site):
        for line in filter(None, (*verdict.differences, verdict.unproven)):
            click.echo(f"Request {verdict.request_id}: {line}")
        checked += 1
        differing += bool(verdict.differences)
        unproven += bool(verdict.unproven)
    click.echo(f"Requests: {checked:,}. Differing: {differing:,}. Not fully reproduced: {unproven:,}.")
    if damage or differing:
        raise SystemExit(1)
