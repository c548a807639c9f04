"""Reading the event log that a command is given."""

import sys
from collections.abc import Callable
from pathlib import Path

import click

from engine.formats.catalog import ImportChoices
from engine.formats.logs.choices import LogChoices
from engine.formats.process_file import extension
from engine.logs.log import EventLog
from studio.cli.files import print_notes, reporting_problems

_BAR_LENGTH = 100


def with_times(command: Callable[..., None]) -> Callable[..., None]:
    order = click.Choice(["dmy", "mdy", "ymd"])
    dates = click.option("--dates", type=order, help="Of a log's dates, where they do not show their order.")
    timezone = click.option("--timezone", metavar="ZONE", help="Of a log's times that name none, such as Asia/Seoul.")
    return dates(timezone(command))


def _for_a_log(choices: ImportChoices, dates: str | None = None, timezone: str | None = None) -> LogChoices:
    told = (choices.encoding or "", choices.sheet or "", choices.header or "")
    return LogChoices(*told, tuple(choices.columns.items()), dates or "", timezone or "")


def is_a_log(path: Path, choices: ImportChoices) -> bool:
    if extension(path) in ("yaml", "yml", "json", "bpmn"):  # They are spared the loading of the readers.
        return False
    from engine.formats.logs.reader import is_log

    with reporting_problems(path):
        return is_log(path, _for_a_log(choices))


def read_event_log(path: Path, choices: ImportChoices, dates: str | None, timezone: str | None) -> EventLog:
    from engine.formats.logs.reader import read_log

    is_hidden = not sys.stderr.isatty()
    with (
        reporting_problems(path),
        click.progressbar(length=_BAR_LENGTH, label=f"Reading {path.name}", file=sys.stderr, hidden=is_hidden) as bar,
    ):

        def show(done: int, total: int) -> bool:
            bar.update(_BAR_LENGTH * done // total - bar.pos)
            return True

        log, notes = read_log(path, path.name, _for_a_log(choices, dates, timezone), show)
        show(1, 1)
    print_notes(notes)
    return log
