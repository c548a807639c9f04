"""waypost cover"""

from pathlib import Path

import click

from engine.definition.compile import compile_document
from engine.definition.keys import KeyMap
from engine.formats.catalog import ImportChoices, write_any
from engine.formats.process_file import extension
from engine.scenarios.writing.generate import generate
from studio.cli.files import FILE, read_document, reporting_problems, with_choices
from studio.cli.progress import shown_progress

_HOLDING_TESTS = ("yaml", "yml", "json")


@click.command()
@click.argument("source", metavar="IN", type=FILE)
@click.argument("target", metavar="OUT", type=FILE)
@with_choices
def cover(source: Path, target: Path, choices: ImportChoices) -> None:
    """Write a file again with tests for what its own do not cover, and for the faults that they miss."""
    if extension(target) not in _HOLDING_TESTS:
        raise click.BadParameter("Only a .yaml or .json file holds tests.", param_hint="OUT")
    document = read_document(source, choices)
    specs, was_stopped = KeyMap(document.processes), False
    for key, process in compile_document(document).items():
        with shown_progress(f"Writing tests for {key}") as progress:
            written = generate(process, progress=progress)
        specs[key] = written.added_to(specs[key])
        click.secho(f"{key}: wrote {len(written.scenarios)} test{'s' * (len(written.scenarios) != 1)}", bold=True)
        if was_stopped := written.was_stopped:
            click.echo("  Stopped. The file has the tests that were written by then.")
            break
        for item in written.left:
            click.echo(f"  {'no run reaches' if written.complete else 'not covered'}: {item.label}")
        for fault in written.missed:
            click.echo(f"  no test found for: {fault.message}")
    with reporting_problems(target):
        target.write_bytes(write_any(document.model_copy(update={"processes": specs}), extension(target)).content)
    raise SystemExit(1 if was_stopped else 0)
