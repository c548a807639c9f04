"""One outcome beside the same one of another process: the changes that bear on how it runs."""

from collections.abc import Iterator

from engine.definition.changes.designs import change_at
from engine.definition.design import Design
from engine.definition.spec.places import Place, part_at
from engine.definition.words.parts import path_words


def differences_beside(theirs: Design, ours: Design, place: Place) -> list[str]:
    """Those of the outcome, of its state, and of what it uses. Empty if neither process has it."""
    here, there = part_at(ours.spec, place), part_at(theirs.spec, place)
    if here is None and there is None:
        return []
    own = change_at(theirs, ours, place)
    if own and own.kind in ("no longer offered", "offered again"):
        return ["Switched off only here" if own.kind == "no longer offered" else "Switched off only there"]
    if here is None or there is None:
        return ["Only the other process sets this outcome up" if here is None else "Only this process sets it up"]
    lines = [each.side_by_side for each in own.differences] if own else []
    for used in dict.fromkeys(_used(ours, place)):
        if change := change_at(theirs, ours, used):
            lines += [
                f"{change.subject} › {each.side_by_side}" for each in change.differences if change.kind != "added"
            ]
    for key in dict.fromkeys(option.to.partition(".")[0] for option in here.next):
        off_here, off_there = (_is_disabled(design, key) for design in (ours, theirs))
        if off_here != off_there:
            label = path_words(ours.process, key)
            lines.append(f"{label} is disabled only here" if off_here else f"{label} is disabled only there")
    return lines


def _used(design: Design, place: Place) -> Iterator[Place]:
    outcome, process = part_at(design.spec, place), design.process
    if place.outcome:
        yield place.parent
    yield from (Place("action", process.actions.respell(key)) for key in outcome.needs)
    activities = (*outcome.then, *(key for option in outcome.next for key in option.then))
    yield from (Place("activity", process.activities.respell(key)) for key in activities)


def _is_disabled(design: Design, key: str) -> bool:
    state = design.process.states.find(key)
    return state is not None and state.disabled
