"""Counters that key caches. Raising one also locks it until the transaction ends."""

from typing import Literal

from sqlalchemy import Connection, bindparam, select, update
from sqlalchemy.orm import Session

from engine.store.tables.site import Counter

CounterName = Literal["designs", "library", "people"]

_CURRENT = select(Counter.value).where(Counter.name == bindparam("which"))
_RAISE = (
    update(Counter).where(Counter.name == bindparam("which")).values(value=Counter.value + 1).returning(Counter.value)
)


def current(session: Session | Connection, name: CounterName) -> int:
    connection = session if isinstance(session, Connection) else session.connection()
    return connection.execute(_CURRENT, {"which": name}).scalar_one()


def lock(session: Session, name: CounterName) -> None:
    """For work that may turn out to change nothing, and should then leave the caches be."""
    session.connection().execute(_CURRENT.with_for_update(), {"which": name})


def advance(session: Session, name: CounterName) -> int:
    return session.connection().execute(_RAISE, {"which": name}).scalar_one()
