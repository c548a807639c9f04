"""What a search does in its child process. It imports nothing of the store, so that the child stays small."""

from collections.abc import Callable
from time import process_time
from typing import NamedTuple, TypeVar

from engine.checks.finding import Finding
from engine.checks.thorough import Cancelled, Progress, Report, check
from engine.children import Parent
from engine.definition.compiled import Process
from engine.definition.design import Design
from engine.garbage_collection import collect_rarely
from engine.scenarios.playing.runner import ScenarioResult, run_scenarios

LONG_AFTER_CPU_SECONDS = 1

T = TypeVar("T")


class News(NamedTuple):
    """`findings` is None if they are as last told."""

    findings: list[Finding] | None
    states_reached: int
    is_long: bool


def check_and_test(parent: Parent, design_text: str) -> tuple[Report, list[ScenarioResult]] | None:
    """None if the parent called it off."""
    began, told = process_time(), list[Finding]()

    def tell(progress: Progress) -> None:
        nonlocal told
        if is_long := process_time() - began > LONG_AFTER_CPU_SECONDS:
            parent.give_way()
        if not parent.tell(
            News(None if progress.findings == told else progress.findings, progress.states_reached, is_long)
        ):
            raise Cancelled
        told = progress.findings

    process = _compiled(design_text)
    try:
        return check(process, on_progress=tell), run_scenarios(process)
    except Cancelled:
        return None


def at_low_priority(parent: Parent, work: Callable[[Process], T], design_text: str) -> T:
    parent.give_way()
    return work(_compiled(design_text))


def _compiled(design_text: str) -> Process:
    collect_rarely()
    return Design.from_text(design_text).process
