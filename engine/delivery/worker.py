"""The worker: threads that fire timers, deliver the outbox and tidy up. Any number may share a database."""

import logging
import time
from collections import defaultdict
from collections.abc import Callable
from datetime import datetime, timedelta
from functools import partial
from threading import Event, Thread
from uuid import uuid4

from sqlalchemy import delete

from engine.delivery.courier import Courier, Rewording
from engine.delivery.tidying import tidy
from engine.store.database.connections import Database
from engine.store.database.outages import DatabaseUnavailable
from engine.store.deliveries.leases import MAIL_CONNECTIONS
from engine.store.deliveries.outbox import MAIL_LANE
from engine.store.requests.open_counts import add_up_open_counts
from engine.store.site.home import Home
from engine.store.tables.delivery import WorkerRow

POLL_SECONDS = 0.5
HEARTBEAT_SECONDS = 15
TIDY_SECONDS = 3_600
PAUSE_AFTER_ERROR_SECONDS = 5
STOP_SECONDS = 10
PRESUMED_DEAD_AFTER = timedelta(seconds=4 * HEARTBEAT_SECONDS)
TIMERS_AT_ONCE = 50
SENDERS_PER_LANE = 4

log = logging.getLogger(__name__)


class Worker:
    """`fire_timers(limit)` fires up to that many due timers, and says how many it fired.

    `tell(patiently)` queues digests, and mail for those who have begun to be waited for. A patient call may leave
    that to a later one.
    """

    def __init__(
        self,
        database: Database,
        home: Home,
        now: Callable[[], datetime],
        fire_timers: Callable[[int], int],
        reword: Rewording,
        tell: Callable[[bool], None],
        poll_seconds: float,
    ) -> None:
        self._database = database
        self._home = home
        self._now = now
        self._fire_timers = fire_timers
        self._tell = tell
        self._poll_seconds = poll_seconds
        self._courier = Courier(database, now, reword)
        self._name = uuid4().hex
        self._stopping = Event()
        self._loops: list[Thread] = []
        self._senders: defaultdict[str, list[Thread]] = defaultdict(list)

    def run_once(self) -> None:
        """Do all that is due, in this thread."""
        self._fire_due_timers()
        self._tell(False)
        self._spread()
        while [lane for lane in self._courier.due_by_lane() if self._drain(lane)]:
            self._spread()
        self._tidy()

    def start(self) -> None:
        _logged(self._beat)
        self._loops = [
            _spawn("timers", self._repeat, self._fire_due_timers, self._poll_seconds),
            _spawn("telling", self._repeat, partial(self._tell, True), self._poll_seconds),
            _spawn("crowds", self._repeat, self._spread, self._poll_seconds),
            _spawn("outbox", self._repeat, self._staff_lanes, self._poll_seconds),
            _spawn("heartbeat", self._repeat, self._beat, HEARTBEAT_SECONDS),
            _spawn("tidying", self._repeat, self._tidy, TIDY_SECONDS),
        ]

    def stop(self, wait_seconds: float = STOP_SECONDS) -> None:
        """Lets what is under way finish. A message that outlasts the wait is sent again when its lease ends."""
        self._stopping.set()
        deadline = time.monotonic() + wait_seconds

        def wait_for(threads: list[Thread]) -> None:
            for thread in threads:
                thread.join(max(0, deadline - time.monotonic()))

        wait_for(self._loops)
        for senders in list(self._senders.values()):
            wait_for(senders)
        _logged(self._sign_off)

    def __enter__(self) -> "Worker":
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def _repeat(self, job: Callable[[], None], seconds: float) -> None:
        while not self._stopping.is_set():
            self._stopping.wait(seconds if _logged(job) else max(seconds, PAUSE_AFTER_ERROR_SECONDS))

    def _fire_due_timers(self) -> None:
        while self._fire_timers(TIMERS_AT_ONCE) >= TIMERS_AT_ONCE and not self._stopping.is_set():
            pass

    def _staff_lanes(self) -> None:
        for lane, due in self._courier.due_by_lane().items():
            busy = [sender for sender in self._senders[lane] if sender.is_alive()]
            wanted = min(due, (MAIL_CONNECTIONS if lane == MAIL_LANE else SENDERS_PER_LANE) - len(busy))
            self._senders[lane] = busy + [_spawn("sender", _logged, self._drain, lane) for _ in range(wanted)]

    def _spread(self) -> None:
        self._courier.spread(self._stopping.is_set)

    def _drain(self, lane: str) -> bool:
        return not self._stopping.is_set() and self._courier.drain(lane, self._stopping.is_set)

    def _tidy(self) -> None:
        tidy(self._database, self._home, self._now())

    def _beat(self) -> None:
        with self._database.write_session() as session:
            session.merge(WorkerRow(name=self._name, seen_at=self._now()))
            add_up_open_counts(session.connection())
        self._courier.renew_leases()

    def _sign_off(self) -> None:
        with self._database.write_connection() as connection:
            connection.execute(delete(WorkerRow).filter_by(name=self._name))


def _spawn(name: str, target: Callable[..., object], *arguments: object) -> Thread:
    thread = Thread(target=target, args=arguments, name=f"waypost-{name}", daemon=True)
    thread.start()
    return thread


def _logged(job: Callable[..., object], *arguments: object) -> bool:
    """Whether the job went well. A database that is away for a while must not end the worker."""
    try:
        job(*arguments)
    except DatabaseUnavailable as error:
        log.error("Background work will be tried again. %s", error.in_full)
        return False
    except Exception:
        log.exception("Background work failed, and will be tried again")
        return False
    return True
