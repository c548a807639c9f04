"""Creating and upgrading the database."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

from sqlalchemy import Connection, inspect, text

from engine.messages import say
from engine.store.database.connections import Database
from engine.store.database.copying import appearing_whole, copy_database

_IN_WHEEL = Path(__file__).parents[1] / "migrations"
MIGRATIONS = _IN_WHEEL if _IN_WHEEL.exists() else Path(__file__).parents[3] / "migrations"
_MIGRATION_LOCK = 0x57A9
_WAIT_MILLISECONDS = 600_000


class SchemaError(Exception):
    pass


def is_declared(name: str | None, *_: object) -> bool:
    """For Alembic's comparisons. The index of words is a different thing in each database, so no class declares it."""
    return not (name or "").startswith("request_words")


def known_revisions() -> list[str]:
    """Read off the files' names, which spares every command the import of Alembic."""
    return sorted(file.name[:4] for file in (MIGRATIONS / "versions").glob("[0-9][0-9][0-9][0-9]_*.py"))


def _revision(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    revision: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    return revision


def require_known(revision: str | None) -> None:
    if revision is not None and revision not in known_revisions():
        raise SchemaError(say("This database was made by a newer Waypost. Upgrade the program, or restore a backup."))


def _checked_revision(database: Database) -> str | None:
    with database.read_connection() as connection:
        revision = _revision(connection)
    require_known(revision)
    return revision


def is_current(database: Database) -> bool:
    return _checked_revision(database) == known_revisions()[-1]


def require_current(database: Database) -> None:
    if not is_current(database):
        raise SchemaError(say("The database needs creating or upgrading. Run: waypost upgrade"))


def upgrade(database: Database, *, backed_up: bool = False) -> None:
    """SQLite is copied first. We cannot copy PostgreSQL, so there the caller must say that it is `backed_up`."""
    revision = _checked_revision(database)
    if revision == known_revisions()[-1]:
        return
    if revision is not None and not database.is_sqlite and not backed_up:
        raise SchemaError(
            say("The database needs upgrading. Back it up with pg_dump, then run: waypost upgrade --backed-up")
        )
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"database": database})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, "head")


@contextmanager
def migrating(database: Database) -> Iterator[Connection]:
    """One transaction for a whole migration. Any other waits for it, and then finds nothing left to do."""
    with database.connected() as connection:
        if not database.is_sqlite:
            connection.exec_driver_sql(f"SET LOCAL lock_timeout = {_WAIT_MILLISECONDS}")
            connection.execute(text("SELECT pg_advisory_xact_lock(:id)"), {"id": _MIGRATION_LOCK})
            yield connection
            connection.commit()
            return
        try:
            # Alembic alters a table by copying and dropping it. With foreign keys on, the drop reaches its children.
            connection.exec_driver_sql("PRAGMA foreign_keys=OFF")
            connection.exec_driver_sql(f"PRAGMA busy_timeout={_WAIT_MILLISECONDS}")
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            _back_up(database, _revision(connection))
            yield connection
            if broken := connection.exec_driver_sql("PRAGMA foreign_key_check").first():
                problem = say("The migration would break references from %(of)s, so nothing was changed.", of=broken[0])
                raise SchemaError(problem)
            connection.commit()
        finally:
            connection.invalidate()  # It must not go back to the pool with foreign keys off.


def _back_up(database: Database, revision: str | None) -> None:
    """Under the migration's lock, so that the copy has every write, and only one process makes it."""
    if revision not in (None, known_revisions()[-1]):
        name = f"{database.engine.url.database}.{revision}-{datetime.now(UTC):%Y%m%d-%H%M%S}.backup"
        with appearing_whole(Path(name)) as copy:
            copy_database(database, copy)
