"""One run of a plan. Requests arrive, wait their turn for whoever is free, and are worked on."""

from bisect import bisect
from collections import defaultdict, deque
from collections.abc import Callable
from dataclasses import dataclass, field
from heapq import heappop, heappush
from itertools import count
from math import inf, log
from random import Random
from typing import Any

from engine.run.history.events import Event
from engine.run.situation import Situation
from engine.simulation.cases import Case, Move, StateCounts, Stay
from engine.simulation.moving import Mover
from engine.simulation.plan import Plan
from engine.simulation.ways import Seat, lots_of, ways_on

MAX_VOTES = 2_000  # on one request, which then counts as stuck
_EVENTS_BETWEEN_LOOKS = 2_000


@dataclass(slots=True)
class Counts:
    states: dict[str, StateCounts]
    worked: defaultdict[str, float] = field(default_factory=lambda: defaultdict(float))  # by person
    to_close: list[float] = field(default_factory=list)  # in seconds on the clock
    working_to_close: float = 0  # in all
    arrived: int = 0
    refused: int = 0
    overdue: int = 0
    stuck: int = 0


# A vote that was asked for: when it joined the queue, when it was asked for, and the stay's round.
Task = tuple[float, float, Stay, int]


def _exponentials(draw: Callable[[], float], mirrored: bool) -> Callable[[], float]:
    return (lambda: -log(draw() or 1)) if mirrored else (lambda: -log(1 - draw()))


class Run:
    def __init__(self, mover: Mover, plan: Plan, number: int, keeps_cases: bool = False) -> None:
        self._mover, self._keeps_cases = mover, keeps_cases
        self._hours = hours = mover.hours
        # Apart, so that two plans with one seed meet the same arrivals. Each second run mirrors the one before, with
        # short times for its long ones, which makes their mean steadier.
        arrivals, work = (Random(f"{plan.seed} {number // 2} {use}").random for use in range(2))
        others, self._arriving = Random(f"{plan.seed} {number}"), arrivals
        self._random, self._gamma = others.random, others.gammavariate
        self._next_gap, self._next_work = (_exponentials(draw, number % 2 == 1) for draw in (arrivals, work))
        self._gap = hours.total / plan.days / plan.arrivals_per_day
        starts = mover.process.starts
        planned = {key: share for name, share in plan.starts.items() if (key := starts.spelling(name)) and share}
        self._starts = lots_of(planned or dict.fromkeys(starts, 1.0))
        self._agenda: list[tuple[float, int, float, Callable[[Any], None], Any]] = []
        self._order = count()
        self.now, self._worked = hours.begins, 0.0
        self._idle_since = {name: number - 1e9 for number, name in enumerate(sorted(mover.office.staff))}
        self._idle = set(mover.office.staff)
        self._queues: dict[frozenset[str], deque[Task]] = {}
        self._queues_of: defaultdict[str, list[deque[Task]]] = defaultdict(list)
        self.cases: dict[Case, None] = {}  # the open ones, unless all are kept
        self.counts = Counts({key: StateCounts() for key in mover.paces})

    def play(self, goes_on: Callable[[float], bool]) -> Counts:
        """`goes_on` hears how much of the run is done, from 0 to 1."""
        agenda, hours = self._agenda, self._hours
        self._after(hours.total / 2, self._note_queues, None)
        if self._starts.things:
            self._after(self._gap * self._next_gap(), self._arrive, None)
        while agenda and goes_on(self._worked / hours.total):
            for _ in range(_EVENTS_BETWEEN_LOOKS):
                if not agenda:
                    self.now = hours.ends
                    break
                self.now, _, self._worked, happen, subject = heappop(agenda)
                happen(subject)
        for case in self.cases:
            may_wake = len(case.moves) < MAX_VOTES and any(stay.timers for stay in case.stays.values())
            is_stuck = bool(case.stays) and not (may_wake or any(stay.pending for stay in case.stays.values()))
            self.counts.stuck += is_stuck
            for stay in case.stays.values():
                stay.counts.stuck += is_stuck
                self._note_lateness(stay)
        return self.counts

    def histories(self) -> list[tuple[Situation, list[Event]]]:
        """They are true to the clock only if the mover does not remember."""
        return [(case.standing.situation, [one for move in case.moves for one in move.events]) for case in self.cases]

    def _after(self, seconds: float, happen: Callable[[Any], None], subject: object) -> None:
        """Of working time."""
        worked = self._worked + seconds
        if (moment := self._hours.moment(worked) if seconds else self.now) != inf:
            heappush(self._agenda, (moment, next(self._order), worked, happen, subject))

    def _note_queues(self, _: None) -> None:
        for counts in self.counts.states.values():
            counts.queue_halfway, counts.begun_at_once = counts.queue, 0

    def _arrive(self, _: None) -> None:
        draw, mover = self._arriving, self._mover
        self._after(self._gap * self._next_gap(), self._arrive, None)
        case = Case(mover.unborn, mover.blank, int(draw() * mover.forms.samples), self.now, self._worked, {}, [])
        if not (move := mover.start(case, self._starts.things[bisect(self._starts.bounds, draw())])):
            self.counts.refused += 1
            return
        self.counts.arrived += 1
        self.cases[case] = None
        self._follow(case, move)

    def _follow(self, case: Case, move: Move) -> None:
        case.standing = standing = move.to
        case.moves.append(move)
        stays, levels, mover = case.stays, standing.levels, self._mover
        for level, state in move.entered:
            if level in stays:
                self._end(stays.pop(level))
            counts = self.counts.states[state]
            counts.visits += 1
            if level in levels:
                stays[level] = Stay(case, level, mover.paces[state], counts, self.now, self._worked)
        if len(stays) != len(levels):
            for level in [level for level in stays if level not in levels]:
                self._end(stays.pop(level))
        if not levels:
            self._close(case)
            return
        alarm = inf
        for stay in stays.values() if len(case.moves) < MAX_VOTES else ():
            if stay.pace.is_timed:
                if stay.timers is None or move.may_move_timers:
                    mover.set_timers(stay, self.now)
                for moment in stay.timers.values() if stay.timers else ():
                    if moment < alarm:
                        alarm = moment
            if not stay.pending:
                self._ask(stay)
        if alarm != case.alarm:
            case.alarm = alarm
            if alarm <= self._hours.ends:
                heappush(self._agenda, (alarm, next(self._order), self._hours.worked(alarm), self._wake, case))

    def _wake(self, case: Case) -> None:
        if case.alarm == self.now:
            case.alarm = inf
            self._follow(case, self._mover.wake(case, self.now))

    def _end(self, stay: Stay) -> None:
        counts = stay.counts
        counts.ended += 1
        counts.stayed += self._worked - stay.began_working
        if stay.pending:
            self._call_off(stay)
        if stay.due < self.now:
            self._note_lateness(stay)

    def _call_off(self, stay: Stay) -> None:
        stay.counts.queue -= stay.queued
        stay.round, stay.pending, stay.queued = stay.round + 1, 0, 0

    def _note_lateness(self, stay: Stay) -> None:
        if stay.due + 1 < self.now:
            stay.counts.late += 1
            self.counts.overdue += not stay.case.is_overdue
            stay.case.is_overdue = True

    def _close(self, case: Case) -> None:
        case.alarm = inf
        self.counts.to_close.append(self.now - case.began)
        self.counts.working_to_close += self._worked - case.began_working
        if not self._keeps_cases:
            del self.cases[case]

    def _ask(self, stay: Stay) -> None:
        """An outcome is drawn once for a visit, and everyone who is needed for it is asked at the same time."""
        standing, before = stay.case.standing, stay.way
        if stay.refused or not (lots := standing.ways.get(stay.level)):
            lots = ways_on(standing.situation.at(stay.level), stay.pace, self._mover.office.staff, stay.refused)
            if not stay.refused:
                standing.ways[stay.level] = lots
        ways, bounds = lots
        if not ways:
            return
        way = next((each for each in ways if each[:2] == before[:2]), None) if before and bounds else None
        stay.way = way = way or ways[bisect(bounds, self._random()) if bounds else 0]
        if not way.seats:
            return
        stay.pending, stay.voters, delay, variance = len(way.seats), (), stay.pace.delay, stay.pace.variance
        cast = stay.case.cast
        for seat in [self._mover.roles.filled(seat, cast) for seat in way.seats] if cast else way.seats:
            if delay:
                drawn = self._gamma(1 / variance, delay * variance) if variance > 1e-6 else delay
                self._after(drawn, self._ready, (seat, self._worked, stay, stay.round))
            else:
                self._ready((seat, self._worked, stay, stay.round))

    def _ready(self, asked: tuple[Seat, float, Stay, int]) -> None:
        (staff, other), since, stay, round = asked
        if stay.round != round:
            return
        if other:
            self._begin(other, stay, since, False)
        elif free := (self._idle & staff).difference(stay.voters) if stay.voters else self._idle & staff:
            person = free.pop() if len(free) == 1 else min(free, key=self._idle_since.__getitem__)
            self._idle.remove(person)
            stay.counts.begun_at_once += 1
            self._begin(person, stay, since, True)
        else:
            if staff not in self._queues:
                self._queues[staff] = deque()
                for person in staff:
                    self._queues_of[person].append(self._queues[staff])
            self._queues[staff].append((self._worked, since, stay, round))
            stay.queued += 1
            stay.counts.queue += 1

    def _begin(self, person: str, stay: Stay, since: float, is_staff: bool) -> None:
        counts, work = stay.counts, stay.pace.work and stay.pace.work * self._next_work()
        counts.begun += 1
        counts.waited += self._worked - since
        stay.voters += (person,)
        if is_staff:
            self.counts.worked[person] += min(work, self._hours.total - self._worked)
        self._after(work, self._finish, (person, stay, stay.round, is_staff))

    def _finish(self, done: tuple[str, Stay, int, bool]) -> None:
        """Whoever waited longest is served before what this vote sets off."""
        person, stay, round, is_staff = done
        move, case, way = None, stay.case, stay.way
        if way and stay.round == round:
            stay.pending -= 1
            move = self._mover.vote(case, way, person, self.now)
            if not move:
                stay.refused |= {way.outcome}
                self._call_off(stay)
            elif way.outcome.stays:
                stay.way = None
        if is_staff:
            self._take_next(person)
        if move:
            self._follow(case, move)
        elif stay.refused and not stay.pending and case.stays.get(stay.level) is stay:
            self._ask(stay)

    def _take_next(self, person: str) -> None:
        first = None
        for queue in self._queues_of[person]:
            while queue and queue[0][2].round != queue[0][3]:
                queue.popleft()
            for task in queue:
                if task[2].round == task[3] and person not in task[2].voters:
                    if first is None or task[0] < first[0][0]:
                        first = task, queue
                    break
        if first is None:
            self._idle.add(person)
            self._idle_since[person] = next(self._order)
            return
        (_, since, stay, _), queue = first
        queue.remove(first[0])
        stay.queued -= 1
        stay.counts.queue -= 1
        self._begin(person, stay, since, True)
