import re
import shutil
import sqlite3
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import create_engine, select, text

from engine.store.database import schema
from engine.store.site.home import Home
from engine.store.tables import Base
from tests.operating import released_site

REBUILD_EVERY_TABLE = """
    for name in sa.inspect(op.get_bind()).get_table_names():
        if name != "alembic_version" and not name.startswith("request_words"):
            with op.batch_alter_table(name, recreate="always") as table:
                table.add_column(sa.Column("added", sa.Text))
"""


@pytest.fixture
def next_release(tmp_path, monkeypatch):
    """Makes the program one migration newer, and gives that migration's body."""

    def release(body):
        folder = shutil.copytree(schema.MIGRATIONS, tmp_path / "migrations")
        head = f"import sqlalchemy as sa\nfrom alembic import op\nrevision, down_revision = '9000', '{latest}'\n"
        (folder / "versions" / "9000_next.py").write_text(f"{head}def upgrade():\n{body}")
        monkeypatch.setattr(schema, "MIGRATIONS", folder)

    latest = schema.known_revisions()[-1]
    return release


def rows_of(connection):
    return {table.name: sorted(map(repr, connection.execute(table.select()))) for table in Base.metadata.sorted_tables}


def rows_in(file):
    engine = create_engine(f"sqlite:///{file}")
    with engine.connect() as connection:
        rows = rows_of(connection)
    engine.dispose()
    return rows


def fill_every_table(site):
    """Whatever real use leaves empty gets a made-up row, so that a new table needs no change here."""
    released_site.fill(site)
    samples = {"TEXT": "x", "DATETIME": released_site.BEGAN, "BLOB": b"x", "JSON": {}}
    with site.database.write_connection() as connection:
        for table in Base.metadata.sorted_tables:
            if not connection.execute(table.select().limit(1)).first():
                row = {column.name: samples.get(str(column.type), 1) for column in table.columns}
                row.update({key.parent.name: connection.scalar(select(key.column)) for key in table.foreign_keys})
                connection.execute(table.insert(), row)


def test_the_migrations_give_the_tables_that_the_code_declares(any_site):
    with any_site.database.read_connection() as connection:
        context = MigrationContext.configure(connection, opts={"include_name": schema.is_declared})
        assert compare_metadata(context, Base.metadata) == []


def test_they_agree_in_what_alembic_does_not_compare(site, tmp_path):
    def options(file):
        with closing(sqlite3.connect(file)) as connection:
            parts = connection.execute("SELECT name, sql FROM sqlite_master WHERE tbl_name != 'alembic_version'")
            return {
                name: ("AUTOINCREMENT" in sql, "WITHOUT ROWID" in sql, sql.partition(" WHERE ")[2])
                for name, sql in parts
                if sql and schema.is_declared(name)
            }

    declared = create_engine(f"sqlite:///{tmp_path / 'declared.db'}")
    Base.metadata.create_all(declared)
    declared.dispose()
    assert options(site.home.sqlite_file()) == options(tmp_path / "declared.db")


def test_an_upgrade_backs_up_first_and_keeps_the_rows_of_every_table(site, next_release, waypost, tmp_path):
    fill_every_table(site)
    before = rows_in(site.home.sqlite_file())
    next_release(REBUILD_EVERY_TABLE)
    assert waypost(site.home, "upgrade").exit_code == 0
    [backup] = site.home.folder.glob("*.backup")
    assert all(before.values())
    assert schema.is_current(site.database)
    assert rows_in(site.home.sqlite_file()) == rows_in(backup) == before
    assert backup.stat().st_mode & 0o077 == 0
    assert waypost(Home(tmp_path / "again"), "restore", backup).exit_code == 0
    restored = rows_in(tmp_path / "again" / "waypost.db")
    assert {table for table in before if restored[table] != before[table]} <= {"site_setting", "browser_session"}


def test_a_migration_that_would_break_references_changes_nothing(site, next_release, waypost):
    released_site.fill(site)
    before = rows_in(site.home.sqlite_file())
    next_release("    op.execute('DELETE FROM request')\n    op.drop_table('worker')")
    result = waypost(site.home, "upgrade")
    assert (result.exit_code, "nothing was changed" in result.stderr) == (1, True)
    assert rows_in(site.home.sqlite_file()) == before


def test_postgresql_is_upgraded_only_once_it_is_said_to_be_backed_up(postgresql_site, next_release, waypost):
    next_release("    op.add_column('account', sa.Column('added', sa.Text))")
    for command in (["upgrade"], ["token", "kim"]):
        assert "pg_dump" in waypost(postgresql_site.home, *command).stderr
    assert not schema.is_current(postgresql_site.database)
    assert waypost(postgresql_site.home, "upgrade", "--backed-up").exit_code == 0
    assert schema.is_current(postgresql_site.database)


def test_a_newer_database_is_refused(any_site, waypost):
    with any_site.database.write_connection() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    for command in (["upgrade"], ["verify"], ["token", "kim"]):
        result = waypost(any_site.home, *command)
        assert (result.exit_code, "made by a newer Waypost" in result.stderr) == (1, True)


def test_no_migration_imports_our_code_which_would_change_under_it():
    files = list((schema.MIGRATIONS / "versions").glob("*.py"))
    assert files
    assert [file.name for file in files if re.search(r"(from|import) (engine|studio)\b", file.read_text())] == []
