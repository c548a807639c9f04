"""waypost piece"""

import click

from engine.operations.access import CONSOLE
from engine.operations.designs.pieces import STANDING_WORDS, publish_users, review_users
from studio.cli.database import open_site


@click.command()
@click.argument("key")
@click.option("--publish", is_flag=True, help="Publish those that pass, without the other edits in their drafts.")
def piece(key: str, publish: bool) -> None:
    """Check and test the processes that use a piece, with its latest version."""
    users = (publish_users if publish else review_users)(open_site(), CONSOLE, key).users
    for user in users:
        number = f" as version {user.version}" if user.standing == "published" else ""
        click.echo("\n  ".join((f"{user.key}: {STANDING_WORDS[user.standing].lower()}{number}", *user.problems)))
    if not users:
        click.echo(f"No process uses {key}.")
    if any(user.standing == "failing" for user in users):
        raise SystemExit(1)
