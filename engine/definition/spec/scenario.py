"""The steps of a scenario, which are also what a dry run is made of."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    SerializerFunctionWrapHandler,
    WrapSerializer,
    model_serializer,
    model_validator,
)

from engine.definition.addresses import is_address
from engine.definition.spec.declarations import Setting
from engine.definition.spec.settings import (
    ActivityKey,
    AnyCase,
    DurationText,
    FieldKey,
    Given,
    GroupKey,
    Key,
    Label,
    Listed,
    Many,
    OutcomeKey,
    Path,
    PersonName,
    SettingError,
    Settings,
    StateKey,
    Text,
    TrackKey,
    as_map,
    check_person_name,
)
from engine.definition.time.dates import read_moment
from engine.messages import list_of, say

Status = Literal["open", "complete", "denied", "cancelled"]
TrackStatus = Literal["open", "complete", "denied", "cancelled", "skipped"]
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


Recipient = Annotated[Label, AfterValidator(lambda text: text if is_address(text) else check_person_name(text))]
Moment = Annotated[Label, AfterValidator(_check_moment)]
Data = Mapping[FieldKey, Given | None]


def blank_as_map(given: Any) -> Any:
    return {} if given is None else given


def _as_keys(groups: Mapping[str, Any], write: SerializerFunctionWrapHandler) -> Any:
    written = write(groups)
    return written if any(written.values()) else next(iter(written)) if len(written) == 1 else list(written)


# Each group, with the values for which someone belongs to it. A list of keys means for every value.
_Scope = Annotated[Mapping[FieldKey, Many[Label]], BeforeValidator(blank_as_map)]
Memberships = Annotated[Mapping[GroupKey, _Scope], BeforeValidator(as_map), WrapSerializer(_as_keys)]


class TestPerson(Settings):
    groups: Annotated[Memberships, Setting(say("Groups"))] = {}
    manager: Annotated[PersonName | None, Setting(say("Manager"))] = None
    admin: Annotated[bool, Setting(say("Admin"))] = False


class StartSpec(Settings):
    title: Annotated[Label, Setting(say("Title"))] = ""
    data: Annotated[Data, Setting(say("Data"))] = {}
    state: Annotated[StateKey | None, Setting(say("Start in"))] = None
    at: Annotated[Moment | None, Setting(say("At"))] = None


class Expectation(Settings):
    """Only what is named is expected, and null is something that can be expected."""

    state: Annotated[StateKey | None, Setting(say("state"))] = None
    title: Annotated[Label | None, Setting(say("title"))] = None
    reference: Annotated[Label | None, Setting(say("reference"))] = None
    status: Annotated[Status | None, AnyCase, Setting(say("status"))] = None
    stuck: Annotated[bool | None, Setting(say("stuck"))] = None
    outcome: Annotated[OutcomeKey | None, Setting(say("last outcome"))] = None
    qualifier: Annotated[Key | None, Setting(say("last qualifier"))] = None
    offered: Annotated[Listed[OutcomeKey] | None, Setting(say("outcomes offered"))] = None
    waiting_for: Annotated[Listed[PersonName] | None, Setting(say("waiting for"))] = None
    stakeholders: Annotated[Listed[PersonName] | None, Setting(say("stakeholders"))] = None
    data: Annotated[Data | None, Setting(say("data"))] = None
    due: Annotated[Moment | None, Setting(say("due"))] = None
    path: Annotated[Listed[StateKey] | None, Setting(say("path"))] = None
    active: Annotated[Listed[StateKey] | None, Setting(say("running in tracks"))] = None
    tracks: Annotated[Mapping[TrackKey, Annotated[TrackStatus | None, AnyCase]] | None, Setting(say("tracks"))] = None
    tracks_due: Annotated[Mapping[TrackKey, Moment | None] | None, Setting(say("due in tracks"))] = None
    ran: Annotated[Listed[ActivityKey] | None, Setting(say("activities run"))] = None
    sent: Annotated[Mapping[ActivityKey, Listed[Recipient]] | None, Setting(say("emails sent"))] = None
    hidden: Annotated[Mapping[PersonName, Listed[FieldKey]] | None, Setting(say("hidden fields"))] = None
    allowed: Annotated[Mapping[OutcomeKey, Listed[PersonName]] | None, Setting(say("who may decide"))] = None
    editable: Annotated[Mapping[OutcomeKey, Listed[FieldKey]] | None, Setting(say("what may be changed"))] = None
    choices: Annotated[Mapping[OutcomeKey, Listed[Path]] | None, Setting(say("choices of next state"))] = None

    @model_validator(mode="before")
    @classmethod
    def _blank_is_unset(cls, given: Any) -> Any:
        return given

    @model_serializer(mode="wrap")
    def _with_expected_nulls(self, write: SerializerFunctionWrapHandler) -> dict[str, Any]:
        written = write(self)
        return {name: written.get(name) for name in type(self).model_fields if name in self.model_fields_set}


class Step(Settings):
    actor: Annotated[PersonName | None, Setting(say("As"))] = Field(None, alias="as")
    start: Annotated[StartSpec | None, Setting(say("Start a request"))] = None
    decide: Annotated[OutcomeKey | None, Setting(say("Outcome"))] = None
    edit: Annotated[Data | None, Setting(say("Change data"))] = None
    wait: Annotated[DurationText | None, Setting(say("Wait"))] = None
    join: Annotated[Mapping[PersonName, Memberships] | None, Setting(say("Join groups"))] = None
    leave: Annotated[Mapping[PersonName, Many[GroupKey]] | None, Setting(say("Leave groups"))] = None
    away: Annotated[Mapping[PersonName, PersonName | None] | None, Setting(say("Stand-ins"))] = None
    expect: Annotated[Expectation | None, Setting(say("Expect"))] = None
    next: Annotated[Path | None, Setting(say("Going to"))] = None
    qualifier: Annotated[Key | None, Setting(say("Qualifier"))] = None
    note: Annotated[Text, Setting(say("Note"))] = ""
    data: Annotated[Data, Setting(say("Data"))] = {}
    due: Annotated[DurationText | None, Setting(say("Due in"))] = None
    refused: Annotated[RefusalCode | None, AnyCase, Setting(say("Refused as"))] = None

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
            raise ValueError(say("A step needs one of %(verbs)s.", verbs=list_of(VERBS, "commas")))
        if len(verbs) > 1:
            raise SettingError(
                verbs[1], say("A step does one thing. Give %(verbs)s a step each.", verbs=list_of(verbs[:2]))
            )
        for stray in sorted(named - VERBS[verbs[0]] - {verbs[0]}):
            raise SettingError(stray, say("%(setting)s cannot stand beside %(verb)s.", setting=stray, verb=verbs[0]))
        return self

    @property
    def verb(self) -> str:
        return next(verb for verb in VERBS if getattr(self, verb) is not None)
