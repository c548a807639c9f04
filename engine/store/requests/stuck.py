"""Which requests may be stuck: those that the worker found so, and those that it has yet to judge."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any
from uuid import uuid4

from sqlalchemy import BindParameter, Connection, Integer, Select, bindparam, delete, insert, select, union
from sqlalchemy.orm import aliased

from engine.store.database.parameters import listed
from engine.store.requests.filed import filed_under
from engine.store.requests.loading import STAMPED_ROWS
from engine.store.tables.requests import NewsRow, RequestRow, StuckRow

_TAKE_BACK = delete(StuckRow).filter_by(request_id=bindparam("request_id"), finding=bindparam("finding"))


def suspects(now: datetime | BindParameter[datetime]) -> list[Select[Any]]:
    """Apart from those that a change of people has touched."""
    request = aliased(RequestRow)
    unjudged = select(NewsRow.request_id).filter_by(is_judged=False)
    return [select(StuckRow.request_id), unjudged, select(request.id).where(request.wake_at <= now)]


def suspect_rows(connection: Connection, now: datetime, touched: Sequence[str]) -> Any:
    """A stream, of every process. `touched` are the terms of those that a change of people has touched."""
    ids = union(*suspects(now), filed_under(connection, touched))
    rows = STAMPED_ROWS.where(RequestRow.id.in_(ids), RequestRow.closed_at.is_(None))
    return connection.execute(rows.execution_options(yield_per=1_000))


class Verdicts:
    """Made in the snapshot in which the requests were judged, since it replaces only the findings seen there."""

    def __init__(self, connection: Connection, is_stuck: Mapping[int, bool]) -> None:
        earlier = select(StuckRow).where(StuckRow.request_id.in_(listed(connection, list(is_stuck), Integer)))
        self._earlier = [row._asdict() for row in connection.execute(earlier.order_by(*StuckRow.__table__.c))]
        self._stuck: Sequence[int] = [request_id for request_id, stuck in is_stuck.items() if stuck]

    def save(self, connection: Connection) -> None:
        if self._earlier:
            connection.execute(_TAKE_BACK, self._earlier)
        if self._stuck:
            finding = uuid4().hex
            connection.execute(insert(StuckRow), [{"request_id": id_, "finding": finding} for id_ in self._stuck])
