"""A failing test in the words of the process, for the publish review."""

from engine.definition.compiled import Process
from engine.definition.step_wording import step_words
from engine.definition.wording import sentence_case
from engine.scenarios.runner import ScenarioResult
from studio.trying.replay import Replay


def worded(process: Process, result: ScenarioResult) -> tuple[str, list[str]]:
    """Its name, and the lines that say what went wrong."""
    assert result.failure is not None
    steps, number = process.spec.scenarios[result.name], result.failure.step
    lines = [
        f"{sentence_case(what)}. Expected: {expected}. Actual: {actual.removesuffix('.')}."
        for what, expected, actual in Replay(process, steps, {}, None).differences()
    ]
    return result.name, [
        f"Step {number}: {step_words(process, steps[number - 1])}",
        *(lines or [result.failure.problem]),
    ]
