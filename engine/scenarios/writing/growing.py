"""The tree of a process's tests while more are written into it."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from engine.definition.compiled import Process
from engine.definition.spec.scenario import Expectation, Step, TestPerson
from engine.scenarios.covering.marks import marks_since
from engine.scenarios.explore.graph import Graph
from engine.scenarios.explore.showing.paths import Leg
from engine.scenarios.explore.showing.script import script_of
from engine.scenarios.faults.suite import Spot, Suite, key_of, passes
from engine.scenarios.playing.dry_run import DryRun
from engine.scenarios.playing.expectations import PARTIAL
from engine.scenarios.playing.recording import checkpoint
from engine.scenarios.playing.runner import first_failure, try_step
from engine.scenarios.writing.accepting import as_it_goes
from engine.scenarios.writing.moves import blank_form
from engine.scenarios.writing.naming import Names
from engine.scenarios.writing.real_values import dressed


class Growing:
    def __init__(self, process: Process) -> None:
        self.process, self.suite = process, Suite(process)
        self.people: dict[str, TestPerson] = {}
        self._fresh = DryRun(process)

    def following(self, spot: Spot, steps: Iterable[Step]) -> list[Spot]:
        """Not kept yet, unless a test goes there already. It ends before a step that is refused."""
        spots = [spot]
        for step in steps:
            known = spots[-1].children.get(key_of(step)) if spots[-1].children else None
            if step.refused or not (following := known or self.suite.played(spots[-1], step)):
                break
            spots.append(following)
        return spots[1:]

    def keep(self, spots: Sequence[Spot]) -> Spot:
        """A row of them, each following the one before. Gives the last."""
        kept = spots[0].parent
        for spot in spots:
            spot.parent = kept
            kept = self.suite.keep(spot)
        assert kept
        return kept

    def expect(self, spot: Spot, step: Step) -> None:
        """All that is expected at a spot is one step, and comes before its refusals."""
        assert step.expect
        first = spot.written[0].expect if spot.written else None
        earlier, new = first.plain() if first else {}, step.expect.plain()
        new |= {name: earlier[name] | new[name] for name in PARTIAL if name in earlier and name in new}
        spot.written[: bool(first)] = [Step(expect=Expectation.model_validate(earlier | new)) if first else step]

    def write(self, spot: Spot, step: Step, about: Callable[[], str]) -> Spot:
        """An expectation or a refusal, at a spot that need not be kept yet. Gives the one that is."""
        is_new = spot.parent and spot.step and spot.parent.children.get(key_of(spot.step)) is not spot
        spot = self.keep(spot.way()[1:]) if is_new else spot
        if is_new and spot.run.request and not (spot.written or spot.is_saved):
            self.expect(spot, checkpoint(spot.run, closely=False, with_people=False))
        if step.expect:
            self.expect(spot, step)
        else:
            self.suite.write(spot, step)
        spot.about = spot.about or about()
        return spot

    def scripted(self, graph: Graph, legs: list[Leg]) -> Iterator[tuple[list[Step], dict[str, TestPerson]]]:
        """A run of the search, with real values and then as it was found. Each comes with the people that it lacks."""
        if script := script_of(graph, legs, present=self.people):
            lacking = {name: person for name, person in script.people.items() if name not in self.people}
            situation, ties = blank_form(self._fresh), graph.survey
            compared = {*(str(test.subject) for test in ties.tests if test.name != "empty"), *ties.dates}
            compared |= self.process.form.tied | {each.key for copy in ties.copies.values() for each in copy.sources}
            real = [dressed(situation, step, compared) for step in script.steps]
            yield from ((steps, lacking) for steps in ([real, script.steps] if real != script.steps else [real]))

    def root_with(self, people: dict[str, TestPerson]) -> Spot:
        """For trying something out before these people are added."""
        return Spot(None, None, DryRun(self.process, self.people | people)) if people else self.suite.root

    def add_people(self, people: dict[str, TestPerson]) -> bool:
        """Unless they would upset a test. What is written so far is brought up to date."""
        if not people:
            return True
        runs, written = dict[Spot, DryRun](), dict[Spot, list[Step]]()
        for spot in self.suite.spots:
            run = runs[spot] = runs[spot.parent].fork() if spot.parent else DryRun(self.process, self.people | people)
            is_upset = spot.step and (try_step(run, spot.step, 0) or _states(run) != _states(spot.run))
            if is_upset or not all(passes(run, check) for check in spot.checks.values()):
                return False
            written[spot] = [as_it_goes(run, step) if step.expect else step for step in spot.written]
            if first_failure(run.fork(), written[spot]):
                return False
        for spot, run in runs.items():
            spot.run, spot.written = run, written[spot]
        self.people |= people
        return True

    def tests(self) -> dict[str, tuple[Step, ...]]:
        """One for each end of what is new. Whatever is to be checked on the way goes into the first that passes it."""
        needed = set[Spot]()
        for spot in reversed(self.suite.spots):
            if spot.parent and (spot in needed or spot.written or not spot.is_saved):
                needed |= {spot, spot.parent}
        saved = (spot for spot in self.suite.spots if spot.is_saved)
        names = Names(self.process.spec.scenarios, {mark for spot in saved for mark in marks_at(spot)})
        tests, told = dict[str, tuple[Step, ...]](), set[Spot]()
        for end in (spot for spot in self.suite.spots if spot in needed and needed.isdisjoint(spot.children.values())):
            steps, about = list[Step](), end.about
            for spot in end.way()[1:]:
                steps += filter(None, [spot.step])
                if spot not in told:
                    told.add(spot)
                    steps += spot.written
                    about = about or (spot.about if end.is_saved else "")
            if end.run.request and not end.written:
                steps.append(checkpoint(end.run, closely=False))
            tests[names.of(end.run, steps, about)] = tuple(steps)
        if refusals := self.suite.root.written:
            tests[names.of(self.suite.root.run, refusals)] = tuple(refusals)
        return tests


def marks_at(spot: Spot) -> Iterator[str]:
    return marks_since(spot.run.process, spot.parent.run.request if spot.parent else None, spot.run.latest)


def _states(run: DryRun) -> object:
    return run.request and (run.request.state, run.request.status, run.request.revision)
