"""All the checks: the quick ones, and those that explore every run."""

import logging
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from engine.checks.exploring import (
    automatic_loop,
    bypass_by_edit,
    cannot_fill,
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
from engine.scenarios.explore.budget import DEFAULT_BUDGET, Budget, OutOfBudget
from engine.scenarios.explore.graph import Graph
from engine.scenarios.explore.searching.search import explore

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
    cannot_fill.findings: say("fields that cannot be filled in"),
}
_FAILED: dict[str, str] = {FAILURE: say("The search failed, or was stopped before it could finish.")}
_FIRST_GLIMPSE = 300_000


class Cancelled(Exception):
    """Nobody waits for this search any more."""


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


class Progress(NamedTuple):
    """What a search has found so far, and how many of the enabled states it has got to."""

    findings: list[Finding]
    states_reached: int


def check(
    process: Process,
    people: People | None = None,
    budget: int = DEFAULT_BUDGET,
    on_progress: Callable[[Progress], None] | None = None,
) -> Report:
    """The search may spend `budget`, and the checks that read its result what is left and a quarter more.

    `on_progress` is called with each new finding, and several times a second. To cancel, it raises `Cancelled`.
    """
    findings = quick_findings(process, people)
    if not process.starts:
        return Report(findings)
    is_sound, proof = not Report(findings).errors, _Proof(process, findings, budget, on_progress)
    try:
        gaps = proof.run()
    except Cancelled:
        raise
    except Exception:
        log.exception("The search of %s failed.", process.key)
        gaps = _FAILED
    findings = proof.findings
    if is_sound and not gaps:
        findings += list(leftovers(process, findings))
    return _report(process, findings, gaps)


def report_of_failure(process: Process) -> Report:
    """For a search that gave no answer."""
    return _report(process, quick_findings(process), _FAILED)


class _Proof:
    def __init__(
        self, process: Process, quick: list[Finding], units: int, on_progress: Callable[[Progress], None] | None
    ) -> None:
        self._process, self._quick, self._units, self._on_progress = process, quick, units, on_progress
        self._budget = Budget(units, self._tell)
        self._found: list[Finding] = []
        self._glimpsed: list[Finding] = []  # in a graph that was still growing
        self._graph: Graph | None = None
        self._next_glimpse = _FIRST_GLIMPSE

    @property
    def findings(self) -> list[Finding]:
        return [*self._quick, *self._found]

    def _tell(self) -> None:
        if self._on_progress:
            places = {(finding.code, finding.place) for finding in self._found}
            findings = [*self.findings, *(each for each in self._glimpsed if (each.code, each.place) not in places)]
            states = {node.request.state for node in self._graph.nodes} if self._graph else set()
            if self._graph and self._process.tracks:
                states.update(edge.state for edge in self._graph.edges() if edge.in_track)
            self._on_progress(Progress(_errors_first(findings), len(states)))

    def _glimpse(self, graph: Graph) -> None:
        """Now and then, look for the errors that one run is enough to show. The search does not pay for it."""
        self._graph, budget = graph, self._budget
        if budget.spent >= self._next_glimpse:
            spent, left, found = budget.spent, budget.limit - budget.spent, list[Finding]()
            budget.allow(spent // 4)
            evidence = Evidence(graph, Report(self._quick).errors)
            with suppress(OutOfBudget):
                for module in (rule_broken, condition_overlap, bypass_by_edit):
                    found.extend(module.findings(evidence))
            self._glimpsed, self._next_glimpse = found or self._glimpsed, 2 * budget.spent
            budget.allow(left)
            self._tell()

    def run(self) -> dict[str, str]:
        """Says what was not covered. Where guesses at `previous` were not good enough, it begins again without."""
        budget, remembering = self._budget, frozenset[str]()
        for_search = for_checks = self._units
        while True:
            budget.allow(for_search)
            graph = explore(self._process, budget, remembering, meanwhile=self._glimpse if self._on_progress else None)
            if graph is None:
                return {BUDGET: say("Its conditions read more fields and values than the search’s budget allows.")}
            for_search, earlier = max(budget.limit - budget.spent, 0), self._found
            for_checks = min(for_checks, for_search + self._units // 4)
            evidence, unfinished = Evidence(graph, Report(self._quick).errors), list[str]()
            self._graph, self._glimpsed, self._found = graph, [*self._glimpsed, *earlier], []
            for find, subject in _EXPLORING_CHECKS.items():
                # No check may spend so much that the next has nothing.
                budget.allow(share := for_checks * 2 // 3)
                try:
                    for finding in find(evidence):
                        self._found.append(finding)
                        self._tell()
                except OutOfBudget:
                    unfinished.append(subject)
                for_checks -= share - max(budget.limit - budget.spent, 0)
            if graph.cut_short or unfinished:
                places = {(finding.code, finding.place) for finding in self._found}
                self._found += (finding for finding in earlier if (finding.code, finding.place) not in places)
            if graph.cut_short or not evidence.to_remember:
                return _gaps(evidence, unfinished)
            for_search = min(for_search, for_checks)  # What the checks took of its rest is gone.
            remembering |= evidence.to_remember


def _gaps(evidence: Evidence, unfinished: list[str]) -> dict[str, str]:
    gaps = {}
    if evidence.graph.cut_short:
        gaps[BUDGET] = unexplored(evidence.graph)
    elif unfinished:
        gaps[BUDGET] = say(
            "The search’s budget ran out before it had ruled out %(faults)s.", faults=list_of(unfinished)
        )
    if evidence.has_doubts:
        gaps[DOUBT] = say("The search met a possible fault that no dry run could be made to show.")
    return gaps | evidence.gaps | evidence.graph.blind_spots


def _errors_first(findings: list[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda finding: finding.severity != "error")


def _report(process: Process, findings: list[Finding], gaps: dict[str, str]) -> Report:
    findings = [*findings, *judged(process, not_proved.findings(gaps))]
    return Report(_errors_first(findings))
