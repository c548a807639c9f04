"""What a calculation can come to, as far as its settings tell."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from engine.definition.compiled import Process
from engine.definition.conditions import fields_read
from engine.definition.fields import Field
from engine.definition.form.operands import Operand, Part, Scope
from engine.run.moving.conditions import holds
from engine.run.situation import Situation

_COUNTS = ("count", "days", "working_days")
_MAY_GIVE_NOTHING = ("quotient", "days_after")


class _Shape(NamedTuple):
    decimals: int | None = None
    is_never_negative: bool = False


class Results:
    def __init__(self, process: Process) -> None:
        self._process, self._fields = process, process.fields
        self._circling = {part for circle in process.form.circles for part in circle}
        self._shapes: dict[Part, _Shape] = {}
        for part in process.form.order:
            if part not in self._circling and self._at(part).computed:
                self._shapes[part] = self._shape_of_result(part)

    def _at(self, part: Part) -> Field:
        field = self._fields[part.field]
        return field.columns[part.column] if part.column else field

    def _scope(self, part: Part) -> Scope:
        return Scope(self._fields, self._fields[part.field] if part.column else None)

    def _exists(self, part: Part) -> bool:
        return part.field in self._fields and (not part.column or part.column in self._fields[part.field].columns)

    def narrowed(self, field: Field) -> Field:
        """With the range and the decimals that follow from its calculation, so that no count is 2.5 or below 0."""
        if not field.computed or field.holds is not Decimal:
            return field
        decimals, is_never_negative = self._shapes.get(Part(field.key), _Shape())
        least = max(field.min or Decimal(0), Decimal(0)) if is_never_negative else field.min
        return replace(field, decimals=decimals, min=least)

    def _shape(self, part: Part | None, operand: Operand | None = None) -> _Shape:
        if operand and operand.source == "constant":
            return _Shape(max(-operand.value.as_tuple().exponent, 0), operand.value >= 0)
        if part is None or not self._exists(part) or (field := self._at(part)).holds is date:
            return _Shape(0)
        if field.computed:
            return self._shapes.get(part, _Shape())
        return _Shape(field.decimals, field.holds is Decimal and field.min is not None and field.min >= 0)

    def _shape_of_result(self, part: Part) -> _Shape:
        field, scope = self._at(part), self._scope(part)
        calculation = field.computed
        assert calculation
        if calculation.kind in _COUNTS or calculation.fault:
            return _Shape(0, True)
        operands = [operand for _, operand in calculation.values] or calculation.operands
        shapes = (
            [self._shape(calculation.over)] if calculation.over else [self._shape(scope.part(o), o) for o in operands]
        )
        known = [shape.decimals for shape in shapes if shape.decimals is not None]
        decimals = field.decimals
        if len(known) == len(shapes) and calculation.kind != "quotient":
            exact = sum(known) if calculation.kind == "product" else max(known)
            if not (calculation.kind == "product" and calculation.over and exact):
                decimals = exact if decimals is None else min(exact, decimals)
        return _Shape(decimals, calculation.kind != "difference" and all(each.is_never_negative for each in shapes))

    def is_always_blank(self, part: Part) -> bool:
        calculation = self._at(part).computed
        assert calculation
        read = (
            calculation.reads
            if not calculation.values
            else filter(None, [self._scope(part).part(calculation.operands[0])])
        )
        return bool(calculation.fault) or part in self._circling or not all(map(self._exists, read))

    @staticmethod
    def may_give_nothing(field: Field) -> bool:
        """Though its operands are all there."""
        assert field.computed
        return field.computed.kind in _MAY_GIVE_NOTHING

    def blanks_among_cells(self, field: Field, plain: Situation) -> Iterator[str | None]:
        """For a calculation over a table: each field whose blank can blank it, and None if a cell's own blank can."""
        assert field.computed and field.computed.over
        table, column = field.computed.over
        tested = (t.subject for clause in field.computed.where for t in clause if t.name != "empty" or t.fault)
        seen: set[str] = set()
        for key in filter(None, (column, *map(str, tested))):
            yield from self._blanks_in(Part(table, key), plain, seen)

    def _blanks_in(self, part: Part, plain: Situation, seen: set[str]) -> Iterator[str | None]:
        if not part.column:
            yield part.field if self._exists(part) else None
            return
        if part.column in seen:
            return
        seen.add(part.column)
        if not self._exists(part) or not (calculation := (column := self._at(part)).computed):
            yield from [] if self._exists(part) and self._is_always_given(part) else [None]
            return
        if self.is_always_blank(part) or self.may_give_nothing(column) or calculation.over:
            yield None
            return
        scope = self._scope(part)
        operands = [] if calculation.kind == "count" else list(calculation.operands)
        if calculation.kind == "lookup":
            chooser, listed = scope.holder(calculation.operands[0]), dict(calculation.values)
            assert chooser
            yield from [] if listed.keys() >= set(chooser.choices) else [None]
            is_there = self._is_required_with(scope, calculation.operands[0], plain)
            operands += (operand for choice, operand in listed.items() if not is_there(choice, operand))
        for each in filter(None, map(scope.part, operands)):
            yield from self._blanks_in(each, plain, seen)

    def _is_always_given(self, part: Part) -> bool:
        """A row without any value is dropped."""
        typed = [column for column in self._fields[part.field].columns.values() if not column.computed]
        return self._at(part).required_when == () or len(typed) == 1

    @staticmethod
    def _is_required_with(scope: Scope, chooser: Operand, plain: Situation) -> Callable[[str, Operand], bool]:
        def is_required(choice: str, operand: Operand) -> bool:
            column = scope.holder(operand) if operand.source == chooser.source == "column" else None
            when = column.required_when if column else None
            if when is None or not scope.table or not fields_read(when) <= {chooser.value}:
                return False
            return holds(plain, when, {chooser.value: choice}, scope.table.columns) is not False

        return is_required
