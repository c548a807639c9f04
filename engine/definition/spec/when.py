"""A condition as its file says it."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator

from engine.definition.keys import fold
from engine.definition.spec.declarations import Holds
from engine.definition.spec.settings import Label, Many, SettingError, Value, check_key, did_you_mean
from engine.definition.targets import as_older_target, read_target
from engine.messages import list_of, say, sentences

TESTS = ("eq", "ne", "lt", "le", "gt", "ge", "in", "not_in", "empty")
# Unless the process has a field of that key.
ALL_TRACKS = "tracks"
TRACKS_TESTS = ("all", "any")


def track_named(subject: str) -> str | None:
    """The key in `track:KEY`."""
    word, colon, key = subject.partition(":")
    return key.strip() if colon and fold(word.strip()) == "track" else None


def _check_subject(text: str) -> str:
    if (track := track_named(text)) is not None:
        return f"track:{check_key(track)}"
    return str(read_target(text)) if ":" in text or as_older_target(text) else check_key(text)


def check_tests(tests: Any) -> Any:
    if not isinstance(tests, dict) or not tests:
        raise ValueError(say("A condition gives each field its tests, like {amount: {gt: 5000}}."))
    for name, operand in tests.items():
        if name not in TESTS and name not in TRACKS_TESTS:
            hint = did_you_mean(name, TESTS) or say("The tests are %(tests)s.", tests=list_of(TESTS, "commas"))
            raise SettingError(name, sentences(say("“%(name)s” is not a test.", name=name[:60]), hint))
        if operand is None:
            raise SettingError(name, say("%(test)s needs a value. To test for a blank, write empty: true.", test=name))
    return tests


def _check_clause(clause: Mapping[str, Any]) -> Mapping[str, Any]:
    if not clause:
        raise ValueError(say("A condition needs at least one test. Leave it out if it always holds."))
    return clause


Tests = Annotated[Mapping[str, Many[Value]], BeforeValidator(check_tests)]
Clause = Annotated[Mapping[Annotated[Label, AfterValidator(_check_subject)], Tests], AfterValidator(_check_clause)]
When = Many[Annotated[Clause, Holds.CONDITION]]
