"""waypost fit"""

import json
from pathlib import Path

import click

from engine.definition.compile import compile_document
from engine.definition.compiled import Process
from engine.definition.keys import KeyMap
from engine.definition.spec.levels import pieces_used
from engine.formats.catalog import ImportChoices
from engine.formats.errors import FileError
from engine.logs.fit import Fit, fit_of
from engine.logs.matching import BadMatch, Corrections
from engine.logs.words import deviation_words, fit_words
from engine.messages import list_of, say_count
from studio.cli.files import FILE, pairs_given, read_document, reporting_problems, with_choices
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
    process = _chosen(file, key)
    events = read_event_log(log, choices, dates, timezone)
    try:
        found = fit_of(process, events, Corrections(matches, unlogged))
    except BadMatch as error:
        raise click.UsageError(str(error)) from None
    if as_json:
        click.echo(json.dumps(found.plain()))
    else:
        _print(process, found)


def _chosen(file: Path, key: str | None) -> Process:
    """Where a file's other processes are only the pieces of one, that one is meant."""
    document = read_document(file, ImportChoices())
    processes = KeyMap(compile_document(document))
    pieces = {piece for spec in document.processes.values() for piece in pieces_used(spec, document.processes)}
    wholes = [each for each in processes if each not in pieces]
    with reporting_problems(file):
        if not (process := processes.find(key or (wholes[0] if len(wholes) == 1 else ""))):
            raise FileError(f"Choose a process with --process. The file has {list_of(processes) or 'none'}.")
    return process


def _print(process: Process, found: Fit) -> None:
    click.echo(fit_words(found))
    for deviation in found.deviations[:MOST_PRINTED]:
        cases = say_count("%(count)s case", "%(count)s cases", deviation.cases)
        click.echo(f"{cases}, {deviation.kind}: {deviation_words(process, deviation)}")
        click.echo(f"  For example: {', '.join(deviation.examples[:3])}")
    if more := len(found.deviations[MOST_PRINTED:]):
        click.echo(f"And {more} more, which --json lists.")
