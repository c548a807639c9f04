"""Starting long work, following it and stopping it. The caller checks that the actor may have it done.

`work(progress, *arguments)` is a module's top-level function. A `Kept` among the arguments reaches it as a path. It
may raise a FileError or an OperationError. Once `progress` says not to go on, it returns what it has.
"""

import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple, TypeVar, cast
from uuid import uuid4

from sqlalchemy import delete, func, insert, select, update
from sqlalchemy.exc import IntegrityError

from engine.delivery.tidying import KEEP_JOBS
from engine.messages import readers_language, say
from engine.operations.access import Actor
from engine.operations.errors import Conflict, Invalid, NotFound, Throttled
from engine.operations.jobs.attending import CUT_OFF, PRESUMED_DEAD_AFTER, Attendant
from engine.operations.jobs.sealing import key_of, unsealed
from engine.operations.site import Site
from engine.store.tables.site import JobRow

MAX_UNFINISHED = 4  # for each person
PATIENCE_SECONDS = 0.5
_UNFINISHED = ("waiting", "running")

T = TypeVar("T")


class Job(NamedTuple):
    key: str
    status: str  # waiting, running, done, stopped or failed
    done: int = 0
    total: int = 0
    result: Any = None  # A stopped job may have a part of it.
    problem: str | None = None

    @property
    def is_over(self) -> bool:
        return self.status not in _UNFINISHED


def start(site: Site, actor: Actor, work: Callable[..., Any], *arguments: object) -> Job:
    """The same actor, work and arguments give the same job, unless that one was stopped or has failed."""
    key, attempt, now = _key(site, actor, work, arguments), uuid4().hex, site.now()
    if (job := _read(site, actor, key)) and job.status not in ("stopped", "failed"):
        return job
    is_alive = JobRow.status.in_(_UNFINISHED) & ~JobRow.should_stop & (JobRow.seen_at >= now - PRESUMED_DEAD_AFTER)
    row = {"key": key, "attempt": attempt, "user_id": actor.id, "status": "waiting", "should_stop": False}
    with suppress(IntegrityError):  # It was begun in this very moment, by a second click.
        with site.database.write_connection() as connection:
            connection.execute(delete(JobRow).where(JobRow.key == key, ~is_alive))
            unfinished = select(func.count()).where(is_alive, JobRow.user_id == actor.id)
            if connection.execute(unfinished).scalar_one() >= MAX_UNFINISHED:
                raise Throttled(say("You have too much long work under way. Let some of it finish, or stop it."))
            connection.execute(insert(JobRow).values(**row, done=0, total=0, seen_at=now))
        attendant = Attendant(site, key, attempt)
        attendant.begin(work, arguments)
        attendant.has_settled.wait(PATIENCE_SECONDS)
    return look(site, actor, key)


def find(site: Site, actor: Actor, work: Callable[..., Any], *arguments: object) -> Job | None:
    return _read(site, actor, _key(site, actor, work, arguments))


def look(site: Site, actor: Actor, key: str) -> Job:
    if job := key.isascii() and key.isalnum() and _read(site, actor, key):
        return job
    raise NotFound(say("This work is no longer kept. Start it again."))


def stop(site: Site, actor: Actor, key: str) -> Job:
    """It ends when it next tells its progress."""
    look(site, actor, key)
    with site.database.write_connection() as connection:
        unfinished = update(JobRow).where(JobRow.key == key, JobRow.status.in_(_UNFINISHED))
        connection.execute(unfinished.values(should_stop=True))
    return look(site, actor, key)


def finish(site: Site, actor: Actor, work: Callable[..., T], *arguments: object) -> T:
    """Start it, and wait for its result."""
    job = start(site, actor, work, *arguments)
    while not job.is_over:
        time.sleep(0.1)
        job = look(site, actor, job.key)
    if job.status == "stopped":
        raise Conflict(say("This was stopped before it could finish."))
    if job.problem:
        raise Invalid(job.problem)
    return cast(T, job.result)


def _key(site: Site, actor: Actor, work: Callable[..., Any], arguments: tuple[object, ...]) -> str:
    """What the work names, such as a written test, is named in the reader's language."""
    return key_of(site.home, actor.id, readers_language.get(), work, arguments)


def _read(site: Site, actor: Actor, key: str) -> Job | None:
    own = select(JobRow).filter_by(key=key, user_id=actor.id).where(JobRow.seen_at >= site.now() - KEEP_JOBS)
    with site.database.read_session() as session:
        row = session.scalar(own)
    if row is None:
        return None
    if row.status in _UNFINISHED and row.seen_at < site.now() - PRESUMED_DEAD_AFTER:
        return Job(key, "failed", problem=CUT_OFF)
    return Job(key, row.status, row.done, row.total, unsealed(site.home, key, row.result), row.problem)
