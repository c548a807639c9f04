"""Dates and moments as people write them. One that can be read two ways is refused."""

import re
import unicodedata
from datetime import date, datetime

_MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
_YEAR_FIRST = re.compile(r"(\d{4}) ?[-/.년年] ?(\d\d?) ?[-/.월月] ?(\d\d?) ?[.일日]?")
_YEAR_LAST = re.compile(r"(\d\d?) ?([-/.]) ?(\d\d?) ?\2 ?(\d{4})")
_DAY_THEN_NAME = re.compile(r"(?P<day>\d\d?)[ -](?P<month>[a-z]{3,9})[.,]?[ -](?P<year>\d{4})")
_NAME_THEN_DAY = re.compile(r"(?P<month>[a-z]{3,9})\.? (?P<day>\d\d?),? (?P<year>\d{4})")
_YEARS = range(1900, 3000)


def read_date(text: str) -> date:
    year, month, day = _date_parts(" ".join(unicodedata.normalize("NFKC", text[:60]).lower().split()))
    try:
        return date(year, month, day)
    except ValueError:
        raise ValueError(f"“{text[:40]}” is not a date. Write it like 2024-01-31") from None


def _date_parts(text: str) -> tuple[int, int, int]:
    if match := _YEAR_FIRST.fullmatch(text):
        return int(match[1]), int(match[2]), int(match[3])
    if match := _YEAR_LAST.fullmatch(text):
        first, second, year = int(match[1]), int(match[3]), int(match[4])
        if first != second and 0 < first <= 12 and 0 < second <= 12:
            raise ValueError(
                f"“{text}” could be {first} {_MONTHS[second - 1].title()} or {second} {_MONTHS[first - 1].title()}. "
                f"Write {year}-{second:02}-{first:02} or {year}-{first:02}-{second:02}"
            )
        return year, min(first, second), max(first, second)
    if match := _DAY_THEN_NAME.fullmatch(text) or _NAME_THEN_DAY.fullmatch(text):
        month = next((number for number, name in enumerate(_MONTHS, 1) if name.startswith(match["month"])), 0)
        return int(match["year"]), month, int(match["day"])
    return 0, 0, 0


def read_moment(text: str) -> datetime:
    """ISO 8601. Without an offset the result is naive, and the caller supplies the zone."""
    try:
        moment = datetime.fromisoformat(text.strip())
    except ValueError:
        raise ValueError(f"“{text[:40]}” is not a moment. Write it like 2024-01-08T09:00:00+09:00") from None
    if moment.year not in _YEARS:
        raise ValueError(f"“{text}” is out of range. Years run from {_YEARS[0]} to {_YEARS[-1]}")
    return moment
