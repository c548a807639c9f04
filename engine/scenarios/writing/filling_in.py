"""Giving saved tests the values that the start form has since come to require."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

from engine.definition.compiled import Process
from engine.definition.conditions import sound_tests
from engine.definition.fields import Field
from engine.definition.keys import KeyMap
from engine.definition.spec.scenario import REQUESTER, Step
from engine.run.form.live import before_start
from engine.run.refusal import Refusal
from engine.scenarios.explore.showing.steps import typed_in
from engine.scenarios.playing.dry_run import DryRun, ScriptError
from engine.scenarios.playing.runner import first_failure, try_step
from engine.scenarios.writing.real_values import real_value

_MOST_TRIES = 30  # for one start


def lack_in(run: DryRun, step: Step) -> Refusal | None:
    """Of a start that is refused for a blank, and was not meant to be."""
    if step.start and step.refused != "missing_value":
        with suppress(ScriptError):
            refusal = run.fork().play(step).refusal
            if refusal and refusal.code == "missing_value" and refusal.about in run.process.fields:
                return refusal
    return None


def filled_in(process: Process) -> dict[str, list[Step]]:
    """The tests that change. Each gets the values with which it goes furthest, and expects what it did."""
    tests = ((name, steps, _filled(DryRun(process), list(steps))) for name, steps in process.spec.scenarios.items())
    return {name: new for name, old, new in tests if new != list(old)}


def _filled(run: DryRun, steps: list[Step]) -> list[Step]:
    for index, step in enumerate(steps):
        if lack_in(run, step):
            steps[index] = _furthest(run, step, steps[index + 1 :])
        if try_step(run, steps[index], index + 1):
            break
    return steps


def _furthest(run: DryRun, step: Step, later: Sequence[Step]) -> Step:
    best, reached = step, 1
    for start in islice(_completions(run, step, ()), _MOST_TRIES):
        if not (failure := first_failure(run.fork(), [start, *later])):
            return start
        if failure.step > reached:
            best, reached = start, failure.step
    return best


def _completions(run: DryRun, step: Step, given: tuple[object, ...]) -> Iterator[Step]:
    lack = lack_in(run, step)
    if not (lack and lack.about and step.start) or (lack.about, lack.cell) in given:
        yield step
        return
    field, data = run.process.fields[lack.about], step.start.plain().get("data", {})
    key = KeyMap(data).respell(field.key)
    part = field.columns[lack.cell[1]] if lack.cell else field
    for value in _values(run, step, part):
        typed = typed_in({part.key: value})
        whole = _with_cell(data.get(key) or (), lack.cell[0], typed) if lack.cell else typed[part.key]
        start = step.start.plain() | {"data": data | {key: whole}}
        filled = Step.model_validate(step.plain() | {"start": start})
        yield from _completions(run, filled, (*given, (lack.about, lack.cell)))


def _with_cell(rows: Sequence[dict[str, Any]], at: int, cell: dict[str, Any]) -> list[dict[str, Any]]:
    return [row | cell if number == at else row for number, row in enumerate(rows)]


def _values(run: DryRun, step: Step, field: Field) -> list[Any]:
    """A likely one, and then one on each side of whatever the field is compared with."""
    process = run.process
    now = run.moment(step.start.at) if step.start and step.start.at else run.now
    likely = real_value(before_start(process, run.person(step.actor or REQUESTER), run.people, now), field)
    outcomes = (outcome for state in process.states.values() for outcome in state.while_open.values())
    conditions = [*(c for each in outcomes for c in each.conditions), *(t.when for t in process.tracks.values())]
    tests = [test for test in sound_tests(*conditions) if test.subject == field.key]
    return [likely, *(field.samples(each for test in tests for each in test.operands) if tests else ())]
