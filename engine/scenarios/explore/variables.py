"""What varies from one request to another: the fields that matter, and the facts about people that conditions ask."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import reduce
from itertools import product
from typing import Any, NamedTuple

from engine.definition.conditions import Condition, Test, fields_read
from engine.definition.fields import Field, FieldValue
from engine.definition.fields.base import LIST_TESTS
from engine.definition.targets import Group, InField, Target
from engine.run.moving.conditions import answer_of
from engine.run.request import Data, Request
from engine.run.seats.people import People
from engine.run.situation import Situation
from engine.scenarios.covering.parts import targets_of
from engine.scenarios.explore.budget import Budget, OutOfBudget
from engine.scenarios.explore.sets import ALL, MAX_VARIABLES, NONE, Sets, Valuation
from engine.scenarios.explore.survey import Survey
from engine.scenarios.explore.timing import EPOCH
from engine.scenarios.explore.world import GroupFact, World

Value = FieldValue | None


class Variable(NamedTuple):
    """A field's values, in classes that its tests cannot tell apart. The last class is the blank."""

    field: Field
    classes: list[list[Value]]
    givable: frozenset[int]  # the classes that a person may type in
    tests: list[Test]


class Change(NamedTuple):
    """An edit that must really change a variable. Unless `to_other_class`, another value of the same class will do."""

    variable: int
    to_other_class: bool


class Variables:
    """Fields are numbered first, and the world's group facts after them."""

    def __init__(self, survey: Survey, world: World, budget: Budget) -> None:
        if len(survey.fields) + len(world.group_facts) > MAX_VARIABLES:
            raise OutOfBudget
        self._survey, self._world, self._budget = survey, world, budget
        self._anywhere = Situation(survey.process, Request("", "", ""), world.people, EPOCH)
        self.fields = [self._variable(field) for field in survey.fields.values()]
        self.number = {key: number for number, key in enumerate(survey.fields)}
        self._group_facts = dict(enumerate(world.group_facts, len(self.fields)))
        self.sets = Sets(
            [*(len(variable.classes) for variable in self.fields), *(2 for _ in self._group_facts)], budget
        )
        self._naming: dict[Target, list[int]] = {InField(key): [number] for key, number in self.number.items()}
        for number, fact in self._group_facts.items():
            self._naming.setdefault(Group(fact.group), []).append(number)
        required = (f for f in survey.process.fields.values() if f.required and f.at_start and f.key not in self.number)
        self._constants = {field.key: values[0] for field in required if (values := self._samples(field, []))}
        self._answers: dict[Condition, tuple[int, int]] = {}

    def _samples(self, field: Field, named: list[Any]) -> list[FieldValue]:
        return list(self._world.givable(field.key)) if field.names_people else field.samples(named)

    def _variable(self, field: Field) -> Variable:
        tests = [test for test in self._survey.tests if test.subject == field.key]
        setters = [activity for activity in self._survey.setters if activity.field is field]
        for activity in setters:  # A value of its own class shows whether setting it changes anything.
            with suppress(ValueError):
                if not field.names_people and (value := field.read(activity.value)) is not None:
                    tests.append(Test(field.key, "eq", value))
        named = [value for test in tests for value in test.operands]
        classes: dict[object, list[Value]] = {}
        for sample in self._samples(field, named):
            self._budget.spend(1 + len(tests) // 4)
            classes.setdefault(self._likeness(field, tests, sample), []).append(sample)
        givable = set(range(len(classes)))
        if field.names_people and setters:
            classes |= {name: [name] for name in self._world.rank}
        if not field.required:
            givable.add(len(classes))
        return Variable(field, [*(values[:2] for values in classes.values()), [None]], frozenset(givable), tests)

    def _likeness(self, field: Field, tests: list[Test], value: Value) -> object:
        if field.names_people or value is None:
            return value
        return tuple(self._answer(test, value) for test in tests)

    def _answer(self, test: Test, value: Value) -> bool | None:
        return answer_of(self._anywhere, test, {} if value is None else {str(test.subject): value})

    def class_of(self, number: int, value: Value) -> int:
        field, classes, _, tests = self.fields[number]
        likeness = self._likeness(field, tests, value)
        return next((n for n, values in enumerate(classes) if self._likeness(field, tests, values[0]) == likeness), 0)

    def numbers(self, keys: Iterable[str]) -> frozenset[int]:
        return frozenset(self.number[key] for key in keys if key in self.number)

    def naming(self, targets: Iterable[Target]) -> list[int]:
        """The variables that say whom these targets name."""
        return [number for target in targets for number in self._naming.get(target, ())] if self._naming else []

    def data(self, valuation: Valuation) -> Data:
        values = (
            (variable.field.key, variable.classes[n][0]) for variable, n in zip(self.fields, valuation, strict=False)
        )
        return {**self._constants, **{key: value for key, value in values if value is not None}}

    def changes(self, data: Data, before: Valuation, after: Valuation, forced: Change | None) -> Mapping[str, Value]:
        """What to type to get from one valuation to the other."""
        return {
            field.key: min(classes[after[n]], key=lambda value: value == data.get(field.key))
            for n, (field, classes, _, _) in enumerate(self.fields)
            if before[n] != after[n] or (forced and forced.variable == n)
        }

    def group_facts(self, valuation: Valuation) -> tuple[GroupFact, ...]:
        return tuple(fact for number, fact in self._group_facts.items() if valuation[number])

    def people(self, requester: str, valuation: Valuation) -> People:
        return (
            self._world.people_for(requester, self.group_facts(valuation)) if self._group_facts else self._world.people
        )

    def at_start(self) -> int:
        possible = (
            self.sets.where(number, givable if field.at_start else [len(classes) - 1])
            for number, (field, classes, givable, _) in reversed(list(enumerate(self.fields)))
        )
        return reduce(self.sets.intersection, possible, ALL)

    def with_no_empty_group(self) -> int:
        return self.sets.exactly({number: 0 for number, fact in self._group_facts.items() if fact.who is None})

    def answers(self, condition: Condition) -> tuple[int, int]:
        """Where a condition on fields alone is true, and where it is false. Elsewhere it is unknown."""
        if condition not in self._answers:
            sets, true, false = self.sets, NONE, ALL
            for clause in condition:
                true = sets.union(true, reduce(sets.intersection, (self._where(test, True) for test in clause), ALL))
                false = sets.intersection(
                    false, reduce(sets.union, (self._where(test, False) for test in clause), NONE)
                )
            self._answers[condition] = true, false
        return self._answers[condition]

    def answers_among(self, condition: Condition, situation: Situation) -> tuple[int, int]:
        """The same for any condition, with its tests on people answered as in this situation."""
        sets, true, false = self.sets, NONE, ALL
        for clause in condition:
            holds, fails = self.answers((_on_fields(clause),))
            for test in filter(targets_of, clause):
                numbers = sorted(self.numbers(fields_read(((test,),))))
                found = {True: NONE, False: NONE, None: NONE}
                for classes in product(*(range(len(self.fields[number].classes)) for number in numbers)):
                    chosen = dict(zip(numbers, classes, strict=True))
                    data = self.data(tuple(chosen.get(number, 0) for number in range(len(self.fields))))
                    answer = answer_of(situation, test, data)
                    found[answer] = sets.union(found[answer], sets.exactly(chosen))
                holds, fails = sets.intersection(holds, found[True]), sets.union(fails, found[False])
            true, false = sets.union(true, holds), sets.intersection(false, fails)
        return true, false

    def implies(self, narrow: Condition, wide: Condition) -> bool:
        """Whether the second holds wherever the first does. Tests on people are compared as they are written."""
        for clause in narrow or ((),):
            asked = [test for test in clause if targets_of(test)]
            fitting = tuple(
                _on_fields(other)
                for other in wide or ((),)
                if all(any(_follows(test, given) for given in asked) for test in other if targets_of(test))
            )
            if self.sets.without(self.answers((_on_fields(clause),))[0], self.answers(fitting)[0]):
                return False
        return True

    def _where(self, test: Test, answer: bool) -> int:
        if test.fault:
            return NONE
        number = self.number[str(test.subject)]
        classes = enumerate(self.fields[number].classes)
        return self.sets.where(number, {n for n, values in classes if self._answer(test, values[0]) is answer})

    def edited(self, data: int, editable: frozenset[int], forced: Change | None = None, *, back: bool = False) -> int:
        """What editing can make of a set, or with `back`, what can be edited into it."""
        if not editable or data == NONE:
            return data
        sets = self.sets
        if forced:
            data, editable = self._really_changed(data, forced, back), editable - {forced.variable}
        for number in sorted(editable):
            givable, only = sets.where(number, self.fields[number].givable), frozenset([number])
            typed = (
                sets.ignoring(sets.intersection(data, givable), only)
                if back
                else sets.intersection(sets.ignoring(data, only), givable)
            )
            data = sets.union(data, typed)
        return data

    def _really_changed(self, data: int, change: Change, back: bool) -> int:
        sets, number, found = self.sets, change.variable, NONE
        _, classes, givable, _ = self.fields[number]
        for old, values in enumerate(classes):
            new = givable - {old} if change.to_other_class or len(values) == 1 else givable
            first, second = sets.where(number, [old]), sets.where(number, new)
            if back:
                first, second = second, first
            found = sets.union(
                found, sets.intersection(sets.ignoring(sets.intersection(data, first), frozenset([number])), second)
            )
        return found


def _on_fields(clause: tuple[Test, ...]) -> tuple[Test, ...]:
    return tuple(test for test in clause if not targets_of(test))


def _follows(test: Test, given: Test) -> bool:
    """For two tests on people."""
    if test[:2] != given[:2] or test.name not in LIST_TESTS:
        return test == given
    fewer, more = (given, test) if test.name == "in" else (test, given)
    return set(fewer.operand) <= set(more.operand)
