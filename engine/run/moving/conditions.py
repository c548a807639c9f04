"""Conditions have three answers: true, false, and None for unknown."""

from typing import Any

from engine.definition.conditions import Condition, Test
from engine.definition.targets import InField, Target
from engine.run.request import Data
from engine.run.situation import Situation


def holds(situation: Situation, condition: Condition, data: Data) -> bool | None:
    answer: bool | None = not condition
    for clause in condition:
        answers = [answer_of(situation, test, data) for test in clause]
        if False not in answers:
            if None not in answers:
                return True
            answer = None
    return answer


def answer_of(situation: Situation, test: Test, data: Data) -> bool | None:
    if test.fault:
        return None
    if isinstance(test.subject, Target):
        return _people_test(situation, test, test.subject, data)
    value = data.get(test.subject)
    if test.name == "empty":
        return bool((value is None) == test.operand)
    return None if value is None else situation.process.fields[test.subject].passes(value, test.name, test.operand)


def _people_test(situation: Situation, test: Test, subject: Target, data: Data) -> bool | None:
    people = situation.named(subject, data)
    if test.name == "empty":
        return bool(people.isdisjoint(situation.people.active) == test.operand)
    if blank_target(situation, test, data):
        return None
    shared = any(not people.isdisjoint(situation.named(target, data)) for target in test.operand)
    return shared == (test.name == "in")


def blank_target(situation: Situation, test: Test, data: Data) -> Target | None:
    """The blank field or missing manager that leaves a test between targets unknown."""
    targets: tuple[Any, ...] = (test.subject, *test.operand)
    for target in targets:
        if target.per and (key := target.blank_field(data)):
            return InField(key)
    return next((t for t in targets if t.is_unknown_when_empty and not situation.named(t, data)), None)


def first_unknown(situation: Situation, condition: Condition, data: Data) -> Test:
    """A test that is to blame for a condition being unknown."""
    clause = next(clause for clause in condition if holds(situation, (clause,), data) is None)
    return next(test for test in clause if answer_of(situation, test, data) is None)
