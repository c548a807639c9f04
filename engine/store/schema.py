"""Creating and upgrading the database."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path

from sqlalchemy import Connection, inspect, text

from engine.store.database import Database

_IN_WHEEL = Path(__file__).parent / "migrations"
MIGRATIONS = _IN_WHEEL if _IN_WHEEL.exists() else Path(__file__).parents[2] / "migrations"
_MIGRATION_LOCK = 0x57A9


class SchemaError(Exception):
    pass


def known_revisions() -> list[str]:
    """Read off the files' names, which spares every command the import of Alembic."""
    return sorted(file.name[:4] for file in (MIGRATIONS / "versions").glob("[0-9][0-9][0-9][0-9]_*.py"))


def _revision(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    revision: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    return revision


def is_current(database: Database) -> bool:
    with database.engine.connect() as connection:
        revision, known = _revision(connection), known_revisions()
    if revision is not None and revision not in known:
        raise SchemaError("This database was made by a newer Waypost. Upgrade the program, or restore a backup.")
    return revision == known[-1]


def upgrade(database: Database) -> None:
    if is_current(database):
        return
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"database": database})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, "head")


@contextmanager
def migrating(database: Database) -> Iterator[Connection]:
    """One transaction for a whole migration, which shuts out any other."""
    with database.engine.connect() as connection:
        if not database.is_sqlite:
            connection.execute(text("SELECT pg_advisory_xact_lock(:id)"), {"id": _MIGRATION_LOCK})
            yield connection
            connection.commit()
            return
        _back_up(connection)
        # Alembic alters a table by copying and dropping it, and with foreign keys on, the drop reaches its children.
        connection.exec_driver_sql("PRAGMA foreign_keys=OFF")
        try:
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection
            if broken := connection.exec_driver_sql("PRAGMA foreign_key_check").first():
                raise SchemaError(f"The migration would break references from {broken[0]}, so nothing was changed.")
            connection.commit()
        finally:
            connection.invalidate()  # It must not go back to the pool with foreign keys off.


def _back_up(connection: Connection) -> None:
    revision = _revision(connection)
    if revision not in (None, known_revisions()[-1]):
        backup = Path(f"{connection.engine.url.database}.{revision}-{datetime.now(UTC):%Y%m%d-%H%M%S}.backup")
        backup.touch(mode=0o600)
        source = connection.connection.driver_connection
        assert isinstance(source, sqlite3.Connection)
        with closing(sqlite3.connect(backup)) as copy:
            source.backup(copy)
