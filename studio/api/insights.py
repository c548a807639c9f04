"""A process's figures, and its requests as files."""

from datetime import date
from typing import Annotated

from flask import Response
from msgspec import Struct

from engine.definition.spec.scenario import Status
from engine.insights.figures import FEWEST_TO_COMPARE, MOST_LISTED, Times
from engine.operations.access import Actor
from engine.operations.data_out.exporting import MEDIA_TYPES, FileName, export_data
from engine.operations.insights import Scope, insights_of, scope_of
from studio.api.calls import Resource
from studio.api.wire import Query, told
from studio.context import site, streamed

resource = Resource("insights", "Insights and data", "Of the requests that you may see. Times are in seconds.")


class Scoping(Query):
    version: Annotated[int, told("Only requests that are on this version. 0 is any.", ge=0)] = 0
    first: Annotated[date | None, told("Only those started on this day or later, in the process's time zone.")] = None
    last: Annotated[date | None, told("Only those started on this day or earlier.")] = None

    def scope(self, caller: Actor, key: str) -> Scope:
        return scope_of(site(), caller, key, self.version or None, self.first, self.last)


class DataFile(Query):
    file: FileName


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


def _seconds(times: Times | None) -> Seconds | None:
    return Seconds(*times) if times else None


@resource.call("GET /processes/<key>/insights")
def get_insights(caller: Actor, key: str, query: Scoping) -> Insights:
    """Get a process's figures

    They are never simulated.
    """
    figures = insights_of(site(), caller, query.scope(caller, key)).figures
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


@resource.call("GET /processes/<key>/data", media_types=[each.partition(";")[0] for each in MEDIA_TYPES.values()])
def export_requests(caller: Actor, key: str, choosing: DataFile, query: Scoping) -> Response:
    """Export requests, visits or the event log

    The file is streamed, so it has no length.
    """
    return streamed(*export_data(site(), caller, choosing.file, query.scope(caller, key).filters))
