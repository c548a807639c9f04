"""Adding tracks to a state, and changing their keys and pieces."""

from collections.abc import Sequence

from engine.definition.editing import steps
from engine.definition.editing.amending import existing
from engine.definition.editing.arrows import Way
from engine.definition.editing.contexts import contexts_in, piece_track
from engine.definition.editing.renaming import with_key_changed
from engine.definition.editing.workbench import EditError, Workbench, as_edit_error, key_named
from engine.definition.keys import KeyMap, fold, key_from_label, label_from_key, unused_key
from engine.definition.paths import MAX_DEPTH, path_in
from engine.definition.spec.levels import with_level, with_state
from engine.definition.spec.places import Place, part_at
from engine.definition.spec.process import CLOSING_KINDS, MAX_TRACKS, TrackSpec
from engine.definition.spec.settings import MAX_LABEL_LENGTH, check_key, check_text
from engine.definition.spec.when import ALL_TRACKS
from engine.messages import say

_JOINS = {"complete": say("All done"), "denied": say("Not done"), "cancelled": say("Called off")}


def _keys_in(bench: Workbench, level: str) -> list[str]:
    return [key for state in bench.states_in(level).values() for key in state.tracks]


def new_track_key(bench: Workbench, level: str, name: str) -> str:
    return unused_key(key_from_label(name, "TRACK"), _keys_in(bench, level))


def add_track(bench: Workbench, holder: Place, name: str, uses: str | None = None, key: str = "") -> Place:
    tracks, level = existing(bench, holder).tracks, holder.track
    if piece_track(bench.spec, level):
        raise EditError(say("This track uses a shared piece. Add the track in the piece itself."))
    if bench.part(holder).kind in CLOSING_KINDS:
        raise EditError(say("A state that closes cannot hold tracks."))
    if holder.key.count("/") >= MAX_DEPTH:
        raise EditError(say("Tracks are nested more than %(most)s deep.", most=MAX_DEPTH))
    if len(tracks) >= MAX_TRACKS:
        raise EditError(say("A state has at most %(most)s tracks.", most=MAX_TRACKS))
    if key_named({key: track.label for key, track in tracks.items()}, name):
        raise EditError(say("This state has a track “%(name)s” already. Choose another name.", name=name))
    with as_edit_error():
        check_text(name, MAX_LABEL_LENGTH)
        key = key or new_track_key(bench, level, name)
        track = TrackSpec(label="" if name == label_from_key(key) else name, uses=uses and check_key(uses))
    bench.spec = with_state(bench.spec, holder.key, {"tracks": KeyMap({**tracks, key: track})})
    return Place("track", path_in(level, key))


def add_join(bench: Workbench, holder: Place, status: str, way: Way) -> None:
    """It goes on once every track is complete, or as soon as one has ended otherwise."""
    keys = list(bench.part(holder).tracks)
    when: list[object] = [{ALL_TRACKS: {"all" if status == "complete" else "any": status}}]
    if KeyMap(bench.spec.fields).spelling(ALL_TRACKS):  # The word means that field, so each track is named.
        when = [{f"track:{key}": {"eq": status}} for key in keys]
        when = [{f"track:{key}": {"in": [status, "skipped"]} for key in keys}] if status == "complete" else when
    button = {"denied": "deny", "cancelled": "cancel"}.get(status)
    steps.add_outcome(bench, holder, _JOINS[status], {"after": "0", "when": when, "type": button, **way})


def side_by_side(name: str, tracks: Sequence[str], bench: Workbench, level: str, way: Way) -> str:
    """A step whose tracks each begin as one approval of the track's name."""
    holder = steps.new_state(bench, level, name)
    for each in tracks:
        steps.approval(each, bench, add_track(bench, holder, each).key, {})
    add_join(bench, holder, "complete", way or steps.to_the_end(bench, level, "complete"))
    add_join(bench, holder, "denied", steps.to_the_end(bench, level, "denied"))
    return holder.own_key


def change_track_key(bench: Workbench, place: Place, key: str) -> Place:
    with as_edit_error("key"):
        check_key(key)
    if piece_track(bench.spec, place.track):
        raise EditError(say("This key is fixed, because it comes from a shared piece."), "key")
    if fold(key) in {fold(each) for each in _keys_in(bench, place.track) if each != place.own_key}:
        raise EditError(say("The key %(key)s is taken. Choose another.", key=key), "key")
    label = existing(bench, place).label or label_from_key(place.own_key)
    bench.spec = with_level(bench.spec, place.key, {"label": "" if label == label_from_key(key) else label})
    bench.spec = with_key_changed(bench.spec, place, key)
    return place.named(key)


def _is_as_it_began(track: TrackSpec) -> bool:
    """It is empty, or has only the bare approval that the diagram gives a new track."""
    return (
        len(track.states) <= 1
        and not track.everywhere
        and all(state.plain().keys() <= {"label", "kind", "outcomes"} for state in track.states.values())
        and all(o.plain().keys() <= {"type", "ends"} for s in track.states.values() for o in s.outcomes.values())
    )


def require_free_to_use(bench: Workbench, place: Place, piece: str | None) -> None:
    """Its states mean another thing beside another piece, or beside none."""
    track = part_at(bench.spec, place)
    if piece_track(bench.spec, place.track):
        raise EditError(say("Only the piece can say what its track %(key)s uses.", key=place.own_key), "uses")
    if track is None or fold(track.uses or "") == fold(piece or ""):
        return
    if track.uses and contexts_in(bench.spec, place.key):
        raise EditError(say("First put back what this track changes in its piece."), "uses")
    if not track.uses and not _is_as_it_began(track):
        raise EditError(
            say("This track has states of its own. Delete them first, or add a track for the piece."), "uses"
        )
    bench.spec = with_level(bench.spec, place.key, {"states": KeyMap(), "everywhere": KeyMap()})
