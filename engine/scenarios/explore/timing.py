"""Time, reduced to the order in which a visit's timers fall due."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta

from engine.definition.compiled import Outcome, Process, State
from engine.definition.time.durations import Duration
from engine.definition.time.working_hours import read_hours
from engine.scenarios.explore.budget import Budget
from engine.scenarios.playing.dry_run import FIRST_MORNING

# Every visit of a search begins at this moment.
EPOCH = datetime(2024, 1, 8, tzinfo=UTC)

# A timed outcome's key, or a reminder's number.
Timer = str | int
Schedule = dict[Timer, datetime]


def timers(state: State) -> dict[Timer, Duration]:
    spans: dict[Timer, Duration | None]
    spans = {key: state.due_in if isinstance(o.after, str) else o.after for key, o in state.while_open.items()}
    spans.update(enumerate(reminder.after for reminder in state.reminders))
    return {timer: span for timer, span in spans.items() if span}


def at_once(state: State) -> list[Outcome]:
    """The outcomes that the clock considers on arrival."""
    spans = timers(state).items() if state.has_timers else ()
    return [state.while_open[timer] for timer, span in spans if isinstance(timer, str) and not span.amount]


def order_of(moments: Iterable[datetime]) -> tuple[int, ...]:
    moments = list(moments)
    ranks = {moment: rank for rank, moment in enumerate(sorted(set(moments)))}
    return tuple(ranks[moment] for moment in moments)


def start_moments(process: Process) -> Iterator[datetime]:
    """Each hour of a dry run's first week and wherever else work begins or ends, then each day if weeks can differ."""
    first = datetime.fromisoformat(FIRST_MORNING).replace(tzinfo=process.calendar.zone)
    yield from (first + timedelta(hours=hours) for hours in range(7 * 24))
    edges = [edge for span in read_hours(process.spec.calendar.hours) for edge in span if edge % timedelta(hours=1)]
    yield from (first.replace(hour=0) + timedelta(days=days) + edge for days in range(7) for edge in edges)
    if process.calendar.has_exceptions:
        yield from (first + timedelta(days=days) for days in range(7, 366))


class Schedules:
    def __init__(self, process: Process, budget: Budget) -> None:
        self._process, self._budget = process, budget
        self._known: dict[tuple[Duration, ...], list[list[datetime]]] = {}

    def of(self, state: State) -> list[Schedule]:
        """Several where working time races plain time, since the winner depends on when the visit begins."""
        if not state.has_timers:
            return [{}]
        named = timers(state)
        spans = tuple(named.values())
        if spans not in self._known:
            self._known[spans] = self._orders(spans)
        return [dict(zip(named, moments, strict=True)) for moments in self._known[spans]]

    def _orders(self, spans: tuple[Duration, ...]) -> list[list[datetime]]:
        orders: dict[tuple[int, ...], list[datetime]] = {}
        races = len({span.is_working_time for span in spans if span.amount}) > 1
        for begins in start_moments(self._process):
            moments = [EPOCH + (self._process.calendar.add(begins, span) - begins) for span in spans]
            self._budget.spend(sum(1 + (moment - EPOCH).days // 4 for moment in moments) if races else 1)
            orders.setdefault(order_of(moments), moments)
            if not races:
                break
        return list(orders.values())
