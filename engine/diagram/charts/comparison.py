"""Two designs in one diagram."""

from collections.abc import Callable, Mapping
from typing import TypeVar

from engine.definition.changes.beside import outcome_in_force
from engine.definition.changes.designs import Change
from engine.definition.design import Design
from engine.definition.keys import KeyMap, fold
from engine.definition.spec.library import GrowingLibrary
from engine.definition.spec.places import part_at, places_in_levels
from engine.definition.spec.process import OutcomeSpec, ProcessSpec, StateSpec, TrackSpec
from engine.diagram.overlay import Mark, transition_key

T = TypeVar("T")
Level = TypeVar("Level", ProcessSpec, TrackSpec)

_DRAWN = ("state", "outcome", "track")


def combined(before: Design, after: Design) -> Design:
    """The later design, with the states, tracks, outcomes and options that it removed put back to be drawn."""
    library = GrowingLibrary(after.library)
    for place in (place for place in places_in_levels(before.process.spec) if place.kind != "track"):
        library.ensure(place.level, place.own_key, before.library.item(place.level, place.own_key))
    return Design(after.key, _level(before.process.spec, after.process.spec), library.frozen())


def _both(before: Mapping[str, T], after: Mapping[str, T], combine: Callable[[T, T], T]) -> KeyMap[T]:
    kept = {key: combine(before[key], part) if key in before else part for key, part in after.items()}
    return KeyMap({**kept, **{key: part for key, part in before.items() if key not in after}})


def _level(before: Level, after: Level) -> Level:
    held = {key: name for name, state in after.states.items() for key in state.tracks}

    def comparable(name: str, state: StateSpec) -> StateSpec:
        """Without a track that has moved to another holder, or a switch whose removal offers an outcome again."""
        tracks = {key: track for key, track in state.tracks.items() if held.get(key, name) == name}
        own = after.states[name].outcomes if name in after.states else ()
        outcomes = {
            key: outcome
            for key, outcome in state.outcomes.items()
            if key in own or not (outcome.child_disabled and key in after.everywhere)
        }
        return state.model_copy(update={"tracks": KeyMap(tracks), "outcomes": KeyMap(outcomes)})

    states = _both({name: comparable(name, state) for name, state in before.states.items()}, after.states, _state)
    return after.model_copy(
        update={"states": states, "everywhere": _both(before.everywhere, after.everywhere, _outcome)}
    )


def _state(before: StateSpec, after: StateSpec) -> StateSpec:
    outcomes, tracks = _both(before.outcomes, after.outcomes, _outcome), _both(before.tracks, after.tracks, _level)
    return after.model_copy(update={"outcomes": outcomes, "tracks": tracks})


def _outcome(before: OutcomeSpec, after: OutcomeSpec) -> OutcomeSpec:
    kept = {fold(option.to) for option in after.next}
    gone = tuple(option for option in before.next if fold(option.to) not in kept)
    return after.model_copy(update={"next": after.next + gone}) if after.next and gone else after


def change_marks(before: Design, after: Design, changes: list[Change]) -> dict[str, Mark]:
    marks: dict[str, Mark] = {}
    for change in (change for change in changes if change.place.kind in _DRAWN):
        place = change.place
        is_amended = place.kind == "outcome" and all(part_at(each.process.spec, place) for each in (before, after))
        old, new = (is_amended and outcome_in_force(design.process, place) for design in (before, after))
        if old and new and new.options:
            was, now = ({option.path for option in outcome.options} for outcome in (old, new))
            marks |= {transition_key(place, path): "added" if path in now else "removed" for path in was ^ now}
            if was != now:
                continue
        marks[str(place)] = change.effect
    remaining = set(places_in_levels(after.process.spec))
    for place in places_in_levels(before.process.spec):
        if place.parent.section and place.parent not in remaining:  # It went with its state or track.
            marks[str(place)] = "removed"
    return marks
