"""Rewriting a failing test to expect what now happens."""

from collections.abc import Sequence
from typing import NamedTuple

from engine.definition.spec.scenario import Expectation, Step
from engine.scenarios.playing.dry_run import DryRun, ScriptError
from engine.scenarios.playing.expectations import mismatches


class Rewrite(NamedTuple):
    old: Step
    new: Step | None  # None if it is removed


def as_it_goes(run: DryRun, step: Step) -> Step:
    """The step, rewritten to expect what really happens when it is played next."""
    if step.expect is not None:
        actual = {mismatch.setting: mismatch.actual for mismatch in mismatches(run, step.expect)}
        return Step(expect=Expectation.model_validate(step.expect.plain() | actual)) if actual else step
    refusal = run.fork().play(step).refusal
    code = refusal.code if refusal else None
    return step if code == step.refused else Step.model_validate(step.plain() | {"refused": code})


def rewrites(run: DryRun, steps: Sequence[Step]) -> list[Rewrite]:
    """Of the step that fails next and all after it. Raises ScriptError if the first cannot even be tried.

    A later step that can no longer be taken goes, and so does what was expected of it. So does a refusal that is now
    accepted, if the next move would otherwise be lost.
    """
    run, found, is_skipping = run.fork(), list[Rewrite](), False
    last: Step | None = None
    for number, step in enumerate(steps):
        if step.expect and is_skipping and last and last.expect:
            new = None
        else:
            new = _if_it_still_goes(run, step) if found else as_it_goes(run, step)
        is_skipping = new is None
        if new and step.refused and not new.refused and _is_in_the_way(run, new, steps[number + 1 :]):
            new = None
        found.append(Rewrite(step, new))
        if new:
            run.play(last := new)
    return found


def _is_in_the_way(run: DryRun, accepted: Step, later: Sequence[Step]) -> bool:
    move = next((step for step in later if not (step.expect or step.refused)), None)
    after = run.fork()
    after.play(accepted)
    is_elsewhere = run.request and after.request and run.request.revision != after.request.revision
    return bool(move and is_elsewhere and _if_it_still_goes(run, move))


def _if_it_still_goes(run: DryRun, step: Step) -> Step | None:
    try:
        new = as_it_goes(run, step)
    except ScriptError:
        return None
    return None if new.refused and not step.refused else new
