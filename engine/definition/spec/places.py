"""A place names one editable part of a process: `REVIEW`, `IT/ORDER.ORDERED`, `track:IT`, `field:amount`."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from engine.definition.keys import MAX_KEY_LENGTH, KeyMap, is_key, is_person_name
from engine.definition.paths import TOP, is_path, key_of, path_in, track_of
from engine.definition.spec.levels import all_states, holder_of, level_at, levels, state_at, with_level, with_state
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
INNER_PARTS = {
    "process": (*SECTIONS.values(), "intended"),
    "state": ("outcomes", "tracks"),
    "track": ("states", "everywhere"),
}
# The sections that every level has. Their keys are paths.
_OF_LEVELS = ("state", "everywhere", "track")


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
            return cls(section, key) if section in SECTIONS or section == "track" else cls()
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
        if self.outcome is not None:
            return self.outcome
        return key_of(self.key) if self.section in _OF_LEVELS else self.key

    @property
    def track(self) -> str:
        """The level that it stands in."""
        return track_of(self.key) if self.section in _OF_LEVELS else TOP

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
        keys = (key_of(self.key) if self.track else self.key, self.outcome)
        in_a_level = not self.track or is_path(self.track)
        return in_a_level and all(spelled(key) and len(key) <= MAX_KEY_LENGTH for key in keys if key)

    @property
    def parent(self) -> "Place":
        """An outcome's state, or else its level."""
        if self.outcome is not None:
            return Place(self.section, self.key)
        return Place("track", self.track) if self.track else Place()

    def named(self, key: str) -> "Place":
        """The place of the sibling with this key."""
        return self._replace(key=path_in(self.track, key)) if self.outcome is None else self._replace(outcome=key)


def siblings(process: ProcessSpec, place: Place) -> Mapping[str, Any]:
    """The parts among which a place stands. Rules have no keys, so they go by number.

    A track's are those of its holder, so one that is yet to be added has none.
    """
    if place.outcome is not None:
        state = state_at(process, place.key)
        return state.outcomes if state else {}
    if place.section == "track":
        state = state_at(process, holder_of(process, place.key) or "")
        return state.tracks if state else {}
    parts = getattr(level_at(process, place.track), SECTIONS[place.section], {})
    return {str(number): rule for number, rule in enumerate(parts, 1)} if place.section == "rule" else parts


def places_in_levels(process: ProcessSpec) -> Iterator[Place]:
    """Of every state, outcome and track, with the outcomes under `everywhere` last."""
    for path, state in all_states(process):
        yield Place("state", path)
        yield from (Place("state", path, key) for key in state.outcomes)
        yield from (Place("track", path_in(track_of(path), key)) for key in state.tracks)
    for path, level in levels(process):
        yield from (Place("everywhere", path_in(path, key)) for key in level.everywhere)


def part_at(process: ProcessSpec, place: Place) -> Any:
    return siblings(process, place).get(place.own_key) if place.section else process


def with_siblings(process: ProcessSpec, place: Place, parts: Mapping[str, Any]) -> ProcessSpec:
    if place.outcome is not None:
        return with_state(process, place.key, {"outcomes": KeyMap(parts)})
    if place.section == "track":
        return with_state(process, holder_of(process, place.key) or "", {"tracks": KeyMap(parts)})
    section: Sequence[Any] | KeyMap[Any] = tuple(parts.values()) if place.section == "rule" else KeyMap(parts)
    return with_level(process, place.track, {SECTIONS[place.section]: section})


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
