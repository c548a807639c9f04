"""A log with an event in each row."""

import re
import unicodedata
from array import array
from collections.abc import Callable, Iterable
from itertools import chain, islice
from typing import NamedTuple

from engine.formats.errors import FileError
from engine.formats.importing.choices import Question, Unclear
from engine.formats.logs import gathering
from engine.formats.logs.choices import LogChoices
from engine.formats.logs.columns import Layout, layout_of
from engine.formats.logs.gathering import UNKNOWN, Gathering, too_many_events
from engine.formats.logs.moments import Clock, questions_of
from engine.formats.logs.rows import Table
from engine.formats.tables.reading.cells import Row, trimmed
from engine.formats.tables.spreadsheets import unguarded
from engine.messages import say, sentences

_ROWS_SAMPLED = 200
_ROWS_BETWEEN_REPORTS = 8_192
_SPREADSHEET_ERROR = re.compile(r"#N/A|#[A-Z/0]+[!?]")
_ROUNDED = re.compile(r"\d[.,]\d+E\+[1-9]\d")


class LaidOut(NamedTuple):
    table: Table
    first_rows: list[Row]
    layout: Layout
    questions: tuple[Question, ...]


def laid_out(tables: Iterable[Table], choices: LogChoices) -> LaidOut:
    """The first table that can be read as a log, or else the first of all."""
    fallback = None
    for table in tables:
        sample = list(islice(table.rows, _ROWS_SAMPLED))
        if any("\0" in cell for _, cells in sample for cell in cells):
            raise FileError(say("This is not an event log. Save it as XES, as CSV UTF-8 or as .xlsx."))
        rows = [row for row in (trimmed(*each) for each in sample) if row.cells]
        try:
            layout = layout_of(rows, choices)
        except Unclear as error:
            raise Unclear((*table.questions, *error.questions), *error.problems) from None
        questions = (*table.questions, *layout.questions, *questions_of(choices))
        found = LaidOut(table._replace(rows=chain(sample, table.rows)), rows, layout, questions)
        if not layout.problem:
            return found
        fallback = fallback or (found if rows else None)
    if fallback is None:
        raise FileError(say("The log has no events."))
    return fallback


def gather_table(found: LaidOut, clock: Clock, report: Callable[[int], None]) -> Gathering:
    layout, gathered = found.layout, Gathering()
    if layout.problem:
        raise Unclear(found.questions, layout.problem)
    case_at, activity_at, time_at = (layout.columns[holds] for holds in ("case", "activity", "time"))
    role_at, lifecycle_at, start_at, clock_at = map(layout.columns.get, ("role", "lifecycle", "start", "clock"))
    person_at, header = layout.person, layout.header
    width, heading = 1 + max(*layout.columns.values(), person_at or 0), header.cell(time_at) or None
    cases, kinds, seconds, count = gathered.cases, gathered.kinds, clock.seconds, 0
    for line, cells in found.table.rows:
        if not line % _ROWS_BETWEEN_REPORTS:
            report(line)
        if len(cells) < width:
            cells = [*cells, *[""] * width]
        case, activity, when = cells[case_at].strip(), cells[activity_at], cells[time_at].strip()
        # Files that were joined end to end repeat their headings.
        if line <= header.number or when == heading:
            continue
        if not case:
            if not any(map(str.strip, cells)):
                continue
            raise FileError(sentences(say("This row has no case."), say("Fill it in, or delete the row.")), line=line)
        if (count := count + 1) > gathering.MAX_EVENTS:
            raise too_many_events(line)
        role = "" if role_at is None else cells[role_at]
        lifecycle = "" if lifecycle_at is None else cells[lifecycle_at]
        began = "" if start_at is None else cells[start_at].strip()
        if began and not when:
            when, lifecycle = began, "start"
        elif clock_at is not None:
            when = f"{when} {cells[clock_at].strip()}"
        if person_at is not None and role == cells[person_at]:
            role = ""
        kind = (unguarded(activity) if activity[:1] == "'" else activity, role, lifecycle, "", False)
        if (code := kinds.get(kind)) is None:
            code = gathered.new_kind(kind, line)
        if (events := cases.get(case)) is None:
            events = cases.setdefault(_case_named(case, line), array("d"))
        events.extend((seconds(when, line), code, seconds(began, line) if began else UNKNOWN))
    return gathered


def _case_named(name: str, line: int) -> str:
    """What only stands in for a name would silently join different cases."""
    if len(name) > gathering.MAX_CASE_LENGTH:
        raise FileError(say("A case has at most %(most)s characters.", most=gathering.MAX_CASE_LENGTH), line=line)
    if not name.isascii():
        name = unicodedata.normalize("NFKC", name)
    if name.lower() in gathering.BLANKS or _SPREADSHEET_ERROR.fullmatch(name):
        raise FileError(say("This row has no case, but only “%(text)s”.", text=name), line=line)
    if _ROUNDED.fullmatch(name):
        problem = say("A spreadsheet has rounded this case’s number to %(text)s.", text=name)
        raise FileError(sentences(problem, say("Export the log again, with that column as text.")), line=line)
    return name
