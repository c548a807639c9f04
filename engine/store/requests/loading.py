"""Loading request rows. Each ends with the counter that keys the cache of people, which spares a statement."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import Connection, Executable, bindparam, func, select

from engine.store.database.parameters import as_id
from engine.store.database.prepared import Prepared
from engine.store.requests.stored import ROWS
from engine.store.tables.drafts import ProcessRow
from engine.store.tables.requests import HistoryRow, RequestRow
from engine.store.tables.site import Counter
from engine.store.tables.versions import VersionRow

_PEOPLE = select(Counter.value).where(Counter.name == "people").scalar_subquery()
_HAS_KEY = HistoryRow.key_digest == bindparam("key")
_KEY_IS_USED = select(HistoryRow.request_id).where(_HAS_KEY).correlate(None).scalar_subquery()

STAMPED_ROWS = ROWS.add_columns(_PEOPLE)
_ONE = STAMPED_ROWS.where(RequestRow.id == bindparam("id"))
_SEVERAL = STAMPED_ROWS.where(RequestRow.id.in_(bindparam("ids", expanding=True))).order_by(RequestRow.id)
_ONE_BY_KEY = ROWS.add_columns(_KEY_IS_USED, _PEOPLE).where(RequestRow.id == bindparam("id"))
_LOCKED = Prepared(_ONE_BY_KEY.with_for_update(of=RequestRow, key_share=True))
_DUE = STAMPED_ROWS.where(RequestRow.wake_at <= bindparam("now")).order_by(RequestRow.wake_at).limit(bindparam("limit"))
_CLAIM_DUE = _DUE.with_for_update(of=RequestRow, key_share=True, skip_locked=True)


class Opening(NamedTuple):
    """What a start needs to know."""

    process_id: int
    archived: bool
    version: int | None
    request_id: int
    key_is_used: int | None
    people_stamp: int


def _opening(next_id: Any) -> Executable:
    latest = select(func.max(VersionRow.number)).where(VersionRow.process_id == ProcessRow.id).scalar_subquery()
    columns = select(ProcessRow.id, ProcessRow.archived, latest, next_id, _KEY_IS_USED, _PEOPLE)
    return columns.where(ProcessRow.folded_key == bindparam("process"))


# The id is needed before the row is written, because the start's own mail may hold the request's address.
_OPENINGS = {
    "sqlite": _opening(select(func.coalesce(func.max(RequestRow.id), 0) + 1).scalar_subquery()),
    "postgresql": _opening(func.nextval("request_id_seq")),
}


def opening(connection: Connection, folded_key: str, key_digest: bytes | None) -> Opening | None:
    row = connection.execute(_OPENINGS[connection.dialect.name], {"process": folded_key, "key": key_digest}).first()
    return None if row is None else Opening(*row)


def load_row(connection: Connection, request_id: int) -> Any:
    return connection.execute(_ONE, {"id": as_id(request_id)}).first()


def load_rows(connection: Connection, ids: Sequence[int]) -> Sequence[Any]:
    """Oldest first."""
    return connection.execute(_SEVERAL, {"ids": ids}).all()


def lock_row(connection: Connection, request_id: int, key_digest: bytes | None) -> Any:
    """The last column but one says whether the key was used.

    PostgreSQL answers that as of before it waited for the lock, so only a yes can be trusted.
    """
    return next(iter(_LOCKED.run(connection, {"id": as_id(request_id), "key": key_digest})), None)


def is_any_due(connection: Connection, now: datetime) -> bool:
    return connection.execute(_DUE, {"now": now, "limit": 1}).first() is not None


def lock_due_rows(connection: Connection, now: datetime, limit: int) -> Sequence[Any]:
    """Those that another worker or a decision holds are left to it."""
    return connection.execute(_CLAIM_DUE, {"now": now, "limit": limit}).all()


def open_rows(
    connection: Connection, process_id: int, version: int, after: int, limit: int, *, lock: bool
) -> Sequence[Any]:
    query = STAMPED_ROWS.filter_by(process_id=process_id, status="open", version=version).where(RequestRow.id > after)
    query = query.order_by(RequestRow.id).limit(limit)
    return connection.execute(query.with_for_update(of=RequestRow, key_share=True) if lock else query).all()
