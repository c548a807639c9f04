"""Keeping count of the requests that are open on each version."""

from collections import Counter

from sqlalchemy import Connection, delete, func, insert, select

from engine.store.database.prepared import Prepared
from engine.store.requests.stored import StoredRequest
from engine.store.tables.requests import OpenCountRow, RequestRow

_ADD = Prepared(insert(OpenCountRow))
_VERSION = (OpenCountRow.process_id, OpenCountRow.version)


def open_counts(connection: Connection, process_id: int) -> dict[int, int]:
    """By version."""
    sums = select(OpenCountRow.version, func.sum(OpenCountRow.change)).filter_by(process_id=process_id)
    return {version: count for version, count in connection.execute(sums.group_by(OpenCountRow.version)) if count}


def recount(connection: Connection, before: StoredRequest, after: StoredRequest) -> None:
    was_open_on = before.sequence and before.request.status == "open" and before.version
    is_open_on = after.request.status == "open" and after.version
    if was_open_on != is_open_on:
        for version, change in ((was_open_on, -1), (is_open_on, 1)):
            if version:
                _add(connection, after.process_id, version, change)


def _add(connection: Connection, process_id: int, version: int, change: int) -> None:
    _ADD.run(connection, {"process_id": process_id, "version": version, "change": change})


def add_up_open_counts(connection: Connection) -> None:
    """Leaves one row for each version."""
    several = select(*_VERSION).group_by(*_VERSION).having(func.count() > 1)
    if not connection.execute(several.limit(1)).first():
        return
    free = select(OpenCountRow.id).with_for_update(skip_locked=True).correlate(None)
    sums = Counter[tuple[int, int]]()
    taken = delete(OpenCountRow).where(OpenCountRow.id.in_(free)).returning(*_VERSION, OpenCountRow.change)
    for process_id, version, change in connection.execute(taken).all():
        sums[process_id, version] += change
    for (process_id, version), count in sums.items():
        if count:
            _add(connection, process_id, version, count)


def count_open_afresh(connection: Connection) -> None:
    version = (RequestRow.process_id, RequestRow.version)
    counts = select(*version, func.count()).filter_by(status="open").group_by(*version)
    connection.execute(delete(OpenCountRow))
    connection.execute(insert(OpenCountRow).from_select(["process_id", "version", "change"], counts))
