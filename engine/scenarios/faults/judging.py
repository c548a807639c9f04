"""Playing the tests on a faulty process, but only where they pass the fault."""

from collections.abc import Container, Iterator
from dataclasses import replace

from engine.definition.compiled import Process
from engine.run.history.events import Event, Taken
from engine.scenarios.faults.fault import Fault
from engine.scenarios.faults.reach import reach_of
from engine.scenarios.faults.reach.anywhere import Reach
from engine.scenarios.faults.suite import Spot, Suite, passes
from engine.scenarios.playing.dry_run import DryRun
from engine.scenarios.playing.expectations import OBSERVERS
from engine.scenarios.playing.runner import try_step


def is_noticed(suite: Suite, fault: Fault, faulty: Process) -> bool:
    reach = reach_of(suite, fault, faulty)
    for spot, run in _diverging(reach, faulty, reach.in_sight()):
        if run is None:
            return True
        checks = [check for check in spot.all_checks() if run is not spot.run or reach.may_fail(spot, check)]
        if checks and (run := under(faulty, run)) and not all(passes(run, check) for check in checks):
            return True
    return False


def replayed(suite: Suite, fault: Fault, faulty: Process) -> Iterator[tuple[Spot, DryRun]]:
    """The faulty run at each spot where it can differ."""
    return ((spot, under(faulty, run)) for spot, run in _diverging(reach_of(suite, fault, faulty), faulty) if run)


def _diverging(
    reach: Reach, faulty: Process, only: Container[Spot] | None = None
) -> Iterator[tuple[Spot, DryRun | None]]:
    """Each spot with the faulty run: its own run if that is the same, and None if the step fails.

    One that has gone its own way is followed until it is the same again.
    """
    seen = set[Spot]()
    for first in (spot for spot in reach.spots() if spot not in seen and (only is None or spot in only)):
        if not (first.parent and reach.may_change(first)):
            yield first, first.run
            continue
        todo = [(first, under(faulty, first.parent.run))]
        while todo:
            spot, run = todo.pop()
            seen.add(spot)
            if spot.step and try_step(run, spot.step, 0):
                yield spot, None
            elif is_same(run, spot.run):
                yield spot, spot.run
            else:
                yield spot, run
                children = (child for child in reversed(spot.children.values()) if only is None or child in only)
                todo += ((child, run.fork()) for child in children)


def under(process: Process, run: DryRun) -> DryRun:
    twin = run.fork()
    twin.process = process
    return twin


def is_same(one: DryRun, other: DryRun) -> bool:
    if one.request != other.request or (one.latest != other.latest and _seen(one) != _seen(other)):
        return False
    return one.history == other.history or OBSERVERS["path"](one) == OBSERVERS["path"](other)


def _seen(run: DryRun) -> list[Event]:
    """No test can expect who else might have voted."""
    return [replace(event, eligible=()) if isinstance(event, Taken) else event for event in run.latest]
