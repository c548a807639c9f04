"""Requests' lives: read as they were counted, or worked out from their histories."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from msgspec import msgpack
from sqlalchemy import Connection, Integer, Select, select

from engine.insights.lives import Life, life_of
from engine.store.database.parameters import listed
from engine.store.requests.filed import filed_under
from engine.store.requests.history import pasts_of
from engine.store.requests.selection import Selection
from engine.store.requests.stored import StoredRequest
from engine.store.tables.insights import LifeRow

_decode = msgpack.Decoder(Life).decode


class Among(NamedTuple):
    """The requests that have one of these terms or one of these ids, or else the rest."""

    terms: Sequence[str]
    ids: Sequence[int]
    is_the_rest: bool = False


def worked_out(connection: Connection, found: Sequence[StoredRequest]) -> list[Life]:
    lives = []
    for stored, past in zip(found, pasts_of(connection, found) if found else (), strict=True):
        life = life_of(stored.process, stored.request, past.events, stored.closed_at)
        life.version, life.path_digest, life.ending = stored.version, stored.path_digest, stored.ending
        lives.append(life)
    return lives


def counted_lives(connection: Connection, ids: Sequence[int]) -> dict[int, tuple[int, Life]]:
    """Each with the last history row that it knows."""
    rows = select(LifeRow.request_id, LifeRow.sequence, LifeRow.content)
    found = connection.execute(rows.where(LifeRow.request_id.in_(listed(connection, ids, Integer)))).all()
    return {request_id: (sequence, _decode(content)) for request_id, sequence, content in found}


def lives_now(connection: Connection, found: Sequence[StoredRequest]) -> dict[int, Life]:
    """Whether they have been counted since their last change or not."""
    counted = counted_lives(connection, [stored.id for stored in found])
    lives = {s.id: counted[s.id][1] for s in found if s.id in counted and counted[s.id][0] == s.sequence}
    others = [stored for stored in found if stored.id not in lives]
    return lives | {stored.id: life for stored, life in zip(others, worked_out(connection, others), strict=True)}


def _chosen(connection: Connection, process_id: int, selection: Selection, among: Among | None) -> Select[Any]:
    """Their ids, and those of some that began just outside the period."""
    since, before, query = selection.since, selection.before, select(LifeRow.request_id)
    # A life's day is in its own version's time zone, which may be two days from the selection's.
    query = query.where(LifeRow.day >= since.toordinal() - 2) if since else query
    query = query.where(LifeRow.day <= before.toordinal() + 2) if before else query
    whole = query.where(LifeRow.process_id == process_id)
    if not among:
        return whole
    filed, ids = filed_under(connection, among.terms), listed(connection, among.ids, Integer)
    if among.is_the_rest:
        return select(LifeRow.request_id).where(LifeRow.request_id.in_(whole.correlate(None).except_(filed, ids)))
    # The sum keeps SQLite from reading all of the process's lives by their index.
    return query.where(LifeRow.process_id + 0 == process_id, LifeRow.request_id.in_(filed.union_all(ids)))


def are_more_than(connection: Connection, process_id: int, selection: Selection, among: Among, count: int) -> bool:
    """Roughly, since it goes by days and not by versions."""
    return connection.scalar(_chosen(connection, process_id, selection, among).offset(count).limit(1)) is not None


def chosen_lives(
    connection: Connection, process_id: int, selection: Selection, among: Among | None
) -> Iterator[tuple[int, Life]]:
    """A stream of those of the selection's version and period, each with its id."""
    query = _chosen(connection, process_id, selection, among).add_columns(LifeRow.content)
    since, before, version = selection.since, selection.before, selection.version
    for rows in connection.execute(query.execution_options(yield_per=1_000)).partitions():
        for request_id, content in rows:
            life = _decode(content)
            is_in_period = not (since and life.started < since) and not (before and life.started >= before)
            if is_in_period and version in (None, life.version):
                yield request_id, life
