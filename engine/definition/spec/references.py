"""What a process's settings name. Finding references and renaming share this, so they cannot disagree."""

import re
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from functools import partial
from threading import Lock
from typing import Any, NamedTuple

from cachetools import LRUCache, cached

from engine.definition.keys import NEXT_IN_LINE, PLACEHOLDERS, PREVIOUS, REFERENCE, KeyMap, fold
from engine.definition.paths import TOP, key_of, path_in
from engine.definition.spec.calculation import NUMBER, STARTED, CalculationSpec
from engine.definition.spec.declarations import Holds
from engine.definition.spec.levels import all_states, levels
from engine.definition.spec.places import INNER_PARTS, SECTIONS, Place, siblings
from engine.definition.spec.process import ColumnSpec, ProcessSpec, StateSpec
from engine.definition.spec.rewriting import S, rewritten
from engine.definition.spec.settings import Settings
from engine.definition.spec.when import ALL_TRACKS, track_named
from engine.definition.targets import NEWER_WORDS, as_target

PLACEHOLDER = re.compile(r"\{([^\s{}:,.\"']{1,100})\}")
_KEPT_REFERENCES = 25_000

# From a part that is named, in the spelling that it was written in, to the part that is to be named instead.
Rename = Callable[[Place], Place]


class Word(str):
    """One of the format's newer words, which names a part only if the process has one of that key."""


class _Table(str):
    pass


class Reference(NamedTuple):
    source: Place
    target: Place


def references(process: ProcessSpec) -> Iterator[Reference]:
    """Scenarios and intended findings are left out: what they name wrongly shows in ways of their own."""
    for reference in _all_references(process):
        place, target = reference
        # A rule has no use for the word of an option.
        is_word = isinstance(target.key, Word) and (place.section, target.section) != ("rule", "state")
        if not is_word or KeyMap(siblings(process, target)).spelling(target.own_key):
            yield reference


def references_to(process: ProcessSpec, place: Place) -> list[Reference]:
    """What names this part, or for a state, the state or any of its outcomes."""
    key, outcome = fold(place.key), place.outcome and fold(place.outcome)

    def names_it(target: Place) -> bool:
        same_outcome = outcome is None or fold(target.outcome or "") == outcome
        return target.section == place.section and fold(target.key) == key and same_outcome

    return [reference for reference in references(process) if names_it(reference.target)]


def named_in(settings: Settings, without: Container[str] = (), level: str = TOP) -> list[Place]:
    found = []

    def note(place: Place) -> Place:
        found.append(place)
        return place

    renamed(settings, note, without, level)
    return found


def renamed(settings: S, rename: Rename, without: Container[str] = (), level: str = TOP) -> S:
    """`rename` sees whole paths, also where the settings, which stand in `level`, name a part by its plain key."""
    return rewritten(settings, partial(_in_value, rename, level), without)


def _in_value(rename: Rename, level: str, holds: Holds, value: Any) -> Any:
    match holds:
        case Holds.TRACKS:
            return KeyMap({key: renamed(each, rename, level=path_in(level, key)) for key, each in value.items()})
        case Holds.OPTION:
            return _in_option(value, rename, level)
        case Holds.CONDITION:
            return _in_clause(value, rename, level)
    return _NAMES[holds](value, rename) if holds in _NAMES else value


def _all_references(process: ProcessSpec) -> Iterator[Reference]:
    def of(*sections: str) -> list[Reference]:
        parts = ((Place(each, key), part) for each in sections for key, part in siblings(process, Place(each)).items())
        return _named_by(parts)

    yield from _named_by([(Place(), process)])
    yield from of("field", "group", "action", "activity")
    yield from _named_by((Place("state", path), state) for path, state in all_states(process))
    yield from _named_by((Place("track", path), track) for path, track in levels(process) if path)
    for path, state in all_states(process):
        yield from _named_by_outcomes(path, state)[1]
    for path, level in levels(process):
        yield from _named_by((Place("everywhere", path_in(path, key)), each) for key, each in level.everywhere.items())
    yield from of("rule", "person")


def _named_by(parts: Iterable[tuple[Place, Settings]]) -> list[Reference]:
    return [
        Reference(place, target)
        for place, part in parts
        for target in named_in(part, INNER_PARTS.get(place.kind, ()), place.track)
    ]


@cached(
    LRUCache(_KEPT_REFERENCES, lambda kept: 1 + len(kept[0].outcomes) + len(kept[1])),
    key=lambda path, state: (path, id(state)),
    lock=Lock(),
)
def _named_by_outcomes(path: str, state: StateSpec) -> tuple[StateSpec, list[Reference]]:
    """An edit leaves most states the same objects. The state is kept too, so that no other gets its id."""
    return state, _named_by((Place("state", path, key), outcome) for key, outcome in state.outcomes.items())


def _in_key(section: str, key: str, rename: Rename, own_words: Container[str] = ()) -> str:
    return key if own_words and fold(key) in own_words else rename(Place(section, key)).key


def _in_path(text: str, rename: Rename) -> str:
    place = Place("state", Word(text)) if fold(text) == NEXT_IN_LINE else Place.read(text)
    return text if text == PREVIOUS or (new := rename(place)) == place else str(new)


def _in_option(text: str, rename: Rename, level: str) -> str:
    if text == PREVIOUS:
        return text
    place = Place.read(path_in(level, text))
    place = place._replace(key=Word(place.key)) if fold(text) == NEXT_IN_LINE else place
    return text if (new := rename(place)) == place else key_of(str(new))


def _in_outcome(text: str, rename: Rename) -> str:
    """It stands in a state that has no name, in its own level."""
    place = rename(Place("state", text.removesuffix(key_of(text)), key_of(text)))
    return path_in(place.track, place.own_key)


def _in_target(text: str, rename: Rename) -> str:
    target = as_target(text) if ":" in text else None
    if target is None or target.user:
        return text
    key = _in_key(target.refers_to, target.key, rename)
    return text if key == target.key else str(type(target)(key))


def _in_targets(texts: tuple[str, ...], rename: Rename) -> tuple[str, ...]:
    return tuple([_in_target(text, rename) for text in texts])


def _in_clause(clause: Mapping[str, Mapping[str, tuple[str, ...]]], rename: Rename, level: str) -> dict[str, Any]:
    found = {}
    for subject, tests in clause.items():
        if track := track_named(subject):
            found[f"track:{rename(Place('track', path_in(level, track))).own_key}"] = dict(tests)
        elif fold(subject) == ALL_TRACKS:
            found[str(_in_key("field", Word(subject), rename))] = dict(tests)
        elif as_target(subject):
            is_newer = fold(subject) in NEWER_WORDS
            people = str(_in_key("field", Word(subject), rename)) if is_newer else _in_target(subject, rename)
            found[people] = {name: _in_targets(operands, rename) for name, operands in tests.items()}
        else:
            found[_in_key("field", subject, rename)] = dict(tests)
    return found


def _in_placeholders(text: str, rename: Rename) -> str:
    def key_for(name: str) -> str:
        return _in_key("field", Word(name) if fold(name) == REFERENCE else name, rename, PLACEHOLDERS)

    return PLACEHOLDER.sub(lambda match: "{" + key_for(match[1]) + "}", text)


def _in_operand(text: str, rename: Rename) -> str:
    if NUMBER.fullmatch(text):
        return text
    key, dot, column = text.partition(".")
    if dot:  # A column is never a table, so none hides this name.
        return _in_key("field", _Table(key), rename) + dot + column
    return str(_in_key("field", Word(key) if fold(key) == STARTED else key, rename))


def _in_calculation(spec: CalculationSpec, rename: Rename) -> CalculationSpec:
    """Its `where` names only columns."""
    changed: dict[str, Any] = {"values": {choice: _in_operand(text, rename) for choice, text in spec.values.items()}}
    for kind, operands in spec.kinds.items():
        texts = tuple(_in_operand(text, rename) for text in operands)
        changed[kind] = texts[0] if isinstance(getattr(spec, kind), str) else texts
    return spec.model_copy(update=changed)


def _in_columns(columns: KeyMap[ColumnSpec], rename: Rename) -> KeyMap[ColumnSpec]:
    def unless_a_column(place: Place) -> Place:
        return place if columns.spelling(place.key) and not isinstance(place.key, _Table) else rename(place)

    return KeyMap({key: renamed(column, unless_a_column, without=("required",)) for key, column in columns.items()})


_NAMES: dict[Holds, Callable[[Any, Rename], Any]] = {
    **{each: partial(_in_key, each.value) for each in Holds if each in SECTIONS},
    **dict.fromkeys((Holds.IN_ORDER, Holds.ANY_OF, Holds.ALL_OF, Holds.NONE_OF), _in_targets),
    Holds.OUTCOME: _in_outcome,
    Holds.TRACK: partial(_in_key, "track"),
    Holds.PATH: _in_path,
    Holds.PLACE: lambda text, rename: _in_path(_in_target(text, rename), rename),
    Holds.REQUIREMENT: partial(_in_key, "field", own_words=("note", "qualifier")),
    Holds.CALCULATION: _in_calculation,
    Holds.COLUMNS: _in_columns,
    Holds.PLACEHOLDERS: _in_placeholders,
}
