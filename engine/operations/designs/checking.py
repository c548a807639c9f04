"""A design's verdict: all its checks and tests. It is worked out in the background, and never holds up an edit."""

import logging
import os
import time
from collections.abc import Callable
from threading import Lock, Thread
from typing import TypeVar

from cachetools import LRUCache

from engine.checks.thorough import check, report_of_failure
from engine.children import ChildEnded, Children
from engine.definition.compiled import Process
from engine.definition.design import Design
from engine.garbage_collection import collect_rarely
from engine.messages import say
from engine.operations.designs.versions import Verdict, verdict_of
from engine.operations.errors import Invalid

log = logging.getLogger(__name__)

# A search this small takes less time than starting a child process.
SMALL_BUDGET = 40_000
SMALL_PROCESS = 30
KEPT_VERDICTS = 200
TIMEOUT_SECONDS = 300
_POLL_SECONDS = 0.1

T = TypeVar("T")
_children = Children()


def in_child(work: Callable[[Process], T], design: Design) -> T:
    """So that heavy work takes neither the web server's GIL nor its memory. `work` is a top-level function."""
    try:
        result: T = _children.call(TIMEOUT_SECONDS, _at_low_priority, work, design.text)
    except ChildEnded:
        raise Invalid(say("The search was stopped before it could finish. The server’s log may say why.")) from None
    return result


def _at_low_priority(work: Callable[[Process], T], design_text: str) -> T:
    if hasattr(os, "nice"):
        os.nice(10)
    collect_rarely()
    return work(Design.from_text(design_text).process)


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
            return self._keep(digest, verdict_of(design.process, report))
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
