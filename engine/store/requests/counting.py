"""Counting a process's requests and their moves. The database groups them, and no request is loaded."""

from array import array
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import Any, NamedTuple

from msgspec.json import decode
from sqlalchemy import BigInteger, ColumnElement, Connection, Integer, Select, Text, case, cast, extract, func, select

from engine.insights.facts import Alike, Facts, Move, Moves
from engine.store.requests.loading import STAMPED_ROWS, as_table
from engine.store.requests.selection import EVERY_REQUEST, Selection, selection_tests
from engine.store.tables.requests import HistoryRow, RequestRow, RequestTerm

_MOVE = (HistoryRow.state, HistoryRow.outcome, HistoryRow.option, HistoryRow.next_state)


class Among(NamedTuple):
    """The requests that have one of these terms or one of these ids."""

    terms: Sequence[str]
    ids: Sequence[int]


def count_facts(
    connection: Connection,
    process_id: int,
    now: datetime,
    selection: Selection = EVERY_REQUEST,
    among: Among | None = None,
) -> Facts:
    tests = selection_tests(selection.given(), RequestRow)
    if among is not None:
        ids = _filed_under(connection, among.terms).union_all(listed(connection, among.ids, Integer))
        tests.append(RequestRow.id.in_(ids))
    values = selection.parameters()
    requests = _alike(connection, process_id, tests, values, now)
    return Facts(requests, _moves(connection, process_id, tests, values) if requests else [], int(now.timestamp()))


def rows_only_under(connection: Connection, process_id: int, terms: Sequence[str], others: Sequence[str]) -> Any:
    """A stream of the rows that have one of `terms` and none of `others`."""
    ids = _filed_under(connection, terms).except_(_filed_under(connection, others))
    # The sum keeps SQLite from reading all of the process's requests by their index.
    rows = STAMPED_ROWS.where(RequestRow.id.in_(ids), RequestRow.process_id + 0 == process_id)
    return connection.execute(rows.execution_options(yield_per=1_000))


def open_rows_under(connection: Connection, terms: Sequence[str]) -> Any:
    """A stream of the open requests that have one of these terms."""
    rows = STAMPED_ROWS.where(RequestRow.id.in_(_filed_under(connection, terms)), RequestRow.closed_at.is_(None))
    return connection.execute(rows.order_by(RequestRow.id).execution_options(yield_per=1_000))


def listed(connection: Connection, values: Sequence[Any], kind: Any) -> Select[Any]:
    return select(as_table(connection.dialect.name == "sqlite", None, kind, list(values)).c.value)


def _filed_under(connection: Connection, terms: Sequence[str]) -> Select[Any]:
    return select(RequestTerm.request_id).where(RequestTerm.term.in_(listed(connection, terms, Text)))


def _seconds(moment: Any) -> ColumnElement[int]:
    return cast(extract("epoch", moment), BigInteger)


def _each(number: Any) -> ColumnElement[str]:
    """A group's numbers in one text, which is read many times faster than a row for each."""
    return func.aggregate_strings(cast(number, Text), ",")


def _numbers(text: str | None) -> Sequence[int]:
    return array("q", decode(f"[{text or ''}]"))


def _alike(
    connection: Connection, process_id: int, tests: list[ColumnElement[bool]], values: dict[str, Any], now: datetime
) -> list[Alike]:
    request = RequestRow
    likeness = (request.path_digest, request.state, request.status, request.ending)
    query = select(
        *likeness,
        func.min(request.id),
        func.count(case((request.due < now, 1))),
        _each(_seconds(request.started_at)),
        _each(_seconds(request.closed_at) - _seconds(request.started_at)),
        _each(case((request.status == "open", _seconds(request.entered_at)))),
    )
    rows: Sequence[Any] = connection.execute(
        query.where(request.process_id == process_id, *tests).group_by(*likeness), values
    ).all()
    samples = {row.path_digest: row[4] for row in rows}
    left = _states_left(connection, list(samples.values()))
    return [
        Alike(digest, (*left[samples[digest]], state), status, ending, overdue, *map(_numbers, lists))
        for digest, state, status, ending, _, overdue, *lists in rows
    ]


def _states_left(connection: Connection, ids: list[int]) -> dict[int, list[str]]:
    """By request, in order."""
    moves = select(HistoryRow.request_id, HistoryRow.state).order_by(HistoryRow.request_id, HistoryRow.sequence)
    moves = moves.where(HistoryRow.request_id.in_(listed(connection, ids, Integer)), HistoryRow.next_state != "")
    left: dict[int, list[Any]] = defaultdict(list)
    for request_id, state in connection.execute(moves).all():
        left[request_id].append(state)
    return left


def _moves(
    connection: Connection, process_id: int, tests: list[ColumnElement[bool]], values: dict[str, Any]
) -> list[Moves]:
    stay = func.nullif(HistoryRow.seconds, 0)
    query = select(*_MOVE, func.count(), func.count(case((HistoryRow.late.is_(True), 1))), _each(stay))
    query = query.where(HistoryRow.process_id == process_id, HistoryRow.state.is_not(None))
    if tests:
        # The sum keeps SQLite on the index of moves, which is in the order of the groups and holds all that is read.
        selected = select(RequestRow.id).where(RequestRow.process_id == process_id, *tests)
        query = query.where((HistoryRow.request_id + 0).in_(selected))
    rows: Any = connection.execute(query.group_by(HistoryRow.version, *_MOVE), values)
    return [Moves(Move(*move), times, late, _numbers(seconds)) for *move, times, late, seconds in rows]
