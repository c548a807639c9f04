"""Dates that timers are counted from. All that matters of one is how many of its deadlines have passed.

That count is a variable of its own, beside the field's. Whoever may change the date may change it, and time raises it.
"""

from bisect import bisect_left
from collections.abc import Iterator
from datetime import date, datetime, timedelta
from itertools import pairwise
from typing import NamedTuple

from engine.definition.compiled import Process
from engine.definition.fields import Field
from engine.definition.fields.choice import ChoiceField
from engine.definition.fields.date import TODAY
from engine.definition.keys import fold
from engine.definition.time.calendar import Calendar
from engine.definition.time.due_dates import DueDate
from engine.messages import say
from engine.scenarios.covering.parts import enabled_states

# How many days beyond the nearest a script tries to put a date whose deadlines are all still to come.
LEADS = (7, 0, 40, 400)
_A_YEAR = [date(2024, 1, 8) + timedelta(days=days) for days in range(366)]
_FARTHEST = 20_000  # days, which no deadline is from its date


class Dated(NamedTuple):
    field: Field
    rules: list[DueDate]  # in the order in which they pass
    calendar: Calendar

    @property
    def variable(self) -> Field:
        """It stands among the fields of a search. Its classes are numbered as its values are."""
        choices = tuple(map(str, range(len(self.rules) + 1)))
        return ChoiceField(key=f"{{passed:{self.field.key}}}", required=True, choices=choices)

    def passed(self, value: object, now: datetime) -> int:
        return sum(moment <= now for moment in _moments(self.rules, self.calendar, value))

    def days_with(self, passed: int, now: datetime, lead: int) -> Iterator[date]:
        """Two dates of which so many deadlines have passed, or as near to that as can be."""
        first = self.calendar.day_of(now).toordinal() - _FARTHEST

        def is_beyond(days: int) -> bool:
            return self.passed(date.fromordinal(first + days), now) < max(passed, 1)

        edge = first + bisect_left(range(2 * _FARTHEST), True, key=is_beyond)
        return map(date.fromordinal, (edge - 1, edge - 2) if passed else (edge + lead, edge + lead + 1))

    def blind_spot(self, process: Process) -> str | None:
        field = self.field
        copied = (each.value for each in process.activities.values() if each.field and each.field.key == field.key)
        if field.computed or any(value and fold(value.strip()) != TODAY for value in copied):
            return say(
                "The search cannot follow deadlines from %(date)s, since the process works it out.", date=field.label
            )
        for day in _A_YEAR if len(self.rules) > 1 else ():
            if any(one > other for one, other in pairwise(_moments(self.rules, self.calendar, day))):
                return say(
                    "The search cannot follow deadlines from %(date)s that pass in no fixed order.", date=field.label
                )
        return None


def _moments(rules: list[DueDate], calendar: Calendar, day: object) -> list[datetime]:
    return [moment for rule in rules if (moment := rule.moment(calendar, day))]


def dates_of(process: Process) -> dict[str, Dated]:
    """By field. A deadline at which no outcome is taken changes no run."""
    calendar, rules = process.calendar, dict[str, dict[DueDate, float]]()
    for state in enabled_states(process):
        rule, is_timer = state.due_date, any(outcome.after == "due" for outcome in state.while_open.values())
        if rule and is_timer and (field := process.fields.get(rule.field)) and field.holds is date:
            moments = [moment for day in _A_YEAR[:7] for moment in _moments([rule], calendar, day)]
            if moments:
                rules.setdefault(rule.field, {})[rule] = sum(moment.timestamp() for moment in moments)
    return {
        key: Dated(process.fields[key], sorted(each, key=each.__getitem__), calendar) for key, each in rules.items()
    }
