"""Faults in fields and columns."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from engine.definition.compiled import Process
from engine.definition.fields import Field
from engine.definition.keys import KeyMap
from engine.definition.spec.calculation import NUMBER, CalculationSpec
from engine.definition.spec.places import Place
from engine.definition.spec.process import ColumnSpec
from engine.scenarios.faults.fault import Fault
from engine.scenarios.faults.planting.slips import Telling, each_dropped, moved, other_conditions, replaced, spread

_Slip = tuple[str, Any, Telling]
_IN_ANY_ORDER = ("sum", "product", "largest", "smallest")


def in_fields(process: Process) -> Iterator[Fault]:
    for key, spec in process.spec.fields.items():
        place, field = Place("field", key), process.fields[key]
        yield from (Fault(place, *slip) for slip in _slips(process, spec, field, process.fields))
        yield from [Fault(place, "default", None)] if field.default and not field.computed else ()
        yield from (Fault(place, "visible_to", fewer) for fewer in each_dropped(spec.visible_to))
        yield from (Fault(place, "shown_when", *slip) for slip in other_conditions(spec.shown_when, process.fields))
        for name, column in field.columns.items():
            yield from (
                Fault(place, *slip, name) for slip in _slips(process, spec.columns[name], column, field.columns)
            )


def _slips(process: Process, spec: ColumnSpec, field: Field, beside: KeyMap[Field]) -> Iterator[_Slip]:
    if spec.required and not field.computed:
        yield "required", False, ()
    if not isinstance(spec.required, bool):
        yield from (("required", when or True, telling) for when, telling in other_conditions(spec.required, beside))
    for name, outwards in (("min", -1), ("max", 1)):
        if getattr(field, f"{name}_from"):
            yield name, None, ()
        elif (bound := getattr(field, name)) is not None:
            text, beyond, within = (moved(field, bound, steps) for steps in (0, outwards, -outwards))
            if text and beyond and (field.is_ordered or int(beyond) > 0):
                yield name, None, ((field.key, beyond),)
            if text and within and field.is_ordered and field.min != field.max:
                yield name, within, ((field.key, text),)
    if spec.computed and field.computed:
        yield from _in_calculation(process, spec.computed)


def _in_calculation(process: Process, spec: CalculationSpec) -> Iterator[_Slip]:
    def changed(telling: Telling = (), /, **settings: Any) -> _Slip:
        return "computed", spec.model_copy(update=settings), telling

    for kind, operands in spec.kinds.items():
        for at, operand in enumerate(operands):
            if NUMBER.fullmatch(operand):
                yield changed(**{kind: replaced(operands, at, f"{Decimal(operand) + 1:f}")})
            elif kind in _IN_ANY_ORDER and len(operands) > 1:
                yield changed(**{kind: replaced(operands, at)})
            elif column := _another_column(process, operand):
                yield changed(**{kind: replaced(operands, at, column)})
        if kind in ("difference", "quotient", "days", "working_days") and len(set(operands)) > 1:
            yield changed(**{kind: operands[::-1]})
    for choice, operand in spread(list(spec.values.items())):
        other = f"{Decimal(operand) + 1:f}" if NUMBER.fullmatch(operand) else "0"
        yield changed(((spec.lookup or "", choice),), values={**spec.values, choice: other})
    named = (operand.partition(".")[0] for operands in spec.kinds.values() for operand in operands)
    if table := next((each for key in named if (each := process.fields.find(key)) and each.columns), None):
        yield from (changed(telling, where=when) for when, telling in other_conditions(spec.where, table.columns))


def _another_column(process: Process, operand: str) -> str | None:
    key, _, name = operand.partition(".")
    table = process.fields.find(key)
    if not (table and (own := table.columns.find(name))):
        return None
    alike = (each for each in table.columns.values() if each.holds is own.holds and not each.computed)
    return next((f"{key}.{each.key}" for each in alike if each is not own), None)
