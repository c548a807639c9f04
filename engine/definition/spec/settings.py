"""The building blocks of the model: each kind of setting, with how it is read and written."""

import re
from collections.abc import Callable, Mapping
from decimal import Decimal
from difflib import get_close_matches
from typing import Annotated, Any, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Discriminator,
    PlainSerializer,
    SerializerFunctionWrapHandler,
    Tag,
    WrapSerializer,
    model_validator,
)

from engine.definition.keys import MAX_KEY_LENGTH, PREVIOUS, KeyMap, fold, is_key, is_person_name, key_from_label
from engine.definition.paths import is_path
from engine.definition.spec.declarations import Holds, Setting, Topic
from engine.definition.targets import read_target
from engine.definition.time.durations import read_duration
from engine.messages import say, say_number, sentences

MAX_LABEL_LENGTH = 500
MAX_TEXT_LENGTH = 20_000

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_PLAIN_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,14})(\.[0-9]{1,15})?")

T = TypeVar("T")


class SettingError(ValueError):
    """A fault in one named entry of a map, so that a reader can point at that entry's line."""

    def __init__(self, name: str, message: str) -> None:
        super().__init__(message)
        self.name = name


def nearest(name: str, known: Any) -> str | None:
    by_folded = {fold(item): item for item in known}
    close = get_close_matches(fold(name), by_folded, n=1, cutoff=0.6)
    return by_folded[close[0]] if close else None


def did_you_mean(name: str, known: Any) -> str | None:
    close = nearest(name[:60], known)
    return close and say("Did you mean %(name)s?", name=close)


class Settings(BaseModel):
    """Immutable, so that edits share whatever they leave alone."""

    model_config = ConfigDict(frozen=True, extra="forbid", serialize_by_alias=True)

    @model_validator(mode="before")
    @classmethod
    def _blank_is_unset(cls, given: Any) -> Any:
        if given is None:
            return {}
        if isinstance(given, dict) and None in given.values():
            known = cls.setting_names()
            return {name: value for name, value in given.items() if value is not None or name not in known}
        return given

    @classmethod
    def setting_names(cls) -> list[str]:
        return [field.alias or name for name, field in cls.model_fields.items()]

    def plain(self, *, without: set[str] | None = None) -> dict[str, Any]:
        """The settings as a file says them, defaults left out."""
        return self.model_dump(mode="json", exclude_defaults=True, exclude=without)


class ContextSettings(Settings):
    """What a track can set over its piece's. There, a blank is given too, and puts the default back."""

    @model_validator(mode="before")
    @classmethod
    def _blank_is_unset(cls, given: Any) -> Any:
        if isinstance(given, dict) and None in given.values():
            known = cls.model_fields
            return {name: known[name].default if v is None and name in known else v for name, v in given.items()}
        return {} if given is None else given


def check_text(text: str, longest: int) -> str:
    if len(text) > longest:
        named = {"length": say_number(len(text)), "limit": say_number(longest)}
        raise ValueError(say("This text has %(length)s characters, and the limit is %(limit)s.", **named))
    if _UNSTORABLE.search(text):
        raise ValueError(say("This text holds a character that cannot be stored (a NUL or half a surrogate pair)."))
    return text


def with_plain_line_ends(text: str) -> str:
    """Browsers send CRLF, and an unchanged save must not count as a change."""
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _scalar_as_text(value: Any) -> Any:
    if isinstance(value, bool):
        return "true" if value else "false"
    return str(value) if isinstance(value, int | float | Decimal) else value


def _text_as_scalar(text: str) -> Any:
    """Numbers and booleans are written bare wherever that reads back to the same text."""
    if text in ("true", "false"):
        return text == "true"
    if _PLAIN_NUMBER.fullmatch(text):
        number = float(text) if "." in text else int(text)
        return number if str(number) == text else text
    return text


def _checked(check: Callable[[str], str]) -> BeforeValidator:
    def validate(value: Any) -> Any:
        text = value if type(value) is str else _scalar_as_text(value)
        return check(text) if isinstance(text, str) else text

    return BeforeValidator(validate)


def check_key(text: str) -> str:
    if len(text) > MAX_KEY_LENGTH:
        raise ValueError(say("A key has at most %(most)s characters.", most=MAX_KEY_LENGTH))
    if not is_key(text):
        problem = say("“%(text)s” cannot be a key, which has only letters, digits and _.", text=text)
        advice = say("Write %(key)s, and put the wording in its label.", key=key_from_label(text))
        raise ValueError(sentences(problem, advice))
    return text


def check_person_name(text: str) -> str:
    if not is_person_name(text) or len(text) > MAX_KEY_LENGTH:
        raise ValueError(
            say("A user name has up to %(most)s letters, digits and _ . @ + -, and no spaces.", most=MAX_KEY_LENGTH)
        )
    return text


def check_key_path(text: str) -> str:
    if "/" in text and not is_path(text):
        raise ValueError(say("“%(text)s” is not a path. Inside a track, write TRACK/KEY.", text=text[:60]))
    return text if "/" in text else check_key(text)


def _check_path(text: str) -> str:
    if fold(text) == PREVIOUS:
        return PREVIOUS
    state, dot, outcome = text.partition(".")
    if not is_path(state) or (dot and not (is_key(outcome) and len(outcome) <= MAX_KEY_LENGTH)):
        raise ValueError(say("“%(text)s” is not a path. Write STATE, STATE.OUTCOME or previous.", text=text[:60]))
    return text


def _check_option(text: str) -> str:
    if "/" in text:
        raise ValueError(say("An option leads to a state of its own level. Write its plain key, with no /."))
    return _check_path(text)


def as_list(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def _lone_item(value: Any, write: SerializerFunctionWrapHandler) -> Any:
    items = write(value)
    return items[0] if len(items) == 1 else items


def as_map(value: Any) -> Any:
    """A list of keys stands for a map whose entries have no settings."""
    if isinstance(value, str):
        return {value: {}}
    if isinstance(value, list | tuple) and all(isinstance(item, str) for item in value):
        return {item: {} for item in value}
    return value


def distinct_keys(entries: Mapping[str, T]) -> KeyMap[T]:
    seen: dict[str, str] = {}
    for key in entries:
        first = seen.setdefault(fold(key), key)
        if first != key:
            same = say("%(a)s and %(b)s are the same key, since case does not count. Rename one.", a=key, b=first)
            raise SettingError(key, same)
    return KeyMap(entries)


Label = Annotated[str, _checked(lambda text: check_text(text, MAX_LABEL_LENGTH))]
Text = Annotated[str, _checked(lambda text: check_text(with_plain_line_ends(text), MAX_TEXT_LENGTH))]
Key = Annotated[str, _checked(check_key)]
PersonName = Annotated[str, _checked(check_person_name)]
FieldKey = Annotated[Key, Holds.FIELD]
GroupKey = Annotated[Key, Holds.GROUP]
KeyPath = Annotated[str, _checked(check_key_path)]
ActivityKey = Annotated[KeyPath, Holds.ACTIVITY]
StateKey = Annotated[KeyPath, Holds.STATE]
OutcomeKey = Annotated[KeyPath, Holds.OUTCOME]
TrackKey = Annotated[KeyPath, Holds.TRACK]
OptionPath = Annotated[str, _checked(_check_option), Holds.OPTION]
Path = Annotated[str, _checked(_check_path), Holds.PATH]
TargetText = Annotated[str, _checked(lambda text: str(read_target(text)))]
DurationText = Annotated[
    str, _checked(lambda text: str(read_duration(text))), PlainSerializer(_text_as_scalar), Holds.DURATION
]
# A field's value stays text here. Only the field's type says whether 007 is a number.
Value = Annotated[Text, PlainSerializer(_text_as_scalar)]
AnyCase = _checked(lambda text: fold(text).strip())
Name = Annotated[Label, Setting(say("Name"), Topic.OUTLINE)]
DESCRIPTION = Setting(say("Description"), Topic.DESCRIPTIONS)

Many = Annotated[tuple[T, ...], BeforeValidator(as_list), WrapSerializer(_lone_item)]
Listed = Annotated[tuple[T, ...], BeforeValidator(as_list)]
Keyed = Annotated[Mapping[Key, T], BeforeValidator(as_map), AfterValidator(distinct_keys)]
Named = Annotated[Mapping[PersonName, T], BeforeValidator(as_map), AfterValidator(distinct_keys)]

# For a setting that takes one value or something larger, so that only the shape that was meant can be found fault with.
# `faults.py` knows these tags from the names of settings by their brackets.
SCALAR, COMPOUND = Tag("[scalar]"), Tag("[compound]")
BY_SHAPE = Discriminator(lambda v: (COMPOUND if isinstance(v, Mapping | list | tuple | Settings) else SCALAR).tag)
_Cell = Annotated[Annotated[Value, SCALAR] | Annotated[tuple[Value, ...], COMPOUND], BY_SHAPE]
_Item = Annotated[Annotated[Value, SCALAR] | Annotated[Mapping[Key, _Cell | None], COMPOUND], BY_SHAPE]
# What is given to a field: a value, several, or rows.
Given = Annotated[Annotated[Value, SCALAR] | Annotated[Listed[_Item], COMPOUND], BY_SHAPE]
