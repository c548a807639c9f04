import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from io import BytesIO
from threading import Event
from zipfile import ZipFile

import pytest
from sqlalchemy import text

from engine.operations.administration.verifying import verify_requests
from engine.operations.requests.attachments import upload_file
from engine.store.site.home import Home
from tests.conftest import opened
from tests.engine.harness import one_state
from tests.live import Live
from tests.servers import eventually


@pytest.fixture
def start(site):
    """Starts a request with a file."""
    live = Live(site, one_state("GO: {next: END}", "fields: {paper: {type: file}}"))
    return lambda: live.start(data={"paper": [upload_file(site, live["requester"], "a.txt", BytesIO(b"paper"))]})


@pytest.fixture
def backup(site, start, waypost, tmp_path):
    start()
    assert waypost(site.home, "backup", tmp_path / "site.zip").stdout.endswith("Attachments in it: 1.\n")
    return tmp_path / "site.zip"


def sound_requests(home):
    with opened(home) as site:
        verdicts = list(verify_requests(site))
    assert not any(verdict.differences for verdict in verdicts)
    return len(verdicts)


def test_a_site_in_use_is_backed_up_whole(site, start, waypost, tmp_path):
    started, stopping = [], Event()

    def keep_starting():
        while len(started) < 500 and not stopping.is_set():
            started.append(start())

    with ThreadPoolExecutor(1) as thread:
        writer = thread.submit(keep_starting)
        eventually(lambda: len(started) >= 5)
        result = waypost(site.home, "backup", tmp_path / "site.zip")
        stopping.set()
        writer.result()
    assert (result.exit_code, (tmp_path / "site.zip").stat().st_mode & 0o077) == (0, 0)
    assert waypost(Home(tmp_path / "new"), "restore", tmp_path / "site.zip").exit_code == 0
    assert 5 <= sound_requests(Home(tmp_path / "new")) <= len(started)
    assert not list(tmp_path.glob("**/.*"))


def test_a_site_is_replaced_only_when_asked_and_stopped_and_is_then_kept(site, start, backup, waypost):
    start()
    assert "add --replace" in waypost(site.home, "restore", backup).stderr
    assert "in use" in waypost(site.home, "restore", backup, "--replace").stderr
    site.database.engine.dispose()
    assert sound_requests(site.home) == 2
    assert waypost(site.home, "restore", backup, "--replace").exit_code == 0
    [kept] = site.home.folder.glob("replaced-*")
    assert (sound_requests(site.home), sound_requests(Home(kept))) == (1, 2)


def test_a_damaged_site_can_be_replaced(site, backup, waypost):
    site.database.engine.dispose()
    site.home.sqlite_file().write_bytes(b"rubbish" * 1_000)
    assert "damaged" in waypost(site.home, "verify").stderr
    assert waypost(site.home, "restore", backup, "--replace").exit_code == 0
    assert sound_requests(site.home) == 1


def test_a_damaged_backup_changes_nothing(site, backup, waypost):
    site.database.engine.dispose()
    whole, before = backup.read_bytes(), sorted(site.home.folder.rglob("*"))
    other_zip = BytesIO()
    with ZipFile(other_zip, "w") as archive:
        archive.writestr("notes.txt", "")
    flipped = (whole.replace(b"paper", b"pXper"), whole[:500] + bytes(100) + whole[600:])
    for content in (b"", whole[:-30], *flipped, other_zip.getvalue(), site.home.sqlite_file().read_bytes()[:9_000]):
        backup.write_bytes(content)
        assert "is damaged, or is not a backup" in waypost(site.home, "restore", backup, "--replace").stderr
        assert sorted(site.home.folder.rglob("*")) == before


def test_other_names_in_the_archive_are_not_unpacked(backup, waypost, tmp_path):
    with ZipFile(backup, "a") as archive:
        archive.writestr("files/../../../stray", "")
    assert waypost(Home(tmp_path / "new"), "restore", backup).exit_code == 0
    assert not list(tmp_path.rglob("stray"))


def test_the_backup_of_a_newer_program_is_refused(site, waypost, tmp_path):
    with site.database.write_connection() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    assert waypost(site.home, "backup", tmp_path / "site.zip").exit_code == 0
    assert "newer Waypost" in waypost(Home(tmp_path / "new"), "restore", tmp_path / "site.zip").stderr


def test_a_backup_says_what_it_cannot_do(site, backup, waypost, tmp_path):
    assert "exists already" in waypost(site.home, "backup", backup).stderr
    assert "no folder" in waypost(site.home, "backup", tmp_path / "nowhere" / "site.zip").stderr
    assert "no site" in waypost(Home(tmp_path / "mistyped"), "backup", tmp_path / "other.zip").stderr
    shutil.rmtree(site.home.files)
    result = waypost(site.home, "backup", tmp_path / "other.zip")
    assert (result.exit_code, "missing from the disk" in result.stderr) == (1, True)


def test_postgresql_is_left_to_its_own_tools(postgresql_site, waypost, tmp_path):
    assert "pg_dump" in waypost(postgresql_site.home, "backup", tmp_path / "site.zip").stderr


def test_a_folder_with_no_site_is_left_alone_and_an_empty_database_is_no_site(backup, waypost, tmp_path):
    home = Home(tmp_path / "mistyped")
    assert "There is no site at" in waypost(home, "verify").stderr
    assert not home.folder.exists()
    with closing(sqlite3.connect(home.database_url().database)) as empty:
        empty.execute("PRAGMA journal_mode=WAL")
    assert "There is no site at" in waypost(home, "backup", tmp_path / "nothing.zip").stderr
    assert waypost(home, "restore", backup).exit_code == waypost(home, "verify").exit_code == 0
