"""An outcome that is renamed before anything depends on it becomes the library's outcome of that name."""

from engine.definition.editing.contexts import piece_track
from engine.definition.editing.renaming import giving_key, with_references
from engine.definition.editing.workbench import Workbench, key_named
from engine.definition.keys import key_from_label
from engine.definition.paths import path_in
from engine.definition.spec.places import Place, part_at, with_key
from engine.definition.spec.references import references_to


def exchange_outcome(bench: Workbench, place: Place, name: str) -> Place:
    """Where the outcome stands once it has this name: where it stood, if the name is to be a mere label."""
    if not _is_another_outcome(bench, place, name) or _is_depended_on(bench, place):
        return place
    is_unused = bench.can_change_key(place)
    new = bench.new_place(place.named(""), name)
    bench.spec = with_key(bench.spec, place, new.own_key)
    state = bench.library.item("state", place.parent.own_key)
    children = dict.fromkeys(new.own_key if key == place.own_key else key for key in state.children)
    bench.library.put("state", place.parent.own_key, state.with_children(children))
    if is_unused and not any(place.own_key in item.children for item in bench.library.frozen().states.values()):
        bench.library.remove("outcome", place.own_key)
    return new


def _is_another_outcome(bench: Workbench, place: Place, name: str) -> bool:
    """An outcome that was given a key or wording of its own is more than its name, and stays what it is."""
    part, library = part_at(bench.spec, place), bench.library.frozen()
    if place.outcome is None or piece_track(bench.spec, place.track):
        return False
    item, label = library.item("outcome", place.own_key), library.label("outcome", place.own_key)
    is_plain = not (part.label or item.description or item.children) and key_from_label(label) == place.own_key
    return is_plain and key_named({place.own_key: label}, name) is None


def _is_depended_on(bench: Workbench, place: Place) -> bool:
    spec = bench.spec
    shared = part_at(spec, Place("everywhere", path_in(place.track, place.own_key)))
    if shared or references_to(spec, place) or not bench.can_change_key(place.parent):
        return True
    renamed = with_references(spec.model_copy(update={"states": {}}), giving_key(place, f"{place.own_key}_"))
    return (renamed.scenarios, renamed.intended) != (spec.scenarios, spec.intended)
