"""A stored request, and its row."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import select

from engine.definition.compiled import Process
from engine.run.request import Request
from engine.run.seats.people import People
from engine.run.situation import Situation
from engine.store.requests.encoding import request_from
from engine.store.tables.requests import RequestRow

# What reading or stepping a damaged request raises. Its text may hold the request's data, so tell only its kind.
DAMAGE = (ValueError, LookupError, TypeError, ArithmeticError, AttributeError, StopIteration)

_request = RequestRow.__table__.c
# What `read_request` takes, in its order.
ROWS = select(
    *(_request.id, _request.process_id, _request.version, _request.sequence, _request.path_digest),
    *(_request.started_at, _request.entered_at, _request.changed_at),
    *(_request.requester, _request.title, _request.state, _request.entity, _request.status),
    *(_request.data, _request.snapshot, _request.closed_at, _request.ending),
)


@dataclass(slots=True)
class StoredRequest:
    """`situation` has the request itself, its version's process and today's people: ask the engine about that."""

    id: int
    process_id: int
    version: int
    sequence: int
    path_digest: int
    started_at: datetime
    entered_at: datetime  # when this visit began
    changed_at: datetime
    situation: Situation
    closed_at: datetime | None = None
    ending: str | None = None

    @property
    def request(self) -> Request:
        return self.situation.request

    @property
    def process(self) -> Process:
        return self.situation.process


def before_start(
    id_: int, process_id: int, version: int, process: Process, people: People, now: datetime
) -> StoredRequest:
    """What there is before a start."""
    return StoredRequest(
        id_, process_id, version, 0, 0, now, now, now, Situation(process, Request("", "", ""), people, now)
    )


def read_request(row: Any, process: Process, people: People, url: str, now: datetime) -> StoredRequest:
    """`row` begins with the columns of `ROWS`."""
    situation = Situation(process, request_from(row[8:15], url), people, now)
    return StoredRequest(*row[:8], situation, *row[15:17])  # type: ignore[call-arg]
