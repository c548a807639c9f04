"""Working calendars, and adding a duration to a moment."""

import re
from collections.abc import Container
from datetime import UTC, date, datetime, time, timedelta
from functools import cache, cached_property
from typing import Annotated, Literal, get_args
from zoneinfo import ZoneInfo, available_timezones

from pydantic import AfterValidator, BeforeValidator

from engine.definition.dates import read_date
from engine.definition.durations import Duration
from engine.definition.settings import AnyCase, Label, Listed, Settings, nearest

Weekday = Literal["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
WEEKDAYS: tuple[Weekday, ...] = get_args(Weekday)

_HOURS = re.compile(r"(\d\d?):([0-5]\d)\s*[-–~]\s*(\d\d?):([0-5]\d)")
_SECONDS = {"m": 60, "h": 3600, "d": 86400, "bh": 3600}
_DAY = timedelta(days=1)
# With less, the longest duration would end beyond the year 9999.
_SHORTEST_DAY = timedelta(minutes=15)


@cache
def timezones() -> frozenset[str]:
    return frozenset(available_timezones())


def countries() -> dict[str, str]:
    """Codes and names of the countries whose public holidays are known."""
    from holidays.registry import COUNTRIES  # Slow to import, and most processes name no country.

    return {names[1]: re.sub(r"(?<=.)(?=[A-Z])", " ", names[0]) for names in COUNTRIES.values()}


def _check_timezone(name: str) -> str:
    try:
        return ZoneInfo(name).key
    except (KeyError, ValueError, OSError):
        close = nearest(name, timezones()) or "Europe/London"
        if close.lower() == name.lower():
            return close
        raise ValueError(f"“{name}” is not a time zone. Write one like {close}") from None


def _check_country(code: str) -> str:
    if code and code.upper() not in countries():
        raise ValueError(f"No public holidays are known for “{code}”. Write a two-letter country code, such as KR")
    return code.upper()


def _opening_hours(text: str) -> tuple[timedelta, timedelta]:
    match = _HOURS.fullmatch(text.strip())
    if not match:
        raise ValueError(f"“{text}” is not a span of hours. Write it like 09:00-17:00")
    opens, closes = (timedelta(hours=int(match[at]), minutes=int(match[at + 1])) for at in (1, 3))
    if not opens < closes <= _DAY:
        raise ValueError("Working hours must end after they begin, and by 24:00 of the same day")
    if closes - opens < _SHORTEST_DAY:
        raise ValueError("A working day is at least 15 minutes long")
    return opens, closes


def _check_hours(text: str) -> str:
    minutes = (span // timedelta(minutes=1) for span in _opening_hours(text))
    return "-".join(f"{count // 60:02}:{count % 60:02}" for count in minutes)


def _check_workdays(days: tuple[Weekday, ...]) -> tuple[Weekday, ...]:
    if not days:
        raise ValueError("A calendar needs at least one working day")
    return tuple(day for day in WEEKDAYS if day in days)


def _short_day(name: object) -> object:
    return name[:3] if isinstance(name, str) and name.endswith("day") else name


class CalendarSpec(Settings):
    timezone: Annotated[Label, AfterValidator(_check_timezone)] = "UTC"
    country: Annotated[Label, AfterValidator(_check_country)] = ""
    workdays: Annotated[
        Listed[Annotated[Weekday, BeforeValidator(_short_day), AnyCase]], AfterValidator(_check_workdays)
    ] = WEEKDAYS[:5]
    hours: Annotated[Label, AfterValidator(_check_hours)] = "09:00-17:00"
    closed: Listed[Annotated[Label, AfterValidator(lambda text: read_date(text).isoformat())]] = ()


@cache
def _public_holidays(country: str, year: int) -> Container[date]:
    import holidays

    # Frozen, because the library's own object fills itself in lazily and threads would race on it.
    return frozenset(holidays.country_holidays(country, years=year))


class Calendar:
    def __init__(self, spec: CalendarSpec) -> None:
        self._country = spec.country
        self._timezone = spec.timezone
        self._workdays = {WEEKDAYS.index(day) for day in spec.workdays}
        self._closed = set(map(date.fromisoformat, spec.closed))
        self._opens, self._closes = _opening_hours(spec.hours)

    @cached_property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self._timezone)

    def is_workday(self, day: date) -> bool:
        if day.weekday() not in self._workdays or day in self._closed:
            return False
        return not (self._country and day in _public_holidays(self._country, day.year))

    def add(self, moment: datetime, duration: Duration) -> datetime:
        moment, span = moment.astimezone(UTC), self._span(duration)
        return self._add_working_time(moment, span) if span and duration.is_working_time else moment + span

    def next_repeat(self, last: datetime, every: Duration, after: datetime) -> datetime:
        """The first of `last + every`, `last + 2 * every`... that lies beyond `after`."""
        if not every.is_working_time:
            span = self._span(every)
            return last + ((after - last) // span + 1) * span
        while last <= after:
            last = self.add(last, every)
        return last

    def _span(self, duration: Duration) -> timedelta:
        seconds = _SECONDS.get(duration.unit) or int((self._closes - self._opens).total_seconds())
        return timedelta(milliseconds=int(duration.amount * seconds * 1000))

    def _add_working_time(self, moment: datetime, left: timedelta) -> datetime:
        day = moment.astimezone(self.zone).date()
        while True:
            if self.is_workday(day):
                # Opening hours follow the wall clock; the time between them is measured in UTC.
                midnight = datetime.combine(day, time(), self.zone)
                begins = max(moment, (midnight + self._opens).astimezone(UTC))
                available = (midnight + self._closes).astimezone(UTC) - begins
                if left <= available:
                    return begins + left
                left -= max(available, timedelta())
            day += _DAY
