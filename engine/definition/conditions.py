"""Conditions in their compiled form: each test tied to its field or target, with operands of the right type."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from engine.definition.fields import Field, read_boolean
from engine.definition.keys import KeyMap
from engine.definition.targets import WAITING, Target, as_target, read_target

ORDER_TESTS = ("lt", "le", "gt", "ge")
LIST_TESTS = ("in", "not_in")
TARGET_TESTS = (*LIST_TESTS, "empty")


class Test(NamedTuple):
    """`subject` is a field's key or a target. A test that does not fit has a `fault`, and is never known to hold."""

    subject: str | Target
    name: str
    operand: Any
    fault: str = ""


# One of the clauses must hold, and all the tests of a clause. No clause at all always holds.
Condition = tuple[tuple[Test, ...], ...]


def tests_for(field: Field) -> tuple[str, ...]:
    if field.type == "file":
        return ("empty",)
    return ("eq", "ne", *(ORDER_TESTS if field.type in ("number", "date") else ()), *LIST_TESTS, "empty")


def fields_read(condition: Condition) -> set[str]:
    """Keys of the fields that a condition looks at, as values or as people."""
    keys = set()
    for test in (test for clause in condition for test in clause):
        if isinstance(test.subject, str):
            keys.add(test.subject)
        elif not test.fault:
            targets = (test.subject, *(test.operand if test.name in LIST_TESTS else ()))
            keys.update(target.key for target in targets if target.kind == "field")
    return keys


def compile_condition(
    when: tuple[Mapping[str, Mapping[str, tuple[str, ...]]], ...],
    fields: KeyMap[Field],
    target_of: Callable[[str], Target],
) -> Condition:
    def compile_test(subject: str, name: str, operands: tuple[str, ...]) -> Test:
        about: str | Target = target_of(subject) if as_target(subject) else fields.respell(subject)
        try:
            if name not in LIST_TESTS and len(operands) != 1:
                raise ValueError(f"The test {name} takes one value")
            if isinstance(about, Target):
                return Test(about, name, _target_operand(about, name, operands, target_of))
            if about not in fields:
                raise ValueError(f"There is no field {about}")
            return Test(about, name, _field_operand(fields[about], name, operands))
        except ValueError as error:
            return Test(about, name, operands, str(error))

    return tuple(
        tuple(compile_test(subject, *test) for subject, tests in clause.items() for test in tests.items())
        for clause in when
    )


def _target_operand(subject: Target, name: str, operands: tuple[str, ...], target_of: Callable[[str], Target]) -> Any:
    if name not in TARGET_TESTS:
        raise ValueError(f"People can be tested with in, not_in and empty, but not with {name}")
    others = () if name == "empty" else tuple(target_of(str(read_target(text))) for text in operands)
    if any(target.kind == WAITING for target in (subject, *others)):
        raise ValueError("Only an email can go to waiting")
    return read_boolean(operands[0]) if name == "empty" else others


def _field_operand(field: Field, name: str, operands: tuple[str, ...]) -> Any:
    if name not in tests_for(field):
        raise ValueError(f"A {field.type.replace('_', ' ')} field cannot be tested with {name}")
    if name == "empty":
        return read_boolean(operands[0])
    if field.type == "person" and any(":" in text for text in operands):
        raise ValueError(f"To compare this person with a target, test field:{field.key}")
    values = tuple(map(field.convert, operands))
    if None in values:
        raise ValueError("A test cannot compare with a blank. Use the test empty")
    return values if name in LIST_TESTS else values[0]
