"""Counting changed requests into the tallies of Insights: by the worker, and the rest by whoever reads them."""

from datetime import timedelta
from math import inf
from time import monotonic

from engine.operations.access import process_row
from engine.operations.site import Site
from engine.store.insights.keeping import keep, process_uncounted_since, uncounted_rows
from engine.store.insights.lives import worked_out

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
        found = [site.stored_request(connection, row, now) for row in uncounted_rows(connection, process_id, BATCH)]
        lives = worked_out(connection, found)
    if found:
        with database.batch_connection() if len(found) == BATCH else database.write_connection() as connection:
            keep(connection, found, lives, site.published)
    return len(found)
