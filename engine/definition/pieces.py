"""Putting shared pieces into the tracks that use them, each under its track's context."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

from engine.definition.keys import KeyMap, fold
from engine.definition.paths import MAX_DEPTH, TOP, path_in
from engine.definition.spec.levels import LevelSpec, all_states, levels, pieces_named
from engine.definition.spec.places import Place
from engine.definition.spec.process import MAX_STATES, OutcomeSpec, ProcessSpec, StateSpec, TrackSpec
from engine.definition.spec.references import Word, renamed
from engine.definition.targets.target import Problem
from engine.messages import say, say_number

Pieces = Mapping[str, ProcessSpec]
Part = TypeVar("Part", StateSpec, OutcomeSpec, TrackSpec)

# A context that gives one setting of a group replaces them all.
TOGETHER = (("by", "needs"), ("next", "ends", "stays"))
_NESTED = ("outcomes", "tracks", "states", "everywhere")
_PIECES_OWN = ("state", "everywhere", "track", "action", "activity")


class Fault(NamedTuple):
    track: str
    problem: Problem


@dataclass
class Expansion:
    """`spec` uses no piece. Their actions and activities go by their paths in it, and their rules follow its own."""

    spec: ProcessSpec
    uses: dict[str, str] = field(default_factory=dict)  # the key of each track's piece
    inherited: set[Place] = field(default_factory=set)  # the parts that a piece brought
    faults: list[Fault] = field(default_factory=list)


def expand(key: str, spec: ProcessSpec, pieces: Pieces) -> Expansion:
    if not any(pieces_named(spec)):
        return Expansion(spec)
    return _Expander(spec, pieces).process(key)


class _Expander:
    def __init__(self, spec: ProcessSpec, pieces: Pieces) -> None:
        self._result = Expansion(spec)
        self._pieces = KeyMap(pieces)
        self._room = MAX_STATES - sum(1 for _ in all_states(spec))
        self._brought: dict[str, Any] = {"actions": {}, "activities": {}, "rules": [], "intended": []}

    def process(self, key: str) -> Expansion:
        result, brought = self._result, self._brought
        spec = result.spec
        whole = {
            "states": self._states(spec, TOP, (fold(key),)),
            "actions": KeyMap({**spec.actions, **brought["actions"]}),
            "activities": KeyMap({**spec.activities, **brought["activities"]}),
            "rules": (*spec.rules, *brought["rules"]),
            "intended": (*spec.intended, *brought["intended"]),
        }
        result.spec = spec.model_copy(update=whole)
        return result

    def _fault(self, track: str, message: str, fix: str) -> None:
        self._result.faults.append(Fault(track, Problem(message, fix)))

    def _states(self, level: LevelSpec, path: str, users: tuple[str, ...]) -> KeyMap[StateSpec]:
        states = KeyMap(level.states)
        for key, state in level.states.items():
            if state.tracks:
                tracks = {name: self._track(each, path_in(path, name), users) for name, each in state.tracks.items()}
                states[key] = state.model_copy(update={"tracks": KeyMap(tracks)})
        return states

    def _track(self, track: TrackSpec, path: str, users: tuple[str, ...]) -> TrackSpec:
        if not track.uses:
            return track.model_copy(update={"states": self._states(track, path, users)})
        key = self._result.uses[path] = self._pieces.respell(track.uses)
        bare = track.model_copy(update={"uses": None, "states": KeyMap(), "everywhere": KeyMap()})
        piece = self._usable(key, path, users)
        if piece is None:
            return bare
        piece = renamed(piece, lambda place: _inside(path, place), without=("test_people", "scenarios"))
        filled = bare.model_copy(update={"states": piece.states, "everywhere": piece.everywhere})
        filled = self._track(filled, path, (*users, fold(key)))
        self._bring(piece, filled, path)
        return self._under(filled, track, path).model_copy(update={"uses": None})

    def _usable(self, key: str, path: str, users: tuple[str, ...]) -> ProcessSpec | None:
        piece = self._pieces.get(key)
        if fold(key) in users:
            self._fault(path, say("The piece %(key)s would use itself.", key=key), say("Choose another piece."))
        elif piece is None:
            message = say("There is no piece %(key)s.", key=key)
            self._fault(path, message, say("Publish it first, put it in the same file, or choose another."))
        elif any(path_in(path, inner).count("/") >= MAX_DEPTH for inner, _ in levels(piece) if inner):
            message = say("With the piece %(key)s, tracks are nested more than %(most)s deep.", key=key, most=MAX_DEPTH)
            self._fault(path, message, say("Use it at an outer level."))
        elif (size := sum(1 for _ in all_states(piece)) or 1) > self._room:
            most = say_number(MAX_STATES)
            message = say("With the piece %(key)s, the process has more than %(most)s states.", key=key, most=most)
            self._fault(path, message, say("Use fewer or smaller pieces."))
        else:
            self._room -= size
            return piece
        return None

    def _bring(self, piece: ProcessSpec, track: TrackSpec, path: str) -> None:
        places = self._result.inherited
        for section, name in (("action", "actions"), ("activity", "activities")):
            parts = {path_in(path, key): part for key, part in getattr(piece, name).items()}
            self._brought[name].update(parts)
            places.update(Place(section, key) for key in parts)
        self._brought["rules"] += piece.rules
        # That the piece alone is not proved says nothing of its user.
        self._brought["intended"] += (entry for entry in piece.intended if entry.at)
        for inner, level in levels(track, path):
            places.update(Place("everywhere", path_in(inner, key)) for key in level.everywhere)
            places.update([Place("track", inner)] if inner != path else [])
        for key, state in all_states(track, path):
            places.update(Place("state", key, outcome) for outcome in (None, *state.outcomes))

    def _under(self, part: Part, context: Part, track: str) -> Part:
        given = context.model_fields_set - {"uses"}
        given = given.union(*(group for group in TOGETHER if not given.isdisjoint(group))) & vars(part).keys()
        changes = {name: getattr(context, name) for name in given if name not in _NESTED}
        for name in given.intersection(_NESTED):
            changes[name] = self._each_under(getattr(part, name), getattr(context, name), track)
        return part.model_copy(update=changes)

    def _each_under(self, parts: Mapping[str, Part], contexts: Mapping[str, Part], track: str) -> KeyMap[Part]:
        known, changed = KeyMap(parts), KeyMap(parts)
        for name, context in contexts.items():
            key = known.respell(name)
            if isinstance(context, TrackSpec) and context.uses:
                message = say("Only the piece can say what its track %(key)s uses.", key=key)
                self._fault(track, message, say("Remove those settings, or add it to the piece."))
            elif key in known:
                inner = path_in(track, key) if isinstance(context, TrackSpec) else track
                changed[key] = self._under(known[key], context, inner)
            elif isinstance(context, OutcomeSpec):
                changed[key] = context
            else:
                message = say("The piece has no %(key)s, and a track can add only outcomes to it.", key=key)
                self._fault(track, message, say("Remove those settings, or add it to the piece."))
        return changed


def _inside(track: str, place: Place) -> Place:
    """Its fields and groups are those of its user."""
    is_its_own = place.section in _PIECES_OWN and not isinstance(place.key, Word)
    return place._replace(key=path_in(track, place.key)) if is_its_own else place
