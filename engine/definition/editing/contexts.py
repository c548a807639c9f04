"""A part that a piece brings is edited as it reads, and only how it differs from the piece is kept."""

from typing import Any

from engine.definition.design import Design
from engine.definition.keys import KeyMap
from engine.definition.paths import TOP, path_in
from engine.definition.pieces import TOGETHER, expand
from engine.definition.spec.levels import holder_of, level_at, with_level, with_state
from engine.definition.spec.places import INNER_PARTS, Place, part_at, places_in_levels, with_part
from engine.definition.spec.process import ProcessSpec, StateSpec, TrackSpec
from engine.definition.spec.settings import Settings


def piece_track(spec: ProcessSpec, level: str) -> str | None:
    """The track whose piece this level is, or lies in."""
    path = TOP
    for key in level.split("/") if level else ():
        if getattr(level_at(spec, path := path_in(path, key)), "uses", None):
            return path
    return None


def spec_showing(design: Design, place: Place) -> ProcessSpec:
    """The one in which the part has all of its settings."""
    return design.process.spec if piece_track(design.spec, place.track) else design.spec


def part_shown(design: Design, place: Place) -> Any:
    return part_at(spec_showing(design, place), place)


def without_context(design: Design, track: str) -> ProcessSpec:
    """With the pieces put in, and this track's as it comes."""
    bare = with_level(design.spec, track, {"states": KeyMap(), "everywhere": KeyMap()})
    return expand(design.key, bare, design.pieces).spec


def contexts_in(spec: ProcessSpec, track: str) -> list[Place]:
    """The parts of its piece about which a track says something."""
    inside = (place for place in places_in_levels(spec) if piece_track(spec, place.track) == track)
    return [place for place in inside if given_in(part_at(spec, place), place) or place.kind == "outcome"]


def given_in(context: Settings, place: Place) -> list[str]:
    inner = INNER_PARTS.get(place.kind, ())
    return [name for name in type(context).model_fields if name in context.model_fields_set and name not in inner]


def with_context(spec: ProcessSpec, base: ProcessSpec, place: Place, wanted: Settings) -> ProcessSpec:
    """`base` has the piece as it comes. What the context had fixed at the piece's own value stays fixed."""
    theirs, old = part_at(base, place), part_at(spec, place)
    if theirs is None:
        return _with(spec, base, place, type(wanted).model_validate(wanted.plain()))
    inner = {*INNER_PARTS.get(place.kind, ())}
    was, now, before = theirs.plain(without=inner), wanted.plain(without=inner), old.plain(without=inner) if old else {}
    given = {name for name in (*was, *now) if repr(was.get(name)) != repr(now.get(name))}
    given |= {name for name in (given_in(old, place) if old else ()) if before.get(name) == now.get(name)}
    for group in (group for group in TOGETHER if given.intersection(group)):
        given = given.difference(group).union(now.keys() & {*group} or given.intersection(group))
    return with_own_settings(spec, base, place, {name: now.get(name) for name in given})


def with_own_settings(spec: ProcessSpec, base: ProcessSpec, place: Place, settings: dict[str, Any]) -> ProcessSpec:
    """A context that is left with nothing to say goes."""
    old = part_at(spec, place)
    inner = {name: parts for name in INNER_PARTS.get(place.kind, ()) if (parts := getattr(old, name, None))}
    if settings or inner:
        context = type(old or part_at(base, place)).model_validate(settings).model_copy(update=inner)
        return _with(spec, base, place, context)
    if old is None:
        return spec
    around, spec = _around(spec, place), with_part(spec, place, None)
    if not piece_track(spec, around.track):
        return spec
    outer = part_at(spec, around)
    return with_own_settings(spec, base, around, {name: getattr(outer, name) for name in given_in(outer, around)})


def _around(spec: ProcessSpec, place: Place) -> Place:
    return Place("state", holder_of(spec, place.key) or "") if place.section == "track" else place.parent


def _with(spec: ProcessSpec, base: ProcessSpec, place: Place, context: Settings) -> ProcessSpec:
    if part_at(spec, place) is not None:
        return with_part(spec, place, context)
    if part_at(spec, around := _around(base, place)) is None:
        spec = _with(spec, base, around, StateSpec() if around.section == "state" else TrackSpec())
    if place.section == "track":
        return with_state(
            spec, around.key, {"tracks": KeyMap({**part_at(spec, around).tracks, place.own_key: context})}
        )
    return with_part(spec, place, context)
