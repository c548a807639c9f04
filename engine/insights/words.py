"""Figures in plain words. A request's past may name what the process at hand no longer has."""

from collections.abc import Callable, Iterator

from engine.definition.compiled import Outcome, Process
from engine.definition.fields import Field
from engine.definition.fields.date import month_words
from engine.definition.paths import track_of
from engine.definition.words.parts import group_labels, in_track_words, path_words, state_label, track_label
from engine.insights.breakdowns import BLANK, NOW_IN, STAYED_IN, WITHHELD
from engine.insights.facts import Move
from engine.messages import say, say_count

BREAKDOWN_LABELS = {
    "month": say("Month started"),
    "version": say("Version"),
    "requester": say("Requester"),
    "state": say("State"),
    "person": say("Person who decided"),
    "group": say("Group waited for"),
}


def span_words(seconds: float, working: bool = False) -> str:
    """`45 min`, `7.5 h`, `12 days`. Working time stays in hours, since its days are not 24 hours long."""
    unit = max(size for size in (1, 60, 3_600, 86_400)[: 3 if working else 4] if size <= max(seconds, 1))
    amount = round(seconds / unit, 1 if seconds < 10 * unit else None)
    if unit == 86_400 and amount % 1 == 0:
        return say_count("%(count)s day", "%(count)s days", int(amount))
    text = f"{amount:g}"
    short = {1: say("%(n)s s", n=text), 60: say("%(n)s min", n=text), 3_600: say("%(n)s h", n=text)}
    return short.get(unit) or say("%(n)s days", n=text)


def state_words(process: Process, path: str) -> str:
    return in_track_words(process, track_of(path), state_label(process, path))


def track_words(process: Process, path: str) -> str:
    return in_track_words(process, track_of(path), track_label(process, path)) if path else ""


def heading_words(process: Process, by: str, heading: str, field: Field | None, display: Callable[[str], str]) -> str:
    """`field` is the one that it is broken down by, and `display` gives what a user is called."""
    if heading in (BLANK, WITHHELD):
        return say("Not shown to you") if heading else say("Blank")
    if field:
        return field.heading_words(heading, display)
    if by in ("state", NOW_IN, STAYED_IN):
        return state_words(process, heading)
    if by == "group":
        return group_labels(process, [heading])[0]
    if by == "month":
        return month_words(heading)
    if by == "version":
        return say("Version %(number)s", number=heading)
    return display(heading) if by in ("person", "requester") else heading


def _outcomes_from(process: Process, state: str) -> Iterator[Outcome]:
    """That state's first. A request that closed there may have been decided in any other."""
    if own := process.states.find(state):
        yield from own.outcomes.values()
        yield from process.everywhere_in(own.track).values()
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
