"""A group's members for each value, as cells copied from a spreadsheet."""

import csv
from collections.abc import Iterable
from io import StringIO
from itertools import takewhile
from typing import NamedTuple

from engine.definition.keys import fold
from engine.definition.matrix import MAX_CELLS, Matrix
from engine.formats.errors import FileError
from engine.formats.tables.reading.cells import Row
from engine.formats.tables.spreadsheets import guarded, unguarded
from engine.messages import say, say_number

EVERY_VALUE = "*"
MAX_LENGTH = 2_000_000


class GridRow(NamedTuple):
    line: int
    values: tuple[str | None, ...]  # None for every value of that field
    members: list[str]  # as they stand between semicolons


def read_grid(text: str, matrix: Matrix) -> list[GridRow]:
    """A row has a value of each field, and then members. Or, with two fields, the second one's values head columns."""
    if len(text) > MAX_LENGTH:
        raise FileError(say("Paste at most %(most)s characters at once.", most=say_number(MAX_LENGTH)))
    rows, width = _rows(text), len(matrix.fields)
    names = [{fold(key), fold(field.label)} for key, field in matrix.fields.items()]
    if "\t" not in text and rows and all(_is_in_one_cell(cells[0], matrix) for _, cells in rows):
        raise FileError(
            say("These cells have no tabs between them. Open the file in a spreadsheet, and copy them there.")
        )
    titles = takewhile(lambda row: not any(row[1][1:]) and not _is_choice(row[1][0], matrix), rows)
    if (rest := rows[len(list(titles)) :]) and fold(rest[0][1][0]) in names[0]:
        rows = rest
    heading = [fold(cell) for cell in rows[0][1]] if rows else []
    is_headed = bool(heading) and (not heading[0] or heading[0] in names[0])
    if is_headed and width == 2 and heading[1:] and heading[1] not in names[1]:
        found = [each for line, cells in rows[1:] for each in _across(line, cells, rows[0][1][1:])]
    else:
        found = [
            _row(line, cells[:width], cells[width:], width) for line, cells in rows[is_headed and bool(heading[0]) :]
        ]
    if not 0 < len(found) <= MAX_CELLS:
        raise FileError(say("Paste from 1 to %(most)s cells of the grid.", most=say_number(MAX_CELLS)))
    return found


def as_pasted(rows: Iterable[Row]) -> str:
    """Each stays on its own line, by which problems are told."""
    text, cells = StringIO(), dict(rows)
    lines = (map(guarded, cells.get(line, ())) for line in range(1, max(cells, default=0) + 1))
    csv.writer(text, "excel-tab", lineterminator="\n").writerows(lines)
    return text.getvalue()


def _is_choice(text: str, matrix: Matrix) -> bool:
    return matrix.choice(next(iter(matrix.fields)), text) is not None


def _is_in_one_cell(text: str, matrix: Matrix) -> bool:
    return ("," in text or ";" in text) and not _is_choice(text, matrix)


def _rows(text: str) -> list[tuple[int, list[str]]]:
    reader = csv.reader(StringIO(text, newline=""), delimiter="\t")
    try:
        rows = [(line, [unguarded(cell).strip() for cell in cells]) for line, cells in enumerate(reader, 1)]
    except csv.Error:
        raise FileError(say("These cells cannot be read. Copy them again."), line=reader.line_num) from None
    return [(line, cells) for line, cells in rows if any(cells)]


def _across(line: int, cells: list[str], columns: list[str]) -> list[GridRow]:
    people = cells[1:] + [""] * (len(columns) + 1 - len(cells))
    if any(cell and not "".join(columns[at : at + 1]) for at, cell in enumerate(people)):
        raise FileError(say("This row has people in a column that has no heading."), line=line)
    return [_row(line, [cells[0], column], [cell], 2) for column, cell in zip(columns, people, strict=False) if column]


def _row(line: int, values: list[str], people: list[str], width: int) -> GridRow:
    if len(values) < width or not all(values):
        raise FileError(say("A value is missing here. Write * for every value."), line=line)
    parts = (part.strip() for cell in people for part in cell.replace("\n", ";").split(";"))
    return GridRow(line, tuple(None if value == EVERY_VALUE else value for value in values), list(filter(None, parts)))
