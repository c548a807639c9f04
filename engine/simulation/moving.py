"""What the step does with a simulated request, and what that request then needs of people.

The step is pure, so most of its answers can be used again. Until one of its timers could fire, a request shares its
`Standing` with all that are like it, in which it is always the first morning. From then on it has its own.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import accumulate
from math import inf
from typing import Generic, NamedTuple, TypeVar

from msgspec.structs import replace

from engine.definition.compiled import Outcome, Process, State
from engine.definition.keys import fold
from engine.definition.paths import key_of
from engine.definition.time.durations import Duration
from engine.messages import say
from engine.run.commands import Command, Decide, Start, Wait
from engine.run.form.live import before_start
from engine.run.handlers.editing import editable_with
from engine.run.handlers.starting import asked_at_start
from engine.run.history.events import Entered, Event
from engine.run.moving.routing import is_offered, routes
from engine.run.request import NOBODY, Request
from engine.run.seats.eligibility import Pool, pools_of
from engine.run.seats.tally import Tally
from engine.run.situation import Situation
from engine.run.step import Result, step
from engine.simulation.forms import Forms
from engine.simulation.office import Office
from engine.simulation.plan import Plan, seconds_of

MOST_REMEMBERED = 20_000
ONWARD = 6  # times as likely as another awaited outcome
_NOTE = say("Simulated")
_TELLING = ("email", "note", "webhook")

T = TypeVar("T")


class Lots(NamedTuple, Generic[T]):
    """Things to draw from, each with the share of all up to it."""

    things: Sequence[T]
    bounds: list[float]


def lots_of(shares: dict[T, float]) -> Lots[T]:
    shares = {thing: share for thing, share in shares.items() if share}
    total = sum(shares.values())
    return Lots(list(shares), [each / total for each in accumulate(shares.values())][:-1])


def usual_shares(outcomes: Sequence[Outcome]) -> dict[Outcome, float]:
    """Where no type says which outcomes lead on, as in a process from a table, the first is taken to."""
    awaited = [outcome for outcome in outcomes if outcome.awaited]
    onward = [outcome for outcome in awaited if outcome.type in ("approve", "resolve")]
    onward = onward or [outcome for outcome in awaited if not outcome.type][:1]
    left = [each for each in outcomes if not each.actions][:1] or [each for each in outcomes if not each.everywhere]
    return {each: ONWARD if each in onward else 1 for each in awaited or left if awaited or not each.stays}


class Span(NamedTuple):
    """It is over when either is."""

    clock: float = inf
    working: float = inf


class Pace:
    """What one state takes, in seconds."""

    def __init__(self, process: Process, state: State, plan: Plan) -> None:
        planned, self.key = plan.for_state(state.key), state.key
        self.work, self.delay = seconds_of(process, planned.work), seconds_of(process, planned.delay)
        self.variance = planned.spread**2
        self.outcomes = {state.while_open.respell(key): share for key, share in planned.outcomes.items()}
        self.next = {fold(key_of(key)): share for key, share in planned.next.items()}
        self.has_doing_reminders = any(each.type not in _TELLING for one in state.reminders for each in one.run)
        timers = [state.due_in if each.after == "due" else each.after for each in state.while_open.values()]
        timers += [each.after or Duration(1, "m") for each in state.reminders if self.has_doing_reminders]  # type: ignore[arg-type]
        self.first_timer = _shortest(process, [each for each in timers if isinstance(each, Duration) and each.amount])
        self.due_in = _shortest(process, [state.due_in] if state.due_in else [])


def _shortest(process: Process, durations: list[Duration]) -> Span | None:
    def least(working: bool) -> float:
        lengths = (process.calendar.length(each) for each in durations if each.is_working_time == working)
        return min((each.total_seconds() for each in lengths), default=inf)

    return Span(least(False), least(True)) if durations else None


class Seat(NamedTuple):
    """A vote that is needed: by whichever of the staff is free first, or else by the `other` person."""

    staff: frozenset[str]
    other: str = ""


class Way(NamedTuple):
    """An outcome, and the state to name if its decider must choose. It has no seats if it is left to the clock."""

    outcome: Outcome
    path: str | None
    seats: tuple[Seat, ...]


@dataclass(slots=True, eq=False)
class Standing:
    situation: Situation
    is_shared: bool
    levels: Sequence[str]  # those that run
    ways: dict[str, Lots[Way]] = field(default_factory=dict)  # by level
    moves: dict[object, "Move | None"] = field(default_factory=dict)


class Move(NamedTuple):
    to: Standing
    entered: tuple[tuple[str, str], ...]  # each level, and its state
    command: Command
    events: list[Event]


class Mover:
    def __init__(self, process: Process, plan: Plan, office: Office, first: float, remembers: bool = True) -> None:
        self.process, self.office, self._first = process, office, datetime.fromtimestamp(first, UTC)
        self.paces = {key: Pace(process, state, plan) for key, state in process.states.items()}
        others = sorted(office.people.active - office.staff - {office.starter})
        self.forms = Forms(process, plan, others or [office.starter])
        has_timers = any(pace.first_timer for pace in self.paces.values())
        goes_by_dates = any(state.due_date for state in process.states.values())
        self.remembers = remembers and not goes_by_dates and not (has_timers and self.forms.read_the_day)
        self._standings: dict[str, Standing] = {}
        self._starts: dict[object, Move | None] = {}
        self.steps = 0  # that were really taken

    def start(self, state: str, sample: int, at: float) -> Move | None:
        if (state, sample) in self._starts:
            return self._starts[state, sample]
        process, people, actor = self.process, self.office.people, self.office.starter
        now = self._first if self.remembers else datetime.fromtimestamp(at, UTC)
        blank = before_start(process, actor, people, now)
        for afresh in (False, True):
            data = self.forms.filled(blank, asked_at_start(process), sample, afresh)
            command = Start(actor, data=data, state=state, on_trial=True)
            if move := self._move(command, self._step(None, command, now), now, self.remembers):
                break
        if self.remembers:
            self._starts[state, sample] = move
        return move

    def vote(self, was: Standing, way: Way, voter: str, sample: int, again: bool, at: float) -> Move | None:
        """None if it is refused. Blanks are filled in, and a requester who is asked `again` revises the rest."""
        key = way.outcome, way.path, voter, sample, again
        if key in was.moves:
            return was.moves[key]
        outcome, now = way.outcome, self._first if was.is_shared else datetime.fromtimestamp(at, UTC)
        here = Situation(self.process, was.situation.request, self.office.people, now).at(outcome.track)
        # A later voter's changes would void the votes before.
        keys = NOBODY if here.request.visit.votes else editable_with(here, voter, outcome)
        blanks = keys.difference(here.request.data)
        qualifier = list(outcome.qualifiers)[sample % len(outcome.qualifiers)] if outcome.qualifiers else None
        for afresh, asked in ((False, keys if again else blanks), (True, keys)):
            data = self.forms.filled(here, asked, sample, afresh) if asked else None
            command = Decide(voter, outcome.name, None, qualifier, _NOTE, data)
            result = self._step(was.situation.request, command, now)
            for path in (way.path, *(option.path for option in outcome.options)):
                if result.refusal and result.refusal.code in ("choice_needed", "bad_choice"):
                    command.next = path
                    result = self._step(was.situation.request, command, now)
            if move := self._move(command, result, now, was.is_shared):
                break
        was.moves[key] = move
        return move

    def wake(self, was: Standing, at: float) -> Move:
        now = datetime.fromtimestamp(at, UTC)
        move = self._move(Wait(), self._step(was.situation.request, Wait(), now), now, False)
        assert move
        return move

    def on_its_own(self, trail: list[tuple[Move, float]]) -> Standing:
        """The same commands again, each at its real moment."""
        request = None
        for move, at in trail:
            request = self._step(request, move.command, now := datetime.fromtimestamp(at, UTC)).request
        assert request
        return self._standing(request, now, False)

    def next_timer(self, standing: Standing) -> float:
        """Reminders that only tell need no waking, since the next step catches up with them."""
        situation = standing.situation
        if not situation.request.wake_at or not standing.levels:
            return inf
        visits = situation.running()
        if any(self.paces[each.request.state].has_doing_reminders for each in visits):
            return situation.request.wake_at.timestamp()
        moments = (moment for each in visits for moment in each.request.visit.deadlines.values())
        return min((moment.timestamp() for moment in moments if moment > situation.now), default=inf)

    def _step(self, request: Request | None, command: Command, now: datetime) -> Result:
        self.steps += 1
        return step(self.process, request, command, self.office.people, now)

    def _move(self, command: Command, result: Result, now: datetime, shared: bool) -> Move | None:
        if result.refusal or result.request is None:
            return None
        entered = tuple([(event.track, event.state) for event in result.events if isinstance(event, Entered)])
        return Move(self._standing(result.request, now, shared), entered, command, result.events)

    def _standing(self, request: Request, now: datetime, shared: bool) -> Standing:
        situation = Situation(self.process, request, self.office.people, now)
        standing = Standing(situation, shared, situation.running_levels() if request.status == "open" else ())
        if not shared:
            return standing
        if len(self._standings) > MOST_REMEMBERED:
            self._standings, self._starts = {}, {}
        return self._standings.setdefault(_likeness(request), standing)

    def ways(self, standing: Standing, level: str, without: frozenset[Outcome] = frozenset()) -> Lots[Way]:
        here = standing.situation.at(level)
        pace, seats = self.paces[here.request.state], dict[Outcome, tuple[Seat, ...]]()
        visit = here.request.visit
        for outcome in here.state.while_open.values():
            if outcome in without:
                continue
            if is_offered(here, outcome) and (found := self._seats(here, outcome)):
                seats[outcome] = found
            elif outcome.key in visit.deadlines and (here.state.tracks or visit.deadlines[outcome.key] > here.now):
                seats[outcome] = ()
        shares = {outcome: pace.outcomes.get(outcome.key, 0) for outcome in seats}
        if not any(shares.values()):
            shares = usual_shares([each for each in seats if each.key not in pace.outcomes])
        ways = {
            Way(outcome, path, seats[outcome]): share * part
            for outcome, share in shares.items()
            for path, part in self._paths(here, outcome, pace).items()
        }
        return lots_of(ways)

    def _paths(self, here: Situation, outcome: Outcome, pace: Pace) -> dict[str | None, float]:
        usable = routes(here, outcome, here.request.data)[0] if len(outcome.options) > 1 else []
        shares: dict[str | None, float] = {
            each.destination: pace.next.get(fold(key_of(each.state)), 0) for each in usable
        }
        total = sum(shares.values())
        return {path: share / total if total else 1 / len(shares) for path, share in shares.items()} or {None: 1}

    def _seats(self, here: Situation, outcome: Outcome) -> tuple[Seat, ...]:
        """None if there are too few people. Where every vote is in and nothing moved, someone confirms theirs."""
        tally, seats = Tally.of(here.request.visit, outcome.key, pools_of(here, outcome)), list[Seat]()
        used = set(tally.counted)
        if len(tally.pools) > 1 and not Tally(tally.pools, NOBODY.union(*tally.pools), {}).complete:
            return ()
        for pool, missing in zip(tally.pools, tally.missing, strict=True):
            staff, others = self._candidates(pool, frozenset(pool) - used)
            if len(staff) + len(others) < missing:
                return ()
            others = others[: max(missing - len(staff), 0)]
            used.update(others)
            seats += [Seat(staff)] * (missing - len(others)) + [Seat(NOBODY, name) for name in others]
        return tuple(seats) or (Seat(NOBODY, min(tally.counted)),)

    def _candidates(self, pool: Pool, people: frozenset[str]) -> tuple[frozenset[str], list[str]]:
        """What anyone may do is not left to the staff."""
        others = sorted(people - self.office.staff)
        is_for_staff = not others or any(target.group or target.user for target in pool.action.by)
        return people & self.office.staff if is_for_staff else NOBODY, others


def _likeness(request: Request) -> str:
    """All that its future depends on, when no command names a revision."""
    levels = {path: replace(level, since=0) for path, level in request.levels.items()}
    return repr({**vars(request), "revision": 0, "since": 0, "past_voters": None, "levels": levels})
