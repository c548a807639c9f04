"""A job in the process that began it: a child does the work, and threads carry news between it and the job's row."""

import logging
from collections.abc import Callable
from contextlib import ExitStack, suppress
from datetime import timedelta
from threading import BoundedSemaphore, Event, Thread
from time import monotonic
from typing import Any

from sqlalchemy import select, update

from engine.children import Children, TimedOut
from engine.messages import readers_language, say
from engine.operations.errors import OperationError
from engine.operations.jobs.in_child import perform
from engine.operations.jobs.kept_files import Kept, on_disk
from engine.operations.jobs.sealing import sealed
from engine.operations.site import Site
from engine.store.database.outages import DatabaseUnavailable
from engine.store.tables.site import JobRow

MAX_RUNNING = 2  # in each web process
MAX_MINUTES = 30
NEWS_SECONDS = 0.4
HEARTBEAT_SECONDS = 10
PRESUMED_DEAD_AFTER = timedelta(seconds=6 * HEARTBEAT_SECONDS)
CUT_OFF = say("This was cut off before it could finish. Start it again.")

log = logging.getLogger(__name__)
_children = Children()
_places = BoundedSemaphore(MAX_RUNNING)


class Attendant:
    def __init__(self, site: Site, key: str, attempt: str) -> None:
        self._site, self._key, self._language = site, key, readers_language.get()
        self._row = (JobRow.key == key, JobRow.attempt == attempt)
        self._news: dict[str, Any] = {"status": "waiting"}
        self._is_wanted = True
        self._has_ended, self.has_settled = Event(), Event()

    def begin(self, work: Callable[..., Any], arguments: tuple[Any, ...]) -> None:
        Thread(target=self._work, args=(work, arguments), name="waypost-job", daemon=True).start()
        Thread(target=self._carry_news, name="waypost-job-news", daemon=True).start()

    def _work(self, work: Callable[..., Any], arguments: tuple[Any, ...]) -> None:
        stored = problem = None
        try:
            result, problem = self._in_turn(work, arguments)
            stored = sealed(self._site.home, self._key, result)
        except OperationError as error:
            problem = str(error)
        except TimedOut:
            problem = say("This took more than %(minutes)s minutes, so it was stopped.", minutes=MAX_MINUTES)
        except Exception:  # Whatever went wrong, whoever waits must get an answer.
            log.exception("A job gave no answer.")
            problem = CUT_OFF
        status = "failed" if problem else "done" if self._is_wanted else "stopped"
        self._news = self._news | {"status": status, "problem": problem, "result": stored}
        self._has_ended.set()

    def _in_turn(self, work: Callable[..., Any], arguments: tuple[Any, ...]) -> tuple[Any, str | None]:
        while not _places.acquire(timeout=NEWS_SECONDS):
            if not self._is_wanted:
                return None, None
        with ExitStack() as held:
            held.callback(_places.release)
            self._news = {"status": "running"}
            given = [held.enter_context(on_disk(self._site, a)) if isinstance(a, Kept) else a for a in arguments]
            return _children.converse(MAX_MINUTES * 60, self._hear, perform, self._language, work, tuple(given))

    def _hear(self, news: tuple[int, int]) -> bool:
        self._news = {"status": "running", "done": news[0], "total": news[1]}
        return self._is_wanted

    def _carry_news(self) -> None:
        written, written_at = self._news, monotonic()
        while not self._has_ended.wait(NEWS_SECONDS):
            with suppress(DatabaseUnavailable):
                if (news := self._news) != written or monotonic() - written_at > HEARTBEAT_SECONDS:
                    self._write(news)
                    written, written_at = news, monotonic()
                with self._site.database.read_connection() as connection:
                    if connection.scalar(select(JobRow.should_stop).where(*self._row)) is not False:
                        self._is_wanted = False
        try:
            self._write(self._news)
        finally:
            self.has_settled.set()

    def _write(self, news: dict[str, Any]) -> None:
        with self._site.database.write_connection() as connection:
            connection.execute(update(JobRow).where(*self._row).values(seen_at=self._site.now(), **news))
