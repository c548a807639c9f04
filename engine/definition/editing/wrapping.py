"""Turning states into a track, and a track into a piece, so that requests go as they did."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any

from engine.definition.editing import steps
from engine.definition.editing.adopting import with_named
from engine.definition.editing.amending import amend, existing
from engine.definition.editing.contexts import piece_track
from engine.definition.editing.renaming import moved, with_references
from engine.definition.editing.tracks import add_join, add_track, new_track_key
from engine.definition.editing.workbench import EditError, Workbench, new_state_in
from engine.definition.keys import NEXT_IN_LINE, PREVIOUS, KeyMap, fold, label_from_key
from engine.definition.paths import MAX_DEPTH, TOP, is_within, key_of, path_in
from engine.definition.spec.document import outcome_contexts
from engine.definition.spec.levels import level_at, levels, with_level
from engine.definition.spec.places import Place, part_at, with_part
from engine.definition.spec.process import CLOSING_KINDS, OutcomeSpec, ProcessSpec
from engine.definition.spec.references import named_in, references, renamed
from engine.messages import list_of, say

# `("next", path)` or `("ends", kind)`.
Exit = tuple[str, str]


class _Selection:
    def __init__(self, bench: Workbench, level: str, keys: Collection[str]) -> None:
        self.bench, self.level = bench, level
        self.states = KeyMap(bench.states_in(level))
        self.inside = {key: state for key, state in self.states.items() if key in keys}
        self.shared: Mapping[str, OutcomeSpec] = getattr(level_at(bench.spec, level), "everywhere", {})
        # Those that go by each state's own deciders or time, which the holder does not have. The track offers them.
        names_deciders = any(state.by or state.line for state in self.inside.values())
        self.taken_in = [
            key
            for key, each in self.shared.items()
            if not each.child_disabled and (each.after is not None or (names_deciders and not (each.by or each.needs)))
        ]

    def label(self, key: str) -> str:
        return self.states[key].label or self.bench.library.label("state", key)

    def target(self, path: str) -> str:
        return self.states.respell(path.partition(".")[0])

    def leaves(self, path: str) -> bool:
        return fold(path) not in (PREVIOUS, NEXT_IN_LINE) and self.target(path) not in self.inside

    def outcomes(self, inside: bool) -> Iterator[tuple[Place, OutcomeSpec]]:
        for state, key, outcome in outcome_contexts(self.bench.spec):
            place = Place.of_outcome(state, key)
            is_there = (key_of(state) in self.inside) == inside if state else not inside or key_of(key) in self.taken_in
            if place.track == self.level and is_there:
                yield place, outcome

    def entry(self) -> str:
        led_to = {self.target(option.to) for _, outcome in self.outcomes(False) for option in outcome.next}
        found = [key for key, state in self.inside.items() if key in led_to or state.kind == "start"]
        if len(found) > 1:
            names = list_of(map(self.label, found))
            raise EditError(say("A track has one way in, but requests enter at %(states)s.", states=names))
        return (found or list(self.inside))[0]

    def exits(self) -> dict[Exit, str]:
        """With the status by which the track will take each. One that closes keeps its kind where it can."""
        kinds: dict[Exit, str] = {}
        for _, outcome in self.outcomes(True):
            for path in (option.to for option in outcome.next if self.leaves(option.to)):
                kind = getattr(self.states.get(self.target(path)), "kind", "")
                is_detour = outcome.type in ("deny", "cancel", "restart")
                kinds["next", path] = kind if kind in CLOSING_KINDS else "denied" if is_detour else "complete"
            if outcome.ends and not outcome.next:
                kinds["ends", outcome.ends] = outcome.ends
        if len(kinds) > len(CLOSING_KINDS):
            raise EditError(say("A track can end in three ways, and these states have %(n)s ways out.", n=len(kinds)))
        found = {way: kind for kind, way in {kind: way for way, kind in reversed(kinds.items())}.items()}
        spare = (kind for kind in reversed(CLOSING_KINDS) if kind not in found.values())
        return {way: found.get(way) or next(spare) for way in kinds}

    def refuse_what_would_change(self, entry: str, exits: Collection[Exit]) -> None:
        following = (self.target(path) for how, path in exits if how == "next")
        for key in (key for key in (entry, *following) if key in self.states):
            outcomes = (*self.states[key].outcomes.values(), *(self.shared[each] for each in self.taken_in))
            if any(option.to == PREVIOUS for outcome in outcomes for option in outcome.next):
                crosses = say(
                    "%(state)s leads back to the previous state, across the track’s edge.", state=self.label(key)
                )
                raise EditError(crosses)
        for key, state in self.inside.items():
            if state.kind in CLOSING_KINDS:
                raise EditError(say("%(state)s closes the request, so leave it out.", state=self.label(key)))
            if state.outcomes.keys() & self.shared.keys():
                own = say("%(state)s has its own form of an outcome that is offered everywhere.", state=self.label(key))
                raise EditError(own)
            inner = (path for name, track in state.tracks.items() for path, _ in levels(track, name))
            if any(path_in(self.level, path).count("/") + 1 >= MAX_DEPTH for path in inner):
                raise EditError(say("Tracks are nested more than %(most)s deep.", most=MAX_DEPTH))


def make_track(bench: Workbench, level: str, keys: Collection[str], name: str) -> Place:
    """A new state of this name takes their place, and holds them as its one track."""
    if piece_track(bench.spec, level):
        raise EditError(say("This track uses a shared piece. Add the track in the piece itself."))
    for key in keys:
        existing(bench, new_state_in(level).named(key))
    chosen = _Selection(bench, level, keys)
    entry, exits = chosen.entry(), chosen.exits()
    chosen.refuse_what_would_change(entry, exits)
    key = new_track_key(bench, level, name)
    _follow(bench, chosen, path_in(level, key))
    states = bench.states_in(level)
    inside = KeyMap({each: states[each] for each in chosen.inside})
    shared = KeyMap({each: bench.part(Place("everywhere", path_in(level, each))) for each in chosen.taken_in})
    bench.spec = with_level(bench.spec, level, {"states": KeyMap({k: s for k, s in states.items() if k not in inside})})
    ways_in = list(chosen.outcomes(False))
    holder = steps.new_state(bench, level, name, inside[entry].kind)
    bench.reorder(holder, [holder.own_key if each == entry else each for each in states])
    for place, outcome in ways_in:
        options = [vars(o) | {"to": holder.own_key} if chosen.target(o.to) == entry else o for o in outcome.next]
        if any(chosen.target(option.to) == entry for option in outcome.next):
            amend(bench, place, next=options)
    track = add_track(bench, holder, name, key=key)
    inside[entry] = inside[entry].model_copy(update={"kind": "start"})
    bench.spec = with_level(bench.spec, track.key, {"states": inside, "everywhere": shared})
    for key, state in chosen.inside.items():
        for each in state.outcomes:
            _end_at_the_edge(bench, Place("state", path_in(track.key, key), each), chosen, exits)
    for each in shared:
        _end_at_the_edge(bench, Place("everywhere", path_in(track.key, each)), chosen, exits)
        bench.put(holder._replace(outcome=each), {"child_disabled": True})
    for (how, to), status in exits.items():
        add_join(bench, holder, status, {how: to})
    return track


def _follow(bench: Workbench, chosen: _Selection, track: str) -> None:
    """What names the states gets the paths that they will have."""
    paths = {fold(path_in(chosen.level, key)) for key in chosen.inside}
    tracks = [path_in(chosen.level, name) for state in chosen.inside.values() for name in state.tracks]

    def rename(named: Place) -> Place:
        if named.section == "state" and fold(named.key) in paths:
            return named._replace(key=path_in(track, key_of(named.key)))
        for inner in tracks:
            if (new := moved(named, inner, path_in(track, key_of(inner)))) != named:
                return new
        return named

    bench.spec = with_references(bench.spec, rename)


def _end_at_the_edge(bench: Workbench, place: Place, chosen: _Selection, exits: Mapping[Exit, str]) -> None:
    outcome: OutcomeSpec = bench.part(place)
    if outcome.ends and not outcome.next:
        amend(bench, place, ends=exits["ends", outcome.ends])
    elif len(outcome.next) == 1 and chosen.leaves((only := outcome.next[0]).to) and not (only.when or only.then):
        amend(bench, place, next=(), ends=exits["next", only.to])
    elif any(chosen.leaves(option.to) for option in outcome.next):
        options: list[dict[str, Any]] = [dict(vars(option)) for option in outcome.next]
        for option in (option for option in options if chosen.leaves(option["to"])):
            if not (closing := steps.closing_state(bench, place.track, exits["next", option["to"]])):
                raise EditError(say("One of these states has the name that the track needs for its end. Rename it."))
            option["to"] = closing
        amend(bench, place, next=options)


def split_off(bench: Workbench, place: Place, key: str) -> ProcessSpec:
    """Gives the piece, which the track then uses under this key. Actions and activities that only it needs go along."""
    track, path = existing(bench, place), place.key
    if track.uses or piece_track(bench.spec, place.track):
        raise EditError(say("This track uses a shared piece already."))
    own = {name: getattr(bench.spec, name) for name in ("calendar", "own_requests")}
    own |= {"label": track.label or label_from_key(place.own_key), "started_by": ("nobody",)}
    piece = ProcessSpec(states={}).model_copy(update=own | {"states": track.states, "everywhere": track.everywhere})
    piece = with_named(piece, bench.spec.model_copy(update={"states": KeyMap()}), piece)
    for named in named_in(piece, level=path):
        if (named.section == "state" or "/" in named.key) and not is_within(fold(named.key), fold(path)):
            raise EditError(say("A piece must stand alone, but this track names %(key)s, outside it.", key=named.key))
    brought = [
        Place(section, name)
        for section, parts in (("action", piece.actions), ("activity", piece.activities))
        for name in parts
    ]
    bench.spec = with_level(bench.spec, path, {"uses": key, "states": KeyMap(), "everywhere": KeyMap()})
    used = {(each.target.section, fold(each.target.key)) for each in references(bench.spec)}
    for each in (each for each in brought if (each.section, fold(each.key)) not in used and part_at(bench.spec, each)):
        bench.spec = with_part(bench.spec, each, None)
    theirs = {(each.section, fold(each.key)) for each in brought} - used
    bench.spec = with_references(
        bench.spec, lambda at: at._replace(key=path_in(path, at.key)) if (at.section, fold(at.key)) in theirs else at
    )
    return renamed(piece, lambda named: moved(named, path, TOP), level=path)
