"""All the checks: the quick ones, and those that explore every run."""

import logging
from typing import NamedTuple

from engine.checks import (
    automatic_loop,
    bypass_by_edit,
    condition_gap,
    condition_overlap,
    not_proved,
    rule_broken,
    stuck,
    unreachable,
)
from engine.checks.evidence import Evidence
from engine.checks.finding import Finding
from engine.checks.intended import judged, leftovers
from engine.checks.not_proved import BUDGET, DOUBT, FAILURE, unexplored
from engine.checks.quick import quick_findings
from engine.definition.compiled import Process
from engine.messages import list_of
from engine.run.seats.people import People
from engine.scenarios.explore.budget import DEFAULT_BUDGET, OutOfBudget
from engine.scenarios.explore.search import explore

log = logging.getLogger(__name__)

# With what each looks for, to say so if it runs out of budget.
_EXPLORING_CHECKS = {
    automatic_loop.findings: "automatic loops",
    stuck.findings: "stuck requests",
    rule_broken.findings: "broken rules",
    unreachable.findings: "unreachable parts",
    condition_gap.findings: "gaps between conditions",
    condition_overlap.findings: "overlapping conditions",
    bypass_by_edit.findings: "routes bypassed by an edit",
}
_FAILED = {FAILURE: "The search failed, or was stopped before it could finish."}


class Report(NamedTuple):
    """Errors come first. What is found is real, whether or not the search was complete."""

    findings: list[Finding]

    @property
    def complete(self) -> bool:
        """Whether it is proved that there is nothing more."""
        return all(finding.code != "not_proved" for finding in self.findings)

    @property
    def was_cut_short(self) -> bool:
        """Whether a larger budget could tell more."""
        return any(BUDGET in finding.about for finding in self.findings if finding.code == "not_proved")


def check(process: Process, people: People | None = None, budget: int = DEFAULT_BUDGET) -> Report:
    """The search may spend `budget`, and the checks that read its result as much again."""
    findings = quick_findings(process, people)
    if not process.starts:
        return Report(findings)
    is_sound = all(finding.severity != "error" for finding in findings)
    try:
        gaps = _explore(process, budget, findings)
    except Exception:
        log.exception("The search of %s failed.", process.key)
        gaps = _FAILED
    if is_sound and not gaps:
        findings += list(leftovers(process, findings))
    return _report(process, findings, gaps)


def report_of_failure(process: Process) -> Report:
    """For a search that gave no answer."""
    return _report(process, quick_findings(process), _FAILED)


def _explore(process: Process, budget: int, findings: list[Finding]) -> dict[str, str]:
    """Add to the findings, and say what was not covered."""
    graph = explore(process, budget)
    if graph is None:
        return {BUDGET: "Its conditions read more fields and values than the search’s budget allows."}
    evidence = Evidence(graph, [finding for finding in findings if finding.severity == "error"])
    unfinished = []
    left = budget
    for find, subject in _EXPLORING_CHECKS.items():
        # No check may spend so much that the next has nothing.
        graph.budget.left = share = left * 2 // 3
        try:
            findings.extend(find(evidence))
        except OutOfBudget:
            unfinished.append(subject)
        left -= share - max(graph.budget.left, 0)
    gaps = {}
    if graph.cut_short:
        gaps[BUDGET] = unexplored(graph)
    elif unfinished:
        gaps[BUDGET] = f"The search’s budget ran out before it had ruled out {list_of(unfinished)}."
    if evidence.has_doubts:
        gaps[DOUBT] = "The search met a possible fault that no dry run could be made to show."
    return gaps | graph.blind_spots


def _report(process: Process, findings: list[Finding], gaps: dict[str, str]) -> Report:
    findings = [*findings, *judged(process, not_proved.findings(gaps))]
    return Report(sorted(findings, key=lambda finding: finding.severity != "error"))
