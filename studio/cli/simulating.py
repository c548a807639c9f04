"""waypost simulate"""

import json
from collections.abc import Sequence
from pathlib import Path

import click

from engine.definition.compiled import Process
from engine.formats.errors import FileError
from engine.formats.plan_file import read_plan
from engine.progress import Stopped
from engine.simulation.plan import Plan
from engine.simulation.results import TooLong, side_by_side
from engine.simulation.words import Side, tables_of, warnings_of, who_queues
from studio.cli.files import FILE, chosen_process, content_of, reporting_problems
from studio.cli.progress import shown_progress


@click.command()
@click.argument("file", type=FILE)
@click.argument("plan", type=FILE)
@click.option("--process", "key", metavar="KEY", help="Which process of the file.")
@click.option("--other-plan", type=FILE, help="Set this plan beside the first.")
@click.option("--other-file", type=FILE, help="Set this design beside the first.")
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
def simulate(
    file: Path, plan: Path, key: str | None, other_plan: Path | None, other_file: Path | None, as_json: bool
) -> None:
    """Simulate a design with the arrivals, people and times of a plan."""
    process = chosen_process(file, key)
    other = chosen_process(other_file, key) if other_file else process
    sides = [(process, _read(plan, process, other))]
    if other_plan or other_file:
        sides.append((other, _read(other_plan or plan, process, other)))
    try:
        with reporting_problems(plan), shown_progress("Simulating") as progress:
            try:
                found = side_by_side(sides, progress)
            except TooLong as error:
                raise FileError(str(error)) from None
    except Stopped:
        raise click.Abort from None
    if as_json:
        click.echo(json.dumps(found[0].plain() | ({"other": found[1].plain()} if found[1:] else {})))
    else:
        _print([(each, results) for (each, _), results in zip(sides, found, strict=True)])


def _read(path: Path, *processes: Process) -> Plan:
    with reporting_problems(path):
        return read_plan(content_of(path), path.suffix.lower() == ".json", *processes)


def _print(sides: Sequence[Side]) -> None:
    tables = tables_of(sides)
    width = max(len(label) for table in tables for label, _ in table.rows)
    for table in tables:
        click.echo(table.title)
        for label, cells in table.rows:
            figures = (f"{cell.figure} ({cell.range})" if cell.range else cell.figure for cell in cells)
            click.echo(f"  {label:{width}}  {''.join(f'{each:36}' for each in figures)}".rstrip())
    for name, (process, found) in zip(("First: ", "Other: ") if sides[1:] else ("",), sides, strict=True):
        click.echo(f"{name}Means and ranges over {found.runs} × {found.days} working days.")
        for warning in warnings_of(process, found):
            click.echo(f"{name}{warning}")
    click.echo(who_queues())
