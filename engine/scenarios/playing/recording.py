"""From what someone does in a dry run to the steps of a scenario."""

from collections.abc import Iterable, Sequence
from datetime import timedelta
from decimal import Decimal
from typing import Any

from engine.definition.spec.scenario import Expectation, Step
from engine.definition.time.durations import Duration
from engine.run.commands import Decide, Edit, Start
from engine.run.history.events import DueMoved, DueSet, Edited, Entered, StakeholdersChanged, Started, Stayed, Taken
from engine.scenarios.playing.dry_run import DryRun
from engine.scenarios.playing.expectations import OBSERVERS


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
    """In the largest unit that says it, and never too short."""
    for unit, length in (("d", timedelta(days=1)), ("h", timedelta(hours=1))):
        if not span % length:
            return Step(wait=f"{span // length}{unit}")
    minutes = Decimal(-(-span // timedelta(minutes=0.01))) / 100
    return Step(wait=f"{minutes}m")


def observed(run: DryRun, settings: Iterable[str]) -> Step:
    return Step(expect=Expectation.model_validate({name: OBSERVERS[name](run) for name in settings}))


def checkpoint(run: DryRun, *, closely: bool = True, with_people: bool = True) -> Step:
    """What is worth expecting after a move: where the request is, whom it waits for, and what ran.

    `closely` adds a new due date, a given title and reference, what activities changed, and that none ran.
    """
    is_open = run.situation.request.status == "open"
    settings = ["state", *["waiting_for"] * with_people] if is_open else ["state", "status", "outcome"]
    settings += [name for name in ("active", "tracks", "ran", "sent") if OBSERVERS[name](run)]
    if not closely:
        return observed(run, settings)
    kinds = set(map(type, run.latest))
    settings += ["due"] * bool(DueMoved in kinds or (run.situation.request.due and kinds & {Entered, DueSet}))
    settings += ["tracks_due"] * bool(kinds & {Entered, DueSet, DueMoved} and OBSERVERS["tracks_due"](run))
    if Started in kinds:
        settings += ["title"] * bool(run.process.spec.title) + ["reference"] * bool(run.process.numbering)
    settings += ["stakeholders"] * (StakeholdersChanged in kinds)
    settings += ["ran"] * bool(run.process.activities and kinds & {Entered, Taken, Stayed})
    seen = {name: OBSERVERS[name](run) for name in settings}
    if written := [
        key for event in run.latest if isinstance(event, Edited) and not event.actor for key in event.changes
    ]:
        data = OBSERVERS["data"](run)
        seen["data"] = {key: data.get(key) for key in written}
    return Step(expect=Expectation.model_validate(seen))


def with_expectations(run: DryRun, steps: Sequence[Step]) -> list[Step]:
    """Expectations that are there stay. A wait in which nothing happens gets one too, since that is what it shows."""
    recorded = []
    for step, following in zip(steps, [*steps[1:], None], strict=True):
        recorded.append(step)
        run.play(step)
        if run.request and not (step.expect or step.refused or (following and following.expect)):
            recorded.append(checkpoint(run))
    return recorded
