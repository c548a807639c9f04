"""How tallies are divided into parts and spans, and series into ranges. Writing and reading both go by this."""

from collections.abc import Iterator, Mapping
from datetime import date, timedelta
from decimal import Decimal
from functools import lru_cache
from hashlib import blake2b
from typing import Any

from msgspec import msgpack

from engine.definition.compiled import Process
from engine.definition.keys import fold
from engine.insights.breakdowns import FIELD, OF_REQUESTS, OF_STAYS

# Any other part is a breakdown. The last three have a count for each range of each of their series.
COUNTS, MOMENTS, CLOCK, WORKING = "counts", "moments", "clock", "working"
UNTALLIED = "untallied"  # among the counts: the fields of which some request has a value that no breakdown holds
ALWAYS = ""

Content = dict[str, dict[Any, Any]]
decode_content = msgpack.Decoder(dict[str, dict[Any, int | Decimal]]).decode

_SIGNIFICANT_BITS = 6  # A range of durations is a sixty-fourth to a thirty-second of them.
_MOMENT_BITS = 16  # 18 hours


def kept_breakdowns(process: Process) -> list[str]:
    """Free text may have as many headings as there are requests, so a tally of it would save nothing."""
    fields = (FIELD + fold(key) for key, field in process.fields.items() if field.has_few_headings)
    return [*OF_REQUESTS, *OF_STAYS, *fields]


def range_bits(part: str, number: int) -> int:
    """The numbers of a range differ only in this many of their last bits."""
    return _MOMENT_BITS if part == MOMENTS else max(number.bit_length() - _SIGNIFICANT_BITS, 0)


def range_start(part: str, number: int) -> int:
    bits = range_bits(part, number)
    return number >> bits << bits


@lru_cache(maxsize=4_096)
def series_id(process_id: int, part: str, name: str) -> int:
    return int.from_bytes(blake2b(f"{process_id} {part} {name}".encode(), digest_size=8).digest(), signed=True)


def spans_of(day: date) -> tuple[str, str, str]:
    return day.isoformat(), day.isoformat()[:7], ALWAYS


def spans_covering(first: date, last: date) -> Iterator[str]:
    """Whole months, and the days at either end."""
    while first <= last:
        next_month = (first.replace(day=1) + timedelta(31)).replace(day=1)
        is_whole = first.day == 1 and next_month - timedelta(1) <= last
        yield spans_of(first)[is_whole]
        first = next_month if is_whole else first + timedelta(1)


def add_to(total: dict[Any, Any], more: Mapping[Any, Any]) -> dict[Any, Any]:
    """What comes to nothing is left out."""
    for key, number in more.items():
        if number := total.pop(key, 0) + number:
            total[key] = number
    return total


def without(content: Content, less: Mapping[str, Mapping[Any, Any]]) -> Content:
    """No trace is left of a name that only those in `less` were counted under."""
    for name, counts in less.items():
        add_to(content.setdefault(name, {}), {key: -number for key, number in counts.items()})
    return {name: counts for name, counts in content.items() if counts}
