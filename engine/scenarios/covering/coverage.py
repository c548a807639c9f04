"""How much of a process its scenarios go through."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from engine.definition.compiled import Process
from engine.definition.spec.scenario import Step
from engine.scenarios.covering.marks import Item, items, marks_since
from engine.scenarios.playing.dry_run import DryRun
from engine.scenarios.playing.runner import try_step


class Share(NamedTuple):
    covered: list[Item]
    uncovered: list[Item]

    @property
    def total(self) -> int:
        return len(self.covered) + len(self.uncovered)


class Coverage(NamedTuple):
    states: Share
    transitions: Share
    timers: Share

    @property
    def uncovered(self) -> list[Item]:
        return [item for share in self for item in share.uncovered]

    @property
    def marks(self) -> dict[str, Literal["covered", "uncovered"]]:
        marks: dict[str, Literal["covered", "uncovered"]] = {item.key: "uncovered" for item in self.uncovered}
        marks.update((item.key, "covered") for share in self for item in share.covered)
        return marks


def coverage(process: Process) -> Coverage:
    fresh = DryRun(process)
    covered = {key for steps in process.spec.scenarios.values() for key in covered_by(fresh.fork(), steps)}
    shares = {kind: Share([], []) for kind in ("state", "transition", "timer")}
    for item in items(process):
        share = shares[item.kind]
        (share.covered if item.key in covered else share.uncovered).append(item)
    return Coverage(*shares.values())


def covered_by(run: DryRun, steps: Iterable[Step]) -> set[str]:
    """A scenario that fails counts up to the step before."""
    covered: set[str] = set()
    for number, scripted in enumerate(steps, 1):
        before = run.request
        if try_step(run, scripted, number):
            break
        if scripted.expect is None:
            covered.update(marks_since(run.process, before, run.latest))
    return covered
