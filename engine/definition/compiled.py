"""A process ready to run: inheritance applied, references resolved, values typed. Nothing here changes once built."""

from dataclasses import dataclass
from typing import Literal

from engine.definition.conditions import Condition
from engine.definition.fields import Field
from engine.definition.form.form import Form
from engine.definition.form.readers import Readers
from engine.definition.keys import KeyMap
from engine.definition.line import Line
from engine.definition.numbering import Numbering
from engine.definition.paths import path_in
from engine.definition.pieces import Expansion, Pieces
from engine.definition.spec.library import Library
from engine.definition.spec.process import CLOSING_KINDS, ActionType, ActivityType, Ending, Kind, ProcessSpec
from engine.definition.spec.scenario import Status
from engine.definition.targets import Target
from engine.definition.time.calendar import Calendar
from engine.definition.time.due_dates import DueDate
from engine.definition.time.durations import Duration

Targets = tuple[Target, ...]


@dataclass(slots=True, eq=False)
class Action:
    """Seats that people fill. `key` is empty for the one that a plain `by` stands for."""

    key: str
    label: str
    type: ActionType | None
    count: int | Literal["all", "majority"]
    by: Targets
    not_by: Targets
    own_requests: bool
    # The same targets, split into those that name the same people for every request, and the rest.
    site_targets: tuple[Targets, Targets]
    request_by: Targets
    request_not_by: Targets


@dataclass(slots=True, eq=False)
class Activity:
    key: str
    label: str
    type: ActivityType
    to: Targets
    subject: str
    text: str
    field: Field | None
    value: str | None  # None clears the field
    endpoint: str
    fields: tuple[str, ...]  # the restricted ones that a webhook carries


@dataclass(slots=True, eq=False)
class Qualifier:
    key: str
    label: str
    description: str
    disabled: bool
    inherited: bool


@dataclass(slots=True, eq=False)
class Option:
    path: str  # with its track
    state: str | None  # None for `previous`
    preset: str | None  # as written, which need not be an ending
    when: Condition
    otherwise: bool
    then: tuple[Activity, ...]
    leads_to: Literal["enabled", "disabled", "missing"]
    passes: bool = False  # It is `next_in_line`. Its state is its own, or missing if that has no line.


@dataclass(slots=True, eq=False)
class Outcome:
    key: str
    track: str
    label: str
    description: str
    type: ActionType | None
    disabled: bool
    everywhere: bool
    when: Condition
    actions: tuple[Action, ...]  # empty if only the clock takes it
    also_by: Action | None
    awaited: bool
    after: Duration | Literal["due"] | None
    edit: frozenset[str]
    needs_note: bool
    needs_qualifier: bool
    needs_fields: tuple[str, ...]
    all_qualifiers: tuple[Qualifier, ...]
    qualifiers: KeyMap[Qualifier]  # those on offer
    options: tuple[Option, ...]
    ends: Ending | None
    stays: bool
    then: tuple[Activity, ...]
    may_pass: bool  # One of its options is `next_in_line`.

    @property
    def name(self) -> str:
        """As a command names it."""
        return path_in(self.track, self.key)

    @property
    def all_actions(self) -> tuple[Action, ...]:
        """With that of those who may decide it alone, last."""
        return (*self.actions, self.also_by) if self.also_by else self.actions

    @property
    def conditions(self) -> list[Condition]:
        """Its own and its options', where there is one."""
        of_options = [option.when for option in self.options if option.when]
        return [self.when, *of_options] if self.when else of_options

    @property
    def activities(self) -> tuple[Activity, ...]:
        """Its own and its options'."""
        return *self.then, *[activity for option in self.options for activity in option.then]

    @property
    def is_instant(self) -> bool:
        return isinstance(self.after, Duration) and not self.after.amount


@dataclass(slots=True, eq=False)
class Reminder:
    """It has one of the first two."""

    after: Duration | None
    before_due: Duration | None
    every: Duration | None
    run: tuple[Activity, ...]


@dataclass(slots=True, eq=False)
class State:
    key: str  # its path
    track: str
    label: str
    description: str
    kind: Kind
    phase: str
    disabled: bool
    edit: frozenset[str]
    due_in: Duration | None  # from the start of the visit
    due_date: DueDate | None  # in place of that
    reminders: tuple[Reminder, ...]
    on_enter: tuple[Activity, ...]
    outcomes: KeyMap[Outcome]  # its own, disabled ones too
    while_open: KeyMap[Outcome]  # what a person or the clock may take, `everywhere` included
    once_closed: KeyMap[Outcome]
    status_on_arrival: Status
    has_timers: bool
    uses_previous: bool
    line: Line | None
    tracks: tuple["Track", ...]  # those that it holds, disabled ones too

    @property
    def is_closing(self) -> bool:
        return self.kind in CLOSING_KINDS

    def ending(self, key: str | None) -> Outcome | None:
        """The enabled ending of this name, which is all that an option can preset."""
        outcome = self.outcomes.find(key) if key else None
        return outcome if outcome and outcome.ends and not outcome.disabled else None


@dataclass(slots=True, eq=False)
class Track:
    key: str  # its path
    label: str
    holder: str
    disabled: bool
    when: Condition
    uses: str | None
    states: KeyMap[State]  # its own, by path
    everywhere: KeyMap[Outcome]
    start: State | None


@dataclass(slots=True, weakref_slot=True, eq=False)
class Process:
    key: str
    label: str
    spec: ProcessSpec  # with its pieces put in
    written: ProcessSpec
    pieces: Pieces
    expansion: Expansion
    library: Library
    calendar: Calendar
    numbering: Numbering | None
    started_by: Targets
    visible_to: Targets
    fields: KeyMap[Field]
    form: Form
    restricted: dict[str, Readers]  # by folded key, the fields that not everyone sees
    groups: KeyMap[str]  # their labels
    per: dict[str, tuple[str, ...]]  # the fields of the groups that have some
    actions: KeyMap[Action]
    activities: KeyMap[Activity]
    states: KeyMap[State]  # of every level by path, disabled ones too
    tracks: KeyMap[Track]  # by path, in the order in which the clock looks through them
    everywhere: KeyMap[Outcome]  # of the top level
    starts: KeyMap[State]
    remembers_deciders_of: frozenset[str]
    has_lines: bool

    def everywhere_in(self, level: str) -> KeyMap[Outcome]:
        return self.tracks[level].everywhere if level else self.everywhere
