"""Conditions in their compiled form: each test tied to its field or target, with operands of the right type."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from engine.definition.fields import Field
from engine.definition.fields.base import LIST_TESTS
from engine.definition.fields.boolean import read_boolean
from engine.definition.keys import KeyMap
from engine.definition.targets import Target, read_target, subject_target
from engine.messages import say, sentence_case

TARGET_TESTS = (*LIST_TESTS, "empty")


class Test(NamedTuple):
    """`subject` is a field's key or a target. A test that does not fit has a `fault`, and is never known to hold."""

    subject: str | Target
    name: str
    operand: Any
    fault: str = ""

    @property
    def operands(self) -> tuple[Any, ...]:
        """What its subject is compared with."""
        if self.name == "empty":
            return ()
        return tuple(self.operand) if self.name in LIST_TESTS or self.fault else (self.operand,)


# One of the clauses must hold, and all the tests of a clause. No clause at all always holds.
Condition = tuple[tuple[Test, ...], ...]


def fields_read(condition: Condition) -> set[str]:
    """Keys of the fields that a condition looks at, as values or as people."""
    keys = set()
    for test in (test for clause in condition for test in clause):
        if isinstance(test.subject, str):
            keys.add(test.subject)
        elif not test.fault:
            targets = (test.subject, *test.operands)
            keys.update(key for target in targets for key in target.fields_read)
    return keys


def compile_condition(
    when: tuple[Mapping[str, Mapping[str, tuple[str, ...]]], ...],
    fields: KeyMap[Field],
    target_of: Callable[[str], Target],
) -> Condition:
    def compile_test(subject: str, name: str, operands: tuple[str, ...]) -> Test:
        about: str | Target = target_of(subject) if subject_target(subject, fields) else fields.respell(subject)
        try:
            if name not in LIST_TESTS and len(operands) != 1:
                raise ValueError(say("The test %(test)s takes one value.", test=name))
            if isinstance(about, Target):
                return Test(about, name, _target_operand(about, name, operands, target_of))
            if about not in fields:
                raise ValueError(say("There is no field %(key)s.", key=about))
            return Test(about, name, _field_operand(fields[about], name, operands))
        except ValueError as error:
            return Test(about, name, operands, str(error))

    return tuple(
        tuple(compile_test(subject, *test) for subject, tests in clause.items() for test in tests.items())
        for clause in when
    )


def compile_field_condition(
    when: tuple[Mapping[str, Mapping[str, tuple[str, ...]]], ...], fields: KeyMap[Field]
) -> Condition:
    """One that may test only these fields, or these columns."""
    fault = say("Only fields can be tested here, and not people.")
    return tuple(
        tuple(test._replace(fault=fault) if isinstance(test.subject, Target) else test for test in clause)
        for clause in compile_condition(when, fields, read_target)
    )


def _target_operand(subject: Target, name: str, operands: tuple[str, ...], target_of: Callable[[str], Target]) -> Any:
    if name not in TARGET_TESTS:
        raise ValueError(say("People can be tested with in, not_in and empty, but not with %(test)s.", test=name))
    others = () if name == "empty" else tuple(target_of(str(read_target(text))) for text in operands)
    if any(target.is_only_for_email for target in (subject, *others)):
        raise ValueError(say("Only an email can go to waiting."))
    return read_boolean(operands[0]) if name == "empty" else others


def _field_operand(field: Field, name: str, operands: tuple[str, ...]) -> Any:
    if name not in field.tests:
        raise ValueError(sentence_case(say("%(field)s cannot be tested with %(test)s.", field=field.noun, test=name)))
    if name == "empty":
        return read_boolean(operands[0])
    values = tuple(map(field.read_operand, operands))
    if None in values:
        raise ValueError(say("A test cannot compare with a blank. Use the test empty."))
    return values if name in LIST_TESTS else values[0]
