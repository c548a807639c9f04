"""Reading what is given to one field."""

from collections.abc import Container, Mapping
from contextlib import suppress
from typing import Any, NamedTuple, cast

from engine.definition.fields import Field, FieldValue
from engine.definition.fields.table import TableField, is_blank
from engine.definition.fields.values import Row, Rows
from engine.run.form.calculating import NO_ROW, value_of
from engine.run.form.working_out import Misfit
from engine.run.request import Data
from engine.run.situation import Situation


def read_value(situation: Situation, field: Field, given: object, held: Container[str] | None = None) -> Any:
    """Whatever its range. Someone whom the field `held` already need not be active still. Raises ValueError."""
    value = field.convert(given)
    if value is None or not field.names_people:
        return value
    known = field.people_in(situation.request.data.get(field.key)) if held is None else held
    return field.among_users(value, lambda name: name if name in known else situation.people.spelling(name))


def default_of(situation: Situation, field: Field, data: Data, row: Data = NO_ROW) -> FieldValue | None:
    """One that does not fit, such as a user who has left, is no fault of whoever gives the command."""
    with suppress(ValueError):
        if field.default and field.as_table:
            return read_table(situation, field.as_table, field.default.value, data).value
        if field.default:
            return cast(FieldValue, read_value(situation, field, value_of(field.default, situation, data, row), ()))
    return None


class Table(NamedTuple):
    """Rows are counted as they were given, those that are dropped too."""

    value: Rows | None  # without the cells that cannot be read
    places: list[int]  # where each of its rows was given
    computed: list[Misfit]  # cells that were given, though they are computed
    unreadable: list[Misfit]


def read_table(situation: Situation, table: TableField, given: object, data: Data) -> Table:
    """Raises ValueError if it is no list of rows, or too long."""
    found, rows = Table(None, [], [], []), []
    old_rows: Any = situation.request.data.get(table.key, ())
    people = (column for column in table.columns.values() if column.names_people)
    held = {each.key: {name for row in old_rows for name in each.people_in(row.get(each.key))} for each in people}
    defaults = [column for column in table.columns.values() if column.default]
    for place, given_row in enumerate(() if is_blank(given) else table.given_rows(given)):
        cells = _read_row(situation, table, place, given_row, held, found)
        if not all(map(is_blank, given_row.values())):
            cells |= {each.key: default_of(situation, each, data, cells) for each in defaults if each.key not in cells}
            rows.append(Row({key: cell for key, cell in cells.items() if cell is not None}))
            found.places.append(place)
    # Nobody can give the cells of a column that a later version dropped, so leaving them out is no change.
    is_same = rows and rows == list(map(table.typed_cells, old_rows))
    return found._replace(value=old_rows if is_same else Rows(rows) or None)


def _read_row(
    situation: Situation,
    table: TableField,
    place: int,
    given: Mapping[str, object],
    held: Mapping[str, set[str]],
    found: Table,
) -> dict[str, Any]:
    cells: dict[str, Any] = {}
    for name, raw in given.items():
        column = table.columns.find(name) if isinstance(name, str) else None
        if column and column.computed:
            found.computed.append(Misfit(table, "", place, column))
        elif column or not found.unreadable:  # Looking for a near name is slow, and one unknown name says enough.
            try:
                column = column or table.column(name)
                cells[column.key] = None
                cells[column.key] = read_value(situation, column, raw, held.get(column.key, ()))
            except ValueError as error:
                found.unreadable.append(Misfit(table, str(error), place, column))
    return cells
