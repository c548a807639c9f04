"""The Insights page's tables as charts and rows to download."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, get_args

from engine.definition.spec.scenario import Status
from engine.definition.words.parts import status_words
from engine.formats.tables.spreadsheets import CellValue
from engine.insights.charts import Bar, Chart
from engine.insights.words import state_words
from engine.messages import joined, say, say_in, say_number
from studio.insights.board import Board
from studio.insights.breakdown import BreakdownSheet

STATUSES: tuple[Status, ...] = get_args(Status)
_BY_STATUS = [(status, status_words(status)) for status in STATUSES]


class Download(NamedTuple):
    chart: Chart
    header: Sequence[str]
    rows: Sequence[Sequence[CellValue]]


def _times(board: Board, _: BreakdownSheet) -> Download:
    timed = [(state_words(board.process, key), state, state.times) for key, state in board.timed if state.times]
    bars = [
        Bar(label, (median, p90 - median), joined(" · ", map(board.span, (median, p90))))
        for label, _, (median, p90) in timed
    ]
    legend = [("open", say("Median")), ("pale", say("90th percentile"))]
    header = (
        say("State"),
        say("Median (seconds)"),
        say("90th percentile (seconds)"),
        say_in("noun", "Stays"),
        say("Late"),
    )
    rows = [(label, *times, state.stays, state.late) for label, state, times in timed]
    return Download(Chart(say("Time in each state"), board.heading, legend, bars), header, rows)


def _trend(board: Board, _: BreakdownSheet) -> Download:
    _unit, title, columns = board.trend
    counts = {day.isoformat(): [each[status] for status in STATUSES] for day, each in columns.items()}
    bars = [Bar(day, each, say_number(sum(each))) for day, each in counts.items()]
    header = say("From"), *map(status_words, STATUSES)
    return Download(Chart(title, board.heading, _BY_STATUS, bars), header, [(day, *counts[day]) for day in counts])


def _breakdown(board: Board, sheet: BreakdownSheet) -> Download:
    legend = [("open", sheet.sum_label)] if sheet.sum_label else _BY_STATUS
    bars = [
        Bar(sheet.words(line), list(line.statuses.values()), say_number(line.requests))
        if line.sum is None
        else Bar(sheet.words(line), [float(line.sum)], sheet.amount(line.sum))
        for line in sheet.lines
    ]
    header = [sheet.label, *map(status_words, STATUSES), say("Average to close (seconds)"), say_in("noun", "Stays")]
    header += say("Average stay (seconds)"), say("Stays with a due date"), say("Late"), say("Late on average (seconds)")
    header += [sheet.sum_label] if sheet.sum_label else []
    rows = [[sheet.words(line), *line.statuses.values(), *line[2:]][: len(header)] for line in sheet.lines]
    return Download(Chart(sheet.title, board.heading, legend, bars), header, rows)


def _deadlines(board: Board, sheet: BreakdownSheet) -> Download:
    lines = [(sheet.words(line), line.with_due - line.late, line.late) for line in sheet.lines if line.with_due]
    bars = [
        Bar(label, (kept, late), say("%(late)s of %(all)s late", late=say_number(late), all=say_number(kept + late)))
        for label, kept, late in lines
    ]
    legend = [("complete", say("In time")), ("denied", say("Late"))]
    title = joined(" · ", (say("Stays against their due dates"), sheet.title))
    return Download(Chart(title, board.heading, legend, bars), (sheet.label, say("In time"), say("Late")), lines)


CHARTS: dict[str, Callable[[Board, BreakdownSheet], Download]] = {
    "times": _times,
    "trend": _trend,
    "breakdown": _breakdown,
    "deadlines": _deadlines,
}
