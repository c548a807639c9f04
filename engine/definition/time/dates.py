"""Dates and moments as people write them. One that can be read two ways is refused."""

import re
import unicodedata
from datetime import date, datetime

from engine.messages import say

_MONTHS = (
    *(say("January"), say("February"), say("March"), say("April"), say("May"), say("June")),
    *(say("July"), say("August"), say("September"), say("October"), say("November"), say("December")),
)
_YEAR_FIRST = re.compile(r"(\d{4}) ?[-/.년年] ?(\d\d?) ?[-/.월月] ?(\d\d?) ?[.일日]?")
_YEAR_LAST = re.compile(r"(\d\d?) ?([-/.]) ?(\d\d?) ?\2 ?(\d{4})")
_DAY_THEN_NAME = re.compile(r"(?P<day>\d\d?)[ -](?P<month>[a-z]{3,9})[.,]?[ -](?P<year>\d{4})")
_NAME_THEN_DAY = re.compile(r"(?P<month>[a-z]{3,9})\.? (?P<day>\d\d?),? (?P<year>\d{4})")
YEARS = range(1900, 3000)


def read_date(text: str) -> date:
    year, month, day = _date_parts(" ".join(unicodedata.normalize("NFKC", text[:60]).lower().split()))
    try:
        return date(year, month, day)
    except ValueError:
        raise ValueError(say("“%(text)s” is not a date. Write it like 2024-01-31.", text=text[:40])) from None


def _date_parts(text: str) -> tuple[int, int, int]:
    if match := _YEAR_FIRST.fullmatch(text):
        return int(match[1]), int(match[2]), int(match[3])
    if match := _YEAR_LAST.fullmatch(text):
        first, second, year = int(match[1]), int(match[3]), int(match[4])
        if first != second and 0 < first <= 12 and 0 < second <= 12:
            raise ValueError(_read_two_ways(text, date(year, second, first), date(year, first, second)))
        return year, min(first, second), max(first, second)
    if match := _DAY_THEN_NAME.fullmatch(text) or _NAME_THEN_DAY.fullmatch(text):
        month = next((n for n, name in enumerate(_MONTHS, 1) if name.lower().startswith(match["month"])), 0)
        return int(match["year"]), month, int(match["day"])
    return 0, 0, 0


def _read_two_ways(text: str, one: date, other: date) -> str:
    return say(
        "“%(text)s” could be %(one)s or %(other)s. Write %(one_written)s or %(other_written)s.",
        text=text,
        one=_day_and_month(one),
        other=_day_and_month(other),
        one_written=str(one),
        other_written=str(other),
    )


def _day_and_month(day: date) -> str:
    return say("%(day)s %(month)s", day=day.day, month=_MONTHS[day.month - 1])


def read_moment(text: str) -> datetime:
    """ISO 8601. Without an offset the result is naive, and the caller supplies the zone."""
    try:
        moment = datetime.fromisoformat(text.strip())
    except ValueError:
        raise ValueError(
            say("“%(text)s” is not a moment. Write it like 2024-01-08T09:00:00+09:00.", text=text[:40])
        ) from None
    if moment.year not in YEARS:
        years = {"first": YEARS[0], "last": YEARS[-1]}
        raise ValueError(say("“%(text)s” is out of range. Years run from %(first)s to %(last)s.", text=text, **years))
    return moment
