"""A table of people and their groups, one person a row."""

import re
from typing import NamedTuple

from engine.definition.keys import fold
from engine.formats.errors import FileError, Problem
from engine.formats.tables.cells import Row, read_sheets

MAX_PEOPLE = 20_000

_HEADINGS = {
    "name": ("name", "username", "user", "login"),
    "display_name": ("fullname", "displayname"),
    "email": ("email", "emailaddress", "mail"),
    "manager": ("manager",),
    "groups": ("groups", "group"),
}
_COLUMNS = {heading: column for column, headings in _HEADINGS.items() for heading in headings}


class PersonRow(NamedTuple):
    line: int
    name: str
    display_name: str
    email: str
    manager: str
    groups: tuple[str, ...]


class PeopleTable(NamedTuple):
    rows: list[PersonRow]
    ignored_columns: list[str]


def read_people(content: bytes, filename: str) -> PeopleTable:
    rows = next((sheet.rows for sheet in read_sheets(content, filename) if sheet.rows), [])
    start = next((n for n, row in enumerate(rows) if "name" in map(_column_for, row.cells)), None)
    if start is None:
        raise FileError(
            Problem(None, "No column is headed “name”. The headings are name, full name, email, manager and groups.")
        )
    heading, body = rows[start], rows[start + 1 :]
    if not 0 < len(body) <= MAX_PEOPLE:
        raise FileError(Problem(None, f"Put from 1 to {MAX_PEOPLE:,} people below the headings."))
    columns = _columns(heading)
    ignored = [cell for cell in heading.cells if cell and not _column_for(cell)]
    return PeopleTable([_person(row, columns, len(heading.cells)) for row in body], ignored)


def _column_for(heading: str) -> str | None:
    return _COLUMNS.get(re.sub(r"[\s_-]", "", fold(heading)))


def _columns(heading: Row) -> dict[str, int]:
    columns: dict[str, int] = {}
    for number, cell in enumerate(heading.cells):
        if (column := _column_for(cell)) and columns.setdefault(column, number) != number:
            first = heading.cells[columns[column]]
            raise FileError(Problem(heading.number, f"“{first}” and “{cell}” head the same column. Rename one."))
    return columns


def _person(row: Row, columns: dict[str, int], width: int) -> PersonRow:
    if len(row.cells) > width:
        raise FileError(Problem(row.number, "This row has more cells than there are headings."))
    name, display_name, email, manager, groups = (row.cell(columns.get(column)) for column in _HEADINGS)
    return PersonRow(row.number, name, display_name, email, manager, tuple(re.findall(r"[^\s;,]+", groups)))
