"""Bringing processes under a library. The library only grows, and differences become contexts."""

from collections.abc import Mapping
from typing import Any, TypeVar

from engine.definition.keys import KeyMap, fold, label_from_key
from engine.definition.paths import TOP, is_within, key_of, path_in, track_of
from engine.definition.pieces import Expansion, expand
from engine.definition.spec.document import Document
from engine.definition.spec.levels import LevelSpec
from engine.definition.spec.library import CHILD_LEVEL, LEVELS, GrowingLibrary, Level, Library
from engine.definition.spec.places import Place
from engine.definition.spec.process import OutcomeSpec, ProcessSpec, QualifierSpec, StateSpec, TrackSpec

Context = TypeVar("Context", StateSpec, OutcomeSpec, QualifierSpec, TrackSpec)


def merge(site: Library, document: Document) -> Document:
    """The document's processes over the site's library, behaving and reading as they did over their own."""
    merger = _Merger(site, document.library)
    specs = document.processes
    processes = KeyMap({key: merger.process(spec, expand(key, spec, specs)) for key, spec in specs.items()})
    return document.model_copy(update={"library": merger.library.frozen(), "processes": processes})


def completed(document: Document) -> Document:
    """The document with all that its processes list in its library, spelled one way."""
    return merge(Library(), document)


def _changed(context: Context, changes: dict[str, Any]) -> Context:
    return context.model_copy(update=changes) if changes else context


def _differs(new: Mapping[str, Any], old: Mapping[str, Any]) -> bool:
    return list(new) != list(old) or any(new[key] is not old[key] for key in new)


class _Merger:
    def __init__(self, site: Library, incoming: Library) -> None:
        self.library = GrowingLibrary(site)
        self._incoming = incoming
        if incoming is not site:
            self._add_items(site)

    def _add_items(self, site: Library) -> None:
        for level in LEVELS:
            for key in self._incoming.items_at(level):
                self._ensure(level, key)
        for level, child_level in CHILD_LEVEL.items():
            for key, item in self._incoming.items_at(level).items():
                # A new qualifier under the site's outcome would reach the site's other processes.
                inheritable = level == "state" or site.items_at(level).spelling(key) is None
                for child in item.children:
                    child = self._ensure(child_level, child)
                    if inheritable:
                        self.library.link(level, self._ensure(level, key), child)

    def _ensure(self, level: Level, key: str) -> str:
        return self.library.ensure(level, key, self._incoming.items_at(level).find(key))

    def _wording(self, level: Level, key: str, context: StateSpec | OutcomeSpec | QualifierSpec) -> dict[str, Any]:
        """What a context must say to read as it did."""
        ours, theirs = self.library.item(level, key), self._incoming.item(level, key)
        changes = {}
        label = theirs.label or label_from_key(self._incoming.items_at(level).respell(key))
        if not context.label and label != (ours.label or label_from_key(key)):
            changes["label"] = label
        if context.description is None and theirs.description != ours.description:
            changes["description"] = theirs.description
        return changes

    def process(self, process: ProcessSpec, expansion: Expansion) -> ProcessSpec:
        self._inherited = {fold(str(place)) for place in expansion.inherited}
        self._unknown_pieces = [fold(fault.track) for fault in expansion.faults]
        return process.model_copy(update=self._level(process, TOP))

    def _is_of_a_piece(self, place: Place) -> bool:
        """Then a context says only what it replaces, and reads as the piece does."""
        if self._unknown_pieces and any(is_within(fold(place.track), each) for each in self._unknown_pieces):
            return True
        return bool(self._inherited) and fold(str(place)) in self._inherited

    def _level(self, level: LevelSpec, path: str) -> dict[str, Any]:
        shared = level.everywhere.items()
        return {
            "states": KeyMap(self._state(path_in(path, key), state) for key, state in level.states.items()),
            "everywhere": KeyMap(self._outcome(Place("everywhere", path_in(path, key)), spec) for key, spec in shared),
        }

    def _track(self, path: str, track: TrackSpec) -> TrackSpec:
        parts = self._level(track, path).items()
        return _changed(track, {name: each for name, each in parts if _differs(each, getattr(track, name))})

    def _state(self, path: str, state: StateSpec) -> tuple[str, StateSpec]:
        key = self._ensure("state", key_of(path))
        changes = {} if self._is_of_a_piece(Place("state", path)) else self._wording("state", key, state)
        outcomes = KeyMap(self._outcome(Place("state", path, name), each) for name, each in state.outcomes.items())
        for name in outcomes:
            self.library.link("state", key, name)
        if _differs(outcomes, state.outcomes):
            changes["outcomes"] = outcomes
        tracks = {name: self._track(path_in(track_of(path), name), track) for name, track in state.tracks.items()}
        if _differs(tracks, state.tracks):
            changes["tracks"] = KeyMap(tracks)
        return key, _changed(state, changes)

    def _outcome(self, place: Place, outcome: OutcomeSpec) -> tuple[str, OutcomeSpec]:
        key, is_of_a_piece = self._ensure("outcome", place.own_key), self._is_of_a_piece(place)
        if is_of_a_piece and "qualifiers" not in outcome.model_fields_set:
            return key, outcome
        changes = {} if is_of_a_piece else self._wording("outcome", key, outcome)
        qualifiers = self._qualifiers(key, outcome)
        if _differs(qualifiers, outcome.qualifiers):
            changes["qualifiers"] = qualifiers
        return key, _changed(outcome, changes)

    def _qualifiers(self, key: str, outcome: OutcomeSpec) -> KeyMap[QualifierSpec]:
        inherited_here = self.library.item("outcome", key).children
        inherited_there = tuple(
            dict.fromkeys(self._ensure("qualifier", name) for name in self._incoming.item("outcome", key).children)
        )
        listed = {self._ensure("qualifier", name): context for name, context in outcome.qualifiers.items()}
        before = {**{name: QualifierSpec() for name in inherited_there if name not in listed}, **listed}
        after = KeyMap({name: _changed(spec, self._wording("qualifier", name, spec)) for name, spec in before.items()})
        if inherited_here == inherited_there and not _differs(after, before):
            return KeyMap(listed)
        after.update({name: QualifierSpec(child_disabled=True) for name in inherited_here if name not in before})
        return after
