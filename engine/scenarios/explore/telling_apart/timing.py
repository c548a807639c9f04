"""Time, reduced to the order in which a visit's timers fall due."""

from collections.abc import Callable, Iterator, Mapping
from datetime import UTC, datetime, timedelta
from math import lcm
from typing import NamedTuple

from engine.definition.compiled import Activity, Outcome, Process, State
from engine.definition.time.durations import Duration, read_duration
from engine.definition.time.working_hours import read_hours
from engine.messages import say
from engine.scenarios.explore.budget import Budget
from engine.scenarios.playing.dry_run import FIRST_MORNING

# It is always this moment in a search. A timer that falls due is moved to it.
NOW = datetime(2024, 1, 8, tzinfo=UTC)
# When a reminder before the due date is taken to run. A script waits for its real time.
_SOON = read_duration("1m")

# A timed outcome's key, or a reminder's number.
Timer = str | int
# Timers that fall due together.
Round = frozenset[Timer]
# A timer, when it first falls due, and how often it does again.
_Setting = tuple[Timer, Duration, Duration | None]


class Timetable(NamedTuple):
    """The rounds that are still to come, and then those that repeat for ever."""

    ahead: tuple[Round, ...] = ()
    repeating: tuple[Round, ...] = ()

    def advanced(self) -> tuple[Round, "Timetable"]:
        if self.ahead:
            return self.ahead[0], Timetable(self.ahead[1:], self.repeating)
        return self.repeating[0], Timetable((), (*self.repeating[1:], self.repeating[0]))


NO_TIMERS = Timetable()


def timers(state: State) -> dict[Timer, Duration]:
    spans: dict[Timer, Duration | None]
    spans = {key: state.due_in if isinstance(o.after, str) else o.after for key, o in state.while_open.items()}
    spans.update(enumerate(reminder.after for reminder in state.reminders))
    return {timer: span for timer, span in spans.items() if span}


def at_once(state: State) -> list[Outcome]:
    """The outcomes that the clock considers on arrival."""
    spans = timers(state).items() if state.has_timers else ()
    return [state.while_open[timer] for timer, span in spans if isinstance(timer, str) and not span.amount]


def rounds_of(moments: Mapping[datetime, set[Timer]], after: datetime) -> tuple[Round, ...]:
    return tuple(frozenset(moments[moment]) for moment in sorted(moments) if moment > after)


def start_moments(process: Process) -> Iterator[datetime]:
    """Each hour of a dry run's first week and wherever else work begins or ends, then each day if weeks can differ."""
    first = datetime.fromisoformat(FIRST_MORNING).replace(tzinfo=process.calendar.zone)
    yield from (first + timedelta(hours=hours) for hours in range(7 * 24))
    edges = [edge for span in read_hours(process.spec.calendar.hours) for edge in span if edge % timedelta(hours=1)]
    yield from (first.replace(hour=0) + timedelta(days=days) + edge for days in range(7) for edge in edges)
    if process.calendar.has_exceptions:
        yield from (first + timedelta(days=days) for days in range(7, 366))


class Timetables:
    """A reminder that changes nothing is left out. With `every_reminder`, there is one more timetable for each."""

    def __init__(
        self, process: Process, matters: Callable[[Activity], bool], budget: Budget, every_reminder: bool = False
    ) -> None:
        self._process, self._matters, self._budget, self._every_reminder = process, matters, budget, every_reminder
        self._known: dict[tuple[_Setting, ...], list[Timetable]] = {}
        self._of_state: dict[State, list[Timetable]] = {}
        self.blind_spots: dict[str, str] = {}

    def of(self, state: State) -> list[Timetable]:
        """Several where working time races plain time, since the winner depends on when the visit begins."""
        if state not in self._of_state:
            self._of_state[state] = self._of(state) if state.has_timers else [NO_TIMERS]
        return self._of_state[state]

    def _of(self, state: State) -> list[Timetable]:
        settings: list[_Setting] = []
        idle: list[_Setting] = []
        for number, reminder in enumerate(state.reminders):
            if reminder.before_due and any(map(self._matters, reminder.run)):
                self.blind_spots[state.key] = say(
                    "The search cannot follow what a reminder before the due date changes in %(state)s.",
                    state=state.label,
                )
            elif reminder.before_due and self._every_reminder and (state.due_in or state.due_date):
                idle.append((number, _SOON, None))
        for timer, span in timers(state).items():
            if isinstance(timer, str):
                settings.append((timer, span, None))
            elif any(map(self._matters, (reminder := state.reminders[timer]).run)):
                settings.append((timer, span, reminder.every if reminder.every and reminder.every.amount else None))
            elif self._every_reminder and span.amount:
                idle.append((timer, span, None))
        if len({every.is_working_time for _, _, every in settings if every}) > 1:
            self.blind_spots[state.key] = say(
                "The search cannot follow reminders in %(state)s that repeat both in working time and in plain time.",
                state=state.label,
            )
        return [*self._orders(tuple(settings)), *(self._soonest(settings, reminder) for reminder in idle)]

    def _soonest(self, settings: list[_Setting], reminder: _Setting) -> Timetable:
        def timers_before(timetable: Timetable) -> int:
            place = next(n for n, due in enumerate(timetable.ahead) if reminder[0] in due)
            return sum(map(len, timetable.ahead[: place + 1]))

        return min(self._orders((*settings, reminder)), key=timers_before)

    def _orders(self, settings: tuple[_Setting, ...]) -> list[Timetable]:
        if settings not in self._known:
            kinds = {span.is_working_time for _, *spans in settings for span in spans if span and span.amount}
            moments = start_moments(self._process)
            orders = (self._order(settings, begins) for begins in (moments if len(kinds) > 1 else [next(moments)]))
            self._known[settings] = list(dict.fromkeys(orders))
        return self._known[settings]

    def _order(self, settings: tuple[_Setting, ...], begins: datetime) -> Timetable:
        calendar = self._process.calendar
        firsts = {timer: calendar.add(begins, after) for timer, after, _ in settings}
        self._budget.spend(sum(4 + (moment - begins).days // 4 for moment in firsts.values()))
        last = max(firsts.values(), default=begins)
        repeats = {timer: every for timer, _, every in settings if every}
        periods = {timer: calendar.length(every) // timedelta(milliseconds=1) for timer, every in repeats.items()}
        once: dict[datetime, set[Timer]] = {}
        again: dict[datetime, set[Timer]] = {}
        for timer, moment in firsts.items():
            once.setdefault(moment, set()).add(timer)
            # Beyond the last new timer, all comes round again after the periods' least common multiple.
            left = lcm(*periods.values()) // periods[timer] if timer in repeats else 0
            while left:
                self._budget.spend(8)
                moment = calendar.add(moment, repeats[timer])
                (once if moment <= last else again).setdefault(moment, set()).add(timer)
                left -= moment > last
        return Timetable(rounds_of(once, begins), rounds_of(again, begins))
