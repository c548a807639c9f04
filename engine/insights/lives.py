"""A request as Insights and the files of visits see it. An event log or a simulation makes lives of its own."""

from collections.abc import Sequence
from datetime import UTC, date, datetime
from decimal import Decimal
from weakref import WeakKeyDictionary

from msgspec import Struct

from engine.definition.compiled import Process
from engine.definition.fields import field_holding
from engine.definition.keys import fold
from engine.definition.paths import track_of
from engine.definition.spec.scenario import Status
from engine.insights.working_time import working_seconds
from engine.run.history.events import Entered, Event, Moved, Stayed, TurnChanged
from engine.run.history.visits import VisitRecord, visits
from engine.run.history.why_closed import ending_of
from engine.run.request import Request


class Stay(Struct, array_like=True, gc=False):
    """One visit, in UTC. It is stored by the order of its members, so a change takes a migration that counts again."""

    state: str
    began: datetime
    ended: datetime | None = None
    due: datetime | None = None
    # Once it has ended, and without the time for which the request was closed.
    seconds: int = 0
    working_seconds: int = 0
    late_by: int = 0
    working_late_by: int = 0
    outcome: str | None = None
    qualifier: str | None = None
    option: str | None = None
    next_state: str | None = None
    deciders: tuple[str, ...] = ()
    note: str = ""
    groups: tuple[str, ...] = ()  # that its state waits for
    was_moved: bool = False  # by an admin, who is then its decider
    was_stopped: bool = False  # with its track
    passed_on: bool = False  # the next visit is only the next turn of its line
    earlier_ending: str | None = None  # that closed the request here before it was reopened
    stayed: tuple[str, ...] = ()  # the outcomes that were taken without leaving


class Life(Struct, array_like=True, gc=False):
    """Stored like a `Stay`. It holds restricted fields too: whoever shows one must ask `hidden_fields`."""

    started: datetime
    closed: datetime | None
    status: Status
    stays: Sequence[Stay]  # in the order in which they began
    ending: str | None = None  # an `Ending`
    day: date | None = None  # on which it started, where that is not `started`'s own
    working_seconds: int = 0  # from start to close
    version: int = 0
    path_digest: int = 0
    requester: str = ""
    # Both by folded key.
    headings: dict[str, tuple[str, ...]] = {}
    amounts: dict[str, Decimal] = {}

    @property
    def first_day(self) -> date:
        return self.day or self.started.date()


def whole_seconds(moment: datetime) -> int:
    return int(moment.timestamp())


def life_of(process: Process, request: Request, events: Sequence[Event], closed: datetime | None = None) -> Life:
    """`closed` is when its status last changed, if the caller knows.

    Working time is by the calendar of `process`, also for what happened on earlier versions.
    """
    stays, started = _stays(process, events), events[0].at
    life = Life(started, None, request.status, stays, day=process.calendar.day_of(started), requester=request.requester)
    if request.status != "open":
        top = [stay for stay in stays if not track_of(stay.state)]
        life.closed, life.ending = closed or top[-1].ended or started, str(ending_of(events))
        life.working_seconds = working_seconds(process.calendar, whole_seconds(started), whole_seconds(life.closed))
    for key, value in request.data.items():
        field = field_holding(value)
        life.headings[fold(key)] = tuple(map(str.__str__, field.headings(value)))
        if field.is_summed:
            life.amounts[fold(key)] = value  # type: ignore[assignment]
    return life


def _stays(process: Process, events: Sequence[Event]) -> list[Stay]:
    records, stays = iter(visits(events)), list[Stay]()
    latest: dict[str, tuple[VisitRecord, Stay]] = {}
    turn_changed: set[str] = set()
    for event in events:
        if isinstance(event, Entered):
            visit, stay = latest.get(event.track, (None, None))
            # Otherwise its track had closed or stopped, and now starts afresh.
            if visit and stay and (visit.left_by or event.track in turn_changed):
                stay.option, stay.next_state = event.option, event.state
                stay.passed_on = stay.state == event.state and _ended_a_turn(visit)
            visit = next(records)
            stays.append(_stay(process, visit, event.status == "open"))
            latest[event.track] = visit, stays[-1]
            turn_changed.discard(event.track)
        elif isinstance(event, TurnChanged):
            turn_changed.add(event.track)
        elif isinstance(event, Stayed):
            latest[event.track][1].stayed += (event.outcome,)
    return stays


def _ended_a_turn(visit: VisitRecord) -> bool:
    """By a signature, or by a change of data that gave the turn to someone else."""
    return bool(visit.last_taken.turn) if visit.last_taken else not visit.left_by


def _stay(process: Process, visit: VisitRecord, was_open: bool) -> Stay:
    stay = Stay(visit.state, visit.began.astimezone(UTC), groups=groups_waited_for(process, visit.state))
    stay.ended, stay.due = (moment and moment.astimezone(UTC) for moment in (visit.ended, visit.due))
    last, stay.was_stopped = visit.left_by or visit.ending, visit.stopped
    if isinstance(last, Moved):
        stay.was_moved, stay.deciders, stay.note = True, (last.actor,), last.note
    elif last:
        stay.outcome, stay.qualifier, stay.note = last.outcome, last.qualifier, last.note
        stay.deciders = tuple(sorted(last.deciders))
    if visit.ending and visit.left_by:
        stay.earlier_ending = visit.ending.outcome
    if was_open and visit.ended:
        began, ended = whole_seconds(visit.began), whole_seconds(visit.ending.at if visit.ending else visit.ended)
        stay.seconds, stay.working_seconds = max(ended - began, 0), working_seconds(process.calendar, began, ended)
        if stay.seconds and visit.due and (due := whole_seconds(visit.due)) < ended:
            stay.late_by, stay.working_late_by = ended - due, working_seconds(process.calendar, due, ended)
    return stay


_GROUPS: WeakKeyDictionary[Process, dict[str, tuple[str, ...]]] = WeakKeyDictionary()


def groups_waited_for(process: Process, path: str) -> tuple[str, ...]:
    known = _GROUPS.setdefault(process, {})
    if path not in known:
        state = process.states.find(path)
        awaited = [outcome for outcome in state.while_open.values() if outcome.awaited] if state else []
        targets = [target for outcome in awaited for action in outcome.actions for target in action.by]
        targets += state.line.targets if state and state.line else ()
        known[path] = tuple(sorted({target.key for target in targets if target.group}))
    return known[path]
