"""A dry run's steps, played again from the start for every page."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import NamedTuple

from engine.definition.compiled import Outcome, Process
from engine.definition.paths import key_of, track_of
from engine.definition.spec.places import Place
from engine.definition.spec.scenario import Step
from engine.definition.words.parts import option_condition_words, path_words
from engine.definition.words.steps import EXPECTATION_WORDS, observation_words, refusal_words, step_words
from engine.messages import joined, say, say_in, sentences
from engine.run.history.events import Event, Taken
from engine.scenarios.covering.parts import place_of
from engine.scenarios.playing.cast import Cast
from engine.scenarios.playing.dry_run import DryRun, ScriptError
from engine.scenarios.playing.runner import Failure, ScenarioResult, try_step
from engine.scenarios.writing.accepting import Rewrite, rewrites
from engine.scenarios.writing.filling_in import lack_in


class Moment(NamedTuple):
    number: int  # of steps played so far
    step: Step
    events: list[Event]


class Replay:
    """It stops at `until`, or at the first step that no longer goes as it says."""

    def __init__(self, process: Process, steps: Sequence[Step], people: Cast, until: int | None) -> None:
        self.run = DryRun(process, people)
        self.people, self.steps = people, list(steps)
        self.moments: list[Moment] = []
        self.failure: Failure | None = None
        for number, step in enumerate(steps[:until], 1):
            self.failure = try_step(self.run, step, number)
            if self.failure:
                # The failing step may have been accepted, so go back to just before it.
                self.run = Replay(process, steps, people, number - 1).run
                break
            self.moments.append(Moment(number, step, [] if step.expect else self.run.latest))

    def differences(self) -> list[tuple[str, str, str]]:
        """At the failing step: what differs, as expected and as it is. Empty for a step that cannot be played."""
        if self.failure is None:
            return []
        process, step = self.run.process, self.steps[self.failure.step - 1]
        if step.expect:
            words = partial(observation_words, process)
            return [
                (EXPECTATION_WORDS[m.setting], words(m.setting, m.expected), words(m.setting, m.actual))
                for m in self.failure.mismatches
            ]
        try:
            refusal = self.run.fork().play(step).refusal
        except ScriptError:
            return []
        expected = say("Refused as %(code)s", code=refusal_words(step.refused)) if step.refused else say("Accepted")
        actual = sentences(say("Refused."), refusal.message) if refusal else say("Accepted")
        return [(say_in("expectation", "result"), expected, actual)]

    def last_move(self) -> tuple[Place, Outcome] | None:
        """Where the design has the latest outcome that people or the clock took."""
        for event in reversed(self.run.history):
            if isinstance(event, Taken) and not event.preset:
                state = self.run.process.states[event.state]
                return place_of(state, outcome := state.while_open[event.outcome]), outcome
        return None

    def options_of(self, outcome: Outcome) -> str:
        process, first = self.run.process, outcome.options[:5]
        return joined(
            "; ", (joined(" ", (path_words(process, o.path), option_condition_words(process, o))) for o in first)
        )

    def failing_place(self) -> Place | None:
        """The outcome that the failing step chooses, or the right state in which something else is not as expected."""
        if not (self.failure and self.run.request):
            return None
        step, state = self.steps[self.failure.step - 1], self.run.situation.state
        if step.expect:
            went_astray = any(mismatch.setting in ("state", "path", "active") for mismatch in self.failure.mismatches)
            return None if went_astray else Place("state", state.key)
        level = self.run.request.level(self.run.process.tracks.respell(track_of(step.decide or "")))
        if not (step.decide and level and level.is_running):
            return None
        state, key = self.run.process.states[level.state], key_of(step.decide)
        outcome = state.outcomes.find(key) or state.while_open.find(key)
        return place_of(state, outcome) if outcome else None

    def later_rewrites(self) -> list[Rewrite]:
        """What accepting the failing step's result changes after it."""
        first, *later = rewrites(self.run, self.steps[len(self.moments) :])
        return [first] * (first.new is None) + [rewrite for rewrite in later if rewrite.new is not rewrite.old]

    @property
    def lacks_values(self) -> bool:
        """Whether it fails at its start, for a blank."""
        return bool(self.failure and lack_in(self.run, self.steps[self.failure.step - 1]))

    @property
    def played(self) -> list[Step]:
        return self.steps[: len(self.moments)]

    @property
    def ahead(self) -> list[tuple[int, Step]]:
        return list(enumerate(self.steps, 1))[len(self.moments) :]


class FailingTest(NamedTuple):
    """In the words of the process. A step that cannot be played has no differences."""

    name: str
    failure: Failure
    step: str
    differences: list[tuple[str, str, str]]


def failing_tests(process: Process, results: Iterable[ScenarioResult]) -> list[FailingTest]:
    def told(name: str, failure: Failure) -> FailingTest:
        steps = process.spec.scenarios[name]
        step = step_words(process, steps[failure.step - 1])
        return FailingTest(name, failure, step, Replay(process, steps, {}, None).differences())

    return [told(each.name, each.failure) for each in results if each.failure]
