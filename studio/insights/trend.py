"""The chart of requests started over time."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from datetime import date, datetime, time, timedelta, tzinfo
from itertools import pairwise
from typing import NamedTuple, get_args

from engine.definition.spec.scenario import Status

# The most days that each unit serves.
_UNITS = {"day": 45, "week": 400, "month": 2_000}


class Column(NamedTuple):
    first: date
    counts: dict[Status, int]

    @property
    def total(self) -> int:
        return sum(self.counts.values())


class Trend(NamedTuple):
    unit: str
    columns: list[Column]


def trend_of(started: Mapping[Status, Sequence[int]], zone: tzinfo) -> Trend:
    """`started` has sorted moments, and at least one."""
    ends = [moment for moments in started.values() for moment in (moments[0], moments[-1])]
    first, last = (datetime.fromtimestamp(moment, zone).date() for moment in (min(ends), max(ends)))
    unit = next((unit for unit, days in _UNITS.items() if (last - first).days < days), "year")
    days = [_beginning(first, unit)]
    while days[-1] <= last:
        days.append(_beginning(days[-1] + timedelta({"day": 1, "week": 7, "month": 31, "year": 366}[unit]), unit))

    def before(day: date, status: Status) -> int:
        return bisect_left(started.get(status, ()), datetime.combine(day, time(), zone).timestamp())

    def column(begins: date, following: date) -> Column:
        return Column(begins, {each: before(following, each) - before(begins, each) for each in get_args(Status)})

    return Trend(unit, [column(*pair) for pair in pairwise(days)])


def _beginning(day: date, unit: str) -> date:
    if unit == "week":
        return day - timedelta(day.weekday())
    return day if unit == "day" else day.replace(day=1, month=day.month if unit == "month" else 1)
