"""An anchor names a part from one edit to the next. It is the part's place, but a rule is known by what it says."""

from collections.abc import Iterator, Mapping
from typing import Any

from engine.definition.changes.designs import Change
from engine.definition.changes.settings import content
from engine.definition.design import Design
from engine.definition.editing.contexts import given_in, piece_track
from engine.definition.editing.library_changes import is_reordered
from engine.definition.editing.renaming import moved
from engine.definition.editing.workbench import settings_at
from engine.definition.paths import path_in
from engine.definition.spec.levels import all_states, levels
from engine.definition.spec.places import SECTIONS, Place, part_at, siblings
from engine.definition.spec.process import ProcessSpec
from engine.operations.seen import fingerprint


def anchor_of(spec: ProcessSpec, place: Place) -> str:
    return str(place.named(fingerprint(content(part_at(spec, place)))) if place.section == "rule" else place)


def anchor_of_change(before: Design, after: Design, change: Change) -> str:
    return anchor_of((before if change.kind == "removed" else after).process.spec, change.place)


def place_of(spec: ProcessSpec, anchor: str) -> Place | None:
    """None while the part is not there."""
    place = Place.read(anchor)
    if place.section == "rule":
        return _parts(spec, place.named("")).get(anchor, (None,))[0]
    return None if part_at(spec, place) is None else place


def followed(anchor: str, renamed: Mapping[str, str]) -> str:
    """A state takes its outcomes along, and a track all that is in it."""
    place = Place.read(anchor)
    for was, now in renamed.items() if place.track else ():
        if was.startswith("track:") and (new := moved(place, Place.read(was).key, Place.read(now).key)) != place:
            return str(new)
    if place.outcome and place.key in renamed:
        return str(place._replace(key=renamed[place.key]))
    return renamed.get(anchor, anchor)


def _parts(spec: ProcessSpec, unnamed: Place) -> dict[str, tuple[Place, Any]]:
    parts = siblings(spec, unnamed)
    if unnamed.section == "track":
        parts = {
            key: each
            for state in siblings(spec, unnamed._replace(section="state")).values()
            for key, each in state.tracks.items()
        }
    placed = ((unnamed.named(key), part) for key, part in parts.items())
    return {anchor_of(spec, place): (place, part) for place, part in placed}


def _changed_lists(before: ProcessSpec, after: ProcessSpec) -> Iterator[Place]:
    """An edit shares all that it leaves alone, so identity rules most of them out."""
    for section, name in SECTIONS.items():
        if getattr(before, name) is not getattr(after, name):
            yield Place(section)
    old, new = dict(all_states(before)), dict(all_states(after))
    yield from (Place("state", path, "") for path in {**old, **new} if old.get(path) is not new.get(path))
    yield Place("track")
    was, now = dict(levels(before)), dict(levels(after))
    for path in (path for path in {**was, **now} if path and was.get(path) is not now.get(path)):
        yield from (Place(section, path_in(path, "")) for section in ("state", "everywhere", "track"))


def changed_anchors(before: ProcessSpec, after: ProcessSpec) -> set[str]:
    """Of the parts that were added, removed or set otherwise. An order belongs to the part that holds the list."""
    found = {""} if settings_at(before, Place()) != settings_at(after, Place()) else set()
    if before.intended != after.intended:
        found.add("")
    for unnamed in _changed_lists(before, after):
        old, new = _parts(before, unnamed), _parts(after, unnamed)
        found |= old.keys() ^ new.keys()
        if is_reordered([*old], [*new]):
            found.add(str(unnamed.parent))
        for anchor in old.keys() & new.keys():
            (was_at, was), (now_at, now) = old[anchor], new[anchor]
            # As text, since the order of a part's qualifiers counts.
            if was is not now and _said(before, was_at) != _said(after, now_at):
                found.add(anchor)
    return found


def _said(spec: ProcessSpec, place: Place) -> str:
    given = given_in(part_at(spec, place), place) if piece_track(spec, place.track) else ()
    return repr((settings_at(spec, place), given))


def renamed_anchors(before: ProcessSpec, after: ProcessSpec, edited: Place) -> dict[str, str]:
    """From old to new: the edited part if its key has changed, and each rule that now says something else."""
    renamed = {} if before.rules is after.rules else _replaced_in_place(before, after, Place("rule"))
    if edited.section not in ("", "rule"):
        replaced = _replaced_in_place(before, after, edited.named(""))
        renamed |= {old: new for old, new in replaced.items() if str(edited) in (old, new)}
    if edited.section == "track":
        renamed |= _wrapped(before, after, edited) | {new: old for old, new in _wrapped(after, before, edited).items()}
    return renamed


def _wrapped(before: ProcessSpec, after: ProcessSpec, track: Place) -> dict[str, str]:
    """The states that have moved into this track, and their own tracks."""
    found = {}
    for section in ("state", "track"):
        outside, inside = (Place(section, path_in(level, "")) for level in (track.track, track.key))
        left = _parts(before, outside).keys() - _parts(after, outside).keys()
        for new, _ in _parts(after, inside).values():
            if (old := str(outside.named(new.own_key))) in left:
                found[old] = str(new)
    return found


def _replaced_in_place(before: ProcessSpec, after: ProcessSpec, unnamed: Place) -> dict[str, str]:
    old, new = _parts(before, unnamed), _parts(after, unnamed)
    pairs = zip(old, new, strict=True) if len(old) == len(new) else ()
    return {was: now for was, now in pairs if was not in new and now not in old}
