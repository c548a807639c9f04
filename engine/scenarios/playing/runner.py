"""Running a scenario, and saying where it first goes wrong."""

from collections.abc import Iterable
from typing import NamedTuple

from engine.definition.compiled import Process
from engine.definition.spec.scenario import Step
from engine.messages import joined, say, sentences
from engine.run.refusal import Refusal
from engine.scenarios.playing.dry_run import DryRun, ScriptError
from engine.scenarios.playing.expectations import Mismatch, mismatches


class Failure(NamedTuple):
    step: int  # from 1
    problem: str
    mismatches: tuple[Mismatch, ...] = ()

    def __str__(self) -> str:
        return say("Step %(number)s: %(problem)s", number=self.step, problem=self.problem)


class ScenarioResult(NamedTuple):
    process: str
    name: str
    failure: Failure | None

    @property
    def passed(self) -> bool:
        return self.failure is None

    @property
    def message(self) -> str:
        return str(self.failure or "")


def run_scenarios(process: Process) -> list[ScenarioResult]:
    fresh = DryRun(process)
    scenarios = process.spec.scenarios.items()
    return [ScenarioResult(process.key, name, first_failure(fresh.fork(), steps)) for name, steps in scenarios]


def first_failure(run: DryRun, steps: Iterable[Step]) -> Failure | None:
    for number, scripted in enumerate(steps, 1):
        if failure := try_step(run, scripted, number):
            return failure
    return None


def try_step(run: DryRun, scripted: Step, number: int) -> Failure | None:
    try:
        if scripted.expect is None:
            problem = _surprise(scripted, run.play(scripted).refusal)
            return Failure(number, problem) if problem else None
        found = mismatches(run, scripted.expect)
    except ScriptError as error:
        return Failure(number, str(error))
    if not found:
        return None
    problem = say("%(mismatches)s.", mismatches=joined("; ", map(str, found)))
    return Failure(number, problem, tuple(found))


def _surprise(scripted: Step, refusal: Refusal | None) -> str:
    expected = scripted.refused
    if expected == (refusal and refusal.code):
        return ""
    if refusal is None:
        return say("expected the refusal %(expected)s, but it was accepted.", expected=expected)
    if expected:
        surprise = say(
            "expected the refusal %(expected)s, but it was refused as %(code)s.", expected=expected, code=refusal.code
        )
    else:
        surprise = say("it was refused as %(code)s.", code=refusal.code)
    return sentences(surprise, refusal.message)
