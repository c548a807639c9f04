"""Faults in a field that no data could show, because the rest of the form says the same. Doubt counts against."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from decimal import Decimal
from itertools import product
from math import prod
from typing import Any

from engine.definition.compiled import Activity, Process
from engine.definition.conditions import Condition
from engine.definition.fields import Field
from engine.definition.fields.multiple import MAX_SAMPLES
from engine.definition.form.calculations import Calculation
from engine.definition.form.operands import Operand
from engine.definition.form.ties import bearing_on
from engine.definition.keys import KeyMap
from engine.definition.targets import Anyone
from engine.run.form.working_out import is_cell_required, is_required, is_shown
from engine.run.moving.conditions import holds
from engine.run.request import NOBODY, Data, Request
from engine.run.seats.people import People
from engine.run.situation import Situation
from engine.scenarios.covering.parts import editable_in, enabled_states, live_outcomes_of
from engine.scenarios.explore.telling_apart.timing import NOW
from engine.scenarios.faults.fault import Fault
from engine.scenarios.faults.spans import span_of

_MAX_MIXES = 4_000
# The least that each comes to while its operands are in order.
_IF_IN_ORDER = {"difference": 0, "days": 1, "working_days": 0}
_Order = tuple[Operand | None, Operand | None]


def is_idle(process: Process, faulty: Process, fault: Fault) -> bool:
    return not process.form.circles and _InAField(process, faulty, fault).is_idle()


class _InAField:
    def __init__(self, process: Process, faulty: Process, fault: Fault) -> None:
        self._process, self._setting, key = process, fault.setting, fault.place.key
        self._field = process.fields[key]
        self._table = self._field if fault.column else None
        self._beside = self._field.columns if fault.column else process.fields
        self._old = self._beside[fault.column or key]
        self._new = faulty.fields[key].columns[fault.column] if fault.column else faulty.fields[key]
        self._situation = Situation(process, Request("", "", ""), People(NOBODY), NOW)

    def is_idle(self) -> bool:
        match self._setting:
            case "min" | "max":
                return self._is_never_given() or self._is_within_anyway() or self._has_a_twin()
            case "required":
                return self._is_never_cleared() or self._is_required_alike()
            case "shown_when":
                return self._is_never_asked_for() or self._is_shown_alike()
            case "computed":
                return self._is_never_given() if self._table else self._counts_the_same_rows()
        return self._setting == "visible_to" and Anyone() in self._new.visible_to

    # What a field can come to hold.

    def _setters(self, key: str) -> list[Activity]:
        return [each for each in self._process.activities.values() if each.field and each.field.key == key]

    def _is_edited(self, key: str) -> bool:
        return any(key in editable_in(state) for state in enabled_states(self._process))

    def _is_typed(self) -> bool:
        return self._field.at_start or self._is_edited(self._field.key)

    def _may_become_required(self) -> bool:
        """By an edit, which is then refused unless it fills this in too."""
        bearing = bearing_on(self._process.fields, self._field.key)
        return self._field.required_when is not None and any(map(self._is_edited, bearing))

    def _is_never_given(self) -> bool:
        field = self._field
        return not (field.computed or field.default or self._is_typed() or self._setters(field.key))

    def _is_never_asked_for(self) -> bool:
        outcomes = live_outcomes_of(self._process)
        is_needed = self._may_become_required() or any(self._field.key in it.needs_fields for it in outcomes)
        return self._is_never_given() and not is_needed

    def _is_never_cleared(self) -> bool:
        """One that is not asked for at the start is required only in that it must not be emptied."""
        if self._table:
            return self._is_never_given()
        values = (each.value or "" for each in self._setters(self._field.key))
        may_be_cleared = self._is_typed() or any(not each.strip() or "{" in each for each in values)
        return not (may_be_cleared or self._may_become_required())

    # Limits.

    def _is_within_anyway(self) -> bool:
        """Whether the limits of its operands keep a calculation within both limits."""
        old, new = self._old, self._new
        if not old.computed or old.holds is not Decimal or getattr(old, f"{self._setting}_from"):
            return False
        low, high = span_of(old, self._process.fields, self._table)
        limits = (limit for each in (old, new) if (limit := getattr(each, self._setting)) is not None)
        return all(limit <= low if self._setting == "min" else high <= limit for limit in limits)

    def _has_a_twin(self) -> bool:
        """That one value must not pass another can be said by a bound, or by a limit on what lies between them."""
        old, new = self._old, self._new
        others = {order for each in self._beside.values() if each is not old for order in self._orders(each)}
        if old.computed:
            least, limits = _IF_IN_ORDER.get(old.computed.kind), (it for it in (old.min, new.min) if it is not None)
            is_only_an_order = self._setting == "min" and least is not None and not old.min_from
            return is_only_an_order and _in_order(old.computed) in others and all(it <= least for it in limits)
        bound, own = getattr(old, f"{self._setting}_from"), self._operand(old)
        return ((bound, own) if self._setting == "min" else (own, bound)) in others

    def _operand(self, field: Field) -> Operand:
        return Operand("column" if self._table else "field", field.key)

    def _orders(self, field: Field) -> list[_Order]:
        """Among values that only people give. An activity is held to its own field's limits alone."""
        beside, own = self._beside.values(), self._operand(field)
        typed = {self._operand(it) for it in beside if not (it.computed or self._setters((self._table or it).key))}
        said = [_order_kept_by(field)] if field.computed else [(field.min_from, own), (own, field.max_from)]
        return [order for order in said if typed.issuperset(order)]

    # Conditions.

    def _is_shown_alike(self) -> bool:
        whens = self._old.shown_when, self._new.shown_when
        return self._agree(self._beside, whens, lambda field, data: is_shown(self._situation, field, data))

    def _is_required_alike(self) -> bool:
        situation, table = self._situation, self._table

        def ask(field: Field, data: Data) -> bool:
            return is_cell_required(situation, table, field, data) if table else is_required(situation, field, data)

        whens = self._old.required_when or (), self._new.required_when or (), self._old.shown_when
        return self._agree(self._beside, whens, ask)

    def _counts_the_same_rows(self) -> bool:
        old, new = self._old.computed, self._new.computed
        if not (old and new and old.over and _but_for_its_rows(old) == _but_for_its_rows(new)):
            return False
        columns = self._process.fields[old.over.field].columns

        def ask(field: Field, row: Data) -> bool | None:
            return holds(self._situation, field.computed.where if field.computed else (), row, columns)

        return self._agree(columns, (old.where, new.where), ask)

    def _agree(self, fields: KeyMap[Field], whens: tuple[Condition, ...], ask: Callable[[Field, Data], Any]) -> bool:
        """For each class of values that these conditions tell apart."""
        named: dict[str, list[Any]] = {}
        for test in (test for when in whens for clause in when for test in clause):
            if test.fault or not isinstance(test.subject, str):
                return False
            named.setdefault(test.subject, []).extend(test.operands)
        if any(each and not _can_be_listed(fields[key], each) for key, each in named.items()):
            return False
        values = [list(self._values(fields[key], each)) for key, each in named.items()]
        if prod(map(len, values)) > _MAX_MIXES:
            return False
        mixes = ({key: it for key, it in zip(named, mix, strict=True) if it is not None} for mix in product(*values))
        return all(ask(self._old, data) == ask(self._new, data) for data in mixes)

    def _values(self, field: Field, named: list[Any]) -> Iterator[Any]:
        """A value out of range is refused before anything is missed, but after what is not shown is."""
        is_in_range = self._setting != "shown_when" and not field.computed
        # One that is required is blank only in a form that is refused for it, if nothing else comes first.
        comes_first = self._setting == "shown_when" and (self._field.at_start or self._is_edited(field.key))
        if self._table or self._setting == "computed" or comes_first or not (field.required and field.at_start):
            yield None
        if named:
            yield from (field if is_in_range else replace(field, min=None, max=None)).samples(named)
        else:
            yield True  # It is only asked whether there is a value.


def _can_be_listed(field: Field, named: list[Any]) -> bool:
    return not field.names_people and (not field.holds_several or 2 ** len(set(named)) <= MAX_SAMPLES)


def _but_for_its_rows(calculation: Calculation) -> Calculation:
    return calculation._replace(where=(), reads=frozenset())


def _order_kept_by(field: Field) -> _Order:
    """If a calculation's limit refuses its two operands the other way round."""
    count = field.computed
    if not count or field.shown_when or field.min is None:
        return None, None
    is_kept = field.min >= 0 and field.decimals is None if count.kind == "difference" else field.min > 0
    return _in_order(count) if is_kept else (None, None)


def _in_order(count: Calculation) -> _Order:
    """From where to where it counts, if it does."""
    if not count.is_sound or count.kind not in _IF_IN_ORDER:
        return None, None
    first, second = count.operands
    return (second, first) if count.kind == "difference" else (first, second)
