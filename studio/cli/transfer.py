"""waypost import, waypost export"""

from pathlib import Path

import click

from engine.definition.changes.designs import losses
from engine.formats.catalog import ImportChoices
from engine.formats.process_file import write_document
from engine.operations.access import CONSOLE
from engine.operations.designs import transfer
from engine.operations.designs.cut_off import cut_off_states
from studio.cli.database import open_site
from studio.cli.files import FILE, content_of, print_notes, reporting_problems, tell_guesses, with_choices

_EFFECTS = {"added": "added", "replaced": "draft replaced", "unchanged": "unchanged"}
_PREVIEWS = {"added": "would be added", "replaced": "draft would be replaced", "unchanged": "unchanged"}


@click.command("import")
@click.argument("file", type=FILE)
@click.option("--publish", is_flag=True, help="Also publish each process. If one cannot be, nothing is imported.")
@click.option("--preview", is_flag=True, help="Only say what would happen.")
@with_choices
def import_file(file: Path, publish: bool, preview: bool, choices: ImportChoices) -> None:
    """Bring a file's processes into the database, as drafts. What a draft would lose is listed first."""
    with reporting_problems(file):
        content, site = content_of(file), open_site()
        proposal = transfer.read_over_drafts(site, CONSOLE, content, file.name, choices)
        tell_guesses(proposal.reading, choices)
    report = transfer.import_document(site, CONSOLE, proposal, preview=True)
    for imported in report.processes:
        _tell_effects(imported)
    if publish and not preview:
        from engine.operations.designs.file_publishing import import_and_publish

        if any(question.open for question in proposal.reading.questions):
            raise click.ClickException("Nothing was imported. Say what is not clear before you publish it.")
        for key, number in import_and_publish(site, CONSOLE, proposal.reading.document, report.fingerprint).items():
            click.echo(f"{key}: published as version {number}")
        return
    if not preview:
        transfer.import_document(site, CONSOLE, proposal, seen=report.fingerprint)
    for imported in report.processes:
        click.echo(f"{imported.design.key}: {(_PREVIEWS if preview else _EFFECTS)[imported.effect]}")


def _tell_effects(imported: transfer.Imported) -> None:
    key, changes = imported.design.key, imported.changes()
    for heading, found in ((f"The draft of {key} loses:", losses(changes)), (f"All changes to {key}:", changes)):
        if found:
            click.echo(heading, err=True)
        for change in found:
            click.echo("\n    ".join((f"  {change.kind.capitalize()}: {change.subject}", *change.details)), err=True)
    print_notes(f"{finding.message} {finding.fix}" for finding in cut_off_states(imported.design.process))


@click.command()
@click.argument("keys", nargs=-1, metavar="[KEY]...")
@click.option("--json", "as_json", is_flag=True, help="Print JSON instead of YAML.")
def export(keys: tuple[str, ...], as_json: bool) -> None:
    """Print drafts as a process file: those named, or all of them with the whole library."""
    site = open_site()
    document = transfer.export_processes(site, CONSOLE, keys) if keys else transfer.export_site(site, CONSOLE)
    click.echo(write_document(document, "json" if as_json else "yaml"), nl=False)
