"""Values that someone could type into a field here and now."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import date
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal
from typing import Any

from engine.definition.fields import Field
from engine.definition.fields.table import MAX_ROWS
from engine.run.form.calculating import NO_ROW, value_of
from engine.run.request import Data
from engine.run.situation import Situation

_MAX_SAMPLES = 12


def as_number(value: Any) -> Decimal | None:
    """A date is the number of its day."""
    return Decimal(value.toordinal()) if type(value) is date else value if type(value) is Decimal else None


class Typist:
    def __init__(self, situation: Situation) -> None:
        self._situation, self._today = situation, situation.process.calendar.day_of(situation.now)
        self._samples: dict[int, list[Any]] = {}

    def samples(self, field: Field) -> list[Any]:
        if id(field) not in self._samples:
            self._samples[id(field)] = self._fitting(field, self._candidates(field))[:_MAX_SAMPLES]
        return self._samples[id(field)]

    def _candidates(self, field: Field) -> list[Any]:
        if not field.names_people:
            return [*[self._today] * (field.holds is date), *field.samples(field.choices)]
        people, requester = self._situation.people, self._situation.request.requester
        names = sorted(people.active, key=lambda name: (name == requester, name in people.admins, name))
        least = field.min or 1
        return [names[:least], names[-least:], names[: least + 1]] if field.holds_several else names

    @staticmethod
    def _fitting(field: Field, candidates: Iterable[Any]) -> list[Any]:
        found: dict[Any, None] = {}
        for candidate in candidates:
            with suppress(ValueError):
                found[field.read(candidate)] = None
        return list(found)

    def sample(self, field: Field) -> Any:
        """A table's cells are left to their defaults, which suit the day."""
        if not field.holds_rows:
            return next(iter(self.samples(field)), None)
        typed = [column for column in field.columns.values() if not column.computed]
        row = {each.key: self.sample(each) for each in [each for each in typed if not each.default] or typed}
        return [row] * min(field.min or 1, MAX_ROWS)

    def others(self, field: Field, held: Any) -> list[Any]:
        near: list[Any] = []
        if field.is_ordered and (number := as_number(held)) is not None:
            numbers = [number + step for step in (1, -1, 2, -2, 3, -3)]
            numbers += [number + 30, number - 30] if field.holds is date else [number * 10, number / 10, -number]
            near = [value for each in numbers for value in self._nearest(field, each)]
        return [*dict.fromkeys([*near, *self.samples(field), None])]

    def tables(self, field: Field, held: Any, counts: Iterable[Any]) -> Iterator[Any]:
        """With more rows or fewer."""
        rows = held or self.sample(field)
        sizes = [int(number) for number in counts if type(number) is Decimal and 0 < number <= MAX_ROWS]
        for size in dict.fromkeys([len(held or ()) + 1, len(rows) - 1, *sizes, 2 * len(rows)]):
            if max(field.min or 1, 1) <= size <= min(field.max or MAX_ROWS, MAX_ROWS):
                yield [*rows, *rows[-1:] * size][:size]
        yield from (self.sample(field), None)

    def nudged(self, field: Field, held: Any) -> list[Any]:
        """One small step either way. For a date it is a week, which has as many working days from any day."""
        number, step = as_number(held) or 0, 7 if field.holds is date else 1
        return [value for way in (step, -step) for value in self._nearest(field, Decimal(number + way))[:1]]

    def beyond(self, field: Field, held: Any, nudged: Any, steps: Decimal) -> list[Any]:
        """So many such steps on."""
        start, end = as_number(held) or 0, as_number(nudged) or 0
        return self._nearest(field, start + (end - start) * steps)

    def _nearest(self, field: Field, number: Decimal) -> list[Any]:
        """Round ones first, and within its own range."""
        values: list[Any] = []
        for decimals in (0,) if field.holds is date else (0, *((2, 6) if field.decimals is None else [field.decimals])):
            for way in (ROUND_CEILING, ROUND_FLOOR):
                with suppress(ArithmeticError, ValueError):
                    rounded = number.quantize(Decimal(1).scaleb(-decimals), way)
                    value = date.fromordinal(int(rounded)) if field.holds is date else rounded
                    values.append(_between(value, field.min, field.max))
        return self._fitting(field, values)

    def in_range(self, field: Field, value: Any, data: Data, row: Data = NO_ROW) -> Any:
        if value is None:
            return None
        low, high = (
            bound and value_of(bound, self._situation, data, row) for bound in (field.min_from, field.max_from)
        )
        return _between(_between(value, low, high), field.min, field.max)


def _between(value: Any, low: Any, high: Any) -> Any:
    return low if low is not None and value < low else high if high is not None and value > high else value
