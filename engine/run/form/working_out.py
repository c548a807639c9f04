"""What follows from a request's data: computed values, and which fields are shown and required."""

from typing import Any, NamedTuple

from engine.definition.fields import Field, FieldValue
from engine.definition.fields.values import Row, Rows
from engine.run.form.calculating import NO_ROW, calculated
from engine.run.moving.conditions import has_answer, holds
from engine.run.request import Data
from engine.run.situation import Situation


class Misfit(NamedTuple):
    """What is wrong with a field, or with one of its cells. `row` counts from 0."""

    field: Field
    problem: str
    row: int | None = None
    column: Field | None = None


def is_shown(situation: Situation, field: Field, data: Data) -> bool:
    return not field.shown_when or has_answer(situation, field.shown_when, data, True)


def is_required(situation: Situation, field: Field, data: Data) -> bool:
    if field.required or field.required_when is None:
        return field.required
    return is_shown(situation, field, data) and not has_answer(situation, field.required_when, data, False)


def is_cell_required(situation: Situation, table: Field, column: Field, row: Data) -> bool:
    when = column.required_when
    return when is not None and holds(situation, when, row, table.columns) is not False


def worked_out(situation: Situation, data: Data, overflows: list[Misfit] | None = None) -> Data:
    """With calculations made and what is not shown blanked. A result that nothing can hold is blank, and is noted."""
    form, fields = situation.process.form, situation.process.fields
    if not form.order:
        return data
    values, circling = dict(data), {part for circle in form.circles for part in circle}

    def result(field: Field, column: Field | None = None, number: int | None = None, row: Data = NO_ROW) -> Any:
        try:
            return calculated(column or field, situation, values, row)
        except ValueError as error:
            if overflows is not None:
                overflows.append(Misfit(field, str(error), number, column))
            return None

    value: FieldValue | None
    for part in form.order:
        field = fields[part.field]
        if part.column:
            rows: Any = values.get(field.key, ())
            column = field.columns[part.column]
            if part in circling:
                cells = [None] * len(rows)
            elif rows and column.computed and column.computed.over:  # It is the same in every row.
                cells = [result(field, column, 0)] * len(rows)
            else:
                cells = [result(field, column, number, row) for number, row in enumerate(rows)]
            value = Rows([_with_cell(row, column.key, cell) for row, cell in zip(rows, cells, strict=True)]) or None
        elif not is_shown(situation, field, values) or (field.computed and part in circling):
            value = None
        else:
            value = result(field) if field.computed else values.get(field.key)
        if value is None:
            values.pop(field.key, None)
        else:
            values[field.key] = value
    return values


def _with_cell(row: Row, key: str, cell: Any) -> Row:
    changed = Row(row, **{key: cell})
    if cell is None:
        del changed[key]
    return changed
