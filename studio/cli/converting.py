"""waypost convert"""

from pathlib import Path

import click

from engine.formats.catalog import ExportOptions, ImportChoices, write_any
from engine.formats.exporting.options import Shape
from engine.formats.process_file import extension
from studio.cli.files import FILE, print_notes, read_document, reporting_problems, with_choices


@click.command()
@click.argument("source", metavar="IN", type=FILE)
@click.argument("target", metavar="OUT", type=FILE)
@click.option("--process", "key", metavar="KEY", help="Only this process.")
@with_choices
@click.option("--direction", type=click.Choice(["down", "right"]), default="down", help="Of a diagram.")
@click.option("--details/--no-details", default=True, help="Show who decides and by when, and conditions.")
@click.option("--lanes", is_flag=True, help="Draw a band for each party.")
@click.option("--phases/--no-phases", default=True, help="Draw phases as boxes.")
@click.option("--disabled/--no-disabled", default=True, help="Draw what is disabled, dashed and grey.")
@click.option("--legend/--no-legend", default=True)
@click.option("--around", metavar="STATE", help="Draw only this state and its neighbours.")
@click.option("--phase", metavar="NAME", help="Draw only this phase, with the ways into and out of it.")
@click.option("--overview", is_flag=True, help="Draw one box for each phase.")
@click.option("--scale", type=click.FloatRange(0.25, 8), default=2.0, help="Of a PNG, where 1 is 96 pixels an inch.")
@click.option("--shape", type=click.Choice(["long", "wide"]), default="long", help="Of a table.")
def convert(
    source: Path, target: Path, key: str | None, choices: ImportChoices, scale: float, shape: Shape, **switches: object
) -> None:
    """Convert between formats, which go by the files' extensions."""
    from engine.definition.compile import compile_document
    from engine.diagram.view import View
    from engine.formats.exporting.selecting import selected
    from engine.operations.designs.cut_off import cut_off_states

    document = read_document(source, choices)
    view = View(**switches)  # type: ignore[arg-type]
    with reporting_problems(source):
        document = selected(document, key, view)
    for process in compile_document(document).values():
        print_notes(f"{finding.message} {finding.fix}" for finding in cut_off_states(process))
    with reporting_problems(target):
        written = write_any(document, extension(target), ExportOptions(view=view, scale=scale, shape=shape))
        target.write_bytes(written.content)
    print_notes(written.notes)
