"""waypost import, waypost export"""

from pathlib import Path

import click

from engine.formats.process_file import write_document
from engine.operations.access import CONSOLE
from engine.operations.designs import transfer
from studio.cli.database import open_site
from studio.cli.files import ENCODING, FILE, read_document

_EFFECTS = {"added": "added", "replaced": "draft replaced", "unchanged": "unchanged"}


@click.command("import")
@click.argument("file", type=FILE)
@click.option("--publish", is_flag=True, help="Also publish each process. If one cannot be, nothing is imported.")
@ENCODING
def import_file(file: Path, publish: bool, encoding: str | None) -> None:
    """Bring a file's processes into the database, as drafts."""
    document, site = read_document(file, encoding), open_site()
    if publish:
        from engine.operations.designs.checking import import_and_publish

        for key, number in import_and_publish(site, CONSOLE, document).items():
            click.echo(f"{key}: published as version {number}")
    else:
        for imported in transfer.import_document(site, CONSOLE, document).processes:
            click.echo(f"{imported.design.key}: {_EFFECTS[imported.effect]}")


@click.command()
@click.argument("keys", nargs=-1, metavar="[KEY]...")
@click.option("--json", "as_json", is_flag=True, help="Print JSON instead of YAML.")
def export(keys: tuple[str, ...], as_json: bool) -> None:
    """Print drafts as a process file: those named, or all of them with the whole library."""
    site = open_site()
    document = transfer.export_processes(site, CONSOLE, keys) if keys else transfer.export_site(site, CONSOLE)
    click.echo(write_document(document, "json" if as_json else "yaml"), nl=False)
