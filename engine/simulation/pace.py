"""What one state takes under a plan, and when its timers run out."""

from typing import NamedTuple

from engine.definition.compiled import Process, State
from engine.definition.keys import fold
from engine.definition.paths import key_of
from engine.definition.time.durations import Duration
from engine.simulation.plan import Plan, seconds_of

_TELLING = ("email", "note", "webhook")


class Span(NamedTuple):
    seconds: float
    is_working_time: bool


class Doing(NamedTuple):
    """A reminder that does more than tell. The others need no waking."""

    after: Span | None
    before_due: Span | None
    every: Span | None


class Pace:
    """Times are seconds."""

    def __init__(self, process: Process, state: State, plan: Plan) -> None:
        def span(duration: object) -> Span | None:
            if not isinstance(duration, Duration):
                return None
            return Span(process.calendar.length(duration).total_seconds(), duration.is_working_time)

        planned, self.key = plan.for_state(state.key), state.key
        self.work, self.delay = seconds_of(process, planned.work), seconds_of(process, planned.delay)
        self.variance = planned.spread**2
        self.outcomes = {state.while_open.respell(key): share for key, share in planned.outcomes.items()}
        self.next = {fold(key_of(key)): share for key, share in planned.next.items()}
        self.due_in, self.due_date = span(state.due_in), state.due_date
        outcomes = state.while_open.items()
        self.after = [(key, after) for key, each in outcomes if (after := span(each.after)) and after.seconds]
        self.when_due = [key for key, each in outcomes if each.after == "due"]
        self.reminders = {
            number: Doing(span(each.after), span(each.before_due), span(each.every))
            for number, each in enumerate(state.reminders)
            if any(activity.type not in _TELLING for activity in each.run)
        }
        self.is_timed = bool(self.due_in or self.due_date or self.after or self.reminders)
