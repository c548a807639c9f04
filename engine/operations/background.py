"""A site's worker."""

from functools import partial

from sqlalchemy import select

from engine.delivery.worker import POLL_SECONDS, PRESUMED_DEAD_AFTER, Worker
from engine.operations.counting import count_in_background
from engine.operations.requests.mail.digest import queue_digests
from engine.operations.requests.mail.still_waiting import Reworder
from engine.operations.requests.mail.telling import Teller
from engine.operations.requests.timers import fire_due_timers
from engine.operations.site import Site
from engine.store.tables.delivery import WorkerRow


def worker_for(site: Site, poll_seconds: float = POLL_SECONDS) -> Worker:
    """Not started yet. Use it in a `with`, or call `run_once`."""

    teller = Teller(site)

    def tell(patiently: bool) -> None:
        teller.tell(patiently)
        queue_digests(site)
        count_in_background(site)

    fire_timers = partial(fire_due_timers, site)
    return Worker(site.database, site.home, site.now, fire_timers, Reworder(site), tell, poll_seconds)


def worker_is_alive(site: Site) -> bool:
    """Whether any is, on any host."""
    recent = select(WorkerRow.name).where(WorkerRow.seen_at > site.now() - PRESUMED_DEAD_AFTER)
    with site.database.read_session() as session:
        return session.scalar(recent.limit(1)) is not None
