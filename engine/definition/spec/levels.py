"""Going through a process's levels: its top level, and each track."""

from collections.abc import Iterator, Mapping
from typing import Any

from engine.definition.keys import KeyMap
from engine.definition.paths import TOP, key_of, path_in, track_of
from engine.definition.reaching import reached_from
from engine.definition.spec.process import ProcessSpec, StateSpec, TrackSpec

LevelSpec = ProcessSpec | TrackSpec


def levels(level: LevelSpec, path: str = TOP) -> Iterator[tuple[str, LevelSpec]]:
    """By path, in the file's order, with a track's own tracks before the next track."""
    yield path, level
    for state in level.states.values():
        for key, track in state.tracks.items():
            yield from levels(track, path_in(path, key))


def all_states(level: LevelSpec, path: str = TOP) -> Iterator[tuple[str, StateSpec]]:
    """By path. A holder is followed by the states of its tracks."""
    for key, state in level.states.items():
        yield path_in(path, key), state
        for name, track in state.tracks.items():
            yield from all_states(track, path_in(path, name))


def holder_of(process: ProcessSpec, track: str) -> str | None:
    """The path of the state that holds a track."""
    outer, key = track_of(track), key_of(track)
    level = level_at(process, outer)
    holders = (name for name, state in level.states.items() if key in state.tracks) if level else ()
    return next((path_in(outer, name) for name in holders), None)


def level_at(process: ProcessSpec, path: str) -> LevelSpec | None:
    if not path:
        return process
    holder = holder_of(process, path)
    state = state_at(process, holder) if holder else None
    return state.tracks[key_of(path)] if state else None


def state_at(process: ProcessSpec, path: str) -> StateSpec | None:
    level = level_at(process, track_of(path))
    return level.states.get(key_of(path)) if level else None


def with_level(process: ProcessSpec, path: str, settings: Mapping[str, Any]) -> ProcessSpec:
    """With these settings changed in a level, which must exist."""
    if not path:
        return process.model_copy(update=settings)
    holder = holder_of(process, path) or ""
    state = state_at(process, holder)
    assert state
    track = state.tracks[key_of(path)].model_copy(update=settings)
    return with_state(process, holder, {"tracks": KeyMap({**state.tracks, key_of(path): track})})


def with_state(process: ProcessSpec, path: str, settings: Mapping[str, Any]) -> ProcessSpec:
    """With these settings changed in a state, which must exist."""
    level, key = level_at(process, track_of(path)), key_of(path)
    assert level
    states = KeyMap({**level.states, key: level.states[key].model_copy(update=settings)})
    return with_level(process, track_of(path), {"states": states})


def pieces_named(spec: ProcessSpec) -> Iterator[str]:
    return (level.uses for _, level in levels(spec) if isinstance(level, TrackSpec) and level.uses)


def pieces_used(spec: ProcessSpec, pieces: Mapping[str, ProcessSpec]) -> KeyMap[ProcessSpec]:
    """However indirectly, in order of first use."""
    known = KeyMap(pieces)

    def named(user: ProcessSpec) -> Iterator[str]:
        return filter(None, map(known.spelling, pieces_named(user) if pieces else ()))

    return KeyMap({key: known[key] for key in reached_from(named(spec), lambda key: named(known[key]))})
