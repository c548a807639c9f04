"""waypost token"""

import click

from engine.operations.access import CONSOLE
from engine.operations.people.tokens import create_token
from studio.cli.database import open_site


@click.command()
@click.argument("name")
@click.option("--label", default="Made on the command line", help="What it is for, as their profile will list it.")
def token(name: str, label: str) -> None:
    """Print a new API token for a user."""
    click.echo(create_token(open_site(), CONSOLE, label, owner=name))
