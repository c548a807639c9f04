"""Connections and transactions, alike on SQLite and PostgreSQL."""

import json
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from threading import Lock
from typing import Any

from sqlalchemy import URL, Connection, Engine, create_engine, event
from sqlalchemy.orm import Session

from engine.store.prepared import on_sqlite

BUSY_SECONDS = 20


def engine_options(url: URL) -> dict[str, Any]:
    options: dict[str, Any] = {
        "json_serializer": partial(json.dumps, ensure_ascii=False, separators=(",", ":")),
        "hide_parameters": True,  # Errors are logged, and parameters hold people's data.
        "max_overflow": 30,
    }
    if url.get_backend_name() == "sqlite":
        # The driver must not begin transactions of its own: `Database` says when, and of which kind.
        return options | {"connect_args": {"isolation_level": None, "timeout": BUSY_SECONDS}}
    return options | {"pool_pre_ping": True}


def _prepare_sqlite(connection: Any, _record: Any) -> None:
    connection.executescript("PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA foreign_keys=ON")


class Database:
    def __init__(self, engine: Engine) -> None:
        """The engine must have been made with `engine_options`, and not used yet."""
        self.engine = engine
        self.is_sqlite = engine.dialect.name == "sqlite"
        # SQLite's own wait for the write lock sleeps and polls. Threads of one process queue here instead.
        self._turn_to_write = Lock() if self.is_sqlite else nullcontext()
        if self.is_sqlite:
            event.listen(engine, "connect", _prepare_sqlite)

    @classmethod
    def open(cls, url: URL) -> "Database":
        return cls(create_engine(url, **engine_options(url)))

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """One consistent snapshot."""
        with self.engine.connect() as connection:
            if self.is_sqlite:
                connection.begin()  # Or a Session would take the transaction for its own, and end it.
                on_sqlite(connection.connection.dbapi_connection, "BEGIN")
            else:
                connection.execution_options(isolation_level="REPEATABLE READ")
            yield connection

    @contextmanager
    def read(self) -> Iterator[Session]:
        with self.reading() as connection, Session(connection) as session:
            yield session

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """The only way to write. On SQLite it shuts out every other writer, so render and send nothing inside."""
        with self._turn_to_write, self.engine.begin() as connection:
            if self.is_sqlite:
                on_sqlite(connection.connection.dbapi_connection, "BEGIN IMMEDIATE")
            yield connection

    @contextmanager
    def writing_a_batch(self) -> Iterator[Connection]:
        """One of many in a row. SQLite's waiting writers poll, so they get through only if it is often free."""
        with self.writing() as connection:
            began = time.monotonic()
            yield connection
        if self.is_sqlite:
            time.sleep(min(time.monotonic() - began, 0.1))

    @contextmanager
    def write(self) -> Iterator[Session]:
        with self.writing() as connection, Session(connection) as session:
            yield session
            session.flush()
