import sqlite3
from contextlib import closing
from pathlib import Path
from threading import Timer

import pytest
from sqlalchemy import event

from engine.store.database import checkpoints

ROW, LOG_LIMIT = 2**20, 4 * 2**20


@pytest.fixture
def file(site, monkeypatch):
    monkeypatch.setattr(checkpoints, "PRAGMAS", checkpoints.PRAGMAS.replace(str(checkpoints.LOG_LIMIT), str(LOG_LIMIT)))
    monkeypatch.setattr(checkpoints, "LOG_LIMIT", LOG_LIMIT)
    monkeypatch.setattr(checkpoints, "ROWS_BETWEEN_LOOKS", 1)
    site.database.engine.dispose()
    with site.database.write_connection() as connection:
        connection.exec_driver_sql("CREATE TABLE filler (bytes)")
    return site.database.engine.url.database


def write(site, times):
    for _ in range(times):
        with site.database.write_connection() as connection:
            connection.exec_driver_sql(f"INSERT INTO filler VALUES (zeroblob({ROW}))")


def log_size(file):
    return Path(f"{file}-wal").stat().st_size


def reader(file):
    connection = sqlite3.connect(file, check_same_thread=False)
    connection.execute("BEGIN")
    connection.execute("SELECT count(*) FROM filler").fetchall()
    return connection


def test_the_log_is_reused_and_no_other_program_can_commit_during_a_checkpoint(site, file):
    refusals = []

    def try_to_write(statement):
        if "wal_checkpoint" in statement:
            with closing(sqlite3.connect(file, timeout=0)) as rival, pytest.raises(sqlite3.OperationalError) as refusal:
                rival.execute("BEGIN IMMEDIATE")
            refusals.append(str(refusal.value))

    site.database.engine.dispose()
    event.listen(site.database.engine, "connect", lambda driver, _: driver.set_trace_callback(try_to_write))
    write(site, 13)
    assert refusals == ["database is locked"] * 3
    assert log_size(file) == LOG_LIMIT


def test_a_log_that_readers_have_held_is_cut_back_once_they_let_go(site, file, monkeypatch):
    monkeypatch.setattr(checkpoints, "OVERGROWN", 2 * LOG_LIMIT)
    monkeypatch.setattr(checkpoints, "WAIT_FOR_READERS_SECONDS", 30)
    with closing(reader(file)) as held:
        while log_size(file) + ROW <= 2 * LOG_LIMIT:
            write(site, 1)
        letting_go = Timer(0.2, held.commit)
        letting_go.start()
        write(site, 1)
        letting_go.join()
    assert log_size(file) <= LOG_LIMIT


def test_a_reader_that_never_lets_go_fails_no_write(site, file, monkeypatch):
    monkeypatch.setattr(checkpoints, "OVERGROWN", LOG_LIMIT)
    monkeypatch.setattr(checkpoints, "WAIT_FOR_READERS_SECONDS", 0.05)
    with closing(reader(file)):
        write(site, 10)
    with closing(reader(file)) as later:
        assert later.execute("SELECT count(*) FROM filler").fetchone() == (10,)
