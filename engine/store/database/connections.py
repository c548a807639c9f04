"""Connections and transactions, alike on SQLite and PostgreSQL."""

import json
import sqlite3
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from threading import Lock
from typing import Any

from sqlalchemy import URL, Connection, Engine, create_engine, event
from sqlalchemy.exc import DBAPIError, SQLAlchemyError
from sqlalchemy.orm import Session

from engine.store.database import checkpoints
from engine.store.database.outages import BUSY, DatabaseUnavailable, outage, sqlite_code
from engine.store.database.prepared import on_sqlite
from engine.store.database.round_trips import spare_round_trips

BUSY_SECONDS = 20

# For libpq, unless the URL says otherwise. Left alone, it waits minutes or hours for a host that has gone.
_POSTGRESQL_DEFAULTS = {
    "connect_timeout": 10,
    "keepalives_idle": 30,
    "keepalives_interval": 10,
    "keepalives_count": 3,
    "tcp_user_timeout": 60_000,  # Keepalives watch only a connection with nothing under way.
}


def engine_options(url: URL) -> dict[str, Any]:
    options: dict[str, Any] = {
        "json_serializer": partial(json.dumps, ensure_ascii=False, separators=(",", ":")),
        "hide_parameters": True,  # Errors are logged, and parameters hold people's data.
        "max_overflow": 30,
    }
    if url.get_backend_name() == "sqlite":
        # The driver must not begin transactions of its own: `Database` says when, and of which kind.
        return options | {"connect_args": {"isolation_level": None, "timeout": BUSY_SECONDS}}
    defaults = {name: value for name, value in _POSTGRESQL_DEFAULTS.items() if name not in url.query}
    return options | {
        # Whatever the server's default: a writer that has waited for a lock must see what its holder committed.
        "isolation_level": "READ COMMITTED",
        "connect_args": defaults | {"client_encoding": "utf8"},
    }


def _prepare_sqlite(connection: Any, _record: Any) -> None:
    # Without fullfsync, macOS reports a write as durable while it is still in the drive's cache.
    connection.executescript("PRAGMA synchronous=FULL; PRAGMA fullfsync=ON; PRAGMA foreign_keys=ON")
    connection.executescript(checkpoints.PRAGMAS)
    give_up_at = time.monotonic() + BUSY_SECONDS
    while True:
        try:
            connection.executescript("PRAGMA journal_mode=WAL")
            return
        except sqlite3.OperationalError as error:
            # Of two processes that switch a new file to WAL together, one is refused without the usual wait.
            if sqlite_code(error) != sqlite3.SQLITE_BUSY or time.monotonic() > give_up_at:
                raise
            time.sleep(0.01)


def _prepare_postgresql(connection: Any, _record: Any) -> None:
    # The keepalives free the locks of a host that lost power within a minute, where the default takes two hours.
    # JIT compiling goes by a plan's estimated cost, and takes longer than our queries do.
    connection.execute(
        f"SET lock_timeout = {round(BUSY_SECONDS * 1000)}; SET jit = off; SET tcp_user_timeout = 60000; "
        "SET tcp_keepalives_idle = 30; SET tcp_keepalives_interval = 10; SET tcp_keepalives_count = 3"
    )
    connection.commit()


def _begin_writing(driver: Any) -> None:
    """SQLite's own wait for another process sleeps ever longer and misses most gaps, so it is kept short."""
    began = time.monotonic()
    while True:
        try:
            on_sqlite(driver, "BEGIN IMMEDIATE")
            return
        except DBAPIError as error:
            if sqlite_code(error.orig) != sqlite3.SQLITE_BUSY or time.monotonic() - began > BUSY_SECONDS:
                raise
            time.sleep(0.001)


def _raise_outage(error: BaseException) -> None:
    if isinstance(error, SQLAlchemyError) and (unavailable := outage(error)):
        raise unavailable from error


class Database:
    """Its transactions raise DatabaseUnavailable when the database is full, locked or away."""

    def __init__(self, engine: Engine) -> None:
        """The engine must have been made with `engine_options`, and not used yet."""
        self.engine = engine
        self.is_sqlite = engine.dialect.name == "sqlite"
        # A wait for SQLite's write lock sleeps and polls. Threads of one process queue here instead.
        self._turn_to_write = Lock()
        self._writer: Connection | None = None
        event.listen(engine, "connect", _prepare_sqlite if self.is_sqlite else _prepare_postgresql)
        if self.is_sqlite:
            self._checkpoints = checkpoints.Checkpoints(engine.url.database or "")
            event.listen(engine, "engine_disposed", self._close_writer)
        else:
            spare_round_trips(engine)

    @classmethod
    def open(cls, url: URL) -> "Database":
        return cls(create_engine(url, **engine_options(url)))

    @contextmanager
    def connected(self) -> Iterator[Connection]:
        """For work that sees to its own transaction."""
        try:
            with self.engine.connect() as connection:
                yield connection
        except SQLAlchemyError as error:
            _raise_outage(error)
            raise

    @contextmanager
    def single_statements(self) -> Iterator[Connection]:
        """For reads that need no snapshot in common."""
        with self.connected() as connection:
            if not self.is_sqlite:
                connection.execution_options(isolation_level="AUTOCOMMIT", keeps_plan=False)
            yield connection
            connection.commit()

    @contextmanager
    def read_connection(self) -> Iterator[Connection]:
        """One consistent snapshot."""
        with self.connected() as connection:
            if not self.is_sqlite:  # The best plan for a search depends on what is searched for.
                connection.execution_options(
                    isolation_level="REPEATABLE READ", postgresql_readonly=True, keeps_plan=False
                )
            connection.begin()  # Or a Session would take the transaction for its own, and end it.
            if self.is_sqlite:
                on_sqlite(connection.connection.dbapi_connection, "BEGIN")
            yield connection
            if not self.is_sqlite:
                connection.commit()  # On a rollback, psycopg drops every prepared statement.

    @contextmanager
    def read_session(self) -> Iterator[Session]:
        with self.read_connection() as connection, Session(connection) as session:
            yield session

    def write_connection(self) -> AbstractContextManager[Connection]:
        """The only way to write. On SQLite it shuts out every other writer, so render and send nothing inside."""
        return self._writing_in_turn() if self.is_sqlite else self._writing_together()

    @contextmanager
    def _writing_together(self) -> Iterator[Connection]:
        with self.connected() as connection, connection.begin():
            yield connection

    @contextmanager
    def _writing_in_turn(self) -> Iterator[Connection]:
        """On one kept connection, because SQLite empties a connection's page cache whenever another has written."""
        if not self._turn_to_write.acquire(timeout=BUSY_SECONDS):
            raise DatabaseUnavailable(BUSY)
        try:
            writer = self._writer or self._take_writer()
            driver: Any = writer.connection.dbapi_connection
            _begin_writing(driver)
            yield writer
            if writer.in_transaction():
                writer.commit()
            else:  # SQLAlchemy has seen none of its statements.
                on_sqlite(driver, "COMMIT")
            self._checkpoints.after_commit(driver)
        except BaseException as error:
            self._give_back_writer()
            _raise_outage(error)
            raise
        finally:
            self._turn_to_write.release()

    def _take_writer(self) -> Connection:
        self._writer = self.engine.connect()
        on_sqlite(self._writer.connection.dbapi_connection, "PRAGMA busy_timeout = 3")
        return self._writer

    def _give_back_writer(self) -> None:
        writer, self._writer = self._writer, None
        if writer:
            if not writer.invalidated:
                on_sqlite(writer.connection.dbapi_connection, f"PRAGMA busy_timeout = {round(BUSY_SECONDS * 1000)}")
            writer.close()

    def _close_writer(self, _engine: Engine) -> None:
        """Disposing of an engine leaves open the connections that are out of its pool."""
        with self._turn_to_write:
            if self._writer:
                self._writer.invalidate()
            self._give_back_writer()

    @contextmanager
    def batch_connection(self) -> Iterator[Connection]:
        """One of many in a row. SQLite's waiting writers poll, so they get through only if it is often free."""
        with self.write_connection() as connection:
            began = time.monotonic()
            yield connection
        if self.is_sqlite:
            time.sleep(min(time.monotonic() - began, 0.1))

    @contextmanager
    def write_session(self) -> Iterator[Session]:
        with self.write_connection() as connection, Session(connection) as session:
            if not connection.in_transaction():
                connection.begin()  # Or the Session would take the transaction for its own, and end it.
            yield session
            session.flush()
