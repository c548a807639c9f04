"""What simulated people fill in. There are so many samples, and each request is like one of them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import date, timedelta
from itertools import accumulate, cycle
from random import Random
from typing import Any

from engine.definition.compiled import Process
from engine.definition.conditions import Test, sound_tests
from engine.definition.fields import Field
from engine.definition.form.form import parts_of, sources_of
from engine.run.commands import Changes
from engine.run.form.giving import as_asked
from engine.run.situation import Situation
from engine.scenarios.covering.parts import enabled_outcomes
from engine.scenarios.playing.solving import Aim, Solver, anything
from engine.scenarios.playing.typing_in import Typist
from engine.simulation.dates import dates_behind, days_of_notice, due_rules
from engine.simulation.plan import Plan, can_be_planned, days_from_today

SAMPLES = 100
_TRIES = 40


def field_tests(process: Process) -> Iterator[Test]:
    whens = [when for _, outcome in enabled_outcomes(process) for when in outcome.conditions]
    for when in (*whens, *(track.when for track in process.tracks.values())):
        yield from (test for test in sound_tests(when) if isinstance(test.subject, str))


def compared_with(process: Process) -> defaultdict[str, list[Any]]:
    """What the conditions compare each field with."""
    named: defaultdict[str, list[Any]] = defaultdict(list)
    for test in field_tests(process):
        named[str(test.subject)] += test.operands
    return named


def routing_fields(process: Process) -> list[Field]:
    """Those that conditions or deadlines depend on, and that a plan can give."""
    read = {each for key in compared_with(process) for each in sources_of(process.form, key)}
    read |= dates_behind(process, (rule.field for rule in due_rules(process)))
    return [field for key, field in process.fields.items() if key in read and can_be_planned(field)]


def _in_proportion(shares: Mapping[Any, float]) -> list[Any]:
    bounds = list(zip(shares, accumulate(shares.values()), strict=True))
    return [next(each for each, top in bounds if top >= bounds[-1][1] * (n + 0.5) / SAMPLES) for n in range(SAMPLES)]


class Forms:
    def __init__(self, process: Process, plan: Plan, people: list[str]) -> None:
        self._process, self._seed, self._people = process, plan.seed, people
        named, fields = compared_with(process), process.fields
        planned = {fields.respell(key): shares for key, shares in plan.fields.items() if shares}
        self._values: dict[str, list[Any]] = {}  # for each sample
        for key, field in fields.items():
            if key in planned:
                self._values[key] = _in_proportion(planned[key])
            elif not field.computed and (made_up := self._made_up(field, named.get(key, []))):
                self._values[key] = [made_up[number % len(made_up)] for number in range(SAMPLES)]
            Random(f"{plan.seed} {key}").shuffle(self._values.get(key, []))
        self._planned = planned.keys()
        self._thresholds = [
            (key, least, goal)
            for key, values in named.items()
            if fields[key].computed and self._planned.isdisjoint(sources_of(process.form, key))
            for least in values
            for goal in fields[key].samples([least])
            if goal > least
        ]
        dates = {part.field for part, field in parts_of(fields) if field.holds is date}
        due = {rule.field for rule in due_rules(process)}
        self._plain = {key for key, field in fields.items() if key not in dates and not field.holds_rows}
        self._plain -= process.form.tied
        self._notice = {key: days_of_notice(process, key) for key in dates}
        self._read_the_day = not dates.isdisjoint({*process.form.tied, *due, *planned}) or process.form.reads_start
        self.samples = SAMPLES if fields else 1
        self._filled: dict[object, tuple[date, Changes]] = {}
        self._kinds: dict[frozenset[str], list[int]] = {}

    def _made_up(self, field: Field, named: list[Any]) -> list[Any]:
        """Some that lie on each side of its conditions."""
        if field.names_people and not field.holds_several:
            return self._people
        in_turn = cycle(self._people)
        return [field.among_users(value, lambda _: next(in_turn)) for value in field.samples(named)]

    def kinds_of_samples(self, keys: frozenset[str]) -> Sequence[int] | None:
        """For each sample, the first that gives these fields the same values. None if they bear on other data."""
        if keys not in self._kinds and keys <= self._plain:
            drawn = [repr(self._drawn(keys, sample)) for sample in range(self.samples)]
            self._kinds[keys] = list(map(drawn.index, drawn))
        return self._kinds.get(keys)

    def _drawn(self, keys: frozenset[str], sample: int) -> dict[str, Any]:
        return {key: values[sample] for key, values in self._values.items() if key in keys}

    def filled(self, situation: Situation, keys: frozenset[str], sample: int, afresh: bool = False) -> Changes:
        """One that was filled in before is used again, with its dates moved on."""
        day, form = self._process.calendar.day_of(situation.now), (keys, sample)
        if afresh:
            return self._fill(situation, keys, sample)
        if form not in self._filled:
            self._filled[form] = day, self._fill(situation, keys, sample)
        then, data = self._filled[form]
        return _later(self._process.fields, data, day - then) if self._read_the_day and day != then else data

    def _fill(self, situation: Situation, keys: frozenset[str], sample: int) -> Changes:
        """Where fields depend on each other, what is drawn is mended until it goes together."""
        drawn, today = self._drawn(keys, sample), self._process.calendar.day_of(situation.now)
        if keys <= self._plain or not (drawn and (self._process.form.followers or self._read_the_day)):
            return drawn
        typist, random = Typist(situation), Random(f"{self._seed} {sample}")
        for key in list(drawn):
            field = self._process.fields[key]
            if key in self._planned:
                days = days_from_today(field, drawn[key])
                drawn[key] = field.read(drawn[key]) if days is None else today + days
            elif field.holds_rows:
                drawn[key] = _rows(typist, field, random)
            elif field.holds is date and field.fits(near := today + self._days_to(key, random)):
                drawn[key] = near
        drawn = as_asked(situation, drawn)
        for aim in (self._aim(keys, random), anything):
            if (solved := Solver(situation, keys, aim, lambda _: None, attempts=_TRIES).solve(drawn)) is not None:
                return solved
        return drawn

    def _days_to(self, key: str, random: Random) -> timedelta:
        """No deadline that goes by a made-up date has passed when it is given."""
        notice = self._notice[key]
        return timedelta(random.randint(-5, 30) if notice is None else notice + random.randint(1, 30))

    def _aim(self, keys: frozenset[str], random: Random) -> Aim:
        """Half of the time, that a computed field is above a value that a condition names."""
        if not self._thresholds or random.random() < 0.5:
            return anything
        key, least, goal = random.choice(self._thresholds)
        if keys.isdisjoint(sources_of(self._process.form, key)):
            return anything
        return lambda data: {} if key in data and data[key] > least else {key: [goal]}


def _rows(typist: Typist, table: Field, random: Random) -> list[dict[str, Any]]:
    typed = [column for column in table.columns.values() if not column.computed]
    least = table.min or 1
    count = random.randint(least, max(least, min(least + 2, table.max or least + 2)))
    return [{each.key: random.choice(typist.samples(each) or [None]) for each in typed} for _ in range(count)]


def _later(fields: Mapping[str, Field], data: Mapping[str, Any], days: timedelta) -> Changes:
    moved = dict(data)
    for key, value in data.items():
        if value and fields[key].holds_rows:
            moved[key] = [_later(fields[key].columns, row, days) for row in value]
        elif value and fields[key].holds is date:
            day: Any = fields[key].parse(value)
            moved[key] = day + max(min(days, date.max - day), date.min - day)
    return moved
