"""Ways to fill in a decision's form that its conditions tell apart, to learn whether any would be accepted."""

from collections.abc import Iterator
from heapq import nsmallest
from itertools import product
from typing import Any

from engine.definition.compiled import Outcome
from engine.definition.conditions import Condition, Test, fields_read, sound_tests, targets_of
from engine.definition.fields import Field
from engine.definition.form.form import sources_of
from engine.run.commands import Changes
from engine.run.moving.routing import overdue_outcomes
from engine.run.situation import Situation

MAX_TRIALS = 200


def trial_data(situation: Situation, person: str, outcome: Outcome, editable: frozenset[str]) -> Iterator[Changes]:
    conditions = _conditions(situation, outcome)
    tests = [test for test in sound_tests(*conditions) if test.name != "empty"]
    line = situation.state.line if outcome.may_pass else None
    keys = sorted(editable & {*outcome.needs_fields, *fields_read(*conditions), *(line.fields if line else ())})
    values = [(*_values(situation, person, situation.process.fields[key], tests), None) for key in keys]
    return (dict(zip(keys, each, strict=True)) for each in product(*values)) if keys else iter(())


def is_beyond_trials(situation: Situation, outcome: Outcome, editable: frozenset[str]) -> bool:
    """Whether values that no trial has may be accepted: those that go with other fields, rows, or several people."""
    form, fields = situation.process.form, situation.process.fields
    asked = {*outcome.needs_fields, *fields_read(*_conditions(situation, outcome))}
    keys = editable.intersection(source for key in asked for source in sources_of(form, key))
    return any(key in form.tied or fields[key].holds_rows or fields[key].holds_several for key in keys)


def _conditions(situation: Situation, outcome: Outcome) -> list[Condition]:
    return [when for each in (outcome, *overdue_outcomes(situation)) for when in each.conditions]


def _values(situation: Situation, person: str, field: Field, tests: list[Test]) -> list[Any]:
    operands = [each for test in tests if test.subject == field.key for each in test.operands]
    return [*operands, *_people(situation, person, tests)] if field.names_people else field.samples(operands)


def _people(situation: Situation, person: str, tests: list[Test]) -> list[str]:
    """One of each kind of person that the tests tell apart."""
    targets = {target for test in tests for target in targets_of(test)}
    kinds = [situation.people.active]
    for named in (frozenset((person,)), *(situation.named(target, situation.request.data) for target in targets)):
        kinds = [part for kind in kinds for part in (kind - named, kind & named) if part]
    # Two of each, since a test may ask for one who is not somebody in particular.
    return sorted(name for kind in kinds for name in nsmallest(2, kind))
