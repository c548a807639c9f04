"""A limit is held against what a change touches, so a value that was in range when it was given stays valid."""

from collections import Counter
from collections.abc import Iterator
from datetime import date
from typing import Any

from engine.definition.fields import Field
from engine.definition.form.operands import Operand
from engine.messages import say
from engine.run.form.calculating import NO_ROW, value_of
from engine.run.form.working_out import Misfit
from engine.run.request import Data
from engine.run.situation import Situation


def out_of_range(situation: Situation, field: Field, data: Data) -> Iterator[Misfit]:
    """Of what differs between the request's data and this."""
    before, value = situation.request.data, data.get(field.key)
    if value is None:
        return
    is_new = value != before.get(field.key)
    if is_new and (problem := _beyond_own_limits(field, value)):
        yield Misfit(field, problem)
    for bound, is_low in _moving_bounds(field):
        limit = value_of(bound, situation, data)
        if (is_new or limit != value_of(bound, situation, before)) and _is_beyond(value, limit, is_low):
            yield Misfit(field, _beyond_words(_named(situation, field, bound), limit, is_low))
    if field.columns:
        found = [each for column in field.columns.values() for each in _cells_out(situation, field, column, data)]
        yield from sorted(found, key=lambda each: each.row or 0)


def _cells_out(situation: Situation, table: Field, column: Field, data: Data) -> Iterator[Misfit]:
    """Rows have no identity, so a cell is unchanged if its column had one like it, under the same bound."""
    before, key = situation.request.data, column.key
    old_rows: Any = before.get(table.key, ())
    new_rows: Any = data[table.key]
    filled = [(number, row) for number, row in enumerate(new_rows) if key in row]
    held = Counter(row.get(key) for row in old_rows)
    for number, row in filled:
        if not _take(held, row[key]) and (problem := _beyond_own_limits(column, row[key])):
            yield Misfit(table, problem, number, column)
    for bound, is_low in _moving_bounds(column):
        is_today = bound.source == "today"
        today = value_of(bound, situation, data, NO_ROW) if is_today else None
        held = Counter((row.get(key), today or value_of(bound, situation, before, row)) for row in old_rows)
        for number, row in filled:
            pair = row[key], today or value_of(bound, situation, data, row)
            if not (pair in held if is_today else _take(held, pair)) and _is_beyond(*pair, is_low):
                yield Misfit(table, _beyond_words(_named(situation, table, bound), pair[1], is_low), number, column)


def _take(held: Counter[Any], item: object) -> bool:
    held[item] -= 1
    return held[item] >= 0


def _beyond_own_limits(field: Field, value: object) -> str:
    try:
        field.check(value)
    except ValueError as error:
        return str(error)
    return ""


def _moving_bounds(field: Field) -> list[tuple[Operand, bool]]:
    return [(bound, is_low) for bound, is_low in ((field.min_from, True), (field.max_from, False)) if bound]


def _is_beyond(value: Any, limit: Any, is_low: bool) -> bool:
    return limit is not None and bool(value < limit if is_low else value > limit)


def _named(situation: Situation, table: Field, bound: Operand) -> Field | None:
    return (table.columns if bound.source == "column" else situation.process.fields).get(bound.value)


def _beyond_words(other: Field | None, limit: Any, is_low: bool) -> str:
    if other is None:
        return say("It must be today or later.") if is_low else say("It must be today or earlier.")
    named = {"other": other.label, "limit": other.value_words(limit, str)}
    if other.holds is date:
        early = say("It must not be before %(other)s, which is %(limit)s.", **named)
        return early if is_low else say("It must not be after %(other)s, which is %(limit)s.", **named)
    low = say("It must not be less than %(other)s, which is %(limit)s.", **named)
    return low if is_low else say("It must not be more than %(other)s, which is %(limit)s.", **named)
