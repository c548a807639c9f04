"""Compiling the settings of a field that name other fields."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace

from engine.definition.conditions import Condition, compile_field_condition
from engine.definition.fields import Field
from engine.definition.form.calculations import compile_calculation
from engine.definition.form.operands import Operand, Scope
from engine.definition.keys import KeyMap
from engine.definition.spec.process import ColumnSpec, FieldBound, FieldSpec
from engine.definition.targets import Target

_Targets = Callable[[Iterable[str]], tuple[Target, ...]]


def linked_fields(fields: KeyMap[Field], specs: Mapping[str, FieldSpec], targets: _Targets) -> KeyMap[Field]:
    return KeyMap({key: linked_field(field, specs[key], fields, targets) for key, field in fields.items()})


def linked_field(field: Field, spec: FieldSpec, fields: KeyMap[Field], targets: _Targets) -> Field:
    within = Scope(fields, field)
    return replace(
        _linked(field, spec, Scope(fields)),
        shown_when=compile_field_condition(spec.shown_when, fields),
        visible_to=targets(spec.visible_to),
        columns=KeyMap({key: _linked(column, spec.columns[key], within) for key, column in field.columns.items()}),
    )


def _linked(field: Field, spec: ColumnSpec, scope: Scope) -> Field:
    has_default = spec.default is not None and not spec.computed
    return replace(
        field,
        required_when=_required_when(spec, scope),
        computed=compile_calculation(spec.computed, field, scope) if spec.computed else None,
        min_from=_moving_bound(spec.min, field, scope),
        max_from=_moving_bound(spec.max, field, scope),
        default=scope.word(spec.default, field) or Operand("constant", spec.default) if has_default else None,
    )


def _required_when(spec: ColumnSpec, scope: Scope) -> Condition | None:
    if not spec.required or spec.computed:
        return None
    tested = scope.table.columns if scope.table else scope.fields
    return () if spec.required is True else compile_field_condition(spec.required, tested)


def bound_named(bound: str | FieldBound | None, field: Field, scope: Scope) -> Operand | None:
    """Whether it fits the field or not."""
    return scope.named(bound.field) if isinstance(bound, FieldBound) else scope.word(bound, field)


def _moving_bound(bound: str | FieldBound | None, field: Field, scope: Scope) -> Operand | None:
    operand = bound_named(bound, field, scope) if field.is_ordered else None
    holder = operand and scope.holder(operand)
    return operand if holder and holder.holds is field.holds else None
