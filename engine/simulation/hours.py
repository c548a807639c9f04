"""Between moments and working time. Moments are seconds since 1970, and working time is seconds since the start."""

from bisect import bisect_left, bisect_right
from datetime import datetime, timedelta
from math import inf

from engine.definition.time.calendar import Calendar
from engine.scenarios.playing.dry_run import FIRST_MORNING


class Hours:
    """So many working days, from a dry run's first morning. What lies beyond them never comes."""

    def __init__(self, calendar: Calendar, days: int) -> None:
        self._opens, self._worked = list[float](), [0.0]  # the time worked before each span, and after the last
        day = datetime.fromisoformat(FIRST_MORNING).date()
        while days:
            spans = calendar.hours_on(day)
            for opens, closes in spans:
                self._opens.append(opens.timestamp())
                self._worked.append(self._worked[-1] + (closes - opens).total_seconds())
            days, day = days - bool(spans), day + timedelta(1)
        self.total = self._worked[-1]
        self.begins, self.ends = self._opens[0], self.moment(self.total)

    def moment(self, worked: float) -> float:
        span = (bisect_left(self._worked, worked) or 1) - 1
        return self._opens[span] + worked - self._worked[span] if worked <= self.total else inf

    def worked(self, moment: float) -> float:
        span = bisect_right(self._opens, moment) - 1
        return min(self._worked[span] + moment - self._opens[span], self._worked[span + 1])
