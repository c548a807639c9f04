"""What the reading of a log may be told, and what it gives back."""

from typing import NamedTuple

from engine.formats.importing.choices import Question
from engine.logs.log import EventLog


class LogChoices(NamedTuple):
    """Whatever is left out is suggested by the file."""

    encoding: str = ""
    sheet: str = ""
    header: str = ""  # the number of the row of headings, or 0 for none
    columns: tuple[tuple[str, str], ...] = ()  # a column's letter or heading, and what it holds
    dates: str = ""  # the order of day, month and year
    timezone: str = ""  # of the times that name none


class Preview(NamedTuple):
    """How a log would be read. XES has no columns to choose, and so no rows here."""

    questions: tuple[Question, ...] = ()
    rows: tuple[tuple[str, ...], ...] = ()  # the first few, with a cell for each question about columns
    notes: tuple[str, ...] = ()
    problem: str = ""  # why it cannot be read like this


class ReadLog(NamedTuple):
    log: EventLog
    notes: tuple[str, ...] = ()
