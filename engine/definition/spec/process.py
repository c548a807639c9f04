"""A process as its file says it. Each state, outcome and qualifier here is a context on a library item."""

from collections.abc import Callable, Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    PlainSerializer,
    SerializationInfo,
    SerializerFunctionWrapHandler,
    WrapSerializer,
    model_serializer,
    model_validator,
)

from engine.definition.fields import FIELD_TYPES, ColumnTypeName, FieldTypeName
from engine.definition.fields.number import MAX_DECIMALS
from engine.definition.fields.table import MAX_COLUMNS
from engine.definition.keys import PREVIOUS, RESERVED_FIELD_KEYS, fold
from engine.definition.paths import MAX_DEPTH
from engine.definition.spec.calculation import CalculationSpec
from engine.definition.spec.declarations import Holds, Setting, Topic
from engine.definition.spec.library import NO_RESERVED_STATES, refusing_reserved
from engine.definition.spec.scenario import Step, TestPerson
from engine.definition.spec.settings import (
    BY_SHAPE,
    COMPOUND,
    DESCRIPTION,
    SCALAR,
    ActivityKey,
    AnyCase,
    ContextSettings,
    DurationText,
    FieldKey,
    Given,
    Key,
    Keyed,
    KeyPath,
    Label,
    Listed,
    Many,
    Name,
    Named,
    OptionPath,
    Path,
    SettingError,
    Settings,
    TargetText,
    Text,
    Value,
)
from engine.definition.spec.when import When
from engine.definition.time.calendar import CalendarSpec
from engine.definition.time.due_dates import DueIn
from engine.definition.time.durations import read_duration
from engine.messages import say, say_in, say_number

MAX_STATES = 5_000
MAX_OUTCOMES = 1_000  # of one state
MAX_EVERYWHERE = 100  # Every state gets each of them.
MAX_TRACKS = 50  # of one state
MAX_COUNT = 10_000
MAX_ACTIONS_PER_OUTCOME = 100
MAX_TARGETS = 200
MAX_PER = 2

Ending = Literal["complete", "denied", "cancelled"]
Kind = Literal["start", "normal", "complete", "denied", "cancelled"]
ActionType = Literal["approve", "deny", "cancel", "restart", "resolve"]
ActivityType = Literal["email", "note", "add_stakeholders", "remove_stakeholders", "set_field", "webhook"]
Intendable = Literal["condition_overlap", "bypass_by_edit", "not_proved"]

CLOSING_KINDS = ("complete", "denied", "cancelled")
KIND_WORDS = {
    "start": say_in("kind", "start"),
    "normal": say_in("kind", "normal"),
    "complete": say_in("kind", "complete"),
    "denied": say_in("kind", "denied"),
    "cancelled": say_in("kind", "cancelled"),
}
FIELD_TYPE_WORDS = {name: each.type_label for name, each in FIELD_TYPES.items()}
ACTION_TYPE_WORDS = {
    "approve": say("approve"),
    "deny": say("deny"),
    "cancel": say("cancel"),
    "restart": say("restart"),
    "resolve": say("resolve"),
}
ACTIVITY_TYPE_WORDS = {
    "email": say("email"),
    "note": say("note"),
    "add_stakeholders": say("add stakeholders"),
    "remove_stakeholders": say("remove stakeholders"),
    "set_field": say("set field"),
    "webhook": say("webhook"),
}
# For each type of activity: the settings that it reads, of which it cannot do without the first.
ACTIVITY_SETTINGS: dict[ActivityType, tuple[str, ...]] = {
    "email": ("to", "subject", "text"),
    "note": ("text",),
    "add_stakeholders": ("to",),
    "remove_stakeholders": ("to",),
    "set_field": ("field", "value"),
    "webhook": ("endpoint", "fields"),
}


def _at_most(limit: int, complaint: Callable[..., str]) -> BeforeValidator:
    def check(given: Any) -> Any:
        if isinstance(given, dict | list) and len(given) > limit:
            raise ValueError(complaint(n=say_number(len(given)), most=say_number(limit)))
        return given

    return BeforeValidator(check)


_Targets = Annotated[Many[TargetText], Field(max_length=MAX_TARGETS)]
AnyOf = Annotated[_Targets, Holds.ANY_OF]
AllOf = Annotated[_Targets, Holds.ALL_OF]
NoneOf = Annotated[_Targets, Holds.NONE_OF]

# Settings that several parts have. A description of None inherits the library's, and empty text blanks it.
OwnDescription = Annotated[Text | None, DESCRIPTION]
Disabled = Annotated[bool, Setting(say("Disabled"), Topic.OUTLINE)]
DecidedBy = Annotated[AnyOf, Setting(say("Decided by"), Topic.OUTLINE)]
MayChange = Annotated[Many[FieldKey], Setting(say("May change"), Topic.FIELDS)]
OwnRequests = Annotated[bool, Setting(say("People may decide their own requests"), Topic.AGREEMENT)]
Button = Annotated[ActionType | None, AnyCase, Setting(say("Button"), Topic.BUTTONS, ACTION_TYPE_WORDS)]


def _check_count(count: Any) -> int | str:
    text = str(count).strip().lower().removesuffix(".0")
    if text in ("all", "majority"):
        return text
    if text.isdecimal() and len(text) < 9 and 1 <= int(text) <= MAX_COUNT:
        return int(text)
    raise ValueError(say("A count is a whole number from 1 to %(most)s, all or majority.", most=say_number(MAX_COUNT)))


def _check_after(text: str) -> str:
    return "due" if text.strip().lower() == "due" else str(read_duration(text))


def _check_rule_path(path: str) -> str:
    if path == PREVIOUS:
        raise ValueError(say("A rule names a STATE or STATE.OUTCOME."))
    return path


Count = Annotated[int | Literal["all", "majority"], BeforeValidator(_check_count)]
Timer = Annotated[Label, AfterValidator(_check_after), PlainSerializer(lambda v: 0 if v == "0" else v), Holds.TIMER]
RulePath = Annotated[Path, AfterValidator(_check_rule_path)]


class FieldBound(Settings):
    field: Annotated[FieldKey, Setting(say("Field"))]


_FEW_COLUMNS = _at_most(MAX_COLUMNS, lambda **n: say("This table has %(n)s columns, and the limit is %(most)s.", **n))
Bound = Annotated[Annotated[Value, SCALAR] | Annotated[FieldBound, COMPOUND], BY_SHAPE]
Required = Annotated[Annotated[bool, SCALAR] | Annotated[When, COMPOUND], BY_SHAPE]


def _check_decimals(given: Any) -> int:
    if (text := str(given).strip()).isdecimal() and len(text) < 9 and int(text) <= MAX_DECIMALS:
        return int(text)
    raise ValueError(say("Decimals are a whole number from 0 to %(most)s.", most=MAX_DECIMALS))


class ColumnSpec(Settings):
    type: Annotated[ColumnTypeName, AnyCase, Setting(say("Type"), choices=FIELD_TYPE_WORDS)] = "text"
    label: Name = ""
    help: Annotated[Text, Setting(say("Help"))] = ""
    required: Annotated[Required, Setting(say("Required"))] = False
    multiple: Annotated[bool, Setting(say("Takes several"))] = False
    min: Annotated[Bound | None, Setting(say("At least"))] = None
    max: Annotated[Bound | None, Setting(say("At most"))] = None
    choices: Annotated[Listed[Label], Setting(say("Choices"))] = ()
    url: Annotated[Text, Setting(say("Address"))] = ""
    unit: Annotated[Label, Setting(say("Unit"))] = ""
    decimals: Annotated[Annotated[int, BeforeValidator(_check_decimals)] | None, Setting(say("Decimals"))] = None
    default: Annotated[Given | None, Setting(say("Default"))] = None
    computed: Annotated[Annotated[CalculationSpec, Holds.CALCULATION] | None, Setting(say("Calculation"))] = None
    section: Annotated[Label, Setting(say("Section"))] = ""


class FieldSpec(ColumnSpec):
    type: Annotated[FieldTypeName, AnyCase, Setting(say("Type"), choices=FIELD_TYPE_WORDS)] = "text"
    at_start: Annotated[bool, Setting(say("Asked at the start"))] = True
    shown_when: Annotated[When, Setting(say("Shown only if"))] = ()
    visible_to: Annotated[AllOf, Setting(say("Visible only to"))] = ()
    columns: Annotated[Annotated[Keyed[ColumnSpec], Holds.COLUMNS], _FEW_COLUMNS, Setting(say("Columns"))] = {}


_FEW_PER = _at_most(MAX_PER, lambda **n: say("A group is kept per %(most)s fields at most, not %(n)s.", **n))


class GroupSpec(Settings):
    label: Name = ""
    per: Annotated[Many[FieldKey], _FEW_PER, Setting(say("Members per"), Topic.MEMBERS_PER)] = ()


class ActionSpec(Settings):
    label: Name = ""
    type: Button = None
    by: DecidedBy = ()
    count: Annotated[Count, Setting(say("People needed"), Topic.AGREEMENT)] = 1
    not_by: Annotated[NoneOf, Setting(say("Never by"), Topic.AGREEMENT)] = ()
    own_requests: OwnRequests = False


class ActivitySpec(Settings):
    type: Annotated[ActivityType, AnyCase, Setting(say("Type"), choices=ACTIVITY_TYPE_WORDS)]
    label: Name = ""
    to: Annotated[AllOf, Setting(say("To"))] = ()
    subject: Annotated[Label, Holds.PLACEHOLDERS, Setting(say("Subject"))] = ""
    text: Annotated[Text, Holds.PLACEHOLDERS, Setting(say_in("of a message", "Text"))] = ""
    field: Annotated[FieldKey | None, Setting(say("Field"))] = None
    value: Annotated[Value | None, Holds.PLACEHOLDERS, Setting(say("Value"))] = None
    endpoint: Annotated[Label, Setting(say("Endpoint"))] = ""
    fields: Annotated[Many[FieldKey], Setting(say("Restricted fields that it carries"))] = ()


class OptionSpec(Settings):
    to: Annotated[OptionPath, Setting(say("Next state"), Topic.OUTLINE)]
    when: Annotated[When, Setting(say("Only if"), Topic.CONDITIONS)] = ()
    otherwise: Annotated[bool, Setting(say("Only if no other option holds"), Topic.CONDITIONS)] = False
    then: Annotated[Many[ActivityKey], Setting(say("On the way, run"), Topic.ACTIVITIES)] = ()


def option_from_path(option: Any) -> Any:
    return {"to": option} if isinstance(option, str) else option


def _option_as_path(option: OptionSpec, write: SerializerFunctionWrapHandler) -> Any:
    return write(option) if sum(map(bool, vars(option).values())) > 1 else option.to


class QualifierSpec(Settings):
    label: Name = ""
    description: OwnDescription = None
    child_disabled: Disabled = False


def _qualifiers_as_list(qualifiers: Mapping[str, QualifierSpec], write: SerializerFunctionWrapHandler) -> Any:
    written = write(qualifiers)
    return written if any(written.values()) else list(written)


Options = Many[Annotated[OptionSpec, BeforeValidator(option_from_path), WrapSerializer(_option_as_path)]]
Qualifiers = Annotated[Keyed[QualifierSpec], WrapSerializer(_qualifiers_as_list)]
Actions = Annotated[Many[Annotated[KeyPath, Holds.ACTION]], Field(max_length=MAX_ACTIONS_PER_OUTCOME)]


class OutcomeSpec(ContextSettings):
    label: Name = ""
    description: OwnDescription = None
    type: Button = None
    child_disabled: Disabled = False
    when: Annotated[When, Setting(say("Offered only if"), Topic.CONDITIONS)] = ()
    by: DecidedBy = ()
    needs: Annotated[Actions, Setting(say("Needs"), Topic.OUTLINE)] = ()
    also_by: Annotated[AnyOf, Setting(say("Also decided alone by"), Topic.AGREEMENT)] = ()
    optional: Annotated[bool, Setting(say("Nobody is waited for"), Topic.OPTIONAL)] = False
    after: Annotated[Timer | None, Setting(say("Taken automatically"), Topic.TIMERS)] = None
    edit: MayChange = ()
    require: Annotated[Many[Annotated[Key, Holds.REQUIREMENT]], Setting(say("Requires"), Topic.REQUIREMENTS)] = ()
    qualifiers: Annotated[Qualifiers, Setting(say("Qualifiers"), Topic.QUALIFIERS)] = {}
    next: Annotated[Options, Setting(say("Leads to"), Topic.OUTLINE)] = ()
    ends: Annotated[Ending | None, AnyCase, Setting(say("Ends as"), Topic.OUTLINE, KIND_WORDS)] = None
    stays: Annotated[bool, Setting(say("Stays"), Topic.OUTLINE)] = False
    then: Annotated[Many[ActivityKey], Setting(say("Afterwards"), Topic.ACTIVITIES)] = ()


class ReminderSpec(Settings):
    after: Annotated[DurationText | None, Setting(say("First after"))] = None
    before_due: Annotated[DurationText | None, Setting(say("Before it is due"))] = None
    every: Annotated[DurationText | None, Setting(say("Then every"))] = None
    run: Annotated[Many[ActivityKey], Setting(say("Run"))] = ()

    @model_validator(mode="after")
    def _has_a_time(self) -> Self:
        if not (self.after or self.before_due):
            raise ValueError(say("A reminder needs after or before_due."))
        return self


_FEW_OUTCOMES = _at_most(
    MAX_OUTCOMES, lambda **n: say("This state has %(n)s outcomes, and the limit is %(most)s.", **n)
)


_FEW_TRACKS = _at_most(MAX_TRACKS, lambda **n: say("This state has %(n)s tracks, and the limit is %(most)s.", **n))


class StateSpec(ContextSettings):
    kind: Annotated[Kind, AnyCase, Setting(say("Kind"), Topic.OUTLINE, KIND_WORDS)] = "normal"
    label: Name = ""
    description: OwnDescription = None
    phase: Annotated[Label, Setting(say("Phase"), Topic.PHASES)] = ""
    child_disabled: Disabled = False
    line: Annotated[_Targets, Holds.IN_ORDER, Setting(say("Approval line"), Topic.LINES)] = ()
    by: DecidedBy = ()
    edit: MayChange = ()
    due_in: Annotated[DueIn | None, Setting(say("Due in"), Topic.DEADLINES)] = None
    reminders: Annotated[Listed[ReminderSpec], Setting(say("Reminders"), Topic.DEADLINES)] = ()
    on_enter: Annotated[Many[ActivityKey], Setting(say("On arrival"), Topic.ACTIVITIES)] = ()
    tracks: Annotated["Tracks", _FEW_TRACKS, Setting(say("Tracks"), Topic.TRACKS)] = {}
    outcomes: Annotated[Keyed[OutcomeSpec], _FEW_OUTCOMES, Setting(say("Outcomes"), Topic.OUTLINE)] = {}


class RuleSpec(Settings):
    reach: Annotated[RulePath | None, Setting(say("Reach"))] = None
    only_after: Annotated[RulePath | None, Setting(say("Only after"))] = None
    never: Annotated[RulePath | None, Setting(say("Never reach"))] = None
    when: Annotated[When, Setting(say_in("condition", "When"))] = ()

    @model_validator(mode="after")
    def _one_of_two_shapes(self) -> Self:
        named = (bool(self.reach), bool(self.only_after), bool(self.never))
        if named not in ((True, True, False), (False, False, True)):
            raise ValueError(say("A rule has either reach and only_after, or never."))
        return self


def _check_why(text: str) -> str:
    if not text.strip():
        raise ValueError(say("Say why this is meant."))
    return text


class IntendedSpec(Settings):
    """A finding that the owner means. Without `about`, it stands for all of that code at that place."""

    finding: Annotated[Intendable, AnyCase, Setting(say("Finding"))]
    at: Annotated[Label, Holds.PLACE, Setting(say("Place"))] = ""
    about: Annotated[Many[Annotated[Label, Holds.PLACE]], Setting(say("About"))] = ()
    why: Annotated[Text, AfterValidator(_check_why), Setting(say("Why"))]


def _too_many_states(**numbers: str) -> str:
    return say("This process has %(n)s states, and the limit is %(most)s.", **numbers)


def _check_track_keys(states: Mapping[str, StateSpec]) -> Mapping[str, StateSpec]:
    holders: dict[str, str] = {}
    for key, name in ((key, name) for key, state in states.items() for name in state.tracks):
        if (first := holders.setdefault(fold(name), key)) != key:
            raise SettingError(key, say("%(a)s has a track %(key)s too. Choose another key.", a=first, key=name))
    return states


def _check_nesting(states: Mapping[str, StateSpec]) -> Mapping[str, StateSpec]:
    count, level = 0, list(states.values())
    for _ in range(MAX_DEPTH):
        count += len(level)
        level = [inner for state in level for track in state.tracks.values() for inner in track.states.values()]
    if any(state.tracks for state in level):
        raise ValueError(say("Tracks are nested more than %(most)s deep.", most=MAX_DEPTH))
    if (count := count + len(level)) > MAX_STATES:
        raise ValueError(_too_many_states(n=say_number(count), most=say_number(MAX_STATES)))
    return states


_FEW_EVERYWHERE = _at_most(
    MAX_EVERYWHERE, lambda **n: say("This process has %(n)s outcomes for every state, and the limit is %(most)s.", **n)
)
Fields = Annotated[Keyed[FieldSpec], refusing_reserved(RESERVED_FIELD_KEYS)]
Everywhere = Annotated[Keyed[OutcomeSpec], _FEW_EVERYWHERE]
States = Annotated[
    Keyed[StateSpec], _at_most(MAX_STATES, _too_many_states), NO_RESERVED_STATES, AfterValidator(_check_track_keys)
]


class TrackSpec(ContextSettings):
    """Beside `uses`, its states and `everywhere` are a context: only the settings that they give count."""

    label: Name = ""
    child_disabled: Disabled = False
    when: Annotated[When, Setting(say("Starts only if"), Topic.CONDITIONS)] = ()
    uses: Annotated[Annotated[Key, Holds.PIECE] | None, Setting(say("Shared piece"), Topic.TRACKS)] = None
    states: Annotated[States, Setting(say("States"), Topic.OUTLINE)] = {}
    everywhere: Annotated[Everywhere, Setting(say("Outcomes everywhere"), Topic.OUTLINE)] = {}

    @model_serializer(mode="wrap")
    def _with_given_defaults(self, write: SerializerFunctionWrapHandler, info: SerializationInfo) -> Any:
        written = write(self)
        for name in ("states", "everywhere") if self.uses else ():
            if name in written:
                parts = getattr(self, name).items()
                written[name] = {key: part.model_dump(mode=info.mode, exclude_unset=True) for key, part in parts}
        return written


Tracks = Annotated[Keyed[TrackSpec], Holds.TRACKS]
StateSpec.model_rebuild()
TrackSpec.model_rebuild()


class ProcessSpec(Settings):
    label: Name = ""
    description: Annotated[Text, DESCRIPTION] = ""
    started_by: Annotated[AnyOf, Field(min_length=1), Setting(say("Started by"), Topic.ACCESS)] = ("anyone",)
    visible_to: Annotated[AllOf, Setting(say("Also visible to"), Topic.ACCESS)] = ()
    own_requests: OwnRequests = False
    numbering: Annotated[Label, Setting(say("Numbering"), Topic.NAMING)] = ""
    title: Annotated[Label, Holds.PLACEHOLDERS, Setting(say("Title"), Topic.NAMING)] = ""
    calendar: Annotated[CalendarSpec, Setting(say("Calendar"), Topic.CALENDAR)] = CalendarSpec()
    fields: Annotated[Fields, Setting(say("Fields"), Topic.FIELDS)] = {}
    groups: Annotated[Keyed[GroupSpec], Setting(say("Groups"), Topic.OUTLINE)] = {}
    actions: Annotated[Keyed[ActionSpec], Setting(say("Actions"), Topic.OUTLINE)] = {}
    activities: Annotated[Keyed[ActivitySpec], Setting(say("Activities"), Topic.ACTIVITIES)] = {}
    states: Annotated[States, AfterValidator(_check_nesting), Setting(say("States"), Topic.OUTLINE)]
    everywhere: Annotated[Everywhere, Setting(say("Outcomes everywhere"), Topic.OUTLINE)] = {}
    rules: Annotated[Listed[RuleSpec], Setting(say("Rules"), Topic.RULES)] = ()
    intended: Annotated[Listed[IntendedSpec], Setting(say("Accepted findings"), Topic.INTENDED)] = ()
    test_people: Annotated[Named[TestPerson], Setting(say("Test people"), Topic.TEST_PEOPLE)] = {}
    scenarios: Annotated[Mapping[Label, Listed[Step]], Setting(say("Tests"), Topic.TESTS)] = {}
