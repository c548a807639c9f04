"""Values worth trying for a field: those that its tests name, and their neighbours on each side."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import date, timedelta
from decimal import Decimal, localcontext
from itertools import pairwise
from typing import Any

from engine.definition.fields import MAX_DIGITS, Field, FieldValue

_PLAIN_DAY = date(2024, 2, 1)


def samples(field: Field, named: Iterable[Any]) -> list[FieldValue]:
    """Boundaries first. A class that has room for two values gets two, so that a value can change within it."""
    fitting: dict[FieldValue, None] = {}
    for candidate in _candidates(field, list(dict.fromkeys(named))):
        with suppress(ValueError):
            if (value := field.read(candidate)) is not None:
                fitting[value] = None
    return list(fitting)


def _candidates(field: Field, named: list[Any]) -> list[Any]:
    bounds: list[Any] = [bound for bound in (field.min, field.max) if bound is not None]
    match field.type:
        case "number":
            with localcontext(prec=3 * MAX_DIGITS):
                return list(_numbers(named or [Decimal(1)], bounds))
        case "date":
            return list(_days([*(named or [_PLAIN_DAY]), *bounds]))
        case "boolean":
            return [True, False]
        case "choice":
            return list(field.choices)
        case "file":
            return ["example.pdf", "another.pdf"]
    plain = "https://example.org/{}" if field.type == "link" and not field.url else "Example {}"
    return [*named, *map(plain.format, range(1, len(named) + 3))]


def _numbers(named: list[Decimal], bounds: list[Any]) -> Iterator[Decimal]:
    yield from named
    yield from (number + distance for distance in (1, -1, 2, -2) for number in named)
    yield from bounds
    yield from (number + distance for distance in (1, -1) for number in bounds)
    for low, high in pairwise(sorted({*named, *bounds})):
        yield (low + high) / 2
        yield (3 * low + high) / 4


def _days(named: list[date]) -> Iterator[date]:
    for distance in (0, 1, -1, 2, -2):
        for day in named:
            with suppress(OverflowError):
                yield day + timedelta(days=distance)
