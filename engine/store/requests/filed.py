"""Streams of the requests that have some terms."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, Select, Text, select

from engine.store.database.parameters import listed
from engine.store.requests.loading import STAMPED_ROWS
from engine.store.tables.requests import RequestRow, RequestTerm


def rows_only_under(connection: Connection, process_id: int, terms: Sequence[str], others: Sequence[str]) -> Any:
    """A stream of the rows that have one of `terms` and none of `others`."""
    ids = filed_under(connection, terms).except_(filed_under(connection, others))
    # The sum keeps SQLite from reading all of the process's requests by their index.
    rows = STAMPED_ROWS.where(RequestRow.id.in_(ids), RequestRow.process_id + 0 == process_id)
    return connection.execute(rows.execution_options(yield_per=1_000))


def open_rows_under(connection: Connection, terms: Sequence[str]) -> Any:
    """A stream of the open requests that have one of these terms."""
    rows = STAMPED_ROWS.where(RequestRow.id.in_(filed_under(connection, terms)), RequestRow.closed_at.is_(None))
    return connection.execute(rows.order_by(RequestRow.id).execution_options(yield_per=1_000))


def filed_under(connection: Connection, terms: Sequence[str]) -> Select[Any]:
    return select(RequestTerm.request_id).where(RequestTerm.term.in_(listed(connection, terms, Text)))
