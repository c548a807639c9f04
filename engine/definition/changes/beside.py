"""One outcome beside the same one of another process: the changes that bear on how it runs."""

from collections.abc import Iterator

from engine.definition.changes.designs import change_at
from engine.definition.compiled import Outcome, Process
from engine.definition.design import Design
from engine.definition.keys import KeyMap
from engine.definition.paths import path_in
from engine.definition.spec.places import Place, part_at, siblings
from engine.definition.spec.references import named_in
from engine.definition.words.parts import path_words
from engine.messages import joined, say


def outcome_in_force(process: Process, place: Place) -> Outcome | None:
    """A state that does not list an outcome has the one that is set up everywhere, even if that is disabled."""
    track = process.tracks.find(place.track)
    shared = (track.everywhere if track else KeyMap() if place.track else process.everywhere).find(place.own_key)
    if place.section == "everywhere":
        return shared
    state = process.states.find(place.key)
    return state.outcomes.find(place.own_key) or shared if state else None


def differences_beside(theirs: Design, ours: Design, place: Place) -> list[str]:
    """Those of the outcome, of its state, and of what it uses. Empty if neither process has it."""
    here, there = part_at(ours.process.spec, place), part_at(theirs.process.spec, place)
    if here is None and there is None:
        return []
    if here is None or there is None:
        one, other = (outcome_in_force(design.process, place) for design in (ours, theirs))
        if one and other and one.disabled != other.disabled:
            return [say("Switched off only here") if one.disabled else say("Switched off only there")]
        if one and other and one.disabled:
            return []
        return [say("Only this process sets it up") if here else say("Only the other process sets this outcome up")]
    own = change_at(theirs, ours, place)
    lines = [each.side_by_side for each in own.differences] if own else []
    for used in dict.fromkeys(_used(ours, place)):
        if (change := change_at(theirs, ours, used)) and change.kind != "added":
            lines += [joined(" › ", (change.subject, each.side_by_side)) for each in change.differences]
    for key in dict.fromkeys(path_in(place.track, option.to.partition(".")[0]) for option in here.next):
        off_here, off_there = (_is_disabled(design, key) for design in (ours, theirs))
        if off_here != off_there:
            label = path_words(ours.process, key)
            only_here = say("%(state)s is disabled only here", state=label)
            lines.append(only_here if off_here else say("%(state)s is disabled only there", state=label))
    return lines


def _used(design: Design, place: Place) -> Iterator[Place]:
    if place.outcome:
        yield place.parent
    for named in named_in(part_at(design.process.spec, place)):
        if named.section in ("action", "activity"):
            yield named.named(KeyMap(siblings(design.process.spec, named)).respell(named.key))


def _is_disabled(design: Design, key: str) -> bool:
    state = design.process.states.find(key)
    return state is not None and state.disabled
