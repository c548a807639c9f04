"""Bringing processes under a library. The library only grows, and differences become contexts."""

from collections.abc import Mapping
from typing import Any, TypeVar

from engine.definition.keys import KeyMap, label_from_key
from engine.definition.spec.document import Document
from engine.definition.spec.library import CHILD_LEVEL, LEVELS, GrowingLibrary, Level, Library
from engine.definition.spec.process import OutcomeSpec, ProcessSpec, QualifierSpec, StateSpec

Context = TypeVar("Context", StateSpec, OutcomeSpec, QualifierSpec)


def merge(site: Library, document: Document) -> Document:
    """The document's processes over the site's library, behaving and reading as they did over their own."""
    merger = _Merger(site, document.library)
    processes = KeyMap({key: merger.process(process) for key, process in document.processes.items()})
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

    def _wording(self, level: Level, key: str, context: Context) -> dict[str, Any]:
        """What a context must say to read as it did."""
        ours, theirs = self.library.item(level, key), self._incoming.item(level, key)
        changes = {}
        label = theirs.label or label_from_key(self._incoming.items_at(level).respell(key))
        if not context.label and label != (ours.label or label_from_key(key)):
            changes["label"] = label
        if context.description is None and theirs.description != ours.description:
            changes["description"] = theirs.description
        return changes

    def process(self, process: ProcessSpec) -> ProcessSpec:
        states = KeyMap(self._state(key, state) for key, state in process.states.items())
        everywhere = KeyMap(self._outcome(key, outcome) for key, outcome in process.everywhere.items())
        return process.model_copy(update={"states": states, "everywhere": everywhere})

    def _state(self, key: str, state: StateSpec) -> tuple[str, StateSpec]:
        key = self._ensure("state", key)
        changes = self._wording("state", key, state)
        outcomes = KeyMap(self._outcome(name, outcome) for name, outcome in state.outcomes.items())
        for name in outcomes:
            self.library.link("state", key, name)
        if _differs(outcomes, state.outcomes):
            changes["outcomes"] = outcomes
        return key, _changed(state, changes)

    def _outcome(self, key: str, outcome: OutcomeSpec) -> tuple[str, OutcomeSpec]:
        key = self._ensure("outcome", key)
        changes = self._wording("outcome", key, outcome)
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
