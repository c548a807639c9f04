"""A place names one editable part of a process: `REVIEW`, `REVIEW.APPROVED`, `field:amount`."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from engine.definition.keys import MAX_KEY_LENGTH, KeyMap, is_key, is_person_name
from engine.definition.spec.library import Level
from engine.definition.spec.process import ProcessSpec
from engine.definition.spec.settings import MAX_LABEL_LENGTH

# The word in a place, and the process's section that it points into.
SECTIONS = {
    "state": "states",
    "everywhere": "everywhere",
    "field": "fields",
    "group": "groups",
    "action": "actions",
    "activity": "activities",
    "rule": "rules",
    "person": "test_people",
    "scenario": "scenarios",
}
# The settings that are not a part's own, since they are edited apart.
INNER_PARTS = {"process": (*SECTIONS.values(), "intended"), "state": ("outcomes",)}


class Place(NamedTuple):
    """With no section it is the process itself. With no key it is a part that is yet to be named."""

    section: str = ""
    key: str = ""
    outcome: str | None = None

    @classmethod
    def of_outcome(cls, state: str | None, outcome: str) -> "Place":
        return cls("everywhere", outcome) if state is None else cls("state", state, outcome)

    @classmethod
    def read(cls, text: str) -> "Place":
        section, colon, key = text.partition(":")
        if colon:
            return cls(section, key) if section in SECTIONS else cls()
        state, dot, outcome = text.partition(".")
        return cls("state", state, outcome if dot else None) if text else cls()

    def __str__(self) -> str:
        if self.section == "state" and self.key:
            return self.key if self.outcome is None else f"{self.key}.{self.outcome}"
        return f"{self.section}:{self.key}" if self.section else ""

    @property
    def kind(self) -> str:
        """What stands here: a process, state, outcome, field..."""
        return "outcome" if self.outcome is not None or self.section == "everywhere" else self.section or "process"

    @property
    def own_key(self) -> str:
        return self.key if self.outcome is None else self.outcome

    @property
    def is_new(self) -> bool:
        return bool(self.section) and not self.own_key

    @property
    def level(self) -> Level:
        """In the library, for a state or an outcome."""
        return "state" if self.kind == "state" else "outcome"

    @property
    def is_well_formed(self) -> bool:
        """Whether a part could stand here."""
        if self.section == "scenario":
            return "\0" not in self.key and len(self.key) <= MAX_LABEL_LENGTH
        spelled = is_person_name if self.section == "person" else is_key
        return all(spelled(key) and len(key) <= MAX_KEY_LENGTH for key in (self.key, self.outcome) if key)

    @property
    def parent(self) -> "Place":
        """An outcome's state, or else the process."""
        return Place() if self.outcome is None else Place(self.section, self.key)

    def named(self, key: str) -> "Place":
        """The place of the sibling with this key."""
        return self._replace(key=key) if self.outcome is None else self._replace(outcome=key)


def siblings(process: ProcessSpec, place: Place) -> Mapping[str, Any]:
    """The parts among which a place stands. Rules have no keys, so they go by number."""
    if place.outcome is not None:
        state = process.states.get(place.key)
        return state.outcomes if state else {}
    parts = getattr(process, SECTIONS[place.section])
    return {str(number): rule for number, rule in enumerate(parts, 1)} if place.section == "rule" else parts


def part_at(process: ProcessSpec, place: Place) -> Any:
    return siblings(process, place).get(place.own_key) if place.section else process


def with_siblings(process: ProcessSpec, place: Place, parts: Mapping[str, Any]) -> ProcessSpec:
    if place.outcome is not None:
        state = process.states[place.key].model_copy(update={"outcomes": KeyMap(parts)})
        return with_part(process, Place("state", place.key), state)
    section: Sequence[Any] | KeyMap[Any] = tuple(parts.values()) if place.section == "rule" else KeyMap(parts)
    return process.model_copy(update={SECTIONS[place.section]: section})


def with_key(process: ProcessSpec, place: Place, key: str) -> ProcessSpec:
    """The part keeps its position. What names it is left as it is."""
    parts = siblings(process, place).items()
    return with_siblings(process, place, {key if name == place.own_key else name: part for name, part in parts})


def with_part(process: ProcessSpec, place: Place, part: Any) -> ProcessSpec:
    """The process with this part put in its place, or taken out if it is None."""
    if not place.section:
        return ProcessSpec.model_construct(**vars(part))
    parts = {**siblings(process, place), place.own_key: part}
    if part is None:
        del parts[place.own_key]
    return with_siblings(process, place, parts)
