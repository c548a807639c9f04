"""Figures in plain words. A request's past may name what the process at hand no longer has."""

from collections.abc import Iterator

from engine.definition.compiled import Outcome, Process
from engine.definition.words.parts import path_words, state_label
from engine.insights.facts import Move
from engine.messages import say, say_count


def span_words(seconds: float) -> str:
    """`45 min`, `7.5 h`, `12 days`."""
    unit = max(size for size in (1, 60, 3_600, 86_400) if size <= max(seconds, 1))
    amount = round(seconds / unit, 1 if seconds < 10 * unit else None)
    if unit == 86_400 and amount % 1 == 0:
        return say_count("%(count)s day", "%(count)s days", int(amount))
    text = f"{amount:g}"
    short = {1: say("%(n)s s", n=text), 60: say("%(n)s min", n=text), 3_600: say("%(n)s h", n=text)}
    return short.get(unit) or say("%(n)s days", n=text)


def _outcomes_from(process: Process, state: str) -> Iterator[Outcome]:
    """That state's first. A request that closed there may have been decided in any other."""
    if own := process.states.find(state):
        yield from own.outcomes.values()
    yield from process.everywhere.values()
    for other in process.states.values():
        yield from other.outcomes.values()


def decision_words(process: Process, state: str, outcome: str | None) -> str:
    if not outcome:
        return say("Moved by an admin")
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
