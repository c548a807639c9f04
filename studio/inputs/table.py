"""The rows of a table as they are typed.

A whole table is one input, so that its size is not bounded by how many inputs a form may have. The input holds JSON:
a list of rows, each with the texts of its cells by column. `COLUMN+` names the files that are chosen for a cell, which
are sent under the table's name in the same order.
"""

import json
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from engine.definition.fields import Field
from engine.definition.fields.table import MAX_ROWS
from engine.messages import say, say_number
from engine.run.form.filling import place_words
from engine.run.form.giving import without_computed
from engine.run.form.working_out import Misfit

if TYPE_CHECKING:
    from studio.inputs.value import ValueInput

TypedRow = dict[str, list[str]]

# Well past what a table holds, so that one which is too long comes back to be shortened.
MAX_TYPED_ROWS = 5 * MAX_ROWS
CHOSEN = "+"


class Described(NamedTuple):
    """A column, as far as a paste needs to know it."""

    key: str
    label: str
    type: str
    choices: tuple[str, ...]
    unit: str
    takes_several: bool
    is_typed: bool


def as_input(rows: list[TypedRow]) -> list[str]:
    """As the script writes it, so that a table which was left alone is known for that."""
    return [json.dumps(rows, ensure_ascii=False, separators=(",", ":"))] if rows else []


def _is_row(row: object) -> bool:
    return isinstance(row, dict) and all(
        isinstance(texts, list) and all(isinstance(text, str) for text in texts) for texts in row.values()
    )


def typed_rows(texts: list[str]) -> list[TypedRow]:
    """Raises ValueError if no page of ours wrote this."""
    try:
        rows = json.loads(texts[0].encode()) if texts else []
        json.dumps(rows, ensure_ascii=False).encode()  # An escape can spell half a character.
    except (ValueError, RecursionError):
        rows = None
    if not isinstance(rows, list) or not all(map(_is_row, rows[:MAX_TYPED_ROWS])):
        raise ValueError(say("This takes a list of rows, each with a value for its columns."))
    if len(rows) > MAX_TYPED_ROWS:
        named = {"count": say_number(len(rows)), "most": say_number(MAX_ROWS)}
        raise ValueError(say("It has %(count)s rows, and the limit is %(most)s.", **named))
    return rows


class TypedTable:
    """`cells` has an input for each column that is typed, which reads and draws that column's cell in every row."""

    def __init__(self, field: Field, cells: Mapping[str, "ValueInput"]) -> None:
        self.field, self.cells = field, cells

    def described(self) -> list[Described]:
        def one(key: str, column: Field) -> Described:
            is_typed = key in self.cells and not column.holds_files
            return Described(
                key, column.label, column.type_name, column.choices, column.unit, column.holds_several, is_typed
            )

        return [one(key, column) for key, column in self.field.columns.items()]

    def row_for_typing(self, row: Mapping[str, object]) -> TypedRow:
        named = ((self.field.columns.respell(name), value) for name, value in row.items())
        return {key: self.cells[key].texts_for(value) for key, value in named if key in self.cells}

    def for_typing(self, value: Any, is_stored: bool) -> list[str]:
        """A blank in a request's row stays blank, where one that a test leaves out gets its default."""
        rows = without_computed(self.field, value) if is_stored else value
        is_rows = isinstance(rows, list | tuple)
        return as_input([self.row_for_typing(row) for row in rows if isinstance(row, Mapping)] if is_rows else [])

    def read(self, rows: list[TypedRow]) -> tuple[list[dict[str, Any]], dict[tuple[int, str], str]]:
        """The rows as a file would say them, and what is wrong with each cell that is left blank there."""
        given: list[dict[str, Any]] = [{} for _ in rows]
        problems: dict[tuple[int, str], str] = {}
        for number, row in enumerate(rows):
            for key, cell in self.cells.items():
                if key in row or key + CHOSEN in row:
                    try:
                        given[number][key] = cell.value_of([*row.get(key, ()), *row.get(key + CHOSEN, ())])
                    except ValueError as error:
                        given[number][key], place = None, place_words(Misfit(self.field, "", number, cell.field))
                        problems[number, key] = say("%(field)s: %(problem)s", field=place, problem=str(error))
        return given, problems

    def take_chosen(self, rows: list[TypedRow]) -> Iterator[list[str]]:
        """For each file that was chosen, in the order in which they are sent, the texts of the cell that it is for."""
        for row in rows:
            for key in self.cells:
                for _ in row.pop(key + CHOSEN, ()):
                    yield row.setdefault(key, [])
