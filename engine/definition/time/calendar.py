"""Working calendars, their days, and adding a duration to a moment."""

from bisect import bisect_left, bisect_right
from datetime import UTC, date, datetime, time, timedelta
from functools import cache, cached_property
from itertools import accumulate
from typing import Annotated, Literal, get_args
from zoneinfo import ZoneInfo, available_timezones

from pydantic import AfterValidator, BeforeValidator, ValidationInfo, field_validator

from engine.definition.spec.declarations import Setting
from engine.definition.spec.settings import AnyCase, Label, Listed, Settings, nearest
from engine.definition.time.dates import read_date
from engine.definition.time.durations import Duration
from engine.definition.time.public_holidays import countries, read_region, year_of, years_known, years_listed
from engine.definition.time.working_hours import check_hours, length_of, read_hours
from engine.messages import say, say_in, sentences

Weekday = Literal["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
WEEKDAYS: tuple[Weekday, ...] = get_args(Weekday)
_DAY_WORDS = say("mon"), say("tue"), say("wed"), say("thu"), say("fri"), say("sat"), say("sun")
WEEKDAY_WORDS = dict[str, str](zip(WEEKDAYS, _DAY_WORDS, strict=True))

_SECONDS = {"m": 60, "h": 3600, "d": 86400, "bh": 3600}
_DAY = timedelta(days=1)


@cache
def timezones() -> frozenset[str]:
    return frozenset(available_timezones())


def _check_timezone(name: str) -> str:
    try:
        return ZoneInfo(name).key
    except (KeyError, ValueError, OSError):
        close = nearest(name, timezones()) or "Europe/London"  # not a message
        if close.lower() == name.lower():
            return close
        raise ValueError(
            say("“%(text)s” is not a time zone. Write one like %(zone)s.", text=name, zone=close)
        ) from None


def _check_country(code: str) -> str:
    if code and code.upper() not in countries():
        problem = say("No public holidays are known for “%(text)s”.", text=code)
        raise ValueError(sentences(problem, say("Write a two-letter country code, such as KR.")))
    return code.upper()


def _check_workdays(days: tuple[Weekday, ...]) -> tuple[Weekday, ...]:
    if not days:
        raise ValueError(say("A calendar needs at least one working day."))
    return tuple(day for day in WEEKDAYS if day in days)


def _short_day(name: object) -> object:
    return name[:3] if isinstance(name, str) and name.endswith("day") else name


def _spans_as_text(spans: object) -> object:
    return ", ".join(map(str, spans)) if isinstance(spans, list | tuple) else spans


Workdays = Annotated[Listed[Annotated[Weekday, BeforeValidator(_short_day), AnyCase]], AfterValidator(_check_workdays)]
Hours = Annotated[Label, BeforeValidator(_spans_as_text), AfterValidator(check_hours)]
Dates = Listed[Annotated[Label, AfterValidator(lambda text: read_date(text).isoformat())]]


class CalendarSpec(Settings):
    timezone: Annotated[Label, AfterValidator(_check_timezone), Setting(say("Time zone"))] = "UTC"
    country: Annotated[Label, AfterValidator(_check_country), Setting(say("Public holidays"))] = ""
    region: Annotated[Label, Setting(say("Region"))] = ""
    workdays: Annotated[Workdays, Setting(say("Working days"), choices=WEEKDAY_WORDS)] = WEEKDAYS[:5]
    hours: Annotated[Hours, Setting(say("Working hours"))] = "09:00-17:00"
    closed: Annotated[Dates, Setting(say("Also closed on"))] = ()
    open: Annotated[Dates, Setting(say_in("days", "Open"))] = ()

    @field_validator("region")
    @classmethod
    def _of_the_country(cls, region: str, info: ValidationInfo) -> str:
        if region and not info.data.get("country"):
            raise ValueError(say("A region needs its country."))
        return region and read_region(info.data["country"], region)

    @field_validator("open")
    @classmethod
    def _not_closed_too(cls, days: tuple[str, ...], info: ValidationInfo) -> tuple[str, ...]:
        if both := set(days).intersection(info.data.get("closed", ())):
            raise ValueError(say("%(day)s is listed as closed and as open. Keep one of the two.", day=min(both)))
        return days


class Calendar:
    def __init__(self, spec: CalendarSpec) -> None:
        self._country, self._region, self._timezone = spec.country, spec.region, spec.timezone
        self._workdays = {WEEKDAYS.index(day) for day in spec.workdays}
        self._listed = {date.fromisoformat(day): days is spec.open for days in (spec.closed, spec.open) for day in days}
        self._spans = read_hours(spec.hours)
        self._corrections: dict[int, tuple[list[date], list[int]]] = {}

    @property
    def has_exceptions(self) -> bool:
        """Whether one week can differ from the next."""
        return bool(self._country or self._listed)

    @cached_property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self._timezone)

    def is_workday(self, day: date) -> bool:
        if day in self._listed:
            return self._listed[day]
        if self._country:
            year = year_of(self._country, self._region, day.year)
            if day in year.days_off or day in year.made_up:
                return day in year.made_up
        return day.weekday() in self._workdays

    def working_days(self, first: date, last: date) -> int:
        """Counting both. Whole weeks are counted at once and then corrected, so a span of centuries is quick too."""
        if last < first:
            return 0
        weeks, rest = divmod((last - first).days + 1, 7)
        count = weeks * len(self._workdays) + sum((first.weekday() + n) % 7 in self._workdays for n in range(rest))
        for year in self._unusual_years:
            if first.year <= year <= last.year:
                days, gained = self._corrections_in(year)
                count += gained[bisect_right(days, last)] - gained[bisect_left(days, first)]
        return count

    @cached_property
    def _unusual_years(self) -> set[int]:
        return {*(day.year for day in self._listed), *(years_listed(self._country) if self._country else ())}

    def _corrections_in(self, year: int) -> tuple[list[date], list[int]]:
        """The days that may differ from their weekday, and how many working days are gained before each."""
        if year not in self._corrections:
            public = year_of(self._country, self._region, year) if self._country else ()
            days = sorted(day for day in set(self._listed).union(*public) if day.year == year)
            gains = (self.is_workday(day) - (day.weekday() in self._workdays) for day in days)
            self._corrections[year] = days, list(accumulate(gains, initial=0))
        return self._corrections[year]

    def year_without_data(self, begins: datetime, ends: datetime) -> int | None:
        """The first in this time whose public holidays are not all known, and for which the owner lists no day."""
        years = range(begins.astimezone(self.zone).year, ends.astimezone(self.zone).year + 1) if self._country else ()
        listed = {day.year for day in self._listed}
        return next((year for year in years if year not in years_known(self._country) and year not in listed), None)

    def add(self, moment: datetime, duration: Duration) -> datetime:
        moment, span = moment.astimezone(UTC), self.length(duration)
        return self._add_working_time(moment, span) if span and duration.is_working_time else moment + span

    def subtract(self, moment: datetime, duration: Duration, earliest: datetime) -> datetime:
        """Never before `earliest`. Working time counted back to an opening time ends at the closing time before."""
        moment, left = moment.astimezone(UTC), self.length(duration)
        if not left or not duration.is_working_time:
            return max(moment - left, earliest)
        day = self.day_of(moment)
        while self.closing_time(day) > earliest:
            for opens, closes in reversed(self._spans) if self.is_workday(day) else ():
                ends = min(moment, self._at(day, closes))
                available = ends - self._at(day, opens)
                if left < available:
                    return max(ends - left, earliest)
                left -= max(available, timedelta())
            day -= _DAY
        return earliest

    def hours_on(self, day: date) -> list[tuple[datetime, datetime]]:
        """When work begins and ends, in order."""
        spans = self._spans if self.is_workday(day) else ()
        return [(self._at(day, opens), self._at(day, closes)) for opens, closes in spans]

    def closing_time(self, day: date) -> datetime:
        """Also of a day off."""
        return self._at(day, self._spans[-1][1])

    def day_of(self, moment: datetime) -> date:
        return moment.astimezone(self.zone).date()

    def next_repeat(self, last: datetime, every: Duration, after: datetime) -> datetime:
        """The first of `last + every`, `last + 2 * every`... that lies beyond `after`."""
        if not every.is_working_time:
            span = self.length(every)
            return last + ((after - last) // span + 1) * span
        while last <= after:
            last = self.add(last, every)
        return last

    def length(self, duration: Duration) -> timedelta:
        """In plain time or in working time, as the duration is."""
        seconds = _SECONDS.get(duration.unit) or int(length_of(self._spans).total_seconds())
        return timedelta(milliseconds=int(duration.amount * seconds * 1000))

    def _at(self, day: date, since_midnight: timedelta) -> datetime:
        """Opening hours follow the wall clock; the time between them is measured in UTC."""
        return (datetime.combine(day, time(), self.zone) + since_midnight).astimezone(UTC)

    def _add_working_time(self, moment: datetime, left: timedelta) -> datetime:
        day = self.day_of(moment)
        if self._spans[-1][1] > _DAY:  # Yesterday's shift may still be running.
            day -= _DAY
        while True:
            for opens, closes in self._spans if self.is_workday(day) else ():
                begins = max(moment, self._at(day, opens))
                available = self._at(day, closes) - begins
                if left <= available:
                    return begins + left
                left -= max(available, timedelta())
            day += _DAY
