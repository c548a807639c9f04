"""From what someone does in a dry run to the steps of a scenario."""

from collections.abc import Iterable, Sequence
from datetime import timedelta
from typing import Any

from engine.definition.durations import Duration
from engine.definition.scenario import Expectation, Step
from engine.run.commands import Decide, Edit, Start
from engine.scenarios.dry_run import DryRun
from engine.scenarios.expectations import OBSERVERS

_MINUTES = {"d": 24 * 60, "h": 60, "m": 1}


def step_of(command: Start | Decide | Edit) -> Step:
    settings: dict[str, Any]
    if isinstance(command, Start):
        settings = {"start": {"title": command.title, "data": command.data or {}, "state": command.state}}
    elif isinstance(command, Edit):
        settings = {"edit": command.data}
    else:
        settings = {"decide": command.outcome, "next": command.next, "qualifier": command.qualifier}
        settings |= {"note": command.note or None, "data": command.data or None}
        settings["due"] = str(command.due) if isinstance(command.due, Duration) else None
    return Step.model_validate({"as": command.actor, **settings})


def wait_of(span: timedelta) -> Step:
    """In the largest unit that says it, rounded up to a minute."""
    minutes = -(-span // timedelta(minutes=1))
    unit = next(unit for unit, size in _MINUTES.items() if minutes % size == 0)
    return Step.model_validate({"wait": f"{minutes // _MINUTES[unit]}{unit}"})


def observed(run: DryRun, settings: Iterable[str]) -> Step:
    return Step(expect=Expectation.model_validate({name: OBSERVERS[name](run) for name in settings}))


def checkpoint(run: DryRun) -> Step:
    """What is worth expecting after a move: where the request is, whom it waits for, and what ran."""
    settings = ["state", "waiting_for"] if run.situation.request.status == "open" else ["state", "status", "outcome"]
    return observed(run, settings + [name for name in ("ran", "sent") if OBSERVERS[name](run)])


def with_expectations(run: DryRun, steps: Sequence[Step]) -> list[Step]:
    """Expectations that are there stay."""
    recorded = []
    for step, following in zip(steps, [*steps[1:], None], strict=True):
        recorded.append(step)
        if run.play(step).events and not (following and following.expect):
            recorded.append(checkpoint(run))
    return recorded
