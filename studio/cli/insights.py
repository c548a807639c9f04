"""waypost insights"""

from typing import Any

import click
from msgspec import json

from engine.formats.tables.spreadsheets import text_width
from engine.insights.breakdowns import OF_STAYS, Breakdown
from engine.insights.figures import Figures
from engine.insights.words import heading_words, span_words, state_words
from engine.operations.insights import Scope, broken_down, insights_of
from studio.api.figures import breakdown_as_told, figures_as_told
from studio.api.wire import encode
from studio.cli.data import scope_asked, scope_options


@click.command()
@scope_options
@click.option("--working", is_flag=True, help="Count only the working hours of the process's calendar.")
@click.option("--by", help="Break it down by month, version, requester, state, person, group or field:KEY.")
@click.option("--sum", "summed", metavar="KEY", default="", help="With --by, add up this number field.")
@click.option("--json", "as_json", is_flag=True, help="Print all the figures, as the API gives them.")
def insights(working: bool, by: str | None, summed: str, as_json: bool, **asked: Any) -> None:
    """Print a process's figures."""
    if summed and not by:
        raise click.UsageError("--sum needs --by.")
    site, actor, scope = scope_asked(**asked)
    told: object
    if by:
        breakdown = broken_down(site, actor, scope, by, summed, working)
        told, rows = breakdown_as_told(breakdown), _breakdown_rows(scope, breakdown, working)
    else:
        figures = insights_of(site, actor, scope, working).figures
        told, rows = figures_as_told(figures), _state_rows(scope, figures)
    click.echo(json.format(encode(told)) if as_json else _table(rows))


def _state_rows(scope: Scope, figures: Figures) -> list[list[object]]:
    rows: list[list[object]] = [["State", "Median", "90%", "Stays", "Late", "Open", "Overdue", "Closed"]]
    for key, state in sorted(figures.states.items(), key=lambda item: item[1].times or (), reverse=True):
        times = [span_words(each, figures.working) for each in state.times] if state.times else ["-", "-"]
        counts = state.stays, state.late, state.open, state.overdue, state.closed
        rows.append([state_words(scope.opened.design.process, key), *times, *counts])
    return rows


def _breakdown_rows(scope: Scope, breakdown: Breakdown, working: bool) -> list[list[object]]:
    process, by, of_stays = scope.opened.design.process, breakdown.by, breakdown.by in OF_STAYS
    header = [by, "Requests", "Average stay" if of_stays else "Average to close", "Stays with a due date", "Late"]
    rows: list[list[object]] = [[*header, *(["Sum"] if breakdown.summed else [])]]
    for line in breakdown.lines:
        heading, average = heading_words(process, by, line.heading, None, str), line.stay if of_stays else line.to_close
        rows.append([heading, line.requests, "-" if average is None else span_words(average, working)])
        rows[-1] += line.with_due, line.late, *([f"{line.sum:,f}"] if breakdown.summed else [])
    if breakdown.left_out:
        click.echo(f"Rarer rows that are left out: {breakdown.left_out}", err=True)
    if breakdown.withheld:
        click.echo(f"Requests that the sums leave out, since their amount is hidden: {breakdown.withheld}", err=True)
    return rows


def _table(rows: list[list[object]]) -> str:
    first, *others = (max(text_width(str(cell)) for cell in column) for column in zip(*rows, strict=True))
    labels = (f"{row[0]}{' ' * (first - text_width(str(row[0])))}" for row in rows)
    lines = ([label, *map(str.rjust, map(str, row[1:]), others)] for label, row in zip(labels, rows, strict=True))
    return "\n".join(map("  ".join, lines))
