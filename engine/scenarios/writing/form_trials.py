"""Data that may show a fault in a field: on both sides of what was changed, with the rest of the form in order."""

from collections.abc import Iterator
from decimal import Decimal
from itertools import islice, product
from random import Random
from typing import Any, cast

from engine.definition.compiled import Process
from engine.definition.conditions import Condition
from engine.definition.fields import Field
from engine.definition.form.ties import bearing_on
from engine.run.form.filling import Filling
from engine.run.form.working_out import is_required, is_shown
from engine.run.situation import Situation
from engine.scenarios.faults.fault import Fault
from engine.scenarios.faults.planting.slips import least_step
from engine.scenarios.playing.solving import Aim, Solver, anything
from engine.scenarios.writing.moves import real_values
from engine.scenarios.writing.real_values import real_value

_MAX_MIXES, _MENDING, _AIMING, _STRAYS = 120, 1, 400, 12
_MAX_FAILURES = 6
_LARGE = Decimal(200)
# A field, or one of its columns, and what is put there.
_Entry = tuple[Field, Field | None, Any]


class FormTrials:
    """Only `keys` may be typed in."""

    def __init__(self, situation: Situation, faulty: Process, fault: Fault, keys: frozenset[str]) -> None:
        self._situation, self._fault, self._keys = situation, fault, keys
        self._sides = situation, Situation(faulty, situation.request, situation.people, situation.now)
        self._field = situation.process.fields[fault.place.key]
        self._failures = 0
        self._column = self._field.columns.get(fault.column)
        self._bearing = bearing_on(situation.process.fields, self._field.key)

    def each(self, base: dict[str, Any]) -> Iterator[dict[str, Any]]:
        yield base
        full = base | real_values(self._situation, self._keys.intersection(self._bearing))
        for entries in self._mixes():
            given, aim = dict(full), cast(Aim, anything)
            for field, column, value in entries:
                aim = _aiming(aim, field.key, value) if field.computed else aim
                self._put(given, field, column, value)
            yield given
            for solved in self._solved(given, aim, 0):
                if self._fault.setting == "required":  # It has been filled in to mend the form.
                    self._put(solved, self._field, self._column, None)
                yield solved
        for seed in range(1, _STRAYS):
            yield from self._solved(full, anything, seed)

    def beginnings(self, base: dict[str, Any]) -> Iterator[dict[str, Any]]:
        """For a field that is given later: starts after which it is shown or required otherwise, or just shown."""
        for given in self.each(base):
            data = Filling(self._situation, given, self._keys).data
            fields = ((side, side.process.fields[self._field.key]) for side in self._sides)
            ours, theirs = ((is_shown(*each, data), is_required(*each, data)) for each in fields)
            if ours != theirs or (ours[0] and self._fault.setting not in ("shown_when", "required")):
                yield given

    def _solved(self, given: dict[str, Any], aim: Aim, seed: int) -> Iterator[dict[str, Any]]:
        """An aim may be out of reach, and failing at one is what takes the time."""
        is_aimed = aim is not anything or seed > 0
        for side in self._sides if not is_aimed or self._failures < _MAX_FAILURES else ():
            solver = Solver(side, self._keys, aim, seed=seed, attempts=_AIMING if is_aimed else _MENDING)
            if (solved := solver.solve(given, self._bearing)) is None:
                self._failures += is_aimed
            else:
                yield solved

    def _put(self, given: dict[str, Any], field: Field, column: Field | None, value: Any) -> None:
        if field.key not in self._keys:
            return
        if column is None:
            is_a_count = (field.holds_rows or field.holds_several) and type(value) is int
            given[field.key] = self._so_many(field, value) if is_a_count else value
            return
        row = {**given[field.key][0]} if given.get(field.key) else {}
        if column.computed:
            # Where all its factors but one are 1, it is that one.
            factors = _factors(field, column)
            free = [each for each in factors if not each.default] or factors
            row |= {each.key: value if each in free[:1] else Decimal(1) for each in factors}
        else:
            row[column.key] = value
        given[field.key] = [row, *(given.get(field.key) or ())[1:]]

    def _so_many(self, field: Field, count: int) -> Any:
        if field.holds_rows:
            return list(real_value(self._situation, field)[:1] * count)
        return field.convert(list(field.choices or sorted(self._situation.people.active))[:count])

    def _mixes(self) -> Iterator[tuple[_Entry, ...]]:
        """The faulty part's own values with those of each thing that it depends on, the telling ones first."""
        choices = [self._own_entries(), *self._tested_entries(), *self._muting_entries()]
        mixes = list(islice(product(*reversed(choices)), 40 * _MAX_MIXES))
        first, rest = mixes[: _MAX_MIXES // 4], mixes[_MAX_MIXES // 4 :]
        return (tuple(filter(None, mix)) for mix in (*first, *Random(0).sample(rest, min(len(rest), _MAX_MIXES))))

    def _own_entries(self) -> list[_Entry | None]:
        fault, field, part = self._fault, self._field, self._column or self._field
        values: list[Any] = []
        if fault.setting in ("min", "max"):
            values = [part.convert(text) if part.is_ordered else int(text) for _, text in fault.telling]
            values = values or self._beyond_a_moving_bound(part)
        elif fault.setting in ("required", "shown_when") and not part.computed:
            values = [None]
        own: list[_Entry | None] = [(field, self._column, value) for value in values]
        return own if fault.setting in ("min", "max", "required") and own else [None, *own]

    def _beyond_a_moving_bound(self, part: Field) -> list[Any]:
        """It is today, or another field's value."""
        situation, way = self._situation, 1 if self._fault.setting == "max" else -1
        bound = part.max_from if way > 0 else part.min_from
        fields = {**situation.process.fields, **self._field.columns}
        other = fields.get(str(bound.value).rpartition(".")[2]) if bound else None
        start = real_value(situation, other) if other else situation.process.calendar.day_of(situation.now)
        start = situation.request.data.get(other.key, start) if other and other.key not in self._keys else start
        return [] if start is None else [start + way * far * least_step(part, start) for far in (1, 30, 400, 10_000)]

    def _tested_entries(self) -> Iterator[list[_Entry | None]]:
        process, telling = self._situation.process, self._fault.telling
        for table, subject, named in self._subjects():
            texts = (text for key, text in telling if subject.key == key and self._fault.setting not in ("min", "max"))
            values = [*(subject.convert(text) for text in texts if subject.fits(text)), *subject.samples(named)[:6]]
            field, column = (table, subject) if table else (process.fields[subject.key], None)
            if table and subject.computed:  # It may also take a large factor to get there.
                yield [None, *((table, each, _LARGE) for each in _factors(table, subject))]
            showing = [value for value in values if not table and self._shows_it(subject, value)]
            yield [(field, column, value) for value in showing or (*values, None)]

    def _muting_entries(self) -> Iterator[list[_Entry | None]]:
        """A calculation's own limit may refuse the same value, unless another of its operands is blank or nought."""
        table, own = self._field if self._column else None, self._column or self._field
        beside = table.columns if table else self._situation.process.fields
        limited = (each for each in beside.values() if each.min is not None or each.max is not None)
        for calculation in filter(None, (each.computed for each in limited if self._fault.setting in ("min", "max"))):
            operands = [beside[each.value] for each in calculation.operands if each.value in beside]
            for other in (each for each in operands if own in operands and each is not own and not each.computed):
                values = [None, *[Decimal(0)] * (other.holds is Decimal)]
                yield [None, *((table, other, value) if table else (other, None, value) for value in values)]

    def _shows_it(self, subject: Field, value: Any) -> bool:
        """Whether the faulty field is shown by this value. Hidden, it does nothing, unless that is the fault."""
        clauses = () if self._fault.setting == "shown_when" else self._field.shown_when
        tests = [test for clause in clauses for test in clause if test.subject == subject.key and not test.fault]
        return any(test.name != "empty" and subject.passes(value, test.name, test.operand) for test in tests)

    def _subjects(self) -> Iterator[tuple[Field | None, Field, list[Any]]]:
        """Each field or column that decides whether or how the faulty one counts, with its table and its operands."""
        fields, found = self._situation.process.fields, dict[tuple[str, str], list[Any]]()

        def note(condition: Condition | None, table: str) -> None:
            for test in (test for clause in condition or () for test in clause if not test.fault):
                found.setdefault((table, str(test.subject)), []).extend(test.operands)

        part, own_table = self._column or self._field, self._field.key if self._column else ""
        note(part.required_when, own_table)
        for field in (fields[key] for key in self._bearing):
            note(field.shown_when, "")
        if part.computed:
            tables = (each.field for each in part.computed.reads if each.column)
            note(part.computed.where, next(tables, ""))
            for key, _ in self._fault.telling if self._fault.setting == "computed" else ():
                found.setdefault((own_table if key in self._field.columns else "", key), [])
        for (table, key), named in found.items():
            if subject := (fields[table].columns if table else fields).find(key):
                yield fields[table] if table else None, subject, named


def _factors(table: Field, computed: Field) -> list[Field]:
    return [each for each in table.columns.values() if each.holds is computed.holds is Decimal and not each.computed]


def _aiming(earlier: Aim, key: str, value: Any) -> Aim:
    return lambda data: earlier(data) | ({} if data.get(key) == value else {key: [value]})
