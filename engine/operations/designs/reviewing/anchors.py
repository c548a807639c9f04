"""An anchor names a part from one edit to the next. It is the part's place, but a rule is known by what it says."""

from collections.abc import Iterator, Mapping
from typing import Any

from engine.definition.changes.designs import Change
from engine.definition.changes.settings import content
from engine.definition.design import Design
from engine.definition.editing.library_changes import is_reordered
from engine.definition.editing.workbench import settings_at
from engine.definition.spec.places import SECTIONS, Place, part_at, siblings
from engine.definition.spec.process import ProcessSpec
from engine.operations.seen import fingerprint


def anchor_of(spec: ProcessSpec, place: Place) -> str:
    return str(place.named(fingerprint(content(part_at(spec, place)))) if place.section == "rule" else place)


def anchor_of_change(before: Design, after: Design, change: Change) -> str:
    return anchor_of((before if change.kind == "removed" else after).spec, change.place)


def place_of(spec: ProcessSpec, anchor: str) -> Place | None:
    """None while the part is not there."""
    place = Place.read(anchor)
    if place.section == "rule":
        return _parts(spec, place.named("")).get(anchor, (None,))[0]
    return None if part_at(spec, place) is None else place


def followed(anchor: str, renamed: Mapping[str, str]) -> str:
    """A state takes its outcomes along."""
    place = Place.read(anchor)
    if place.outcome and place.key in renamed:
        return str(place._replace(key=renamed[place.key]))
    return renamed.get(anchor, anchor)


def _parts(spec: ProcessSpec, unnamed: Place) -> dict[str, tuple[Place, Any]]:
    placed = ((unnamed.named(key), part) for key, part in siblings(spec, unnamed).items())
    return {anchor_of(spec, place): (place, part) for place, part in placed}


def _changed_lists(before: ProcessSpec, after: ProcessSpec) -> Iterator[Place]:
    """An edit shares all that it leaves alone, so identity rules most of them out."""
    for section, name in SECTIONS.items():
        if getattr(before, name) is not getattr(after, name):
            yield Place(section)
    for key in {**before.states, **after.states}:
        if before.states.get(key) is not after.states.get(key):
            yield Place("state", key, "")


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
            if was is not now and repr(settings_at(before, was_at)) != repr(settings_at(after, now_at)):
                found.add(anchor)
    return found


def renamed_anchors(before: ProcessSpec, after: ProcessSpec, edited: Place) -> dict[str, str]:
    """From old to new: the edited part if its key has changed, and each rule that now says something else."""
    renamed = {} if before.rules is after.rules else _replaced_in_place(before, after, Place("rule"))
    if edited.section not in ("", "rule"):
        replaced = _replaced_in_place(before, after, edited.named(""))
        renamed |= {old: new for old, new in replaced.items() if str(edited) in (old, new)}
    return renamed


def _replaced_in_place(before: ProcessSpec, after: ProcessSpec, unnamed: Place) -> dict[str, str]:
    old, new = _parts(before, unnamed), _parts(after, unnamed)
    pairs = zip(old, new, strict=True) if len(old) == len(new) else ()
    return {was: now for was, now in pairs if was not in new and now not in old}
