"""A design's verdict: all its checks and tests. It is worked out in the background, and never holds up an edit."""

import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from threading import BoundedSemaphore, Condition, Thread
from time import monotonic
from typing import NamedTuple, TypeVar

from cachetools import LRUCache

from engine.checks.finding import Finding
from engine.checks.thorough import check, report_of_failure
from engine.children import ChildEnded, Children
from engine.definition.compiled import Process
from engine.definition.design import Design
from engine.definition.spec.levels import all_states
from engine.messages import say
from engine.operations.designs import search_jobs
from engine.operations.designs.search_jobs import News
from engine.operations.designs.versions import Verdict, verdict_of
from engine.operations.errors import Invalid, Throttled

log = logging.getLogger(__name__)

# A search this small is over before anyone could notice it.
SMALL_BUDGET = 40_000
SMALL_PROCESS = 30
KEPT_VERDICTS = 200
TIMEOUT_SECONDS = 300
# Long searches never take every place, so a quick one always gets its turn soon.
MAX_SEARCHES, MAX_LONG_SEARCHES = 5, 3
MAX_IDLE_CHILDREN = 2
# Each of these holds a thread of the web server.
MAX_WAITERS, MAX_OTHER_JOBS = 3, 2
# Most searches end this soon, and their asker then need not come back.
PATIENCE_SECONDS = 0.3
_BUSY = say("The server is busy with long searches. Try again in a moment.")

T = TypeVar("T")
children = Children(MAX_IDLE_CHILDREN, warm_with=search_jobs.__name__)
_other_jobs = BoundedSemaphore(MAX_OTHER_JOBS)


def in_child(work: Callable[[Process], T], design: Design) -> T:
    """So that heavy work takes neither the web server's GIL nor its memory. `work` is a top-level function."""
    if not _other_jobs.acquire(blocking=False):
        raise Throttled(_BUSY)
    try:
        result: T = children.converse(TIMEOUT_SECONDS, lambda _: True, search_jobs.at_low_priority, work, design.text)
    except ChildEnded:
        raise Invalid(say("The search was stopped before it could finish. The server’s log may say why.")) from None
    finally:
        _other_jobs.release()
    return result


def _is_small(design: Design) -> bool:
    specs = (design.spec, *design.pieces.values())
    return sum(1 for spec in specs for _ in all_states(spec)) <= SMALL_PROCESS


class Underway(NamedTuple):
    """How far a search has come. `findings` is empty until it has first told."""

    findings: list[Finding]
    states_reached: int
    seconds: int
    is_queued: bool


@dataclass(eq=False)
class _Search:
    design: Design
    lane: tuple[str, bool]  # A process's draft has one, and its versions share another.
    asked_at: float = field(default_factory=monotonic)
    findings: list[Finding] = field(default_factory=list)
    states_reached: int = 0
    waiters: int = 0
    is_running: bool = False
    is_long: bool = False
    verdict: Verdict | None = None


class Checker:
    """Searches run side by side. One is called off once its draft has changed, unless a caller still waits for it.

    One that turns out long, when there is no room for another such, steps back and begins again when there is.
    """

    def __init__(self) -> None:
        self._changed = Condition()
        self._verdicts: LRUCache[str, Verdict] = LRUCache(KEPT_VERDICTS)
        self._searches: dict[str, _Search] = {}  # by digest, oldest first
        self._current: dict[tuple[str, int | None], _Search] = {}  # by key and version

    def known(self, design: Design) -> Verdict | None:
        with self._changed:
            return self._verdicts.get(design.digest)

    def underway(self, design: Design) -> Underway | None:
        with self._changed:
            if search := self._searches.get(design.digest):
                seconds = int(monotonic() - search.asked_at)
                return Underway(search.findings, search.states_reached, seconds, not search.is_running)
        return None

    def ask(self, design: Design, version: int | None = None) -> Verdict | None:
        """The verdict if it is ready, or nearly. If not, it is on its way: ask again."""
        self._check_if_small(design)
        with self._changed:
            search = self._search_for(design, version)
            self._changed.wait_for(lambda: search.verdict, search.asked_at + PATIENCE_SECONDS - monotonic())
            return search.verdict

    def wait_for(self, design: Design, version: int | None = None) -> Verdict:
        """Throttled if the search is long and too many wait for long ones already. The search goes on."""
        self._check_if_small(design)
        with self._changed:
            search = self._search_for(design, version)
            search.waiters += 1
            try:
                self._changed.wait_for(lambda: search.verdict or search.is_long)
                waiters = sum(each.waiters for each in self._searches.values() if each.is_long)
                if search.verdict is None and waiters > MAX_WAITERS:
                    raise Throttled(_BUSY)
                while search.verdict is None:
                    self._changed.wait()
                return search.verdict
            finally:
                search.waiters -= 1

    def _check_if_small(self, design: Design) -> None:
        with suppress(OSError):  # A search that needs the child will say so.
            children.warm_up()
        if not self.underway(design) and not self.known(design) and _is_small(design):
            report = check(design.process, budget=SMALL_BUDGET)
            if not report.was_cut_short:
                verdict = verdict_of(design.process, report)
                with self._changed:
                    self._verdicts[design.digest] = verdict

    def _search_for(self, design: Design, version: int | None) -> _Search:
        """It takes the place of whatever was last asked about this draft or version."""
        self._current.pop((design.key, version), None)
        search = _Search(design, (design.key, version is None), verdict=self._verdicts.get(design.digest))
        if search.verdict is None:
            search = self._current[design.key, version] = self._searches.setdefault(design.digest, search)
        self._start_what_has_room()
        return search

    def _is_wanted(self, search: _Search) -> bool:
        return search.waiters > 0 or search in self._current.values()

    def _has_room_to_be_long(self, search: _Search) -> bool:
        long = [each for each in self._searches.values() if each.is_running and each.is_long and each is not search]
        is_lane_taken = any(each.lane == search.lane and each in self._current.values() for each in long)
        return len(long) < MAX_LONG_SEARCHES and not is_lane_taken

    def _start_what_has_room(self) -> None:
        room = MAX_SEARCHES - sum(search.is_running for search in self._searches.values())
        for search in [search for search in self._searches.values() if not search.is_running]:
            if not self._is_wanted(search):
                del self._searches[search.design.digest]
            elif room and (not search.is_long or self._has_room_to_be_long(search)):
                Thread(target=self._run, args=(search,), name="checker", daemon=True).start()
                search.is_running, room = True, room - 1

    def _hear(self, search: _Search, news: News) -> bool:
        """Whether to go on."""
        with self._changed:
            search.states_reached = news.states_reached
            if news.findings is not None:
                search.findings = news.findings
            if news.is_long and not search.is_long:
                search.is_long = True
                self._changed.notify_all()
                return self._has_room_to_be_long(search)
            return self._is_wanted(search)

    def _run(self, search: _Search) -> None:
        design, hear = search.design, partial(self._hear, search)
        try:
            answer = children.converse(TIMEOUT_SECONDS, hear, search_jobs.check_and_test, design.text)
        except Exception:  # Whatever went wrong, those who wait must get an answer, and it is no proof.
            log.exception("The search of %s gave no answer.", design.key)
            answer = report_of_failure(design.process), []
        with self._changed:
            search.is_running = False
            if answer:
                search.verdict = self._verdicts[design.digest] = Verdict(*answer)
                del self._searches[design.digest]
                self._current = {slot: each for slot, each in self._current.items() if each is not search}
                self._changed.notify_all()
            self._start_what_has_room()


# Verdicts go by a design's digest, so one checker serves every site in the process.
checker = Checker()
