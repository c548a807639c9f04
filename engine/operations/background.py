"""A site's worker."""

from functools import partial

from engine.delivery.worker import POLL_SECONDS, Worker, any_alive
from engine.operations.requests.timers import fire_due_timers
from engine.operations.site import Site


def worker_for(site: Site, poll_seconds: float = POLL_SECONDS) -> Worker:
    """Not started yet. Use it in a `with`, or call `run_once`."""
    return Worker(site.database, site.home, site.now, partial(fire_due_timers, site), poll_seconds)


def worker_is_alive(site: Site) -> bool:
    """Whether any is, on any host."""
    return any_alive(site.database, site.now())
