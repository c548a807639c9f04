"""The references of numbered processes."""

from collections.abc import Iterable
from datetime import datetime

from sqlalchemy import Connection, Integer
from sqlalchemy.dialects import postgresql, sqlite

from engine.definition.compiled import Process
from engine.store.database.parameters import listed
from engine.store.requests.encoding import request_from
from engine.store.requests.stored import ROWS
from engine.store.tables.requests import NumberRow, RequestRow

_NEXT = {
    name: statement.on_conflict_do_update(
        index_elements=["process_id", "period"], set_={"number": NumberRow.number + 1}
    ).returning(NumberRow.number)
    for name, statement in (("sqlite", sqlite.insert(NumberRow)), ("postgresql", postgresql.insert(NumberRow)))
}


def next_reference(connection: Connection, process_id: int, process: Process, now: datetime) -> str:
    """Other starts of the process wait for this transaction, which must roll back unless it stores the request."""
    if process.numbering is None:
        return ""
    day = process.calendar.day_of(now)
    first = {"process_id": process_id, "period": process.numbering.period(day), "number": 1}
    return process.numbering.reference(day, connection.execute(_NEXT[connection.dialect.name], first).scalar_one())


def references_of(connection: Connection, ids: Iterable[int]) -> dict[int, str]:
    """Of those requests that have one."""
    rows = connection.execute(ROWS.where(RequestRow.id.in_(listed(connection, list(ids), Integer))))
    return {row.id: reference for row in rows if (reference := request_from(row[8:15]).reference)}
