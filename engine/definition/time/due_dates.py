"""A deadline that is counted from a date in the request's data."""

from datetime import date, datetime, timedelta
from typing import Annotated, NamedTuple

from engine.definition.spec.declarations import Setting
from engine.definition.spec.settings import BY_SHAPE, COMPOUND, SCALAR, DurationText, FieldKey, Settings
from engine.definition.time.calendar import Calendar
from engine.definition.time.dates import YEARS
from engine.definition.time.durations import Duration, read_duration
from engine.messages import say


class DueDateSpec(Settings):
    field: Annotated[FieldKey, Setting(say("Date"))]
    before: Annotated[DurationText | None, Setting(say("Before it"))] = None
    after: Annotated[DurationText | None, Setting(say("After it"))] = None


DueIn = Annotated[Annotated[DurationText, SCALAR] | Annotated[DueDateSpec, COMPOUND], BY_SHAPE]


def is_whole_days(span: Duration) -> bool:
    return not span.amount or (span.unit in ("d", "bd") and not span.amount % 1)


def _within_years(day: date) -> date:
    """A date field takes any year, and a moment does not."""
    return min(max(day, date(YEARS[0], 1, 1)), date(YEARS[-1], 12, 31))


class DueDate(NamedTuple):
    """With no `span`, it is due on the date itself."""

    field: str
    span: Duration | None
    is_before: bool

    @classmethod
    def of(cls, spec: DueDateSpec) -> "DueDate":
        span = read_duration(spec.before or spec.after or "0")
        return cls(spec.field, span if span.amount else None, bool(spec.before))

    def moment(self, calendar: Calendar, value: object) -> datetime | None:
        """For this value of the field. A blank gives none."""
        if not isinstance(value, date) or (self.span and not is_whole_days(self.span)):
            return None
        day, step = _within_years(value), timedelta(days=-1 if self.is_before else 1)
        left = int(self.span.amount) if self.span else 0
        while self.span and left:
            day += step
            left -= not self.span.is_working_time or calendar.is_workday(day)
        return calendar.closing_time(_within_years(day))
