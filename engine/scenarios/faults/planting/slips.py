"""Small changes to one value: a list, a bound, a duration or a condition."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import date, timedelta
from decimal import Decimal
from typing import Any, TypeVar

from engine.definition.fields import Field
from engine.definition.fields.base import LIST_TESTS
from engine.definition.keys import KeyMap
from engine.definition.time.durations import Duration, read_duration

MAX_VALUES = 8  # of one list
_CENT, _MONEY = Decimal("0.01"), 100
_OTHER_SIDE = {"gt": "ge", "ge": "gt", "lt": "le", "le": "lt"}

T = TypeVar("T")
Tests = Mapping[str, tuple[str, ...]]
When = tuple[Mapping[str, Tests], ...]
Telling = tuple[tuple[str, str], ...]


def spread(items: Sequence[T], most: int = MAX_VALUES) -> list[T]:
    """From the first to the last."""
    if len(items) <= most:
        return list(items)
    return [items[number * (len(items) - 1) // (most - 1)] for number in range(most)]


def replaced(items: tuple[T, ...], at: int, *new: T) -> tuple[T, ...]:
    return (*items[:at], *new, *items[at + 1 :])


def each_dropped(items: tuple[T, ...], *, keeping_one: bool = False) -> Iterator[tuple[T, ...]]:
    return (replaced(items, at) for at in spread(range(len(items))) if len(items) > keeping_one)


def least_step(field: Field, value: Any) -> Any:
    """Where a number may have any decimals: a cent for what looks like money, and else one in its last place."""
    if field.holds is date:
        return timedelta(days=1)
    if not field.is_ordered:
        return 1
    if field.decimals is not None:
        return Decimal(1).scaleb(-field.decimals)
    own = Decimal(1).scaleb(min(0, value.as_tuple().exponent))
    return min(own, _CENT) if abs(value) >= _MONEY else own


def moved(field: Field, value: Any, steps: int) -> str | None:
    with suppress(OverflowError):
        beside = value + steps * least_step(field, value)
        return field.as_text(beside) if field.is_ordered else str(beside)
    return None


def last_unit(span: Duration) -> Duration:
    return span._replace(amount=Decimal(1) if span.amount > 1 else round(span.amount / 2, 2))


def other_durations(text: str | None) -> Iterator[str]:
    if not text or text == "due":
        return
    span = read_duration(text)
    if not span.amount:
        yield "1h"
    elif unit := last_unit(span).amount:
        with suppress(ValueError):  # It may be too long.
            yield from (str(read_duration(str(span._replace(amount=span.amount + by)))) for by in (-unit, unit))


def other_conditions(when: When, fields: KeyMap[Field]) -> Iterator[tuple[When, Telling]]:
    for at, clause in enumerate(when):
        if len(when) > 1:
            yield replaced(when, at), ()
        for subject, tests in clause.items():
            for name, operands in tests.items():
                rest = {other: each for other, each in tests.items() if other != name}
                for new, telling in _other_tests(fields.find(subject), name, operands):
                    if new.keys().isdisjoint(rest):
                        yield replaced(when, at, {**clause, subject: rest | new}), telling
                without = {key: each for key, each in {**clause, subject: rest}.items() if each}
                yield replaced(when, at, without) if without else (), ()


def _other_tests(field: Field | None, name: str, operands: tuple[str, ...]) -> Iterator[tuple[dict[str, Any], Telling]]:
    def telling(*values: str) -> Telling:
        return tuple((field.key, value) for value in values) if field else ()

    if name == "empty":
        return
    for at in spread(range(len(operands))) if len(operands) > 1 else ():
        yield {name: replaced(operands, at)}, telling(operands[at])
    if field and name in LIST_TESTS and len(field.choices) <= MAX_VALUES:
        yield from (({name: (*operands, each)}, telling(each)) for each in field.choices if each not in operands)
    if not (field and field.is_ordered and len(operands) == 1 and field.fits(operands[0])):
        return
    [text], bound = operands, field.convert(operands[0])
    tenfold = field.as_text(10 * bound) if type(bound) is Decimal and bound else None
    for other in (moved(field, bound, 1), moved(field, bound, -1), tenfold):
        if other and field.fits(other):
            yield {name: (other,)}, telling(text, other)
    if name in _OTHER_SIDE:
        yield {_OTHER_SIDE[name]: operands}, telling(text)
