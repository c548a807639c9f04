"""What a process's settings name. Finding references and renaming share this, so they cannot disagree."""

import re
from collections.abc import Callable, Container, Iterator, Mapping
from functools import partial
from typing import Any, NamedTuple

from engine.definition.keys import PLACEHOLDERS, PREVIOUS, fold
from engine.definition.spec.declarations import Holds
from engine.definition.spec.document import outcome_contexts
from engine.definition.spec.places import INNER_PARTS, SECTIONS, Place, siblings
from engine.definition.spec.process import ProcessSpec
from engine.definition.spec.rewriting import S, rewritten
from engine.definition.spec.settings import Settings
from engine.definition.targets import as_target

PLACEHOLDER = re.compile(r"\{([^\s{}:,.\"']{1,100})\}")

# From a part that is named, in the spelling that it was written in, to the part that is to be named instead.
Rename = Callable[[Place], Place]


class Reference(NamedTuple):
    source: Place
    target: Place


def references(process: ProcessSpec) -> Iterator[Reference]:
    """Scenarios and intended findings are left out: what they name wrongly shows in ways of their own."""
    for place, part in _parts(process):
        for target in named_in(part, INNER_PARTS.get(place.kind, ())):
            yield Reference(place, target)


def references_to(process: ProcessSpec, place: Place) -> list[Reference]:
    """What names this part, or for a state, the state or any of its outcomes."""
    key, outcome = fold(place.key), place.outcome and fold(place.outcome)

    def names_it(target: Place) -> bool:
        same_outcome = outcome is None or fold(target.outcome or "") == outcome
        return target.section == place.section and fold(target.key) == key and same_outcome

    return [reference for reference in references(process) if names_it(reference.target)]


def named_in(settings: Settings, without: Container[str] = ()) -> list[Place]:
    found = []

    def note(place: Place) -> Place:
        found.append(place)
        return place

    renamed(settings, note, without)
    return found


def renamed(settings: S, rename: Rename, without: Container[str] = ()) -> S:
    return rewritten(settings, partial(_in_value, rename), without)


def _in_value(rename: Rename, holds: Holds, value: Any) -> Any:
    return _NAMES[holds](value, rename) if holds in _NAMES else value


def _parts(process: ProcessSpec) -> Iterator[tuple[Place, Settings]]:
    def of(*sections: str) -> Iterator[tuple[Place, Settings]]:
        return ((Place(each, key), part) for each in sections for key, part in siblings(process, Place(each)).items())

    yield Place(), process
    yield from of("field", "group", "action", "activity", "state")
    yield from ((Place.of_outcome(state, key), outcome) for state, key, outcome in outcome_contexts(process))
    yield from of("rule", "person")


def _in_key(section: str, key: str, rename: Rename, own_words: Container[str] = ()) -> str:
    return key if own_words and fold(key) in own_words else rename(Place(section, key)).key


def _in_path(text: str, rename: Rename) -> str:
    place = Place.read(text)
    return text if text == PREVIOUS or (new := rename(place)) == place else str(new)


def _in_target(text: str, rename: Rename) -> str:
    target = as_target(text) if ":" in text else None
    if target is None or target.user:
        return text
    key = _in_key(target.refers_to, target.key, rename)
    return text if key == target.key else str(type(target)(key))


def _in_targets(texts: tuple[str, ...], rename: Rename) -> tuple[str, ...]:
    return tuple([_in_target(text, rename) for text in texts])


def _in_clause(clause: Mapping[str, Mapping[str, tuple[str, ...]]], rename: Rename) -> dict[str, Any]:
    found = {}
    for subject, tests in clause.items():
        if as_target(subject):
            people = _in_target(subject, rename)
            found[people] = {name: _in_targets(operands, rename) for name, operands in tests.items()}
        else:
            found[_in_key("field", subject, rename)] = dict(tests)
    return found


def _in_placeholders(text: str, rename: Rename) -> str:
    return PLACEHOLDER.sub(lambda match: "{" + _in_key("field", match[1], rename, PLACEHOLDERS) + "}", text)


_NAMES: dict[Holds, Callable[[Any, Rename], Any]] = {
    **{each: partial(_in_key, each.value) for each in Holds if each in SECTIONS},
    **dict.fromkeys((Holds.ANY_OF, Holds.ALL_OF, Holds.NONE_OF), _in_targets),
    Holds.OUTCOME: lambda key, rename: rename(Place("state", "", key)).outcome,
    Holds.PATH: _in_path,
    Holds.PLACE: lambda text, rename: _in_path(_in_target(text, rename), rename),
    Holds.REQUIREMENT: partial(_in_key, "field", own_words=("note", "qualifier")),
    Holds.CONDITION: _in_clause,
    Holds.PLACEHOLDERS: _in_placeholders,
}
