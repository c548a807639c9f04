"""A log's cases as Insights sees requests, in the states of the first design that keeps every path."""

from collections.abc import Iterator
from datetime import UTC, datetime

from engine.formats.logs.first_design import FirstDesign
from engine.insights.lives import Life, Stay
from engine.logs.log import EventLog, Variant
from engine.run.history.why_closed import Ending


def lives_of(log: EventLog, drawn: FirstDesign) -> Iterator[Life]:
    """A stay runs from the step before to its own completion, so it holds the waiting as well as the work."""
    return (life for variant in log.variants if variant.steps for life in _lives(variant, drawn))


def last_moment(log: EventLog) -> datetime:
    return datetime.fromtimestamp(max(max(variant.ended, default=0) for variant in log.variants), UTC)


def _lives(variant: Variant, drawn: FirstDesign) -> Iterator[Life]:
    states, is_open = [drawn.states[activity] for activity in variant.steps], variant.status == "open"
    outcome = "" if is_open else drawn.endings[variant.steps[-1]][0]
    status = variant.status or drawn.endings[variant.steps[-1]][1]
    ending = None if is_open else str(Ending(outcome or drawn.done, ""))
    for case in variant.cases():
        stays, before = list[Stay](), case.ended[0]
        for state, following, ended, start in zip(states, [*states[1:], None], case.ended, case.began, strict=True):
            began = before if start is None else min(before, start)
            stay = Stay(state, datetime.fromtimestamp(began, UTC), datetime.fromtimestamp(ended, UTC))
            stay.seconds, stay.outcome = int(ended) - int(began), drawn.done if following else outcome or None
            stay.option = stay.next_state = following
            stays.append(stay)
            before = ended
        started = min(stay.began for stay in stays)
        yield Life(started, None if is_open else stays[-1].ended, status, stays, ending)
