"""A failing test in the words of the process, for the publish review."""

from typing import NamedTuple

from engine.definition.compiled import Process
from engine.definition.words.steps import step_words
from engine.scenarios.playing.runner import Failure
from studio.trying.replay import Replay


class FailingTest(NamedTuple):
    name: str
    failure: Failure
    step: str
    differences: list[tuple[str, str, str]]  # none for a step that cannot be played

    @classmethod
    def of(cls, process: Process, name: str, failure: Failure) -> "FailingTest":
        steps = process.spec.scenarios[name]
        differences = Replay(process, steps, {}, None).differences()
        return cls(name, failure, step_words(process, steps[failure.step - 1]), differences)
