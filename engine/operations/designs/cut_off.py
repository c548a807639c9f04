"""States that no arrow leads to from a start. It needs no search, so an import can show it at once."""

import unicodedata
from collections.abc import Collection
from difflib import get_close_matches

from engine.checks.finding import Finding
from engine.definition.compiled import Process, State
from engine.definition.keys import fold, label_from_key
from engine.definition.reaching import reached_from
from engine.definition.spec.places import Place
from engine.messages import say

_MOST_HINTS = 20  # Each compares one name with all the others.
# How alike two names must be. A mistyped next state has no way out, so there less will do.
_ALIKE, _ALIKE_WITH_NO_WAY_OUT = 0.8, 0.5


def cut_off_states(process: Process) -> list[Finding]:
    """First come those that nothing at all leads to, each with the name that was likely typed in its place."""
    reached = _reached(process)
    lost = [state for key, state in process.states.items() if key not in reached and not state.disabled]
    led_to = {key for state in lost for key in _next_states(state) if key != state.key}
    findings = []
    for number, state in enumerate(sorted(lost, key=lambda state: state.key in led_to) if reached else ()):
        fix = say("Make it the next state of an outcome, or leave it out.")
        if number < _MOST_HINTS and (slip := _slip_for(state, process, reached)):
            fix = say("Is “%(a)s” a slip for “%(b)s”, or the other way round? Spell them alike.", a=slip, b=state.label)
        elif state.key in led_to:
            fix = say("Only unreachable states lead to it. Mend those first.")
        message = say("No request can ever reach %(state)s.", state=state.label)
        findings.append(Finding("unreachable", "warning", Place("state", state.key), message, fix))
    return findings


def _next_states(state: State) -> list[str]:
    outcomes = state.while_open if state.status_on_arrival == "open" else state.once_closed
    onward = [option.state for outcome in outcomes.values() for option in outcome.options if option.state]
    return onward + [track.start.key for track in state.tracks if track.start]


def _reached(process: Process) -> Collection[str]:
    """With the names of missing states that arrows lead to."""
    off = {key for key, state in process.states.items() if state.disabled}
    arrows = {key: [to for to in _next_states(state) if to not in off] for key, state in process.states.items()}
    return reached_from(process.starts, lambda key: arrows.get(key, ()))


def _letters(name: str) -> str:
    return unicodedata.normalize("NFD", fold(name))  # A Korean syllable counts as its letters.


def _slip_for(lost: State, process: Process, reached: Collection[str]) -> str | None:
    dead_ends, others = dict[str, str](), dict[str, str]()
    for key in reached:
        state = process.states.get(key)
        label = state.label if state else label_from_key(key)
        (others if state and state.outcomes else dead_ends)[_letters(label)] = label
    for labels, cutoff in ((dead_ends | others, _ALIKE), (dead_ends if lost.outcomes else {}, _ALIKE_WITH_NO_WAY_OUT)):
        if close := get_close_matches(_letters(lost.label), labels, 1, cutoff):
            return labels[close[0]]
    return None
