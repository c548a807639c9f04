"""Counting changed requests into the tallies of Insights: by the worker, and the rest by whoever reads them."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from math import inf
from time import monotonic
from typing import Any

from sqlalchemy import Connection

from engine.insights.lives import Life
from engine.operations.access import process_row
from engine.operations.requests.judging import despite_damage
from engine.operations.site import Site
from engine.store.insights.keeping import keep, pass_over, process_uncounted_since, uncounted_rows
from engine.store.insights.lives import worked_out
from engine.store.requests.stored import DAMAGE, StoredRequest

BATCH = 200
PATIENCE_SECONDS = 5  # of a page
# The worker lets changes gather, so that a burst of decisions has the database to itself.
GATHERING = timedelta(minutes=1)


def catch_up(site: Site, process_id: int, seconds: float = inf) -> bool:
    """Whether all that had happened was counted within this time. Call it outside a transaction."""
    deadline = monotonic() + seconds
    while _count_some(site, process_id) == BATCH:
        if monotonic() > deadline:
            return False
    return True


def catch_up_by_key(site: Site, key: str) -> None:
    with site.database.read_session() as session:
        row = process_row(session, key)
        process_id = row and row.id
    if process_id:
        catch_up(site, process_id, PATIENCE_SECONDS)


def count_in_background(site: Site) -> None:
    with site.database.read_connection() as connection:
        process_id = process_uncounted_since(connection, site.now() - GATHERING)
    if process_id:
        _count_some(site, process_id)


def _count_some(site: Site, process_id: int) -> int:
    database, now = site.database, site.now()
    with database.read_connection() as connection:
        rows = uncounted_rows(connection, process_id, BATCH)
        lives = _lives_of(site, connection, rows, now)
    if rows:
        with database.batch_connection() if len(rows) == BATCH else database.write_connection() as connection:
            if lives:
                keep(connection, [stored for stored, _ in lives], [life for _, life in lives], site.published)
            if damaged := {row.id for row in rows} - {stored.id for stored, _ in lives}:
                pass_over(connection, list(damaged))
    return len(rows)


def _lives_of(
    site: Site, connection: Connection, rows: Sequence[Any], now: datetime
) -> list[tuple[StoredRequest, Life]]:
    """Of those that are not damaged."""
    with despite_damage(rows[0].id) if len(rows) == 1 else suppress(*DAMAGE):
        found = [site.stored_request(connection, row, now) for row in rows]
        return list(zip(found, worked_out(connection, found), strict=True))
    return [each for row in rows for each in _lives_of(site, connection, [row], now)] if rows[1:] else []
