"""waypost fit and waypost plan"""

import json
from pathlib import Path

import click

from engine.definition.compiled import Process
from engine.formats.catalog import ImportChoices
from engine.formats.logs.observed import plan_from_log
from engine.formats.plan_file import write_plan
from engine.logs.fit import Fit, fit_of
from engine.logs.matching import BadMatch, Corrections
from engine.logs.words import deviation_words, fit_words
from engine.messages import say_count
from studio.cli.files import FILE, chosen_process, pairs_given, with_choices
from studio.cli.logs import read_event_log, with_times

MOST_PRINTED = 20
_MATCH = "What an activity is: STATE, STATE.OUTCOME, (ignored) or (unknown). The rest are matched by name."


@click.command()
@click.argument("file", type=FILE)
@click.argument("log", type=FILE)
@click.option("--process", "key", metavar="KEY", help="Which process of the file.")
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
@click.option("--match", "matches", multiple=True, callback=pairs_given, metavar="ACTIVITY=PLACE", help=_MATCH)
@click.option("--unlogged", multiple=True, metavar="STATE", help="A state that the log does not record.")
@with_choices
@with_times
def fit(
    file: Path,
    log: Path,
    key: str | None,
    as_json: bool,
    matches: dict[str, str],
    unlogged: tuple[str, ...],
    choices: ImportChoices,
    dates: str | None,
    timezone: str | None,
) -> None:
    """Compare an event log with a design. The options for reading a table are for the log."""
    process = chosen_process(file, key)
    events = read_event_log(log, choices, dates, timezone)
    try:
        found = fit_of(process, events, Corrections(matches, unlogged))
    except BadMatch as error:
        raise click.UsageError(str(error)) from None
    if as_json:
        click.echo(json.dumps(found.plain()))
    else:
        _print(process, found)


@click.command()
@click.argument("file", type=FILE)
@click.argument("log", type=FILE)
@click.option("--process", "key", metavar="KEY", help="Which process of the file.")
@click.option("--match", "matches", multiple=True, callback=pairs_given, metavar="ACTIVITY=PLACE", help=_MATCH)
@with_choices
@with_times
def plan(
    file: Path,
    log: Path,
    key: str | None,
    matches: dict[str, str],
    choices: ImportChoices,
    dates: str | None,
    timezone: str | None,
) -> None:
    """Print a plan for simulating a design, filled from an event log."""
    process = chosen_process(file, key)
    try:
        filled = plan_from_log(process, read_event_log(log, choices, dates, timezone), Corrections(matches))
    except BadMatch as error:
        raise click.UsageError(str(error)) from None
    if filled is None:
        raise click.UsageError("No activity of the log is a state or an outcome of the design. Use --match.")
    click.echo(write_plan(filled.plan), nl=False)


def _print(process: Process, found: Fit) -> None:
    click.echo(fit_words(found))
    for deviation in found.deviations[:MOST_PRINTED]:
        cases = say_count("%(count)s case", "%(count)s cases", deviation.cases)
        click.echo(f"{cases}, {deviation.kind}: {deviation_words(process, deviation)}")
        click.echo(f"  For example: {', '.join(deviation.examples[:3])}")
    if more := len(found.deviations[MOST_PRINTED:]):
        click.echo(f"And {more} more, which --json lists.")
