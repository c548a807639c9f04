"""The one way to change people: members, process admins, managers, absences, and who is active."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy.orm import Session

from engine.operations.access import Actor
from engine.operations.site import Site
from engine.store import counters


@contextmanager
def changing_people(site: Site, session: Session, actor: Actor | None) -> Iterator[None]:
    """Make the change inside this, in a writing transaction. It locks and raises the `people` counter.

    `actor` is None where nobody here chose the change, as at sign-on.
    """
    counters.advance(session, "people")
    yield
