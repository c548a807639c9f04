"""The clock's work on stored requests."""

import logging
import time
from datetime import timedelta
from typing import Any

from sqlalchemy import Connection

from engine.operations.requests.recording import record
from engine.operations.site import Site
from engine.run.commands import Wait
from engine.run.step import step
from engine.store.requests import loading
from engine.store.requests.stored import DAMAGE
from engine.store.requests.writing import put_off
from engine.store.site.liveness import is_live

BATCH = 25
# SQLite has one writer, so a person's decision may have to wait as long.
TURN_SECONDS = 0.004
RETRY_AFTER = timedelta(minutes=10)

_log = logging.getLogger(__name__)


def fire_due_timers(site: Site, limit: int = 500) -> int:
    """Wake up to `limit` requests, longest due first, and say how many. Any number of workers may call it at once.

    A site that is not the live one wakes none.
    """
    with site.database.read_connection() as connection:
        if not loading.is_any_due(connection, site.now()) or not is_live(connection):
            return 0
    woken = 0
    while woken < limit:
        with site.database.batch_connection() as connection:
            rows = loading.lock_due_rows(connection, site.now(), min(BATCH, limit - woken))
            make_way_at = time.monotonic() + TURN_SECONDS
            for row in rows:
                _wake(site, connection, row)
                woken += 1
                if site.database.is_sqlite and time.monotonic() > make_way_at:
                    break
        if not rows:
            break
    return woken


def _wake(site: Site, connection: Connection, row: Any) -> None:
    now = site.now()
    try:
        before = site.stored_request(connection, row, now)
        was = before.situation
        request, events, _ = step(was.process, was.request, Wait(), was.people, now)
    except DAMAGE as error:
        # One damaged request must not hold up every other timer. The error's text may hold its data.
        _log.error("The timers of request %d failed with %s, and will be tried again.", row[0], type(error).__name__)
        put_off(connection, row[0], now + RETRY_AFTER)
    else:
        record(connection, site.settings_at(connection, row[-1]), before, was.with_request(request), events)
