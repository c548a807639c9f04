"""A calculation in its compiled form: plain data that says what it reads. `engine/run/form` works it out."""

from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from typing import Any, NamedTuple

from engine.definition.conditions import Condition, compile_field_condition, fields_read
from engine.definition.fields import Field
from engine.definition.form.operands import Operand, Part, Scope
from engine.definition.spec.calculation import NUMBER, CalculationSpec
from engine.messages import say

OF_MANY = ("sum", "product", "largest", "smallest")
# For the kinds that take two operands: what those may hold, and what then comes of them.
OF_TWO: dict[str, dict[tuple[type, ...], type]] = {
    "difference": {(Decimal, Decimal): Decimal, (date, date): Decimal},
    "quotient": {(Decimal, Decimal): Decimal},
    "days_after": {(date, Decimal): date},
    "days": {(date, date): Decimal},
    "working_days": {(date, date): Decimal},
}
_TAKES = {
    "sum": say("A sum takes numbers."),
    "product": say("A product takes numbers."),
    "largest": say("The largest is found among numbers, or among dates."),
    "smallest": say("The smallest is found among numbers, or among dates."),
    "count": say("Only a table, or a field that takes several values, can be counted."),
    "difference": say("A difference takes two numbers, or two dates."),
    "quotient": say("A quotient takes two numbers."),
    "lookup": say("A lookup takes a field with a single choice, and numbers or dates for its choices."),
    "days_after": say("Days after a date take a date and a number."),
    "days": say("Days are counted between two dates."),
    "working_days": say("Days are counted between two dates."),
}


class Calculation(NamedTuple):
    """It is over `operands`, or else over a table's rows. One that is not sound is always blank."""

    kind: str
    operands: tuple[Operand, ...] = ()  # of a lookup, its choice
    over: Part | None = None  # without a column if the rows are counted
    where: Condition = ()  # on the columns of that table
    values: tuple[tuple[str, Operand], ...] = ()  # of a lookup, by choice
    reads: frozenset[Part] = frozenset()  # directly
    fault: str = ""
    is_sound: bool = False  # it has no fault, and all that it names exists

    @property
    def all_operands(self) -> tuple[Operand, ...]:
        return *self.operands, *(operand for _, operand in self.values)


def compile_calculation(spec: CalculationSpec, field: Field, scope: Scope) -> Calculation:
    if len(spec.kinds) != 1:
        return Calculation("", fault=say("It must name exactly one calculation."))
    [(kind, texts)] = spec.kinds.items()
    over = _rows_named(kind, texts, scope)
    table = scope.fields.get(over.field) if over else None
    calculation = Calculation(
        kind,
        () if over else tuple(map(scope.operand, texts)),
        over,
        compile_field_condition(spec.where, table.columns) if table else (),
    )
    try:
        calculation = calculation._replace(values=tuple(_values(spec, calculation, scope)))
        calculation = calculation._replace(is_sound=_is_sound(spec, calculation, field, scope))
    except ValueError as error:
        calculation = calculation._replace(fault=str(error))
    reads = set(filter(None, map(scope.part, calculation.all_operands)))
    if over:
        reads |= {over, *(Part(over.field, column) for column in fields_read(calculation.where))}
    return calculation._replace(reads=frozenset(reads))


def _is_column(text: str) -> bool:
    return "." in text and not NUMBER.fullmatch(text)


def _rows_named(kind: str, texts: tuple[str, ...], scope: Scope) -> Part | None:
    if kind == "count":
        counted = scope.holder(scope.named(texts[0]))
        return Part(counted.key) if counted and counted.holds_rows else None
    if kind not in OF_MANY or len(texts) > 1 or not _is_column(texts[0]):
        return None
    key, _, column = texts[0].partition(".")
    table = scope.fields.find(key)
    return Part(table.key, table.columns.respell(column)) if table else Part(key, column)


def _values(spec: CalculationSpec, calculation: Calculation, scope: Scope) -> Iterator[tuple[str, Operand]]:
    if spec.values and calculation.kind != "lookup":
        raise ValueError(say("Only a lookup has values."))
    choice = scope.holder(calculation.operands[0]) if spec.values else None
    for text, operand in spec.values.items():
        yield str(choice.convert(text)) if choice and choice.is_single_choice else text, scope.operand(operand)


def _is_sound(spec: CalculationSpec, calculation: Calculation, field: Field, scope: Scope) -> bool:
    """Raises ValueError for a fault. What names nothing has a finding of its own."""
    kind, over = calculation.kind, calculation.over
    if not over and any(map(_is_column, (*spec.kinds[kind], *spec.values.values()))):
        raise ValueError(say("A table’s column stands alone, in a sum, a product, the largest or the smallest."))
    holders = list(map(scope.holder, calculation.all_operands))
    if over:
        table = scope.fields.get(over.field)
        if table and not table.holds_rows:
            raise ValueError(say("%(field)s is not a table.", field=table.label))
        holders = [table.columns.get(over.column) if table and over.column else table]
    if None in holders:
        return False
    if spec.where and not over:
        raise ValueError(say("Only a calculation over a table can leave out rows."))
    gives = _result_of(kind, list(filter(None, holders)))
    if gives is None:
        raise ValueError(_TAKES[kind])
    if gives is not field.holds:
        dated = say("It gives a date, which takes a date field.")
        raise ValueError(dated if gives is date else say("It gives a number, which takes a number field."))
    if kind == "quotient" and field.decimals is None:
        raise ValueError(say("A quotient needs the number of decimals to round to."))
    if len(dict(calculation.values)) < len(calculation.values):
        raise ValueError(say("It lists one choice twice."))
    return True


def _result_of(kind: str, holders: list[Field]) -> Any:
    """The class of what it gives, or None if it cannot take these."""
    if kind in OF_TWO:
        return OF_TWO[kind].get(tuple(each.holds for each in holders))
    if kind == "count":
        return Decimal if holders[0].holds_rows or holders[0].holds_several else None
    if kind == "lookup" and not holders.pop(0).is_single_choice:
        return None
    held = {each.holds for each in holders}
    return held.pop() if held == {Decimal} or (held == {date} and kind not in ("sum", "product")) else None
