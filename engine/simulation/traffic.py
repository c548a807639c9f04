"""Made-up traffic, for a process that has none: a plan of our own, run once, with every request's history."""

from datetime import UTC, datetime
from random import Random
from typing import NamedTuple

from engine.definition.compiled import Process, State
from engine.run.history.events import Event
from engine.run.situation import Situation
from engine.scenarios.covering.parts import enabled_states
from engine.simulation.moving import Mover
from engine.simulation.plan import Plan, StatePlan, seconds_of, time_of
from engine.simulation.running import Run
from engine.simulation.ways import ONWARD, usual_shares

REQUESTS, DAYS = 300, 45
MAX_STEPS = 20_000  # A huge process gets fewer days.


class Traffic(NamedTuple):
    lives: list[tuple[Situation, list[Event]]]  # each request as it stands at `now`, with its history
    now: datetime


def made_up_traffic(process: Process, requests: int = REQUESTS, seed: int = 1) -> Traffic:
    """About so many requests, or none if none can be started. The same each time."""
    states = {state.key: _made_up(process, state, seed) for state in enabled_states(process)}
    plan = Plan(arrivals_per_day=requests / DAYS, days=DAYS, seed=seed, states=states)
    mover = Mover(process, plan)
    run = Run(mover, plan, 0, keeps_cases=True)
    run.play(lambda _: mover.steps < MAX_STEPS)
    return Traffic(run.histories(), datetime.fromtimestamp(run.now, UTC))


def _made_up(process: Process, state: State, seed: int) -> StatePlan:
    """Each state has a pace of its own, and most keep a due date. Every outcome is taken now and then."""
    pace, day, outcomes = Random(f"{seed} {state.key}"), seconds_of(process, "1bd"), list(state.while_open.values())
    usual = day * pace.uniform(0.15, 2)
    if state.due_in and state.due_in.amount:
        length = process.calendar.length(state.due_in).total_seconds()
        usual = (length if state.due_in.is_working_time else length * day / 120_000) * pace.uniform(0.35, 0.7)
    likely = usual_shares(outcomes)
    shares = {each.key: 1 if each.stays or not (each.actions or each.is_instant) else 0.2 for each in outcomes}
    shares |= {each.key: share if each.actions else ONWARD for each, share in likely.items()}
    return StatePlan(delay=time_of(max(usual, 60)), outcomes=shares)
