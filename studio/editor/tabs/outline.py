"""The outline of the Design tab, a page of states at a time."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

from flask import request

from engine.definition.compiled import State
from engine.definition.design import Design
from engine.definition.keys import fold_for_search
from engine.definition.spec.library import Library
from engine.definition.spec.places import Place, part_at
from engine.definition.targets import read_target
from engine.definition.words.parts import line_words, targets_words
from engine.messages import say
from studio.display import page_of
from studio.editor.page.opening import ProcessPage

STATES_A_PAGE = 50
OUTCOMES_A_PAGE = 200  # Beyond that, only the selected state lists its own.


class Branch(NamedTuple):
    state: State
    not_configured: dict[str, str]  # labels by key


def branch_of(state: State, library: Library) -> Branch:
    inherited = library.item("state", state.key).children
    unset = {key: library.label("outcome", key) for key in inherited if key not in state.outcomes}
    names = {outcome.label for outcome in state.outcomes.values()}  # Two items may read the same.
    return Branch(state, {key: label for key, label in unset.items() if label not in names})


def _deciders(design: Design, state: State) -> str:
    """The admins too, where an outcome falls to them because nobody is named: that is easily overlooked."""
    spec = part_at(design.process.spec, Place("state", state.key))
    is_left_open = any(
        not (each.by or each.needs or each.child_disabled) and each.after is None for each in spec.outcomes.values()
    )
    if state.line and not spec.by:
        return line_words(design.process, state.line.targets)
    if not spec.by:
        return say("admins") if is_left_open else ""  # One word, since it may stand beside every state.
    return targets_words(design.process, map(read_target, spec.by))


def outline(here: ProcessPage, selected: Place | None) -> dict[str, Any]:
    wanted = fold_for_search(request.args.get("q", "").strip())
    states = [each for each in here.process.states.values() if wanted in fold_for_search(f"{each.key} {each.label}")]
    key = selected.key if selected and selected.section == "state" else None
    if selected and (track := here.process.tracks.get(selected.key if selected.section == "track" else selected.track)):
        key = key if key in here.process.states else track.holder
    page = page_of(states, STATES_A_PAGE, next((n for n, state in enumerate(states) if state.key == key), None))
    is_dense = sum(len(state.outcomes) for state in page.items) > OUTCOMES_A_PAGE
    return {
        "folded": {state.key for state in page.items if is_dense and state.key != key},
        "deciders": {state.key: _deciders(here.design, state) for state in page.items},
        "page": page,
        **_levels(here.design, page.items),
    }


def _levels(design: Design, states: Iterable[State]) -> dict[str, Any]:
    """By level: these states with the holders round them, and how many of the level's states come before."""
    process, wanted = design.process, {state.key for state in states}
    for track in reversed(process.tracks.values()):
        wanted.update([] if wanted.isdisjoint(track.states) else [track.holder])
    branches, offsets = defaultdict[str, list[Branch]](list), Counter[str]()
    for state in process.states.values():
        if state.key in wanted:
            branches[state.track].append(branch_of(state, design.library))
        elif state.track not in branches:
            offsets[state.track] += 1
    return {"branches": branches, "offsets": offsets}
