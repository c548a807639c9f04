"""Working out one calculation. Arithmetic is exact, and only the result is rounded."""

from collections.abc import Callable
from datetime import date, timedelta
from decimal import MAX_EMAX, MAX_PREC, MIN_EMIN, ROUND_HALF_UP, Context, Decimal
from functools import reduce
from typing import Any

from engine.definition.fields import Field
from engine.definition.fields.number import MAX_DIGITS
from engine.definition.form.calculations import Calculation
from engine.definition.form.operands import Operand
from engine.messages import say
from engine.run.moving.conditions import holds
from engine.run.request import Data
from engine.run.situation import Situation

NO_ROW: Data = {}
_EXACT = Context(MAX_PREC, ROUND_HALF_UP, MIN_EMIN, MAX_EMAX)
_OF_MANY: dict[str, Callable[[list[Any]], Any]] = {
    "sum": lambda values: reduce(_EXACT.add, values),
    "product": lambda values: reduce(_EXACT.multiply, values),
    "largest": max,
    "smallest": min,
}


def value_of(operand: Operand, situation: Situation, data: Data, row: Data = NO_ROW) -> Any:
    match operand.source:
        case "column":
            return row.get(operand.value)
        case "field":
            return data.get(operand.value)
        case "constant":
            return operand.value
        case "requester":
            return situation.request.requester
        case "started" if situation.request.started_on:
            return situation.request.started_on
    return situation.process.calendar.day_of(situation.now)


def calculated(field: Field, situation: Situation, data: Data, row: Data = NO_ROW) -> Any:
    """A computed field's value, or None. Raises ValueError if no number or date can hold it."""
    calculation = field.computed
    if calculation is None or not calculation.is_sound:
        return None
    if calculation.over:
        result = _over_rows(calculation, situation, data)
    else:
        result = _of_operands(calculation, field, situation, data, row)
    return _rounded(Decimal(result), field.decimals) if result is not None and field.holds is Decimal else result


def _over_rows(calculation: Calculation, situation: Situation, data: Data) -> Any:
    assert calculation.over
    table, column = situation.process.fields[calculation.over.field], calculation.over.column
    rows: Any = data.get(table.key, ())
    if calculation.where:
        answers = [holds(situation, calculation.where, row, table.columns) for row in rows]
        if None in answers:
            return None
        rows = [row for row, is_counted in zip(rows, answers, strict=True) if is_counted]
    if column is None:
        return len(rows)
    if not rows:
        return 0 if calculation.kind == "sum" else None
    return _OF_MANY[calculation.kind]([row[column] for row in rows]) if all(column in row for row in rows) else None


def _of_operands(calculation: Calculation, field: Field, situation: Situation, data: Data, row: Data) -> Any:
    kind, values = calculation.kind, [value_of(operand, situation, data, row) for operand in calculation.operands]
    if kind == "count":
        return len(values[0] or ())
    if any(value is None for value in values):
        return None
    if kind in _OF_MANY:
        return _OF_MANY[kind](values)
    if kind == "lookup":
        picked = next((operand for choice, operand in calculation.values if choice == values[0]), None)
        return picked and value_of(picked, situation, data, row)
    first, second = values
    match kind:
        case "difference":
            return (first - second).days if type(first) is date else _EXACT.subtract(first, second)
        case "quotient":
            return _quotient(first, second, field.decimals or 0) if second else None
        case "days_after":
            return _days_after(first, int(second)) if second == int(second) else None
        case "days":
            return max((second - first).days + 1, 0)
    return situation.process.calendar.working_days(first, second)


def _quotient(dividend: Decimal, divisor: Decimal, decimals: int) -> Decimal:
    """Cut off one decimal further, which is all that rounding needs to know."""
    return _EXACT.scaleb(_EXACT.divide_int(_EXACT.scaleb(dividend, decimals + 1), divisor), -decimals - 1)


def _days_after(day: date, days: int) -> date:
    try:
        return day + timedelta(days)
    except OverflowError:
        raise ValueError(say("It comes to a date outside the years 1 to 9999.")) from None


def _rounded(number: Decimal, decimals: int | None) -> Decimal:
    """Without `decimals`, only those are dropped that a number has no room for."""
    if decimals is None:
        decimals = max(-int(number.as_tuple().exponent), 0)
    room = MAX_DIGITS - (max(number.adjusted(), 0) + 1 if number else 1)
    if room < 0:
        raise ValueError(say("It comes to more than %(limit)s digits.", limit=MAX_DIGITS))
    rounded = _EXACT.quantize(number, _EXACT.scaleb(1, -min(decimals, room)))
    return rounded if rounded else rounded.copy_abs()
