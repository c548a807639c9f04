"""Figures in plain words. A request's past may name what the process at hand no longer has."""

from collections.abc import Iterator

from engine.definition.compiled import Outcome, Process
from engine.definition.words.parts import path_words, state_label
from engine.insights.facts import Move

MOVED_BY_AN_ADMIN = "Moved by an admin"
# Each unit serves up to its limit, in seconds.
_UNITS = ((60, 1, "s"), (3_600, 60, "min"), (86_400, 3_600, "h"))


def span_words(seconds: float) -> str:
    """`45 min`, `7.5 h`, `12 days`."""
    size, unit = next(((size, unit) for limit, size, unit in _UNITS if seconds < limit), (86_400, "days"))
    amount = seconds / size
    text = f"{round(amount, 1):g}" if amount < 10 else f"{amount:,.0f}"
    return "1 day" if (text, unit) == ("1", "days") else f"{text} {unit}"


def _outcomes_from(process: Process, state: str) -> Iterator[Outcome]:
    """That state's first. A request that closed there may have been decided in any other."""
    if own := process.states.find(state):
        yield from own.outcomes.values()
    yield from process.everywhere.values()
    for other in process.states.values():
        yield from other.outcomes.values()


def decision_words(process: Process, state: str, outcome: str | None) -> str:
    if not outcome:
        return MOVED_BY_AN_ADMIN
    labels = (each.label for each in _outcomes_from(process, state) if each.key == outcome)
    return next(labels, "") or process.library.label("outcome", outcome)


def qualifier_words(process: Process, state: str, qualifier: str | None) -> str:
    if not qualifier:
        return ""
    labels = (q.label for each in _outcomes_from(process, state) for q in each.all_qualifiers if q.key == qualifier)
    return next(labels, "") or process.library.label("qualifier", qualifier)


def next_words(process: Process, move: Move) -> str:
    """Empty for an ending."""
    if move.option and "." in move.option:
        return path_words(process, move.option)
    return state_label(process, move.next_state) if move.next_state else ""
