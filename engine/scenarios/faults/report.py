"""Which planted faults a process's tests notice."""

from contextlib import suppress
from typing import NamedTuple

from engine.definition.compiled import Process
from engine.definition.spec.places import Place
from engine.progress import Progress, Stopped
from engine.scenarios.explore.budget import DEFAULT_BUDGET, Budget
from engine.scenarios.faults.fault import Faulty
from engine.scenarios.faults.harmless import Suspects, rules_to_tell_apart, search
from engine.scenarios.faults.judging import is_noticed
from engine.scenarios.faults.planting import planted
from engine.scenarios.faults.suite import Suite


class Pace:
    """Counts work for a `Progress`, and ends it by `Stopped`."""

    def __init__(self, progress: Progress | None) -> None:
        self._progress, self.done, self.total = progress, 0, 1

    def advance(self, by: int = 1) -> None:
        self.done = min(self.done + by, self.total)
        self.pulse()

    def pulse(self) -> None:
        if self._progress and not self._progress(self.done, self.total):
            raise Stopped


class Missed(NamedTuple):
    id: str
    place: Place
    message: str


class FaultReport(NamedTuple):
    """If it is not `complete`, the work was stopped, and it counts only the faults that were judged by then."""

    harmless: int
    noticed: int
    missed: list[Missed]
    complete: bool = True

    @property
    def counted(self) -> int:
        return self.noticed + len(self.missed)

    @property
    def planted(self) -> int:
        return self.counted + self.harmless


def judge(process: Process, progress: Progress | None = None, budget: int = DEFAULT_BUDGET) -> FaultReport:
    faults, faulty, suite, pace = planted(process), Faulty(process), Suite(process), Pace(progress)
    pace.total, noticed, harmless, missed = len(faults), 0, 0, list[Missed]()
    with suppress(Stopped):
        left = []
        for fault in faults:
            if is_noticed(suite, fault, faulty(fault)):
                noticed += 1
                pace.advance()
            else:
                left.append(fault)
                pace.pulse()
        graph = search(process, Budget(budget, pace.pulse), rules_to_tell_apart(process, left)) if left else None
        if suspects := graph and Suspects(graph):
            suspects.graph.budget.allow(budget)
        for fault in left:
            if suspects and suspects.is_harmless(fault, faulty(fault)):
                harmless += 1
            else:
                missed.append(Missed(fault.id, fault.place, faulty.words(fault)))
            pace.advance()
    return FaultReport(harmless, noticed, missed, harmless + noticed + len(missed) == len(faults))
