"""Changing a part's key or replacing a user, everywhere that the process names them."""

from typing import Any

from engine.definition.keys import NEXT_IN_LINE, PREVIOUS, KeyMap, fold
from engine.definition.paths import key_of, path_in, track_of
from engine.definition.spec.declarations import Holds
from engine.definition.spec.levels import levels
from engine.definition.spec.places import Place, with_key
from engine.definition.spec.process import ProcessSpec
from engine.definition.spec.references import Rename, renamed
from engine.definition.spec.rewriting import rewritten
from engine.definition.spec.scenario import Step
from engine.definition.targets import User, read_target


def with_key_changed(process: ProcessSpec, place: Place, key: str) -> ProcessSpec:
    # While the references are followed, each must still stand in the level that it was written in.
    return with_key(with_references(process, giving_key(place, key)), place, key)


def with_tracks_spelled_as(earlier: ProcessSpec, process: ProcessSpec) -> ProcessSpec:
    """Open requests know a track by its first spelling, as the library does a state."""
    known = KeyMap(levels(earlier))
    for path, _ in reversed(list(levels(process))):  # From the inside out, so that the paths to come still hold.
        if (key := key_of(known.respell(path))) != key_of(path):
            process = with_key(process, Place("track", path), key)
    return process


def giving_key(place: Place, key: str) -> Rename:
    """An outcome must be the only one with its key, since scenarios name outcomes without their state."""
    old, new = fold(place.own_key), place.named(key).key

    def rename(named: Place) -> Place:
        if place.kind == "outcome":
            return named.named(key) if named.kind == "outcome" and fold(named.own_key) == old else named
        if place.section == "track":
            return moved(named, place.key, new)
        return (
            named._replace(key=new) if named.section == place.section and fold(named.key) == fold(place.key) else named
        )

    return rename


def moved(named: Place, track: str, to: str) -> Place:
    """Where a part stands once this track, which it may be or lie in, has another path."""
    is_the_track = named.section == "track" and fold(named.key) == fold(track)
    if not is_the_track and not fold(named.key).startswith(f"{fold(track)}/"):
        return named
    inner = named.key.split("/")[track.count("/") + 1 :]
    return named._replace(key="/".join([to, *inner] if to else inner))


def in_full(step: Step) -> Step:
    """A step may give its `next` by the plain key, which then means a state of its outcome's level."""
    path = path_in(track_of(step.decide or ""), step.next or "")
    is_plain = step.next and "/" not in step.next and fold(step.next) not in (PREVIOUS, NEXT_IN_LINE)
    return step.model_copy(update={"next": path}) if is_plain and path != step.next else step


def with_references(process: ProcessSpec, rename: Rename) -> ProcessSpec:
    def following(step: Step) -> Step:
        return step if (new := renamed(whole := in_full(step), rename)) is whole else new

    scenarios = {name: tuple(map(following, steps)) for name, steps in process.scenarios.items()}
    process = renamed(process, rename, without=["scenarios"])
    return process if scenarios == process.scenarios else process.model_copy(update={"scenarios": scenarios})


def names_user(spec: ProcessSpec, name: str) -> bool:
    return with_user_replaced(spec, name, "") is not spec


def with_user_replaced(spec: ProcessSpec, name: str, successor: str) -> ProcessSpec:
    other = str(User(successor))

    def replace(holds: Holds, value: Any) -> Any:
        if holds is Holds.TRACKS:
            return KeyMap({key: rewritten(track, replace) for key, track in value.items()})
        # An exclusion or a condition is about the person, and not about their job.
        if holds not in (Holds.IN_ORDER, Holds.ANY_OF, Holds.ALL_OF):
            return value
        texts = [other if fold(read_target(text).user or "") == fold(name) else text for text in value]
        return tuple(text for at, text in enumerate(texts) if text != other or other not in texts[:at])  # Named once.

    return rewritten(spec, replace)
