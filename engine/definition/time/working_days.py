"""Counting a calendar's working days between two dates."""

from bisect import bisect_left, bisect_right
from datetime import date
from functools import cached_property
from itertools import accumulate

from engine.definition.time.calendar import WEEKDAYS, Calendar, CalendarSpec
from engine.definition.time.public_holidays import year_of, years_listed


class WorkingDays:
    """Whole weeks are counted at once and then corrected, so a span of centuries is quick too."""

    def __init__(self, spec: CalendarSpec) -> None:
        self._spec, self._calendar = spec, Calendar(spec)
        self._weekdays = {WEEKDAYS.index(day) for day in spec.workdays}
        self._listed = set(map(date.fromisoformat, (*spec.closed, *spec.open)))
        self._corrections: dict[int, tuple[list[date], list[int]]] = {}

    def between(self, first: date, last: date) -> int:
        """Counting both."""
        if last < first:
            return 0
        weeks, rest = divmod((last - first).days + 1, 7)
        count = weeks * len(self._weekdays) + sum((first.weekday() + n) % 7 in self._weekdays for n in range(rest))
        for year in self._unusual_years:
            if first.year <= year <= last.year:
                days, gained = self._corrections_in(year)
                count += gained[bisect_right(days, last)] - gained[bisect_left(days, first)]
        return count

    @cached_property
    def _unusual_years(self) -> set[int]:
        return {*(day.year for day in self._listed), *(years_listed(self._spec.country) if self._spec.country else ())}

    def _corrections_in(self, year: int) -> tuple[list[date], list[int]]:
        """The days that may differ from their weekday, and how many working days are gained before each."""
        if year not in self._corrections:
            public = year_of(self._spec.country, self._spec.region, year) if self._spec.country else ()
            days = sorted(day for day in self._listed.union(*public) if day.year == year)
            gains = (self._calendar.is_workday(day) - (day.weekday() in self._weekdays) for day in days)
            self._corrections[year] = days, list(accumulate(gains, initial=0))
        return self._corrections[year]
