"""From values that the step has worked on, back to what a person would give for them."""

from collections.abc import Mapping
from typing import Any

from engine.definition.fields import Field
from engine.run.commands import Changes
from engine.run.form.filling import Filling
from engine.run.form.working_out import is_shown
from engine.run.situation import Situation


def without_computed(field: Field, value: Any) -> Any:
    """Rows lose computed cells and gone columns. A blank that has a default is named, so that it stays blank."""
    if not field.holds_rows or not _is_rows(value):
        return value
    typed = [column for column in field.columns.values() if not column.computed]
    return [
        {each.key: cells.get(each.key) for each in typed if each.key in cells or each.default}
        for cells in ({field.columns.respell(name): cell for name, cell in row.items()} for row in value)
    ]


def as_asked(situation: Situation, values: Changes) -> dict[str, Any]:
    """Those that a form would have sent: not what is computed, not shown, or no longer a field."""
    fields = situation.process.fields
    typed = {
        field.key: without_computed(field, value)
        for key, value in values.items()
        if (field := fields.find(key)) and not field.computed
    }
    if not any(fields[key].shown_when for key in typed):
        return typed
    data = Filling(situation, typed, typed).data
    return {key: value for key, value in typed.items() if is_shown(situation, fields[key], data)}


def as_given(situation: Situation, recorded: Changes) -> dict[str, Any]:
    """The values that make the step record this start's data, or these changes, again."""
    fields, before = situation.process.fields, situation.request.data
    if not situation.request.state:
        blanks = {key: None for key, field in fields.items() if field.default}
        given = as_asked(situation, {**blanks, **recorded})
        return {key: value for key, value in given.items() if fields[key].at_start}
    return {
        key: value
        for key, value in as_asked(situation, recorded).items()
        if not _only_recalculated(fields[key], before.get(key), recorded.get(key))
    }


def _is_rows(value: Any) -> bool:
    return isinstance(value, list | tuple) and all(isinstance(row, Mapping) for row in value)


def _only_recalculated(field: Field, was: Any, now: Any) -> bool:
    def typed(rows: Any) -> list[dict[str, Any]]:
        return [{key: cell for key, cell in row.items() if key not in computed} for row in rows or ()]

    computed = {key for key, column in field.columns.items() if column.computed}
    return bool(computed) and typed(was) == typed(now)
