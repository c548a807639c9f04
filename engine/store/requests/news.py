"""What a command leaves for the worker: one row, however many people must hear of it."""

import json
from collections.abc import Sequence
from typing import Any

from sqlalchemy import BigInteger, ColumnElement, Connection, delete, func, insert, select, update

from engine.run.history.events import Entered, Event
from engine.run.request import Request
from engine.store.database.parameters import listed
from engine.store.database.prepared import Prepared
from engine.store.requests.encoding import data_to_json, request_from, snapshot_of
from engine.store.requests.stored import StoredRequest
from engine.store.tables.requests import NewsRow, RequestRow

_ADD = Prepared(insert(NewsRow))


def leave_news(
    connection: Connection,
    before: StoredRequest,
    after: StoredRequest,
    events: list[Event],
    actor: str | None,
    *,
    is_mailed: bool,
) -> None:
    news: dict[str, Any] = {"request_id": after.id, "actor": actor, "last_sequence": after.sequence}
    if is_mailed:
        news["first_sequence"] = before.sequence + 1
        if not any(isinstance(event, Entered) and not event.track for event in events):
            was = before.request
            columns = (was.state, was.entity, was.status, data_to_json(was.data), snapshot_of(was))
            news["earlier"] = json.dumps((before.version, was.requester, was.title, *columns), ensure_ascii=False)
    _ADD.run(connection, news)


def judge_all_again(connection: Connection) -> None:
    connection.execute(insert(NewsRow).from_select(["request_id"], select(RequestRow.id).filter_by(status="open")))


def earlier_request(earlier: str) -> tuple[int, Request]:
    """With the version that it was on."""
    version, *row = json.loads(earlier)
    return version, request_from(row)


def newest_news(connection: Connection) -> int | None:
    return connection.scalar(select(func.max(NewsRow.id)))


def load_news(connection: Connection, limit: int, **wanted: bool) -> Sequence[Any]:
    """Oldest first."""
    return connection.execute(select(NewsRow).filter_by(**wanted).order_by(NewsRow.id).limit(limit)).all()


def mark_judged(connection: Connection, found: Sequence[Any]) -> None:
    """Those that nobody is to be told of go at once."""
    ours = _among(connection, _held(connection, found))
    connection.execute(delete(NewsRow).where(ours, NewsRow.first_sequence.is_(None)))
    connection.execute(update(NewsRow).where(ours).values(is_judged=True))


def hold_news(connection: Connection, found: Sequence[Any]) -> bool:
    """Until the transaction ends. False if another worker has removed any."""
    return len(_held(connection, found)) == len(found)


def remove_news(connection: Connection, found: Sequence[Any]) -> None:
    connection.execute(delete(NewsRow).where(_among(connection, found)))


def _among(connection: Connection, found: Sequence[Any]) -> ColumnElement[bool]:
    return NewsRow.id.in_(listed(connection, [each.id for each in found], BigInteger))


def _held(connection: Connection, found: Sequence[Any]) -> list[Any]:
    """Those that are still there, locked in one order, so that two workers cannot wait for each other.

    SQLite gives a removed row's id to a later one, so an id alone does not tell.
    """
    read = {(each.id, each.request_id, each.last_sequence) for each in found}
    ours = select(NewsRow.id, NewsRow.request_id, NewsRow.last_sequence).where(_among(connection, found))
    return [row for row in connection.execute(ours.order_by(NewsRow.id).with_for_update()) if tuple(row) in read]
