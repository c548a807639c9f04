"""Figures as the API and the command line give them."""

from typing import Annotated

from msgspec import Struct

from engine.definition.spec.scenario import Status
from engine.insights import breakdowns
from engine.insights.breakdowns import MOST_HEADINGS, WITHHELD
from engine.insights.figures import FEWEST_TO_COMPARE, MOST_LISTED, Figures, Times
from studio.api.wire import told


class Seconds(Struct):
    """How long something took."""

    median: float
    p90: Annotated[int, told("The shortest time that nine in ten did not exceed.")]


class StateCount(Struct):
    """One state's figures."""

    open: int
    overdue: int
    longest_wait: Annotated[int | None, told("Of the requests that are open here.")]
    closed: int
    stays: Annotated[int, told("Finished stays that took some time.")]
    late: Annotated[int, told("Stays that ended after their due date.")]
    seconds: Seconds | None


class TransitionCount(Struct):
    """An admin's move has no outcome. An ending, or an outcome that stays, has no next state."""

    state: str
    outcome: str | None
    option: str | None
    next_state: str | None
    times: int


class EndingCount(Struct):
    """Requests that closed in the same way."""

    status: Status
    state: str
    outcome: str | None
    qualifier: str | None
    requests: int


class LoopCount(Struct):
    """From the last of its states, requests went back to the first."""

    states: list[str]
    requests: int
    times: int


class PathCount(Struct):
    """Closed requests that went through the same states."""

    states: list[str]
    requests: int
    seconds: Seconds | None


class Insights(Struct):
    """Where requests spend their time. The commonest come first."""

    requests: Annotated[dict[str, int], told("By status.")]
    overdue: int
    reworked: Annotated[int, told("Requests that went round any loop.")]
    seconds_to_close: Seconds | None
    slowest: Annotated[str | None, told(f"The highest median, of the states with {FEWEST_TO_COMPARE} stays or more.")]
    states: dict[str, StateCount]
    transitions: list[TransitionCount]
    endings: list[EndingCount]
    loops: Annotated[list[LoopCount], told(f"At most {MOST_LISTED}.")]
    paths: Annotated[list[PathCount], told(f"At most {MOST_LISTED}.")]


class BreakdownRow(Struct):
    """The requests under one heading. By state, person or group, only that one's stays count."""

    heading: Annotated[str | None, told("Empty where the field is blank, and null where you may not see it.")]
    requests: Annotated[dict[str, int], told("By status.")]
    mean_seconds_to_close: float | None
    stays: int
    mean_stay_seconds: float | None
    stays_with_due: int
    late: int
    mean_seconds_late: Annotated[float | None, told("Of the late stays.")]
    sum: Annotated[str | None, told("As text, which no reader rounds.")]


class Breakdown(Struct):
    """A process's requests under headings."""

    rows: Annotated[list[BreakdownRow], told(f"At most {MOST_HEADINGS}.")]
    left_out: Annotated[int, told("Further headings, which have the fewest requests.")]
    withheld: Annotated[int, told("Requests that the sums leave out, since you may not see their amount.")]


def _seconds(times: Times | None) -> Seconds | None:
    return Seconds(*times) if times else None


def figures_as_told(figures: Figures) -> Insights:
    return Insights(
        dict(sorted(figures.statuses.items())),
        figures.overdue,
        figures.reworked,
        _seconds(figures.times),
        figures.slowest,
        {
            name: StateCount(s.open, s.overdue, s.longest_wait, s.closed, s.stays, s.late, _seconds(s.times))
            for name, s in sorted(figures.states.items())
        },
        [TransitionCount(*move, times) for move, times in figures.traffic],
        [
            EndingCount(status, state, ending.outcome or None, ending.qualifier or None, count)
            for (status, state, ending), count in figures.closings
        ],
        [LoopCount(list(loop.states), loop.requests, loop.times) for loop in figures.loops],
        [PathCount(list(path.states), path.requests, _seconds(path.times)) for path in figures.paths],
    )


def breakdown_as_told(breakdown: breakdowns.Breakdown) -> Breakdown:
    rows = [
        BreakdownRow(
            None if line.heading == WITHHELD else line.heading,
            {status: count for status, count in sorted(line.statuses.items()) if count},
            *(line.to_close, line.stays, line.stay, line.with_due, line.late, line.late_by),
            None if line.sum is None else f"{line.sum:f}",
        )
        for line in breakdown.lines
    ]
    return Breakdown(rows, breakdown.left_out, breakdown.withheld)
