"""Conditions in their compiled form: each test tied to its field or target, with operands of the right type."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, NamedTuple, get_args

from engine.definition.fields import Field
from engine.definition.fields.base import LIST_TESTS
from engine.definition.fields.boolean import read_boolean
from engine.definition.keys import KeyMap, fold
from engine.definition.paths import TOP, key_of, path_in
from engine.definition.spec.scenario import TrackStatus
from engine.definition.spec.when import ALL_TRACKS, TRACKS_TESTS, When, track_named
from engine.definition.targets import Target, read_target, subject_target
from engine.messages import list_of, say, sentence_case

TARGET_TESTS = (*LIST_TESTS, "empty")
TRACK_TESTS = ("eq", "ne", *LIST_TESTS)
TRACK_STATUSES: tuple[TrackStatus, ...] = get_args(TrackStatus)
_TAKE_LISTS = (*LIST_TESTS, *TRACKS_TESTS)


class Tracks(NamedTuple):
    """What a test of a holder's tracks looks at, by path. `track:KEY` names one, and `tracks` stands for them all."""

    paths: tuple[str, ...]
    is_named: bool


class Test(NamedTuple):
    """`subject` is a field's key, a target or tracks. One that does not fit has a `fault`, and is never known."""

    subject: str | Target | Tracks
    name: str
    operand: Any
    fault: str = ""

    @property
    def operands(self) -> tuple[Any, ...]:
        """What its subject is compared with."""
        if self.name == "empty":
            return ()
        return tuple(self.operand) if self.name in _TAKE_LISTS or self.fault else (self.operand,)


# One of the clauses must hold, and all the tests of a clause. No clause at all always holds.
Condition = tuple[tuple[Test, ...], ...]


def tests_in(*conditions: Condition) -> Iterator[Test]:
    return (test for condition in conditions for clause in condition for test in clause)


def sound_tests(*conditions: Condition) -> Iterator[Test]:
    return (test for condition in conditions for clause in condition for test in clause if not test.fault)


def targets_of(test: Test) -> tuple[Target, ...]:
    """The people whom a sound test asks about."""
    return (test.subject, *test.operands) if isinstance(test.subject, Target) else ()


def targets_tested(*conditions: Condition) -> Iterator[Target]:
    return (target for test in sound_tests(*conditions) for target in targets_of(test))


def fields_read(*conditions: Condition) -> set[str]:
    """Keys of the fields that they look at, as values or as people."""
    keys = set()
    for test in tests_in(*conditions):
        if isinstance(test.subject, str):
            keys.add(test.subject)
        elif not test.fault:
            keys.update(key for target in targets_of(test) for key in target.fields_read)
    return keys


def compile_condition(
    when: When,
    fields: KeyMap[Field],
    target_of: Callable[[str], Target],
    tracks: Iterable[str] = (),
    level: str = TOP,
) -> Condition:
    """`tracks` are the keys of those that it may test, whose holder stands in `level`."""
    held = KeyMap(dict.fromkeys(tracks))

    def subject_of(text: str) -> str | Target | Tracks:
        if track := track_named(text):
            return Tracks((path_in(level, held.respell(track)),), True)
        if fold(text) == ALL_TRACKS and not fields.spelling(text):
            return Tracks(tuple(path_in(level, key) for key in held), False)
        return target_of(text) if subject_target(text, fields) else fields.respell(text)

    def compile_test(subject: str, name: str, operands: tuple[str, ...]) -> Test:
        about = subject_of(subject)
        try:
            if name not in _TAKE_LISTS and len(operands) != 1:
                raise ValueError(say("The test %(test)s takes one value.", test=name))
            if isinstance(about, Tracks):
                return Test(about, name, _tracks_operand(about, name, operands, held))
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


def compile_field_condition(when: When, fields: KeyMap[Field]) -> Condition:
    """One that may test only these fields, or these columns."""
    fault = say("Only fields can be tested here, and not people.")
    return tuple(
        tuple(test._replace(fault=fault) if isinstance(test.subject, Target) else test for test in clause)
        for clause in compile_condition(when, fields, read_target)
    )


def _tracks_operand(subject: Tracks, name: str, operands: tuple[str, ...], held: Mapping[str, None]) -> Any:
    if not held:
        raise ValueError(say("Only the outcomes of a state that holds tracks can test them."))
    if subject.is_named and (key := key_of(subject.paths[0])) not in held:
        raise ValueError(say("This state holds no track %(key)s.", key=key))
    tests = TRACK_TESTS if subject.is_named else TRACKS_TESTS
    if name not in tests:
        raise ValueError(say("This takes the test %(tests)s, and not %(test)s.", tests=list_of(tests, "or"), test=name))
    statuses = tuple(fold(text).strip() for text in operands)
    known = TRACK_STATUSES if subject.is_named else TRACK_STATUSES[:-1]  # `tracks` passes over the skipped ones.
    for status in (status for status in statuses if status not in known):
        raise ValueError(say("“%(given)s” is no status here. Write %(a)s.", given=status[:40], a=list_of(known, "or")))
    return statuses if name in _TAKE_LISTS else statuses[0]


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
