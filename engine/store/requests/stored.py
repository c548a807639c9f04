"""A stored request, and its row."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from msgspec.structs import asdict
from sqlalchemy import select

from engine.definition.compiled import Process
from engine.run.request import Request
from engine.run.seats.people import People
from engine.run.situation import Situation
from engine.store.requests.encoding import from_json, to_json
from engine.store.tables.requests import RequestRow

MAX_ID = 2**31 - 1

_NOT_IN_SNAPSHOT = frozenset(("requester", "title", "state", "entity", "url", "status", "data", "visit"))

_request = RequestRow.__table__.c
# What `read_request` takes, in its order.
ROWS = select(
    *(_request.id, _request.process_id, _request.version, _request.sequence, _request.path_digest),
    *(_request.started_at, _request.entered_at, _request.changed_at),
    *(_request.requester, _request.title, _request.state, _request.entity, _request.status),
    *(_request.snapshot, _request.data, _request.closed_at, _request.ending),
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

    @property
    def is_overdue(self) -> bool:
        due = self.situation.request.due
        return due is not None and due < self.situation.now


def before_start(
    id_: int, process_id: int, version: int, process: Process, people: People, now: datetime
) -> StoredRequest:
    """What there is before a start."""
    return StoredRequest(
        id_, process_id, version, 0, 0, now, now, now, Situation(process, Request("", "", ""), people, now)
    )


unborn = before_start  # TEMPORARY


def read_request(row: Any, process: Process, people: People, url: str, now: datetime) -> StoredRequest:
    """`row` begins with the columns of `ROWS`."""
    requester, title, state, entity, status, snapshot, data, closed_at, ending = row[8:17]
    request = Request(requester, title, state, entity, url, status, data=from_json(data), **from_json(snapshot))
    return StoredRequest(*row[:8], Situation(process, request, people, now), closed_at, ending)  # type: ignore[call-arg]


def snapshot_of(request: Request) -> str:
    """What is empty is left out, and comes back as the field's default."""
    members = vars(request) | asdict(request.visit)
    return to_json({name: value for name, value in members.items() if value and name not in _NOT_IN_SNAPSHOT})
