"""What the step does with a simulated request, when each is taken afresh at its real moment."""

from collections.abc import Iterator
from datetime import UTC, date, datetime
from math import inf

from engine.definition.compiled import Outcome, Process
from engine.messages import say
from engine.run.commands import Command, Decide, Start, Wait
from engine.run.form.live import before_start
from engine.run.handlers.editing import editable_with
from engine.run.handlers.starting import asked_at_start
from engine.run.history.events import Entered, Event
from engine.run.request import NOBODY, Request
from engine.run.situation import Situation
from engine.run.step import Result, step
from engine.simulation.cases import Case, Move, Sheet, Standing, Stay
from engine.simulation.dates import redating_outcomes
from engine.simulation.forms import Forms
from engine.simulation.hours import Hours
from engine.simulation.office import office_of
from engine.simulation.pace import Pace
from engine.simulation.plan import Plan
from engine.simulation.roles import Roles
from engine.simulation.ways import Way

_NOTE = say("Simulated")


class Mover:
    def __init__(self, process: Process, plan: Plan) -> None:
        self.process, self.hours = process, Hours(process.calendar, plan.days)
        self.office = office = office_of(process, plan.people)
        self.roles = Roles(process, office)
        self.paces = {key: Pace(process, state, plan) for key, state in process.states.items()}
        self.forms = Forms(
            process, plan, sorted(office.people.active - office.staff - {office.starter}) or [office.starter]
        )
        self.unborn = Standing(before_start(process, office.starter, office.people, _moment(self.hours.begins)), ())
        self.blank = Sheet({})
        self.steps = 0  # that were really taken
        self._redating = redating_outcomes(process)
        self._dated = [pace for pace in self.paces.values() if pace.due_date]
        self._dues: dict[tuple[Pace, int], float] = {}

    def start(self, case: Case, state: str) -> Move | None:
        return self._move(case, self._starting(self._real(case, case.began), state, case.sample), case.began)

    def vote(self, case: Case, way: Way, voter: str, at: float) -> Move | None:
        """None if it is refused."""
        revises = self._revises(case, way.outcome, voter, at)
        return self._move(case, self._voting(self._real(case, at), way, voter, case.sample, revises), at)

    def wake(self, case: Case, at: float) -> Move:
        move = self._move(case, iter([self._step(self._real(case, at), Wait())]), at)
        assert move
        return move

    def set_timers(self, stay: Stay, at: float) -> None:
        here = stay.case.standing.situation.at(stay.level)
        visit = here.request.visit
        moments: dict[str | int, datetime | None] = {number: visit.reminders[number] for number in stay.pace.reminders}
        moments.update(visit.deadlines.items())
        stay.due = visit.due.timestamp() if visit.due else inf
        stay.timers = {key: moment.timestamp() for key, moment in moments.items() if moment and moment > here.now}

    def _real(self, case: Case, at: float) -> Situation:
        return Situation(self.process, case.standing.situation.request, self.office.people, _moment(at))

    def _move(self, case: Case, tries: Iterator[Result], at: float) -> Move | None:
        for request, events, refusal in tries:
            if request and not refusal:
                case.sheet = Sheet(request.data)
                return Move(self._standing(request, _moment(at)), entries(events), events)
        return None

    def _standing(self, request: Request, now: datetime) -> Standing:
        situation = Situation(self.process, request, self.office.people, now)
        return Standing(situation, situation.running_levels() if request.status == "open" else ())

    def _revises(self, case: Case, outcome: Outcome, voter: str, at: float) -> bool:
        """A requester who is asked again does, and so does whoever moves a date. It is then like the next sample."""
        revises = (voter == self.office.starter and len(case.moves) > 1) or (
            outcome in self._redating
            and (outcome.stays or any(self._due(pace, case.sheet, case.days_ahead) <= at for pace in self._dated))
        )
        if revises:
            case.sample = (case.sample + 1) % self.forms.samples
        return revises

    def _due(self, pace: Pace, sheet: Sheet, days_ahead: int) -> float:
        """Of a state that goes by a date."""
        assert pace.due_date
        if not isinstance(value := sheet.data.get(pace.due_date.field), date):
            return inf
        if (key := (pace, value.toordinal() + days_ahead)) not in self._dues:
            due = pace.due_date.moment(self.process.calendar, date.fromordinal(min(key[1], date.max.toordinal())))
            self._dues[key] = due.timestamp() if due else inf
        return self._dues[key]

    def _starting(self, blank: Situation, state: str, sample: int) -> Iterator[Result]:
        """Each try, for as long as it is refused."""
        for afresh in (False, True):
            data = self.forms.filled(blank, asked_at_start(self.process), sample, afresh)
            yield self._step(blank, Start(self.office.starter, data=data, state=state, on_trial=True))

    def _voting(self, was: Situation, way: Way, voter: str, sample: int, revises: bool) -> Iterator[Result]:
        outcome, here = way.outcome, was.at(way.outcome.track)
        qualifier = list(outcome.qualifiers)[sample % len(outcome.qualifiers)] if outcome.qualifiers else None
        for afresh, asked in enumerate(asked_of(here, voter, outcome, revises)):
            data = self.forms.filled(here, asked, sample, bool(afresh)) if asked else None
            command = Decide(voter, outcome.name, None, qualifier, _NOTE, data)
            result = self._step(was, command)
            for path in (way.path, *(option.path for option in outcome.options)):
                if result.refusal and result.refusal.code in ("choice_needed", "bad_choice"):
                    command.next = path
                    result = self._step(was, command)
            yield result

    def _step(self, was: Situation, command: Command) -> Result:
        self.steps += 1
        return step(was.process, None if isinstance(command, Start) else was.request, command, was.people, was.now)


def asked_of(here: Situation, voter: str, outcome: Outcome, revises: bool) -> list[frozenset[str]]:
    """The fields that are filled in for each try. At first they are only the blanks, unless the voter revises."""
    # A later voter's changes would void the votes before.
    keys = NOBODY if here.request.visit.votes else editable_with(here, voter, outcome)
    return [keys if revises else keys.difference(here.request.data), keys] if keys else [keys]


def entries(events: list[Event]) -> tuple[tuple[str, str], ...]:
    return tuple([(event.track, event.state) for event in events if isinstance(event, Entered)])


def _moment(at: float) -> datetime:
    return datetime.fromtimestamp(at, UTC)
