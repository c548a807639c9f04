"""A process as its file says it. Each state, outcome and qualifier here is a context on a library item."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    PlainSerializer,
    SerializerFunctionWrapHandler,
    WrapSerializer,
    field_validator,
    model_validator,
)

from engine.definition.keys import PREVIOUS, RESERVED_FIELD_KEYS, RESERVED_STATE_KEYS
from engine.definition.spec.library import refuse_reserved
from engine.definition.spec.scenario import Step, TestPerson
from engine.definition.spec.settings import (
    AnyCase,
    DurationText,
    Key,
    Keyed,
    Label,
    Listed,
    Many,
    Named,
    Path,
    SettingError,
    Settings,
    TargetText,
    Text,
    Value,
    check_key,
    nearest,
)
from engine.definition.targets import as_target, read_target
from engine.definition.time.calendar import CalendarSpec
from engine.definition.time.durations import read_duration

MAX_STATES = 5_000
MAX_OUTCOMES = 1_000  # of one state
MAX_EVERYWHERE = 100  # Every state gets each of them.
MAX_COUNT = 10_000
MAX_ACTIONS_PER_OUTCOME = 100
MAX_TARGETS = 200

Ending = Literal["complete", "denied", "cancelled"]
Kind = Literal["start", "normal", "complete", "denied", "cancelled"]
ActionType = Literal["approve", "deny", "cancel", "restart", "resolve"]
ActivityType = Literal["email", "note", "add_stakeholders", "remove_stakeholders", "set_field", "webhook"]
FieldType = Literal["text", "long_text", "number", "date", "boolean", "choice", "person", "file", "link"]
Intendable = Literal["condition_overlap", "bypass_by_edit", "not_proved"]

CLOSING_KINDS = ("complete", "denied", "cancelled")
TESTS = ("eq", "ne", "lt", "le", "gt", "ge", "in", "not_in", "empty")


def _at_most(limit: int, owner: str, parts: str) -> BeforeValidator:
    def check(given: Any) -> Any:
        if isinstance(given, dict | list) and len(given) > limit:
            raise ValueError(f"This {owner} has {len(given):,} {parts}, and the limit is {limit:,}")
        return given

    return BeforeValidator(check)


def _check_subject(text: str) -> str:
    return str(read_target(text)) if ":" in text or as_target(text) else check_key(text)


def check_tests(tests: Any) -> Any:
    if not isinstance(tests, dict) or not tests:
        raise ValueError("A condition gives each field its tests, like {amount: {gt: 5000}}")
    for name, operand in tests.items():
        if name not in TESTS:
            hint = (
                f"Did you mean {close}?"
                if (close := nearest(name[:60], TESTS))
                else f"The tests are {', '.join(TESTS)}"
            )
            raise SettingError(name, f"“{name[:60]}” is not a test. {hint}")
        if operand is None:
            raise SettingError(name, f"{name} needs a value. To test for a blank, write empty: true")
    return tests


def _check_clause(clause: Mapping[str, Any]) -> Mapping[str, Any]:
    if not clause:
        raise ValueError("A condition needs at least one test. Leave it out if it always holds")
    return clause


Tests = Annotated[Mapping[str, Many[Value]], BeforeValidator(check_tests)]
Clause = Annotated[Mapping[Annotated[Label, AfterValidator(_check_subject)], Tests], AfterValidator(_check_clause)]
When = Many[Clause]
TargetList = Annotated[Many[TargetText], Field(max_length=MAX_TARGETS)]
# None inherits the library's, and empty text blanks it.
OwnDescription = Text | None


def _check_count(count: Any) -> int | str:
    text = str(count).strip().lower().removesuffix(".0")
    if text in ("all", "majority"):
        return text
    if text.isdecimal() and len(text) < 9 and 1 <= int(text) <= MAX_COUNT:
        return int(text)
    raise ValueError(f"A count is a whole number from 1 to {MAX_COUNT:,}, all or majority")


def _check_after(text: str) -> str:
    return "due" if text.strip().lower() == "due" else str(read_duration(text))


def _check_rule_path(path: str) -> str:
    if path == PREVIOUS:
        raise ValueError("A rule names a STATE or STATE.OUTCOME")
    return path


class FieldSpec(Settings):
    type: Annotated[FieldType, AnyCase] = "text"
    label: Label = ""
    help: Text = ""
    required: bool = False
    at_start: bool = True
    min: Value | None = None
    max: Value | None = None
    choices: Listed[Label] = ()
    url: Text = ""


class GroupSpec(Settings):
    label: Label = ""


class ActionSpec(Settings):
    label: Label = ""
    type: Annotated[ActionType, AnyCase] | None = None
    by: TargetList = ()
    count: Annotated[int | Literal["all", "majority"], BeforeValidator(_check_count)] = 1
    not_by: TargetList = ()
    own_requests: bool = False


class ActivitySpec(Settings):
    type: Annotated[ActivityType, AnyCase]
    label: Label = ""
    to: TargetList = ()
    subject: Label = ""
    text: Text = ""
    field: Key | None = None
    value: Value | None = None
    endpoint: Label = ""


class OptionSpec(Settings):
    to: Path
    when: When = ()
    otherwise: bool = False
    then: Many[Key] = ()


def option_from_path(option: Any) -> Any:
    return {"to": option} if isinstance(option, str) else option


def _option_as_path(option: OptionSpec, write: SerializerFunctionWrapHandler) -> Any:
    return write(option) if option.when or option.otherwise or option.then else option.to


class QualifierSpec(Settings):
    label: Label = ""
    description: OwnDescription = None
    child_disabled: bool = False


def _qualifiers_as_list(qualifiers: Mapping[str, QualifierSpec], write: SerializerFunctionWrapHandler) -> Any:
    written = write(qualifiers)
    return written if any(written.values()) else list(written)


class OutcomeSpec(Settings):
    label: Label = ""
    description: OwnDescription = None
    type: Annotated[ActionType, AnyCase] | None = None
    child_disabled: bool = False
    when: When = ()
    by: TargetList = ()
    needs: Many[Key] = Field((), max_length=MAX_ACTIONS_PER_OUTCOME)
    also_by: TargetList = ()
    optional: bool = False
    after: Annotated[Label, AfterValidator(_check_after), PlainSerializer(lambda v: 0 if v == "0" else v)] | None = None
    edit: Many[Key] = ()
    require: Many[Key] = ()
    qualifiers: Annotated[Keyed[QualifierSpec], WrapSerializer(_qualifiers_as_list)] = {}
    next: Many[Annotated[OptionSpec, BeforeValidator(option_from_path), WrapSerializer(_option_as_path)]] = ()
    ends: Annotated[Ending, AnyCase] | None = None
    stays: bool = False
    then: Many[Key] = ()


class ReminderSpec(Settings):
    after: DurationText
    every: DurationText | None = None
    run: Many[Key] = ()


class StateSpec(Settings):
    kind: Annotated[Kind, AnyCase] = "normal"
    label: Label = ""
    description: OwnDescription = None
    phase: Label = ""
    child_disabled: bool = False
    by: TargetList = ()
    edit: Many[Key] = ()
    due_in: DurationText | None = None
    reminders: Listed[ReminderSpec] = ()
    on_enter: Many[Key] = ()
    outcomes: Annotated[Keyed[OutcomeSpec], _at_most(MAX_OUTCOMES, "state", "outcomes")] = {}


RulePath = Annotated[Path, AfterValidator(_check_rule_path)]


class RuleSpec(Settings):
    reach: RulePath | None = None
    only_after: RulePath | None = None
    never: RulePath | None = None
    when: When = ()

    @model_validator(mode="after")
    def _one_of_two_shapes(self) -> Self:
        named = (bool(self.reach), bool(self.only_after), bool(self.never))
        if named not in ((True, True, False), (False, False, True)):
            raise ValueError("A rule has either reach and only_after, or never")
        return self


def _check_reason(text: str) -> str:
    if not text.strip():
        raise ValueError("Say why this is meant")
    return text


class IntendedSpec(Settings):
    """A finding that the owner means. Without `about`, it stands for all of that code at that place."""

    finding: Annotated[Intendable, AnyCase]
    at: Label = ""
    about: Many[Label] = ()
    why: Annotated[Text, AfterValidator(_check_reason)]


class ProcessSpec(Settings):
    label: Label = ""
    description: Text = ""
    started_by: TargetList = Field(("anyone",), min_length=1)
    visible_to: TargetList = ()
    own_requests: bool = False
    calendar: CalendarSpec = CalendarSpec()
    fields: Keyed[FieldSpec] = {}
    groups: Keyed[GroupSpec] = {}
    actions: Keyed[ActionSpec] = {}
    activities: Keyed[ActivitySpec] = {}
    states: Annotated[Keyed[StateSpec], _at_most(MAX_STATES, "process", "states")]
    everywhere: Annotated[Keyed[OutcomeSpec], _at_most(MAX_EVERYWHERE, "process", "outcomes for every state")] = {}
    rules: Listed[RuleSpec] = ()
    intended: Listed[IntendedSpec] = ()
    test_people: Named[TestPerson] = {}
    scenarios: Mapping[Label, Listed[Step]] = {}

    @field_validator("states")
    @classmethod
    def _no_reserved_states(cls, states: Mapping[str, StateSpec]) -> Mapping[str, StateSpec]:
        refuse_reserved(states, RESERVED_STATE_KEYS, "state")
        return states

    @field_validator("fields")
    @classmethod
    def _no_reserved_fields(cls, fields: Mapping[str, FieldSpec]) -> Mapping[str, FieldSpec]:
        refuse_reserved(fields, RESERVED_FIELD_KEYS, "field")
        return fields
