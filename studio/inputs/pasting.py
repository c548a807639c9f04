"""Cells that were copied from a spreadsheet, as rows of a table's input."""

import csv
import io
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

from engine.definition.fields import Field
from engine.definition.fields.table import MAX_ROWS
from engine.definition.keys import fold_for_search
from engine.messages import list_of, say, say_count, say_number
from studio.inputs.table import TypedRow
from studio.inputs.widgets import widget_for

MAX_PASTED_ROWS = 2 * MAX_ROWS
MAX_PASTED_CHARACTERS = 2_000_000


class Column(NamedTuple):
    field: Field  # of one value, if it takes several
    takes_several: bool
    is_typed: bool


class Pasted(NamedTuple):
    rows: list[TypedRow]
    has_headings: bool
    left_out: str  # a sentence, if anything was


def read_paste(text: str, columns: Sequence[Column], first: int, user_name: Callable[[str], str]) -> Pasted:
    """Without headings, cells fill the columns from the one at `first`. What does not fit stays as it was written."""
    lines = _lines(text)
    headed = _by_headings(lines[0], columns) if lines else []
    headings, lines = (lines[0], lines[1:]) if headed else ([], lines)
    width = max(map(len, (headings, *lines)))
    placed = headed or _by_position(width, columns[first:])
    rows: list[TypedRow] = [{} for _ in lines]
    lost = []
    for place in range(width):
        column = placed[place] if place < len(placed) else None
        cells = [line[place] if place < len(line) else "" for line in lines]
        if column and column.is_typed:
            for row, texts in zip(rows, _typed(column, cells, user_name), strict=True):
                row[column.field.key] = texts
        elif any(cells) and (column is None or column.field.holds_files):
            lost.append(headings[place][:40] if place < len(headings) and headings[place] else str(place + 1))
    left_out = say_count(
        "This pasted column has no place in the table, and was left out: %(columns)s.",
        "These pasted columns have no place in the table, and were left out: %(columns)s.",
        len(lost),
        columns=list_of(lost, "commas"),
    )
    return Pasted(rows, bool(headed), left_out if lost else "")


def _lines(text: str) -> list[list[str]]:
    if len(text) > MAX_PASTED_CHARACTERS:
        raise ValueError(say("A paste has at most %(limit)s characters.", limit=say_number(MAX_PASTED_CHARACTERS)))
    try:
        read = list(csv.reader(io.StringIO(text, newline=""), "excel-tab", strict=True))
    except csv.Error:  # Then its quotation marks are part of the text.
        read = [line.split("\t") for line in text.splitlines()]
    lines = [[cell.strip() for cell in line[:256]] for line in read]
    while lines and not any(lines[-1]):
        lines.pop()
    if len(lines) > MAX_PASTED_ROWS:
        named = {"count": say_number(len(lines)), "most": say_number(MAX_ROWS)}
        raise ValueError(say("You pasted %(count)s rows, and a table takes at most %(most)s.", **named))
    return lines


def _by_headings(line: list[str], columns: Sequence[Column]) -> list[Column | None]:
    """None at all, unless at least half of the line's cells name a column."""
    named = {fold_for_search(name): each for each in columns for name in (each.field.key, each.field.label)}
    found: list[Column | None] = []
    for cell in (fold_for_search(cell[:600]) for cell in line):
        column = named.get(cell) or named.get(cell.rpartition("(")[0].strip())
        found.append(None if column in found else column)
    matches = sum(each is not None for each in found)
    return found if matches and 2 * matches >= sum(map(bool, line)) else []


def _by_position(width: int, columns: Sequence[Column]) -> list[Column | None]:
    """Cells that are more than the typed columns can take were copied with the calculated ones among them."""
    typed = [each for each in columns if each.is_typed]
    return list(typed if width <= len(typed) else columns)


def _typed(column: Column, cells: list[str], user_name: Callable[[str], str]) -> list[list[str]]:
    field, widget = column.field, widget_for(column.field)
    read = user_name if field.names_people else widget.sheet_reader(cells)

    def one(text: str) -> str:
        with suppress(ValueError):
            return read(text)
        return text

    def parts(cell: str) -> list[str]:
        is_one = not column.takes_several or (cell in field.choices)
        return [cell] if is_one else [part.strip() for part in re.split("[;\n]" if ";" in cell else "[,\n]", cell)]

    return [[one(part) for part in parts(cell) if part] for cell in cells]
