"""waypost backup, waypost restore"""

from pathlib import Path

import click

from engine.operations.administration import backups
from engine.store.site.home import Home
from studio.cli.database import plain_errors
from studio.cli.going_live import NOT_LIVE


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@plain_errors()
def backup(file: Path) -> None:
    """Write the database and attachments to a new zip file. The site can stay in use."""
    done = backups.back_up(Home.from_environment(), file)
    click.echo(f"Wrote {file}. Attachments in it: {done.files:,}.")
    if done.in_bucket:
        click.echo(f"Attachments in the bucket, which needs a backup of its own: {done.in_bucket:,}.")
    if done.missing:
        raise click.ClickException(
            f"Attachments missing from the disk, and so from the backup: {len(done.missing):,}. "
            "`waypost verify` lists them."
        )


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--replace", is_flag=True, help="Move the site that is there into a folder beside it.")
@plain_errors()
def restore(file: Path, replace: bool) -> None:
    """Make a site from a backup."""
    home = Home.from_environment()
    kept_in = backups.restore(home, file, replace=replace)
    click.echo(f"Restored {file} to {home.folder}")
    if kept_in:
        click.echo(f"What was there is now in {kept_in}")
    click.echo(
        "\nAll is as it was at the backup. API tokens, passwords, links and accounts that were ended since then work "
        "again, so end them again. Request numbers that were given out since then will be given to other requests."
    )
    click.echo(f"\n{NOT_LIVE}")
