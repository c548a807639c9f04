"""A site's worker."""

from functools import partial

from engine.delivery.worker import POLL_SECONDS, Worker, any_alive
from engine.operations.requests.mail.still_waiting import reworded
from engine.operations.requests.mail.telling import tell_newly_waited
from engine.operations.requests.timers import fire_due_timers
from engine.operations.site import Site


def worker_for(site: Site, poll_seconds: float = POLL_SECONDS) -> Worker:
    """Not started yet. Use it in a `with`, or call `run_once`."""
    fire_timers, reword, tell = (
        partial(fire_due_timers, site),
        partial(reworded, site),
        partial(tell_newly_waited, site),
    )
    return Worker(site.database, site.home, site.now, fire_timers, poll_seconds, reword, tell)


def worker_is_alive(site: Site) -> bool:
    """Whether any is, on any host."""
    return any_alive(site.database, site.now())
