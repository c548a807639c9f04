"""Two designs in one diagram."""

from engine.definition.changes.designs import Change, ChangeKind
from engine.definition.design import Design
from engine.definition.keys import KeyMap
from engine.definition.spec.document import outcome_contexts
from engine.definition.spec.library import GrowingLibrary
from engine.definition.spec.places import Place, part_at, with_part
from engine.diagram.overlay import Mark, transition_key

_DRAWN = ("state", "outcome")
# not a message
_MARKS: dict[ChangeKind, Mark] = {
    "added": "added",
    "removed": "removed",
    "changed": "changed",
    "no longer offered": "removed",
    "offered again": "added",
}


def combined(before: Design, after: Design) -> Design:
    """The later design, with the states, outcomes and options that it removed put back to be drawn."""
    library = GrowingLibrary(after.library)
    states = KeyMap(
        {**after.spec.states, **{k: s for k, s in before.spec.states.items() if k not in after.spec.states}}
    )
    spec = after.spec.model_copy(update={"states": states})
    for key in before.spec.states:
        library.ensure("state", key, before.library.item("state", key))
    for state, key, old in outcome_contexts(before.spec):
        place = Place.of_outcome(state, key)
        library.ensure("outcome", key, before.library.item("outcome", key))
        new = part_at(spec, place)
        if new is None:
            if not (state and old.child_disabled and key in after.spec.everywhere):  # which is offered again
                spec = with_part(spec, place, old)
        elif new.next and (gone := tuple(o for o in old.next if o.to not in {kept.to for kept in new.next})):
            spec = with_part(spec, place, new.model_copy(update={"next": new.next + gone}))
    return Design(after.key, spec, library.frozen())


def change_marks(before: Design, after: Design, changes: list[Change]) -> dict[str, Mark]:
    marks: dict[str, Mark] = {}
    for change in (change for change in changes if change.place.kind in _DRAWN):
        place, old, new = change.place, part_at(before.spec, change.place), part_at(after.spec, change.place)
        if place.outcome and old and new and new.next:
            was, now = ({option.to for option in outcome.next} for outcome in (old, new))
            marks |= {transition_key(place, path): "added" if path in now else "removed" for path in was ^ now}
            if was != now:
                continue
        marks[str(place)] = _MARKS[change.kind]
        if place.kind == "state" and new is None:
            marks |= {str(place._replace(outcome=key)): "removed" for key in old.outcomes}
    return marks
