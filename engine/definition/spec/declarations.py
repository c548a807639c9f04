"""What a setting's declaration says: `due_in: Annotated[DueIn, Setting(say("Due in"), Topic.DEADLINES)]`.

The schema, the change list, references, renaming, the notes of an export and the labels of forms follow from it.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import Enum, StrEnum
from functools import cache
from typing import Any, NamedTuple, get_args

from pydantic import BaseModel, GetJsonSchemaHandler

from engine.definition.keys import label_from_key
from engine.messages import say


class Holds(StrEnum):
    """Marks a type with what its values are. That says what they name, and how they read."""

    FIELD = "field"
    GROUP = "group"
    ACTION = "action"
    ACTIVITY = "activity"
    STATE = "state"
    OUTCOME = "outcome"  # without its state, as a test names it
    PATH = "path"
    OPTION = "option"  # a path within its own level
    TRACK = "track"
    TRACKS = "tracks"  # their settings
    PIECE = "piece"
    PLACE = "place"
    REQUIREMENT = "requirement"  # a field, a note or a qualifier
    IN_ORDER = "in_order"  # this and the next three are lists of targets
    ANY_OF = "any_of"
    ALL_OF = "all_of"
    NONE_OF = "none_of"
    CONDITION = "condition"
    CALCULATION = "calculation"
    COLUMNS = "columns"
    PLACEHOLDERS = "placeholders"
    DURATION = "duration"
    TIMER = "timer"


class Topic(Enum):
    """What an export calls the settings that it leaves out. Every format holds the outline."""

    OUTLINE = say("states and outcomes")
    CONDITIONS = say("conditions")
    TIMERS = say("timers")
    NAMING = say("numbering and titles")
    DEADLINES = say("due times and reminders")
    AGREEMENT = say("how many must agree and who may not")
    TRACKS = say("tracks")
    LINES = say("approval lines")
    MEMBERS_PER = say("the fields that a group’s members go by")
    OPTIONAL = say("which outcomes are optional")
    REQUIREMENTS = say("what a decision requires")
    QUALIFIERS = say("qualifiers")
    FIELDS = say("fields")
    ACTIVITIES = say("emails and other activities")
    DESCRIPTIONS = say("descriptions")
    PHASES = say("phases")
    BUTTONS = say("button styles")
    ACCESS = say("who may start and see requests")
    CALENDAR = say("the calendar")
    RULES = say("rules")
    INTENDED = say("intended findings")
    TEST_PEOPLE = say("test people")
    TESTS = say("tests")


@dataclass(frozen=True, eq=False)
class Setting:
    """Without a topic, an export that leaves it out names it by its label. `choices` words the values of a Literal."""

    label: str
    topic: Topic | None = None
    choices: Mapping[str, str] = field(default_factory=dict)

    def __get_pydantic_json_schema__(self, schema: Any, describe: GetJsonSchemaHandler) -> dict[str, Any]:
        return {**describe(schema), "description": str.__str__(self.label)}


class Declared(NamedTuple):
    label: str
    topic: Topic | None
    choices: Mapping[str, str]
    default: Any
    holds: Holds | None
    model: type[BaseModel] | None  # of the settings within it


@cache
def declared(model: type[BaseModel]) -> dict[str, Declared]:
    """Each setting of a model, by its name."""
    found = {}
    for name, info in model.model_fields.items():
        marks = list(_within(info.rebuild_annotation()))
        setting = next((each for each in marks if isinstance(each, Setting)), None) or Setting(label_from_key(name))
        holds = next((each for each in marks if isinstance(each, Holds)), None)
        inner = next((each for each in marks if isinstance(each, type) and issubclass(each, BaseModel)), None)
        found[name] = Declared(setting.label, setting.topic, setting.choices, info.default, holds, inner)
    return found


def _within(annotation: Any) -> Iterator[Any]:
    yield annotation
    for argument in get_args(annotation):
        yield from _within(argument)
