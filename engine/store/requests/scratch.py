"""Counting requests that never happened, by storing them in memory just as real ones are stored."""

from collections.abc import Iterable
from datetime import datetime

from sqlalchemy import NullPool, create_engine

from engine.insights.facts import Facts
from engine.run.history.events import Event
from engine.run.situation import Situation
from engine.store.requests.counting import count_facts
from engine.store.requests.stored import before_start
from engine.store.requests.writing import save
from engine.store.tables.base import Base
from engine.store.tables.requests import HistoryRow, RequestRow, RequestTerm

_TABLES = [Base.metadata.tables[model.__tablename__] for model in (RequestRow, HistoryRow, RequestTerm)]


def count_in_memory(lives: Iterable[tuple[Situation, list[Event]]], now: datetime) -> Facts:
    """Each life is a request as it stands, with all its events."""
    with create_engine("sqlite://", poolclass=NullPool).connect() as connection:
        Base.metadata.create_all(connection, _TABLES)
        for number, (situation, events) in enumerate(lives, 1):
            before = before_start(number, 1, 1, situation.process, situation.people, events[0].at)
            save(connection, before, situation, events)
        return count_facts(connection, 1, now)
