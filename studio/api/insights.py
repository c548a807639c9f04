"""A process's figures, and its requests as files."""

from datetime import date
from typing import Annotated, Literal

from flask import Response

from engine.operations.access import Actor
from engine.operations.data_out.exporting import MEDIA_TYPES, FileName, export_data
from engine.operations.insights import Scope, broken_down, insights_of, scope_of
from studio.api.calls import Resource
from studio.api.figures import Breakdown, Insights, breakdown_as_told, figures_as_told
from studio.api.wire import Query, told
from studio.context import site, streamed

resource = Resource("insights", "Insights and data", "Of the requests that you may see. Times are in seconds.")


class Scoping(Query):
    version: Annotated[int, told("Only requests that are on this version. 0 is any.", ge=0)] = 0
    first: Annotated[date | None, told("Only those started on this day or later, in the process's time zone.")] = None
    last: Annotated[date | None, told("Only those started on this day or earlier.")] = None

    def scope(self, caller: Actor, key: str) -> Scope:
        return scope_of(site(), caller, key, self.version or None, self.first, self.last)


class Timing(Query):
    time: Annotated[Literal["clock", "working"], told("Working time counts only the calendar's hours.")] = "clock"


class BreakingDown(Query):
    by: Annotated[str, told("month, version, requester, state, person, group, or field:KEY.")]
    sum: Annotated[str, told("The key of a number field to add up.")] = ""


class DataFile(Query):
    file: FileName


@resource.call("GET /processes/<key>/insights")
def get_insights(caller: Actor, key: str, query: Scoping, timing: Timing) -> Insights:
    """Get a process's figures

    They are never simulated.
    """
    return figures_as_told(insights_of(site(), caller, query.scope(caller, key), timing.time == "working").figures)


@resource.call("GET /processes/<key>/insights/breakdown")
def get_breakdown(caller: Actor, key: str, breaking: BreakingDown, query: Scoping, timing: Timing) -> Breakdown:
    """Break a process's figures down"""
    scope, working = query.scope(caller, key), timing.time == "working"
    return breakdown_as_told(broken_down(site(), caller, scope, breaking.by, breaking.sum, working))


@resource.call("GET /processes/<key>/data", media_types=[each.partition(";")[0] for each in MEDIA_TYPES.values()])
def export_requests(caller: Actor, key: str, choosing: DataFile, query: Scoping) -> Response:
    """Export requests, visits or the event log

    The file is streamed, so it has no length.
    """
    return streamed(*export_data(site(), caller, choosing.file, query.scope(caller, key).filters))
