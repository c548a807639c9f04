"""waypost convert"""

from pathlib import Path

import click

from engine.formats.catalog import ExportOptions, ImportChoices, write_any
from engine.formats.exporting.options import Shape
from engine.formats.process_file import extension
from studio.cli.files import FILE, print_notes, read_document, reporting_problems, with_choices
from studio.cli.logs import is_a_log, read_event_log, with_times

_KEEP = "Of an event log: draw its commonest paths until they cover this share of the cases. It is 90 if left out."


@click.command()
@click.argument("source", metavar="IN", type=FILE)
@click.argument("target", metavar="OUT", type=FILE)
@click.option("--process", "key", metavar="KEY", help="Only this process.")
@with_choices
@click.option("--keep", type=click.FloatRange(0, 100, min_open=True), metavar="PERCENT", help=_KEEP)
@with_times
@click.option("--direction", type=click.Choice(["down", "right"]), default="down", help="Of a diagram.")
@click.option("--details/--no-details", default=True, help="Show who decides and by when, and conditions.")
@click.option("--lanes", is_flag=True, help="Draw a band for each party.")
@click.option("--tracks/--no-tracks", default=True, help="Draw the states of tracks, or fold each holder to one box.")
@click.option("--phases/--no-phases", default=True, help="Draw phases as boxes.")
@click.option("--disabled/--no-disabled", default=True, help="Draw what is disabled, dashed and grey.")
@click.option("--legend/--no-legend", default=True)
@click.option("--around", metavar="STATE", help="Draw only this state and its neighbours.")
@click.option("--phase", metavar="NAME", help="Draw only this phase, with the ways into and out of it.")
@click.option("--overview", is_flag=True, help="Draw one box for each phase.")
@click.option("--scale", type=click.FloatRange(0.25, 8), default=2.0, help="Of a PNG, where 1 is 96 pixels an inch.")
@click.option("--shape", type=click.Choice(["long", "wide"]), default="long", help="Of a table.")
def convert(
    source: Path,
    target: Path,
    key: str | None,
    choices: ImportChoices,
    keep: float | None,
    dates: str,
    timezone: str,
    scale: float,
    shape: Shape,
    **switches: object,
) -> None:
    """Convert between formats, which go by the files' extensions. An event log gives a first design."""
    from engine.definition.compile import compile_document
    from engine.diagram.view import View
    from engine.formats.exporting.selecting import selected
    from engine.operations.designs.cut_off import cut_off_states

    counts = None
    if keep or dates or timezone or is_a_log(source, choices):
        from engine.formats.logs.first_design import USUAL_PERCENT, first_design

        log = read_event_log(source, choices, dates, timezone)
        with reporting_problems(source):
            drawn = first_design(log, keep or USUAL_PERCENT)
        document, counts = drawn.document, drawn.counts
        print_notes([drawn.summary])
    else:
        document = read_document(source, choices)
    view = View(**switches)  # type: ignore[arg-type]
    with reporting_problems(source):
        document = selected(document, key, view)
    for process in compile_document(document).values():
        print_notes(f"{finding.message} {finding.fix}" for finding in cut_off_states(process))
    with reporting_problems(target):
        written = write_any(
            document, extension(target), ExportOptions(view=view, overlay=counts, scale=scale, shape=shape)
        )
        target.write_bytes(written.content)
    print_notes(written.notes)
