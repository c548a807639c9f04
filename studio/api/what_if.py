"""Simulations, and plans for them."""

from typing import Annotated, Any

import msgspec
from msgspec import Struct

from engine.operations.access import Actor
from engine.operations.errors import Invalid, NotFound
from engine.operations.what_if.planning import plan_from_history, plan_from_upload
from engine.operations.what_if.simulating import simulation_of
from engine.simulation.observed import Filled
from engine.simulation.plan import BadPlan, plan_for
from studio.api.calls import Resource
from studio.api.logs import Matching, Reading
from studio.api.processes import Versioned
from studio.api.wire import Input, told
from studio.capacity import long_work
from studio.context import site

resource = Resource("what_if", "What if", "Simulations with queues and people. Nothing real is changed or sent.")

Ranges = Annotated[
    dict[str, list[float]], told("For each figure, which is a mean: the lowest and highest of the runs.")
]


class Simulating(Input):
    """What to simulate."""

    plan: Annotated[dict[str, Any], told("As in a plan file.")]


class SimulatedState(Struct):
    """Minutes are working minutes."""

    visits: float
    mean_wait_minutes: Annotated[float | None, told("Before work on a vote begins.")]
    mean_stay_minutes: float | None
    late: Annotated[float, told("Visits that ran past their due date.")]
    stuck: float
    queue_at_end: float
    growing: Annotated[bool, told("Its queue never stops growing, so its times depend on the number of days.")]
    ranges: Ranges


class SimulatedGroup(Struct):
    """A group that decides something."""

    people: int
    busy: Annotated[float, told("From 0 to 1.")]
    ranges: Ranges


class Simulation(Struct):
    """Times to close are of the requests that closed. Hours are on the clock, and minutes are working minutes."""

    days: int
    runs: int
    arrived: float
    not_started: float
    closed: float
    open: float
    stuck: float
    overdue: Annotated[float, told("Requests that were ever past a due date.")]
    mean_hours_to_close: float | None
    median_hours_to_close: float | None
    p90_hours_to_close: float | None
    mean_minutes_to_close: float | None
    states: Annotated[dict[str, SimulatedState], told("By key, or in a track by path.")]
    groups: dict[str, SimulatedGroup]
    ranges: Ranges


class FilledPlan(Struct):
    """A plan that does as real requests did."""

    plan: dict[str, Any]
    requests: Annotated[int, told("How many it was filled from.")]
    median_hours_to_close: Annotated[float | None, told("As it really was.")]


def _told(filled: Filled) -> FilledPlan:
    return FilledPlan(filled.plan.plain(), filled.requests, filled.median_hours_to_close)


@resource.call("POST /processes/<key>/simulation", failures=(429,))
@long_work
def simulate(caller: Actor, key: str, query: Versioned, body: Simulating) -> Simulation:
    """Simulate a design

    Plans with the same seed meet the same arrivals, so two answers can be set side by side.
    """
    opened = query.opened(caller, key)
    try:
        plan = plan_for(body.plan, opened.design.process)
    except BadPlan as error:
        raise Invalid(str(error), "plan") from None
    return msgspec.convert(simulation_of(site(), caller, opened, plan).plain(), Simulation)


@resource.call("GET /processes/<key>/plan")
@long_work
def plan_from_requests(caller: Actor, key: str, query: Versioned) -> FilledPlan:
    """Fill a plan from history

    From the requests of the last year that you may see.
    """
    if filled := plan_from_history(site(), caller, query.opened(caller, key)):
        return _told(filled)
    raise NotFound("No request that you may see was started in the last year.")


@resource.call("GET /logs/<log>/plan/<key>")
@long_work
def plan_from_log(
    caller: Actor, log: str, key: str, versioned: Versioned, matching: Matching, reading: Reading
) -> FilledPlan:
    """Fill a plan from an event log"""
    return _told(plan_from_upload(reading.upload(caller, log), versioned.opened(caller, key), matching.corrections()))
