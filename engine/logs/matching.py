"""Which part of a design each activity of a log is."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from engine.definition.compiled import Outcome, Process, State
from engine.definition.keys import fold
from engine.definition.paths import TOP, key_of
from engine.definition.words.parts import in_track_words
from engine.logs.log import EventLog
from engine.messages import joined, say
from engine.scenarios.covering.parts import enabled_states, place_of

# An activity that is left out, and one that is no part of the design whatever its name.
IGNORED, UNKNOWN = "(ignored)", "(unknown)"


class Corrections(NamedTuple):
    matches: Mapping[str, str] = {}  # an activity, and the place of a state or an outcome or one of the words above
    unlogged: tuple[str, ...] = ()  # states that the log does not record, so that passing them skips nothing


class Matches(NamedTuple):
    places: dict[str, frozenset[str]]  # of each activity that is not left out
    unlogged: frozenset[str]


class BadMatch(Exception):
    pass


def outcome_place(state: State, outcome: Outcome) -> str:
    return str(place_of(state, outcome))


def _parts(process: Process) -> Iterator[tuple[str, State, Outcome | None]]:
    for state in enabled_states(process):
        yield state.key, state, None
        yield from ((outcome_place(state, outcome), state, outcome) for outcome in state.while_open.values())


def place_labels(process: Process) -> dict[str, str]:
    """Every place that an activity can be."""
    labels = {}
    for place, state, outcome in _parts(process):
        inner = say("From any open state") if outcome and outcome.everywhere else state.label
        labels[place] = in_track_words(process, state.track, joined(" › ", (inner, outcome.label if outcome else None)))
    return labels


def _name(text: str) -> str:
    return re.sub(r"[\s_.:›/。-]+", "", fold(text)) or text


def _places_by_name(process: Process) -> tuple[dict[str, set[str]], ...]:
    """By their very labels, by those however they are spelled, and by keys and paths."""
    exact, loose, keyed = (defaultdict[str, set[str]](set) for _ in range(3))
    for place, state, outcome in _parts(process):
        own = outcome or state
        exact[own.label].add(place)
        loose[_name(own.label)].add(place)
        long = f"{state.label}{outcome.label}" if outcome else state.label
        for name in (key_of(own.key), place, long, in_track_words(process, state.track or TOP, long)):
            keyed[_name(name)].add(place)
    return exact, loose, keyed


def matches_of(process: Process, log: EventLog, corrections: Corrections) -> Matches:
    """A name that several parts have matches them all. Raises `BadMatch`."""
    exact, loose, keyed = _places_by_name(process)
    known = {fold(place): place for place, _, _ in _parts(process)}
    activities = {_name(name): name for name in log.activities} | {name: name for name in log.activities}
    places: dict[str, frozenset[str]] = {}
    for name, activity in log.activities.items():
        own = {known[fold(path)] for path in activity.states if fold(path) in known}
        alike = loose.get(_name(name), set())
        # Of two states that are spelled nearly alike, it is the one that is spelled just so.
        is_one_state = not exact.get(name, set()).isdisjoint(process.states)
        alike = {place for place in alike if not is_one_state or place not in process.states or place in exact[name]}
        places[name] = frozenset(own or alike or keyed.get(_name(name), set()))
    for given, place in corrections.matches.items():
        if not (name := activities.get(given) or activities.get(_name(given), "")):
            raise BadMatch(say("The log has no activity “%(name)s”.", name=given[:100]))
        if place == IGNORED:
            places.pop(name, None)
        elif place == UNKNOWN or fold(place) in known:
            places[name] = frozenset(() if place == UNKNOWN else [known[fold(place)]])
        else:
            raise BadMatch(say("The design has no state or outcome %(place)s.", place=place[:100]))
    for key in (key for key in corrections.unlogged if not process.states.find(key)):
        raise BadMatch(say("There is no state %(key)s.", key=key[:100]))
    return Matches(places, frozenset(map(process.states.respell, corrections.unlogged)))
