"""Made-up traffic: test people start and decide requests at random, through the step. The same each time."""

from collections import defaultdict
from datetime import date, datetime, timedelta
from itertools import cycle
from random import Random
from typing import Any, NamedTuple

from engine.definition.compiled import Outcome, Process
from engine.definition.fields import Field
from engine.definition.form.form import sources_of
from engine.definition.spec.scenario import REQUESTER
from engine.messages import say
from engine.run.commands import Changes, Decide, Start, Wait
from engine.run.form.giving import as_asked
from engine.run.form.live import before_start
from engine.run.handlers.editing import editable_with
from engine.run.handlers.starting import asked_at_start, may_start
from engine.run.history.events import Event, Stayed, Taken
from engine.run.moving.routing import offered
from engine.run.seats.eligibility import pools_of
from engine.run.situation import Situation
from engine.scenarios.covering.parts import conditions_of, enabled_outcomes, sound_tests
from engine.scenarios.playing.cast import made_up_people
from engine.scenarios.playing.dry_run import DryRun
from engine.scenarios.playing.solving import Aim, Solver, anything
from engine.scenarios.playing.typing_in import Typist

REQUESTS = 300
PERIOD = timedelta(weeks=8, days=4)
# No request is begun once the commands and their events come to this many, so a huge process gets fewer.
MAX_WORK = 30_000
_MAX_ROUNDS, _TRIES, _FORM_TRIES = 100, 4, 40
_UNITS_IN_A_COMMAND = 300


class Simulation(NamedTuple):
    lives: list[tuple[Situation, list[Event]]]  # each request as it stands at `now`, with its history
    now: datetime


def simulate(process: Process, requests: int = REQUESTS, seed: int = 1) -> Simulation:
    """It has no requests if none can be started."""
    crowd = _Crowd(process, seed)
    lives = []
    for _ in range(requests):
        if crowd.work < MAX_WORK and (run := crowd.one_life()):
            lives.append((run.situation, run.history))
    return Simulation(lives, crowd.end)


def _likelihoods(outcomes: list[Outcome]) -> list[float]:
    """Where no type says which outcomes lead on, as in a process from a table, the first is taken to."""
    awaited = [outcome for outcome in outcomes if outcome.awaited]
    onward = [outcome for outcome in awaited if outcome.type in ("approve", "resolve")]
    onward = onward or [outcome for outcome in awaited if not outcome.type][:1]
    return [6 if each in onward else 1 if each.awaited or each.stays else 0.2 for each in outcomes]


def _named(process: Process) -> defaultdict[object, list[Any]]:
    """What the conditions compare each field with."""
    named: defaultdict[object, list[Any]] = defaultdict(list)
    for _, outcome in enabled_outcomes(process):
        for test in (test for when in conditions_of(outcome) for test in sound_tests(when)):
            named[test.subject] += test.operands
    return named


def _values(process: Process, people: list[str]) -> dict[str, list[Any]]:
    """For each field, some that lie on each side of its conditions."""
    named = _named(process)
    return {key: _samples(field, named[key], people) for key, field in process.fields.items() if not field.computed}


def _samples(field: Field, named: list[Any], people: list[str]) -> list[Any]:
    if field.names_people and not field.holds_several:
        return people
    in_turn = cycle(people or [REQUESTER])
    return [field.among_users(value, lambda _: next(in_turn)) for value in field.samples(named)]


class _Crowd:
    def __init__(self, process: Process, seed: int) -> None:
        self._process, self._seed, self._random = process, seed, Random(seed)
        self._unstarted = DryRun(process, made_up_people(process))
        people = self._unstarted.people
        self._values = _values(process, sorted(people.active - {REQUESTER}))
        self._thresholds = [
            (key, least, goal)
            for key, values in _named(process).items()
            if isinstance(key, str) and process.fields[key].computed
            for least in values
            for goal in process.fields[key].samples([least])
            if goal > least
        ]
        self._starters = [name for name in (REQUESTER, *sorted(people.active)) if may_start(process, name, people)]
        self.end = self._unstarted.now + PERIOD
        self.work = 0

    def one_life(self) -> DryRun | None:
        if not self._starters or not self._process.starts:
            return None
        run = self._unstarted.fork()
        run.now += timedelta(minutes=self._random.randrange(PERIOD // timedelta(minutes=1)))
        data = self._data(
            before_start(self._process, self._starters[0], run.people, run.now), asked_at_start(self._process)
        )
        if run.send(Start(self._starters[0], data=data, state=self._random.choice(list(self._process.starts)))).refusal:
            return None
        for _ in range(_MAX_ROUNDS):
            if run.situation.request.status != "open" or run.now == self.end:
                break
            self._take_a_turn(run)
        self.work += len(run.history)
        return run

    def _take_a_turn(self, run: DryRun) -> None:
        request = run.situation.request
        timers = (moment for moment in request.visit.deadlines.values() if moment > run.now)
        run.now = min(run.now + self._delay(run.situation), self.end, *timers)
        run.send(Wait())
        if run.now < self.end and run.situation.request.revision == request.revision:
            outcomes = offered(run.situation)
            for outcome in outcomes and self._random.choices(outcomes, _likelihoods(outcomes), k=_TRIES):
                if self._vote_for(run, outcome):
                    return

    def _delay(self, situation: Situation) -> timedelta:
        """Each state has a pace of its own. Where there is a due date, most keep it."""
        request, pace = situation.request, Random(f"{self._seed} {situation.request.state}")
        if request.due and request.due > situation.now:
            usual = (request.due - situation.now) * pace.uniform(0.35, 0.7)
        else:
            usual = timedelta(hours=pace.uniform(4, 60))
        return timedelta(minutes=1 + round(usual / timedelta(minutes=1) * self._random.lognormvariate(0, 0.7)))

    def _data(self, situation: Situation, keys: frozenset[str]) -> Changes:
        """Where fields depend on each other, what is drawn is mended until it goes together."""
        offered = {key: values for key, values in self._values.items() if key in keys and values}
        drawn = {key: self._random.choice(values) for key, values in offered.items()}
        if not (drawn and self._process.form.followers):
            return drawn
        typist, fields = Typist(situation), self._process.fields
        for key, value in drawn.items():
            is_table = fields[key].holds_rows
            drawn[key] = self._rows(typist, fields[key]) if is_table else self._near_now(situation, key, value)
        drawn = as_asked(situation, drawn)
        for aim in (self._aim(keys), anything):
            solver = Solver(situation, keys, aim, self._spend, attempts=_FORM_TRIES)
            if (solved := solver.solve(drawn)) is not None:
                return solved
        return drawn

    def _spend(self, units: int) -> None:
        self.work += units // _UNITS_IN_A_COMMAND

    def _rows(self, typist: Typist, table: Field) -> list[dict[str, Any]]:
        typed = [column for column in table.columns.values() if not column.computed]
        least = table.min or 1
        count = self._random.randint(least, max(least, min(least + 2, table.max or least + 2)))
        return [{each.key: self._random.choice(typist.samples(each) or [None]) for each in typed} for _ in range(count)]

    def _aim(self, keys: frozenset[str]) -> Aim:
        """Half of the time, that a computed field is above a value that a condition names."""
        if not self._thresholds or self._random.random() < 0.5:
            return anything
        key, least, goal = self._random.choice(self._thresholds)
        if keys.isdisjoint(sources_of(self._process.form, key)):
            return anything
        return lambda data: {} if key in data and data[key] > least else {key: [goal]}

    def _near_now(self, situation: Situation, key: str, value: Any) -> Any:
        """A date may have to suit the day."""
        if self._process.fields[key].holds is not date or self._random.random() < 0.2:
            return value
        return situation.now.date() + timedelta(self._random.randint(-10, 30))

    def _vote_for(self, run: DryRun, outcome: Outcome) -> bool:
        """People vote until it is taken. Only the first fills in the form, or each would void the votes before."""
        pools = pools_of(run.situation, outcome)
        voters = dict.fromkeys(name for pool in pools for name in sorted(pool)[: pool.seats + len(pools)])
        qualifier = self._random.choice(list(outcome.qualifiers)) if outcome.qualifiers else None
        paths = [option.path for option in outcome.options]
        self._random.shuffle(paths)
        has_voted = False
        for voter in voters:
            data = None if has_voted else self._data(run.situation, editable_with(run.situation, voter, outcome))
            for path in (None, *paths):
                self.work += 1
                before = len(run.history)
                refusal = run.send(Decide(voter, outcome.key, path, qualifier, say("Simulated"), data)).refusal
                if not refusal or refusal.code not in ("choice_needed", "bad_choice"):
                    break
            has_voted |= not refusal
            if any(isinstance(event, Taken | Stayed) for event in run.history[before:]):
                break
        return has_voted
