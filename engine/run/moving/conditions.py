"""Conditions have three answers: true, false, and None for unknown."""

from collections.abc import Sequence
from typing import Any

from engine.definition.compiled import Option
from engine.definition.conditions import Condition, Test, Tracks
from engine.definition.fields import Field
from engine.definition.keys import KeyMap
from engine.definition.spec.when import TRACKS_TESTS
from engine.definition.targets import InField, Target
from engine.run.request import Data
from engine.run.situation import Situation


def holds(situation: Situation, condition: Condition, data: Data, columns: KeyMap[Field] | None = None) -> bool | None:
    """With `columns`, the data is one row of their table."""
    if situation.recorder and columns is None:
        return situation.recorder.holds(situation, condition, data)
    answer: bool | None = not condition
    for clause in condition:
        is_known = True
        for test in clause:
            if (passes := answer_of(situation, test, data, columns)) is None:
                is_known = False
            elif not passes:
                break
        else:
            if is_known:
                return True
            answer = None
    return answer


def has_answer(situation: Situation, condition: Condition, data: Data, answer: bool | None) -> bool:
    """Reads less than `holds`."""
    if situation.recorder:
        return situation.recorder.has_answer(situation, condition, data, answer)
    return holds(situation, condition, data) is answer


def answers_to(situation: Situation, options: Sequence[Option], data: Data) -> Sequence[bool | None]:
    if situation.recorder:
        return situation.recorder.answers(situation, options, data)
    return [holds(situation, option.when, data) if option.when else True for option in options]


def answer_of(situation: Situation, test: Test, data: Data, columns: KeyMap[Field] | None = None) -> bool | None:
    if test.fault:
        return None
    if not isinstance(test.subject, str):
        if isinstance(test.subject, Tracks):
            return _tracks_test(situation, test, test.subject)
        return _people_test(situation, test, test.subject, data)
    value = data.get(test.subject)
    if test.name == "empty":
        return bool((value is None) == test.operand)
    fields = columns or situation.process.fields
    return None if value is None else fields[test.subject].passes(value, test.name, test.operand)


def _tracks_test(situation: Situation, test: Test, subject: Tracks) -> bool:
    levels = map(situation.request.levels.get, subject.paths)
    return statuses_pass(test, [level.status if level else "open" for level in levels])


def statuses_pass(test: Test, statuses: Sequence[str]) -> bool:
    """For a test of tracks, with the status of each that it looks at."""
    if test.name not in TRACKS_TESTS:
        return (statuses[0] in test.operands) == (test.name in ("eq", "in"))
    fitting = (status in test.operands for status in statuses if status != "skipped")
    return all(fitting) if test.name == "all" else any(fitting)


def _people_test(situation: Situation, test: Test, subject: Target, data: Data) -> bool | None:
    people = situation.named(subject, data)
    if test.name == "empty":
        is_empty = not people if subject.keeps_deactivated else people.isdisjoint(situation.people.active)
        return bool(is_empty == test.operand)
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
