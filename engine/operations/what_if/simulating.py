"""Whoever may open a design may simulate it. Nothing real is read for that."""

import time
from collections.abc import Sequence

from engine.operations.access import Actor
from engine.operations.designs.processes import Opened
from engine.operations.jobs import running
from engine.operations.jobs.running import Job
from engine.operations.site import Site
from engine.operations.what_if.in_child import simulating
from engine.simulation.plan import Plan
from engine.simulation.results import Results

PATIENCE_SECONDS = 3


def begin_simulation(site: Site, actor: Actor, sides: Sequence[tuple[Opened, Plan]]) -> Job:
    """Most are over when this returns. Its result is each side's `Results`."""
    job, until = running.start(site, actor, simulating, _as_text(sides)), time.monotonic() + PATIENCE_SECONDS
    while not job.is_over and time.monotonic() < until:
        time.sleep(0.05)
        job = running.look(site, actor, job.key)
    return job


def simulation_of(site: Site, actor: Actor, opened: Opened, plan: Plan) -> Results:
    found = running.finish(site, actor, simulating, _as_text([(opened, plan)]))
    assert found
    return found[0]


def _as_text(sides: Sequence[tuple[Opened, Plan]]) -> list[tuple[str, str]]:
    return [(opened.design.text, plan.model_dump_json(exclude_defaults=True)) for opened, plan in sides]
