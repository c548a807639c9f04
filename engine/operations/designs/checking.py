"""A design's verdict: all its checks and tests. It is worked out in the background, and never holds up an edit."""

import logging
import time
from threading import Lock, Thread
from typing import NamedTuple

from cachetools import LRUCache

from engine.checks.finding import Finding
from engine.checks.thorough import Report, check, report_of_failure
from engine.definition.compiled import Process
from engine.definition.design import Design
from engine.definition.spec.document import Document
from engine.operations.access import Actor
from engine.operations.designs.child import in_child
from engine.operations.designs.transfer import import_document
from engine.operations.designs.versions import NotPublishable, publish
from engine.operations.site import Site
from engine.scenarios.playing.runner import ScenarioResult, run_scenarios

log = logging.getLogger(__name__)

# A search this small takes less time than starting a child process.
SMALL_BUDGET = 40_000
SMALL_PROCESS = 30
KEPT_VERDICTS = 200
_POLL_SECONDS = 0.1


class Verdict(NamedTuple):
    report: Report
    results: list[ScenarioResult]

    @property
    def errors(self) -> list[Finding]:
        return [finding for finding in self.report.findings if finding.severity == "error"]

    @property
    def failures(self) -> list[ScenarioResult]:
        return [result for result in self.results if not result.passed]


def verdict_of(process: Process) -> Verdict:
    return Verdict(check(process), run_scenarios(process))


class Checker:
    """One search runs at a time. A draft that is edited again while it waits is replaced in the queue."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._verdicts: LRUCache[str, Verdict] = LRUCache(KEPT_VERDICTS)
        self._waiting: dict[tuple[str, int | None], Design] = {}
        self._running: str | None = None

    def known(self, design: Design) -> Verdict | None:
        with self._lock:
            return self._verdicts.get(design.digest)

    def ask(self, design: Design, version: int | None = None) -> Verdict | None:
        """The verdict if it is ready. If not, it is on its way: ask again."""
        digest, slot = design.digest, (design.key, version)
        with self._lock:
            queued = self._waiting.get(slot)
            if digest in self._verdicts or digest == self._running or (queued and queued.digest == digest):
                return self._verdicts.get(digest)
        report = check(design.process, budget=SMALL_BUDGET) if len(design.spec.states) <= SMALL_PROCESS else None
        if report and not report.was_cut_short:
            return self._keep(digest, Verdict(report, run_scenarios(design.process)))
        with self._lock:
            self._waiting[slot] = design
            if self._running is None:
                self._running = ""
                Thread(target=self._work, name="checker", daemon=True).start()
        return None

    def wait_for(self, design: Design) -> Verdict:
        while (verdict := self.ask(design)) is None:
            time.sleep(_POLL_SECONDS)
        return verdict

    def _keep(self, digest: str, verdict: Verdict) -> Verdict:
        with self._lock:
            self._verdicts[digest] = verdict
        return verdict

    def _next(self) -> Design | None:
        with self._lock:
            design = self._waiting.pop(next(iter(self._waiting))) if self._waiting else None
            self._running = design.digest if design else None
            return design

    def _work(self) -> None:
        while design := self._next():
            try:
                verdict = in_child(verdict_of, design)
            except Exception:  # Whatever went wrong, those who wait must get an answer, and it is no proof.
                log.exception("The search of %s gave no answer.", design.key)
                verdict = Verdict(report_of_failure(design.process), [])
            self._keep(design.digest, verdict)


# Verdicts go by a design's digest, so one checker serves every site in the process.
checker = Checker()


def import_and_publish(site: Site, actor: Actor, document: Document, seen: str | None = None) -> dict[str, int]:
    """Every process is checked first, so that nothing is imported unless all can be published. Gives the numbers."""
    reports = {}
    for imported in import_document(site, actor, document, preview=True, seen=seen).processes:
        verdict = verdict_of(imported.design.process)
        if verdict.errors or verdict.failures:
            raise NotPublishable(imported.design.process.label, verdict.errors, verdict.failures)
        reports[imported.design.key] = verdict.report
    designs = (imported.design for imported in import_document(site, actor, document, seen=seen).processes)
    return {d.key: publish(site, actor, d.key, d.digest, own_thorough_report=reports[d.key]) for d in designs}
