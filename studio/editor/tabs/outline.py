"""The outline of the Design tab, a page of states at a time."""

from typing import Any, NamedTuple

from flask import request

from engine.definition.compiled import State
from engine.definition.design import Design
from engine.definition.keys import fold_for_search
from engine.definition.spec.library import Library
from engine.definition.spec.places import Place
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
    return Branch(state, unset)


def _deciders(design: Design, state: State) -> str:
    """The admins too, where an outcome falls to them because nobody is named: that is easily overlooked."""
    spec = design.spec.states[state.key]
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
    page = page_of(states, STATES_A_PAGE, next((n for n, state in enumerate(states) if state.key == key), None))
    is_dense = sum(len(state.outcomes) for state in page.items) > OUTCOMES_A_PAGE
    return {
        "folded": {state.key for state in page.items if is_dense and state.key != key},
        "deciders": {state.key: _deciders(here.design, state) for state in page.items},
        "page": page,
        "offset": (page.number - 1) * STATES_A_PAGE,
        "branches": [branch_of(state, here.design.library) for state in page.items],
    }
