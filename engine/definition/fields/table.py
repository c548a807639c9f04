from collections.abc import Callable, Iterator, Mapping
from decimal import Decimal
from typing import Any

from engine.definition import fields
from engine.definition.fields.base import Field, FieldValue, Problems
from engine.definition.fields.counted import CountedField
from engine.definition.fields.values import Row, Rows
from engine.definition.keys import label_from_key
from engine.definition.spec.settings import did_you_mean
from engine.messages import say, say_count, say_number, sentences

MAX_ROWS = 1_000
MAX_COLUMNS = 50
_MOST_WITH_BLANK_ROWS = 10 * MAX_ROWS


class TableField(CountedField):
    type_name = "table"
    type_label = say("Table")
    noun = say("a table")
    settings = ("columns", "min", "max")
    tests = ("empty",)
    holds = Rows
    holds_rows = True
    json_schema = {"type": "array", "items": {"type": "object"}}
    stored_tag = "$rows"

    def problems(self, spec: Any, place: str) -> Problems:
        yield from super().problems(spec, place)
        if all(column.computed for column in self.columns.values()):
            yield say("%(place)s has no column to fill in.", place=place), say("Add a column.")
        if (self.min or 0) > MAX_ROWS:
            problem = say("%(place)s asks for more than %(most)s rows.", place=place, most=say_number(MAX_ROWS))
            yield problem, say("Correct the range.")

    @property
    def as_table(self) -> "TableField":
        return self

    def too_few(self, least: int) -> str:
        return say_count("It needs at least %(count)s row.", "It needs at least %(count)s rows.", least)

    def too_many(self, most: int) -> str:
        return say_count("It takes at most %(count)s row.", "It takes at most %(count)s rows.", most)

    def given_rows(self, given: object) -> list[Mapping[str, object]]:
        """As they were given, those without a value too."""
        rows: list[Any] = [
            {} if row is None else row for row in (given if isinstance(given, list | tuple) else [given])
        ]
        if not all(isinstance(row, Mapping) for row in rows):
            raise ValueError(say("This takes a list of rows, each with a value for its columns."))
        count = len(rows)
        if MAX_ROWS < count <= _MOST_WITH_BLANK_ROWS:
            count = sum(not all(map(is_blank, row.values())) for row in rows)
        if count > MAX_ROWS:
            named = {"count": say_number(count), "most": say_number(MAX_ROWS)}
            raise ValueError(say("It has %(count)s rows, and the limit is %(most)s.", **named))
        return rows

    def column(self, name: object) -> Field:
        if column := self.columns.find(text := str(name)[:100]):
            return column
        hint = did_you_mean(text, self.columns) or say("Leave it out.")
        raise ValueError(sentences(say("There is no column “%(key)s”.", key=text[:40]), hint))

    def parse(self, given: object) -> Rows | None:
        """Only the cells that are given. The step adds defaults and calculations."""
        rows = []
        for number, row in enumerate(self.given_rows(given), 1):
            try:
                cells = {(column := self.column(name)).key: column.convert(cell) for name, cell in row.items()}
            except ValueError as error:
                raise ValueError(say("Row %(row)s: %(problem)s", row=number, problem=str(error))) from None
            rows.append(Row({key: cell for key, cell in cells.items() if cell is not None}))
        return Rows(filter(None, rows)) or None

    def carried_over(self, value: Any, holder: Field) -> Rows:
        """The cells of a column that is gone stay in their rows."""
        if not holder.holds_rows:
            raise ValueError
        return Rows(Row(fields.all_carried_over(row, self.columns)) for row in value)

    def among_users(self, value: Rows, spelling: Callable[[str], str | None]) -> Rows:
        return Rows(Row({key: of.among_users(cell, spelling) for key, of, cell in self.cells(row)}) for row in value)

    def users_in(self, value: Any) -> frozenset[str]:
        cells = (each for row in value or () for each in self.cells(row))
        return frozenset(name for _, column, cell in cells for name in column.people_in(cell))

    def files_in(self, value: Any) -> tuple[str, ...]:
        return tuple(file for row in value or () for cell in row.values() for file in fields.files_in(cell))

    def candidates(self, named: list[Any]) -> Iterator[object]:
        """Defaults are left to fill their cells, since they suit the day."""
        typed = [column for column in self.columns.values() if not column.computed]
        given = {each.key: each.samples()[:2] for each in [each for each in typed if not each.default] or typed}
        for which in (0, -1):
            yield [{key: samples[which] for key, samples in given.items() if samples}] * (self.min or 1)

    def cells(self, row: Row) -> Iterator[tuple[str, Field, FieldValue]]:
        """In the columns' order, each with its key and what to ask about it."""
        for key in (key for key in {**self.columns, **row} if key in row):
            yield key, fields.field_holding(row[key], self.columns.get(key)), row[key]

    def typed_cells(self, row: Row) -> Row:
        """Without those that are computed, or whose column is gone."""
        return Row({key: row[key] for key, column in self.columns.items() if key in row and not column.computed})

    def as_stored(self, value: Rows) -> Any:
        return {self.stored_tag: [{key: fields.stored_value(cell) for key, cell in row.items()} for row in value]}

    def from_stored(self, text: Any) -> Rows:
        return Rows([Row({key: fields.value_from_stored(cell) for key, cell in row.items()}) for row in text])

    def as_text(self, value: Rows) -> str:
        return self._lines(value, lambda column, cell: column.as_text(cell))

    def as_json(self, value: Rows) -> list[dict[str, Any]]:
        return [{key: column.as_json(cell) for key, column, cell in self.cells(row)} for row in value]

    def as_cell(self, value: Rows) -> Decimal:
        """How many rows it has. An export has the rows themselves apart."""
        return Decimal(len(value))

    def headings(self, value: Rows) -> tuple[str]:
        return (str(len(value)),)

    def search_texts(self, value: Rows) -> dict[str, None]:
        return {
            text: None for row in value for _, column, cell in self.cells(row) for text in column.search_texts(cell)
        }

    def search_terms(self, value: Rows) -> tuple[()]:
        return ()

    def value_words(self, value: Rows, display: Callable[[str], str]) -> str:
        return self._lines(value, lambda column, cell: column.value_words(cell, display))

    def quoted_words(self, value: Rows, display: Callable[[str], str]) -> str:
        return self._lines(value, lambda column, cell: column.quoted_words(cell, display))

    def _lines(self, value: Rows, words: Callable[[Field, FieldValue], str]) -> str:
        """One for each row."""
        return "\n".join(
            "; ".join(
                f"{column.label or label_from_key(key)}: {words(column, cell)}" for key, column, cell in self.cells(row)
            )
            for row in value
        )


def is_blank(given: object) -> bool:
    """Whether a cell is given no value, whatever its type."""
    if isinstance(given, list | tuple):
        return all(each is None or (isinstance(each, str) and not each.strip()) for each in given)
    return is_blank([given])
