"""The steps of a scenario, which are also what a dry run is made of."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import AfterValidator, Field, SerializerFunctionWrapHandler, model_serializer, model_validator

from engine.definition.spec.settings import (
    AnyCase,
    DurationText,
    Key,
    Label,
    Listed,
    Many,
    Path,
    PersonName,
    SettingError,
    Settings,
    Text,
    Value,
)
from engine.definition.time.dates import read_moment

Status = Literal["open", "complete", "denied", "cancelled"]
RefusalCode = Literal[
    "stale",
    "not_offered",
    "not_allowed",
    "read_only",
    "invalid_value",
    "missing_value",
    "no_route",
    "bad_choice",
    "choice_needed",
    "automatic_loop",
]
REFUSAL_CODES: tuple[RefusalCode, ...] = get_args(RefusalCode)

# The test people who always exist.
REQUESTER, ADMIN = "requester", "admin"

# What may stand beside each verb.
VERBS = {
    "start": {"as", "refused"},
    "decide": {"as", "refused", "next", "qualifier", "note", "data", "due"},
    "edit": {"as", "refused"},
    **{verb: set() for verb in ("wait", "join", "leave", "away", "expect")},
}


def _check_moment(text: str) -> str:
    read_moment(text)
    return text


Moment = Annotated[Label, AfterValidator(_check_moment)]
Data = Mapping[Key, Value | tuple[Value, ...] | None]


class TestPerson(Settings):
    groups: Many[Key] = ()
    manager: PersonName | None = None
    admin: bool = False


class StartSpec(Settings):
    title: Label = ""
    data: Data = {}
    state: Key | None = None
    at: Moment | None = None


class Expectation(Settings):
    """Only what is named is expected, and null is something that can be expected."""

    state: Key | None = None
    status: Annotated[Status, AnyCase] | None = None
    stuck: bool | None = None
    outcome: Key | None = None
    qualifier: Key | None = None
    offered: Listed[Key] | None = None
    waiting_for: Listed[PersonName] | None = None
    stakeholders: Listed[PersonName] | None = None
    data: Data | None = None
    due: Moment | None = None
    path: Listed[Key] | None = None
    ran: Listed[Key] | None = None
    sent: Mapping[Key, Listed[PersonName]] | None = None

    @model_validator(mode="before")
    @classmethod
    def _blank_is_unset(cls, given: Any) -> Any:
        return given

    @model_serializer(mode="wrap")
    def _with_expected_nulls(self, write: SerializerFunctionWrapHandler) -> dict[str, Any]:
        written = write(self)
        return {name: written.get(name) for name in type(self).model_fields if name in self.model_fields_set}


class Step(Settings):
    actor: PersonName | None = Field(None, alias="as")
    start: StartSpec | None = None
    decide: Key | None = None
    edit: Data | None = None
    wait: DurationText | None = None
    join: Mapping[PersonName, Many[Key]] | None = None
    leave: Mapping[PersonName, Many[Key]] | None = None
    away: Mapping[PersonName, PersonName | None] | None = None
    expect: Expectation | None = None
    next: Path | None = None
    qualifier: Key | None = None
    note: Text = ""
    data: Data = {}
    due: DurationText | None = None
    refused: Annotated[RefusalCode, AnyCase] | None = None

    @model_validator(mode="before")
    @classmethod
    def _blank_is_unset(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        given = {**given, "start": given["start"] or {}} if "start" in given else given
        return {name: value for name, value in given.items() if value is not None or name not in cls.setting_names()}

    @model_validator(mode="after")
    def _one_verb(self) -> Self:
        named = {"as" if name == "actor" else name for name in self.model_fields_set}
        verbs = [verb for verb in VERBS if verb in named]
        if not verbs:
            raise ValueError(f"A step needs one of {', '.join(VERBS)}")
        if len(verbs) > 1:
            raise SettingError(verbs[1], f"A step does one thing. Give {verbs[0]} and {verbs[1]} a step each")
        for stray in sorted(named - VERBS[verbs[0]] - {verbs[0]}):
            raise SettingError(stray, f"{stray} cannot stand beside {verbs[0]}")
        return self

    @property
    def verb(self) -> str:
        return next(verb for verb in VERBS if getattr(self, verb) is not None)
