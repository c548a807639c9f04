"""Finding what to type so that a form is accepted and its calculations come out as wanted.

It is a local search that asks the step's own `Filling` about each attempt. So what it finds is right, but it can miss.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from math import log1p
from random import Random
from typing import Any, NamedTuple

from engine.definition.fields import Field
from engine.definition.form.ties import bearing_on
from engine.run.form.filling import Filling
from engine.run.form.giving import without_computed
from engine.run.form.working_out import is_shown
from engine.run.refusal import Refusal
from engine.run.request import Data
from engine.run.situation import Situation
from engine.scenarios.playing.typing_in import Typist, as_number

MAX_ATTEMPTS = 600
_MAX_MENDINGS = 6
_LATER = 0.01  # what a later miss costs, beside one now
_ATTEMPT_COST, _VALUE_COST = 60, 12

# The fields that are not yet as wanted, each with the values that would do, if any are known.
Misses = dict[str, Sequence[Any]]
Aim = Callable[[Data], Misses]
# The data as it will be after what follows, and what is then not as wanted.
Foresight = Callable[[Data], tuple[Data, Misses]]


def anything(_: Data) -> Misses:
    return {}


class _Spot(NamedTuple):
    """A field or a cell. A table's own spot is its number of rows."""

    field: Field
    row: int | None = None
    column: Field | None = None


class _Attempt(NamedTuple):
    given: dict[str, Any]
    data: Data
    misses: Misses
    cost: float


class Solver:
    """Only `keys` are typed in. With `may_lack`, it is no fault that another required field stays blank."""

    def __init__(
        self,
        situation: Situation,
        keys: frozenset[str],
        aim: Aim = anything,
        spend: Callable[[int], None] = lambda _: None,
        *,
        seed: int = 0,
        may_lack: bool = False,
        foresight: Foresight | None = None,
        attempts: int = MAX_ATTEMPTS,
    ) -> None:
        self._situation, self._fields, self._keys = situation, situation.process.fields, keys
        self._aim, self._spend, self._may_lack = aim, spend, may_lack
        self._typist, self._random, self._seed = Typist(situation), Random(seed), seed
        self._left, self._foresight = attempts, foresight

    def solve(self, given: Mapping[str, Any], varying: Sequence[str] = ()) -> dict[str, Any] | None:
        """As near to `given` as it can. With a seed, it first strays in the fields that are `varying`."""
        best = self._attempt(dict(given))
        for _ in range(self._seed and 1 + self._seed):
            best = self._strayed(best, varying)
        while best.misses and self._left > 0:
            before = best
            for spot in self._spots(best, list(best.misses)):
                for value in self._values(best, spot) if best.misses and self._left > 0 else ():
                    if (attempt := self._with(best, spot, value)).cost < best.cost - 1e-9:
                        best = attempt
                        if not best.misses:
                            break
            if best is before and (best := self._strayed(best, list(best.misses))) is before:
                break
        return None if best.misses else best.given

    def _strayed(self, attempt: _Attempt, keys: Sequence[str]) -> _Attempt:
        spots = self._spots(attempt, keys)
        for spot in self._random.sample(spots, min(len(spots), self._random.randint(1, 2))):
            attempt = self._with(attempt, spot, self._random.choice(list(self._values(attempt, spot))))
        return attempt

    def _spots(self, attempt: _Attempt, keys: Sequence[str]) -> list[_Spot]:
        spots = []
        for field in (self._fields[key] for key in bearing_on(self._fields, *keys) if key in self._keys):
            rows = len(self._held(attempt.given, _Spot(field)) or ()) if field.holds_rows else 0
            typed = [column for column in field.columns.values() if not column.computed]
            spots += [_Spot(field, row, column) for row in sorted({0, rows - 1}) if rows for column in typed]
            spots.append(_Spot(field))
        return spots

    def _values(self, attempt: _Attempt, spot: _Spot) -> Iterator[Any]:
        field, held = spot.column or spot.field, self._held(attempt.given, spot)
        if field.holds_rows:
            yield from self._typist.tables(field, held, (n for each in attempt.misses.values() for n in each))
            return
        yield from () if spot.column else attempt.misses.get(field.key, ())
        if field.is_ordered and (held := self._shown_in(attempt, spot)) is not None:
            yield from self._aimed(attempt, spot, held)
        yield from self._typist.others(field, held)

    def _aimed(self, attempt: _Attempt, spot: _Spot, held: Any) -> Iterator[Any]:
        """Where each calculation that misses would be right, if it went on as it does over one small step."""
        field = spot.column or spot.field
        for nudged in self._typist.nudged(field, held):
            probe = self._with(attempt, spot, nudged).data
            for key, wanted in attempt.misses.items():
                here, there = as_number(attempt.data.get(key)), as_number(probe.get(key))
                for goal in map(as_number, wanted) if here is not None and there is not None and here != there else ():
                    if goal is not None and here is not None and there is not None:
                        yield from self._typist.beyond(field, held, nudged, (goal - here) / (there - here))

    def _held(self, given: Mapping[str, Any], spot: _Spot) -> Any:
        key = spot.field.key
        value: Any = given[key] if key in given else without_computed(spot.field, self._situation.request.data.get(key))
        if spot.column and spot.row is not None:
            return value[spot.row].get(spot.column.key) if spot.row < len(value or ()) else None
        return value

    def _shown_in(self, attempt: _Attempt, spot: _Spot) -> Any:
        """With its default, if it was left to that."""
        return self._held({spot.field.key: attempt.data.get(spot.field.key)}, spot)

    def _put(self, given: dict[str, Any], spot: _Spot, value: Any) -> None:
        if spot.column:
            rows = enumerate(self._held(given, _Spot(spot.field)) or ())
            value = [{**row, spot.column.key: value} if number == spot.row else row for number, row in rows]
        given[spot.field.key] = value

    def _with(self, attempt: _Attempt, spot: _Spot, value: Any) -> _Attempt:
        self._put(given := dict(attempt.given), spot, value)
        return self._attempt(given)

    def _attempt(self, given: dict[str, Any]) -> _Attempt:
        """What is plainly wrong is mended first, as a person would on seeing the form."""
        self._left -= 1
        for left in reversed(range(_MAX_MENDINGS)):
            filling = Filling(self._situation, given, self._keys)
            cells = sum(len(given.get(key) or ()) * len(self._fields[key].columns) for key in filling.places)
            self._spend(_ATTEMPT_COST + _VALUE_COST * (len(self._fields) + cells))
            lacking = (each for each in filling.blanks() if not self._may_lack or each.about in self._keys)
            faults, mended = [*filling.faults(), *lacking], dict(given)
            for fault in faults:
                self._mend(mended, fault, filling.data)
            if mended == given or not left:
                break
            given = mended
        data = filling.data
        misses = dict(self._aim(data))
        for field in (self._fields[each.about] for each in faults if each.about and each.about in self._fields):
            misses.setdefault(field.key, [self._typist.in_range(field, data.get(field.key), data)] * field.is_ordered)
        weight = 1.0
        if self._foresight and not misses:
            (data, misses), weight = self._foresight(data), _LATER
        cost = len(faults) / 4 + sum(1 + _distance(data.get(key), wanted) for key, wanted in misses.items())
        return _Attempt(given, data, misses, weight * cost)

    def _mend(self, given: dict[str, Any], fault: Refusal, data: Data) -> None:
        if fault.about not in self._keys:
            return
        field = self._fields[fault.about]
        spot = _Spot(field, fault.cell[0], field.columns[fault.cell[1]]) if fault.cell else _Spot(field)
        part, rows = spot.column or field, data.get(field.key)
        if part.computed:
            return
        if not is_shown(self._situation, field, data):
            given.pop(field.key, None)
        elif fault.code == "missing_value":
            self._put(given, spot, self._typist.sample(part))
        elif part.is_ordered:
            row = self._held({field.key: rows}, _Spot(field)) if spot.column else ()
            cells = row[spot.row] if spot.row is not None and spot.row < len(row or ()) else {}
            value = cells.get(part.key) if spot.column else data.get(field.key)
            self._put(given, spot, self._typist.in_range(part, value, data, cells))


def _distance(value: Any, wanted: Sequence[Any]) -> float:
    """Less than 1, so that one miss more always costs more."""
    here, goals = as_number(value), [goal for goal in map(as_number, wanted) if goal is not None]
    if not goals:
        return 0
    return 0.99 if here is None else log1p(min(abs(here - goal) for goal in goals)) / 100
