"""The step is pure, so its answer for one request is used again for all that are like it.

For that it is taken with no clock (`timeless`), by roles in place of staff (`roles`), and with dates as if they had
been given on the first day. Each request carries what makes it real: its timers, its cast and how far ahead it is.
"""

from collections.abc import Hashable, Iterator, Sequence
from datetime import UTC, datetime, time, timedelta
from math import inf
from typing import NamedTuple

from engine.definition.compiled import Outcome, Process
from engine.run.commands import Wait
from engine.run.history.events import Edited, NotSet, Ran
from engine.run.request import NOBODY, Request, with_values
from engine.run.situation import Situation
from engine.run.step import Result
from engine.simulation.cases import Case, Move, Sheet, Standing, Stay
from engine.simulation.dates import dates_behind, due_rules
from engine.simulation.forms import field_tests
from engine.simulation.moving import Mover, asked_of, entries
from engine.simulation.pace import Span
from engine.simulation.plan import Plan
from engine.simulation.timeless import Timeless, at_rest, with_timers_run_out, words_in
from engine.simulation.ways import Way

MOST_REMEMBERED = 20_000
_ROUNDING = 0.001  # seconds
_QUARTER = 900  # of an hour. Every day begins with one.


class _Vote(NamedTuple):
    outcome: Outcome
    path: str | None
    role: str
    revises: bool


# A start state, the timers that run out, or a vote.
Deed = str | frozenset[tuple[str, str | int]] | _Vote


class _Learnt(NamedTuple):
    """What one deed does in one standing."""

    kinds: Sequence[int] | None  # of each sample, where what it fills in bears on nothing else in the data
    gives_all_dates: bool
    moves: dict[Hashable, Move | None]  # by kind, or else by all that there is to read


class RememberingMover(Mover):
    def __init__(self, process: Process, plan: Plan) -> None:
        super().__init__(process, plan)
        self._timeless, calendar = Timeless(process), process.calendar
        self._first_day = calendar.day_of(self.unborn.situation.now)
        self._first_noon = datetime.combine(self._first_day, time(12), calendar.zone)
        self._due_fields = {rule.field for rule in due_rules(process)}
        computed = (key for test in field_tests(process) if process.fields[key := str(test.subject)].computed)
        self._dates = dates_behind(process, (*self._due_fields, *computed))  # those that decide something
        self._setting = {key for key, each in process.activities.items() if each.type == "set_field"}
        self._standings: dict[Hashable, Standing] = {}
        self._sheets: dict[Hashable, Sheet] = {}
        self._days: dict[float, int] = {}
        self._forgotten_at = 0

    def start(self, case: Case, state: str) -> Move | None:
        return self._recall(case, state, case.began)

    def vote(self, case: Case, way: Way, voter: str, at: float) -> Move | None:
        outcome, cast = way.outcome, case.cast
        revises = (voter == self.office.starter or outcome in self._redating) and self._revises(
            case, outcome, voter, at
        )
        if cast:
            role, cast = self.roles.of(voter, cast)
        else:
            role = peers[0] if (peers := self.roles.peers.get(voter)) else voter
            cast = ((role, voter),)
        if move := self._recall(case, _Vote(outcome, way.path, role, revises), at):
            named = move.to.roles
            case.cast = tuple([each for each in cast if each[0] in named]) if named else ()
        return move

    def wake(self, case: Case, at: float) -> Move:
        run_out = []
        for stay in case.stays.values():
            timers = stay.timers or {}
            for key in [key for key, moment in timers.items() if moment <= at + _ROUNDING]:
                run_out.append((stay.level, key))
                del timers[key]
                if isinstance(key, int) and (every := stay.pace.reminders[key].every):
                    timers[key] = self._later(at, self.hours.worked(at), every)
        move = self._recall(case, frozenset(run_out), at)
        assert move
        case.cast = tuple([each for each in case.cast if each[0] in move.to.roles])
        return move

    def set_timers(self, stay: Stay, at: float) -> None:
        pace, case, timers = stay.pace, stay.case, stay.timers
        if timers is None:
            stay.timers = timers = {}
            for key, span in pace.after:
                timers[key] = self._later(at, stay.began_working, span)
            for number, reminder in pace.reminders.items():
                # One that runs at once has done so.
                if first := reminder.after and (reminder.after if reminder.after.seconds else reminder.every):
                    timers[number] = self._later(at, stay.began_working, first)
        elif not pace.due_date or stay.due == self._due(pace, case.sheet, case.days_ahead):
            return
        if pace.due_in:
            stay.due = self._later(at, stay.began_working, pace.due_in)
        elif pace.due_date:
            stay.due = self._due(pace, case.sheet, case.days_ahead)
        is_to_come = stay.due < inf or pace.due_in
        for key in pace.when_due:
            timers.pop(key, None)
            if is_to_come and stay.due > at:
                timers[key] = stay.due
        for number, reminder in pace.reminders.items():
            if reminder.before_due:
                timers.pop(number, None)
                if is_to_come and stay.due >= at:
                    timers[number] = max(self._earlier(stay.due, reminder.before_due), at)

    def _later(self, at: float, worked: float, span: Span) -> float:
        return self.hours.moment(worked + span.seconds) if span.is_working_time and span.seconds else at + span.seconds

    def _earlier(self, at: float, span: Span) -> float:
        if not span.is_working_time or at > self.hours.ends:
            return at - span.seconds
        return self.hours.moment(self.hours.worked(at) - span.seconds)

    def _day(self, at: float) -> int:
        if (quarter := at // _QUARTER) not in self._days:
            self._days[quarter] = (self.process.calendar.day_of(datetime.fromtimestamp(at, UTC)) - self._first_day).days
        return self._days[quarter]

    def _recall(self, case: Case, deed: Deed, at: float, passed: frozenset[str] = NOBODY) -> Move | None:
        """The step is told that no date has passed, and is asked again if one that it asked about has."""
        key, sheet, ahead = (deed, passed) if passed else deed, case.sheet, case.days_ahead
        kinds, gives_all_dates, moves = case.standing.remembered.get(key) or self._meet(case.standing, deed, key)
        if not (kinds and (move := moves.get(kinds[case.sample]))):
            today = self._day(at) if self._dates else 0
            ahead = today if gives_all_dates else ahead
            if (read := (sheet, case.sample, today - ahead)) in moves:
                move = moves[read]
            else:
                move, read_all = self._learn(case, deed, today - ahead, passed)
                moves[read if read_all or not kinds else kinds[case.sample]] = move
            if not move:
                return None
        if move.changes:
            sheet = move.sheets.get(sheet) or move.sheets.setdefault(sheet, self._sheet_after(sheet, move))
        for pace in move.dated:
            if pace.key not in passed and self._due(pace, sheet, ahead) <= at:
                return self._recall(case, deed, at, passed | {pace.key})
        case.sheet, case.days_ahead = sheet, ahead
        return move

    def _meet(self, was: Standing, deed: Deed, key: object) -> _Learnt:
        if isinstance(deed, str):
            learnt = _Learnt(None, True, {})
        else:
            asked, revises = NOBODY, False
            if isinstance(deed, _Vote):
                outcome, _, role, revises = deed
                asked = asked_of(was.situation.at(outcome.track), role, outcome, revises)[0]
            kinds = None if revises and asked else self.forms.kinds_of_samples(asked)
            learnt = _Learnt(kinds, self._dates <= asked, {})
        was.remembered[key] = learnt
        return learnt

    def _learn(self, case: Case, deed: Deed, days: int, passed: frozenset[str]) -> tuple[Move | None, bool]:
        """And whether that may have depended on any of the data."""
        if self.steps > self._forgotten_at + MOST_REMEMBERED:
            self._standings, self._sheets, self.unborn.remembered, self._forgotten_at = {}, {}, {}, self.steps
        timeless, request = self._timeless, case.standing.situation.request.copy()
        timeless.passed, timeless.asked, request.data = passed, {}, case.sheet.data
        was = Situation(timeless.process, request, self.office.people, self._first_noon + timedelta(days))
        for tries, (after, events, refusal) in enumerate(self._tries(was, deed, case.sample)):
            if after and not refusal:
                changed = (event.changes for event in events if isinstance(event, Edited))
                changes = {key: each for some in changed for key, each in some.items()} if request.state else after.data
                dated = tuple(self.paces[key] for key in timeless.asked)
                redates = not self._due_fields.isdisjoint(changes) or (isinstance(deed, _Vote) and deed.revises)
                move = Move(self._shared(after, was.now), entries(events), [], redates, dated, dict(changes))
                sets = any(isinstance(each, Ran | NotSet) and each.activity in self._setting for each in events)
                return move, bool(tries or sets)
        return None, True

    def _tries(self, was: Situation, deed: Deed, sample: int) -> Iterator[Result]:
        if isinstance(deed, str):
            return self._starting(was, deed, sample)
        if isinstance(deed, _Vote):
            return self._voting(was, Way(deed.outcome, deed.path, ()), deed.role, sample, deed.revises)
        return iter([self._step(was.with_request(with_timers_run_out(was.request, deed, was.now)), Wait())])

    def _shared(self, request: Request, now: datetime) -> Standing:
        standing = self._standing(at_rest(request, now), self._first_noon)
        likeness = self._timeless.likeness(standing.situation) if standing.levels else ()
        if likeness not in self._standings:
            standing.roles = frozenset(self.roles.peers.keys() & words_in(likeness))
            self._standings[likeness] = standing
        return self._standings[likeness]

    def _sheet_after(self, sheet: Sheet, move: Move) -> Sheet:
        data = with_values(sheet.data, move.changes)
        return self._sheets.setdefault(frozenset(data.items()), Sheet(data))
