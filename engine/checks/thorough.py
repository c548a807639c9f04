"""All the checks: the quick ones, and those that explore every run."""

import logging
from typing import NamedTuple

from engine.checks.exploring import (
    automatic_loop,
    bypass_by_edit,
    condition_gap,
    condition_overlap,
    not_proved,
    rule_broken,
    stuck,
    unreachable,
)
from engine.checks.exploring.not_proved import BUDGET, DOUBT, FAILURE, unexplored
from engine.checks.finding import Finding
from engine.checks.intended import judged, leftovers
from engine.checks.quick import quick_findings
from engine.checks.support.evidence import Evidence
from engine.definition.compiled import Process
from engine.messages import list_of, say
from engine.run.seats.people import People
from engine.scenarios.explore.budget import DEFAULT_BUDGET, OutOfBudget
from engine.scenarios.explore.search import explore

log = logging.getLogger(__name__)

# With what each looks for, to say so if it runs out of budget.
_EXPLORING_CHECKS = {
    automatic_loop.findings: say("automatic loops"),
    stuck.findings: say("stuck requests"),
    rule_broken.findings: say("broken rules"),
    unreachable.findings: say("unreachable parts"),
    condition_gap.findings: say("gaps between conditions"),
    condition_overlap.findings: say("overlapping conditions"),
    bypass_by_edit.findings: say("routes bypassed by an edit"),
}
_FAILED: dict[str, str] = {FAILURE: say("The search failed, or was stopped before it could finish.")}


class Report(NamedTuple):
    """Errors come first. What is found is real, whether or not the search was complete."""

    findings: list[Finding]

    @property
    def errors(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity == "error"]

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
    is_sound = not Report(findings).errors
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
        return {BUDGET: say("Its conditions read more fields and values than the search’s budget allows.")}
    evidence = Evidence(graph, Report(findings).errors)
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
        gaps[BUDGET] = say(
            "The search’s budget ran out before it had ruled out %(faults)s.", faults=list_of(unfinished)
        )
    if evidence.has_doubts:
        gaps[DOUBT] = say("The search met a possible fault that no dry run could be made to show.")
    return gaps | graph.blind_spots


def _report(process: Process, findings: list[Finding], gaps: dict[str, str]) -> Report:
    findings = [*findings, *judged(process, not_proved.findings(gaps))]
    return Report(sorted(findings, key=lambda finding: finding.severity != "error"))
