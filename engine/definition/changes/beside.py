"""One outcome beside the same one of another process: the changes that bear on how it runs."""

from collections.abc import Iterator

from engine.definition.changes.designs import change_at
from engine.definition.design import Design
from engine.definition.keys import KeyMap
from engine.definition.spec.places import Place, part_at, siblings
from engine.definition.spec.references import named_in
from engine.definition.words.parts import path_words
from engine.messages import joined, say


def differences_beside(theirs: Design, ours: Design, place: Place) -> list[str]:
    """Those of the outcome, of its state, and of what it uses. Empty if neither process has it."""
    here, there = part_at(ours.spec, place), part_at(theirs.spec, place)
    if here is None and there is None:
        return []
    own = change_at(theirs, ours, place)
    if own and own.kind == "no longer offered":  # not a message
        return [say("Switched off only here")]
    if own and own.kind == "offered again":  # not a message
        return [say("Switched off only there")]
    if here is None or there is None:
        return [say("Only this process sets it up") if here else say("Only the other process sets this outcome up")]
    lines = [each.side_by_side for each in own.differences] if own else []
    for used in dict.fromkeys(_used(ours, place)):
        if (change := change_at(theirs, ours, used)) and change.kind != "added":
            lines += [joined(" › ", (change.subject, each.side_by_side)) for each in change.differences]
    for key in dict.fromkeys(option.to.partition(".")[0] for option in here.next):
        off_here, off_there = (_is_disabled(design, key) for design in (ours, theirs))
        if off_here != off_there:
            label = path_words(ours.process, key)
            only_here = say("%(state)s is disabled only here", state=label)
            lines.append(only_here if off_here else say("%(state)s is disabled only there", state=label))
    return lines


def _used(design: Design, place: Place) -> Iterator[Place]:
    if place.outcome:
        yield place.parent
    for named in named_in(part_at(design.spec, place)):
        if named.section in ("action", "activity"):
            yield named.named(KeyMap(siblings(design.spec, named)).respell(named.key))


def _is_disabled(design: Design, key: str) -> bool:
    state = design.process.states.find(key)
    return state is not None and state.disabled
