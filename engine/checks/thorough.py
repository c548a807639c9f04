"""All the checks: the quick ones, and those that explore every run."""

from typing import NamedTuple

from engine.checks import (
    automatic_loop,
    bypass_by_edit,
    condition_gap,
    condition_overlap,
    rule_broken,
    stuck,
    unreachable,
)
from engine.checks.evidence import Evidence
from engine.checks.finding import Finding
from engine.checks.quick import quick_findings
from engine.definition.compiled import Process
from engine.definition.wording import counted, join_words, state_label
from engine.run.people import People
from engine.scenarios.explore.budget import DEFAULT_BUDGET, OutOfBudget
from engine.scenarios.explore.graph import Graph
from engine.scenarios.explore.search import explore
from engine.scenarios.parts import enabled_states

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
_MAX_STATES_NAMED = 3


class Report(NamedTuple):
    """What is found is real either way. Only a `complete` report proves that there is nothing more."""

    findings: list[Finding]
    complete: bool = True
    not_covered: str = ""


def check(process: Process, people: People | None = None, budget: int = DEFAULT_BUDGET) -> Report:
    """Errors first. The search may spend `budget`, and the checks that read its result as much again."""
    findings = quick_findings(process, people)
    if not process.starts:
        return Report(findings)
    graph = explore(process, budget)
    if graph is None:
        return _report(findings, ["any run, because conditions read more fields and values than its budget allows"])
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
    gaps = [*_unexplored(graph), *graph.blind_spots, *dict.fromkeys(evidence.doubts)]
    if unfinished:
        gaps.append(f"all cases of {join_words(unfinished)}, because its budget ran out")
    return _report(findings, gaps)


def _unexplored(graph: Graph) -> list[str]:
    if not graph.cut_short:
        return []
    seen = {mark for edge in graph.edges() for mark in edge.marks}
    unseen = sum(state.key not in seen for state in enabled_states(graph.process))
    keys = list(dict.fromkeys(node.request.state for node in graph.nodes if node.reached != node.tried))
    labels = [state_label(graph.process, key) for key in keys[:_MAX_STATES_NAMED]]
    labels += [counted(len(keys) - len(labels), "other state")] if len(keys) > len(labels) else []
    never = f" ({counted(unseen, 'state')} not reached)" if unseen else ""
    return [f"every run on from {join_words(labels) or 'the start'}{never}, because its budget ran out"]


def _report(findings: list[Finding], gaps: list[str]) -> Report:
    findings.sort(key=lambda finding: finding.severity != "error")
    if not gaps:
        return Report(findings)
    return Report(findings, False, f"The search did not cover {'; nor '.join(gaps[:5])}. There may be more to find.")
