"""Backing up a SQLite site while it runs, and restoring one. A backup is a zip of the database and `files/`."""

import os
import re
import shutil
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from engine.definition.fields.file import KEY_PATTERN
from engine.delivery.files import DiskStore, StorageError, chunks_of
from engine.messages import say, sentences
from engine.operations.errors import Conflict, Invalid
from engine.store.database import schema
from engine.store.database.connections import Database
from engine.store.database.copying import appearing_whole, copy_database, scratch_beside, sync_folder
from engine.store.database.outages import sqlite_code
from engine.store.site import liveness
from engine.store.site.home import Home

_DATABASE = "waypost.db"
_ATTACHMENT = re.compile(rf"files/[0-9a-f]{{2}}/({KEY_PATTERN})")
_SQLITE_HEADER = b"SQLite format 3\0"


class BackedUp(NamedTuple):
    files: int
    in_bucket: int  # These are left where they are.
    missing: list[str]  # The keys of requests' files that are not on the disk.


def back_up(home: Home, target: Path) -> BackedUp:
    """It neither creates nor upgrades the database, so it can come before an upgrade."""
    _database_file(home)
    require_site(home)
    if target.exists():
        raise Conflict(say("%(target)s exists already. Choose another name.", target=target))
    if not target.parent.is_dir():
        raise Invalid(say("There is no folder %(folder)s.", folder=target.parent))
    database = Database.open(home.database_url())
    with appearing_whole(target) as whole, scratch_beside(target) as snapshot, ZipFile(whole, "w") as archive:
        try:
            copy_database(database, snapshot)
        finally:
            database.engine.dispose()
        archive.write(snapshot, _DATABASE, ZIP_DEFLATED, compresslevel=1)
        # A request's files never change or go, so those that the snapshot names are still there.
        with closing(sqlite3.connect(snapshot)) as copy:
            stored = "SELECT key, place, request_id FROM attachment WHERE size IS NOT NULL"  # not a message
            return _add_files(archive, DiskStore(home.files), copy.execute(stored))


def _add_files(archive: ZipFile, disk: DiskStore, stored: Iterator[tuple[str, str, int | None]]) -> BackedUp:
    files, in_bucket, missing = 0, 0, []
    for key, place, request_id in stored:
        if place != "disk":
            in_bucket += 1
            continue
        try:
            archive.write(disk.path(key), f"files/{key[:2]}/{key}")
            files += 1
        except FileNotFoundError:
            if request_id is not None:  # An unused upload may have just been tidied away.
                missing.append(key)
    return BackedUp(files, in_bucket, missing)


def restore(home: Home, backup: Path, *, replace: bool = False) -> Path | None:
    """Takes a backup, or the bare database that an upgrade left. Gives the folder to which the old site was moved.

    Nothing changes until the whole backup has been unpacked and checked, and nothing is ever deleted. The site is not
    the live one until an admin says so.
    """
    target = _database_file(home)
    with backup.open("rb") as file:
        is_bare = file.read(len(_SQLITE_HEADER)) == _SQLITE_HEADER
    is_occupied = _holds_a_site(target) or (not is_bare and home.files.exists())
    if is_occupied and not replace:
        taken = say("There is a site in %(folder)s already.", folder=home.folder)
        raise Conflict(sentences(taken, say("Restore to an empty folder, or add --replace.")))
    with TemporaryDirectory(prefix=".restoring-", dir=home.created()) as folder, scratch_beside(target) as database:
        files = Path(folder, "files")
        if is_bare:
            shutil.copyfile(backup, database)
        else:
            _unpack(backup, database, DiskStore(files))
        _check(database, backup)
        _mark_as_copy(database, backup)
        _require_stopped(target)
        journals = [target.with_name(target.name + suffix) for suffix in ("-wal", "-shm", "-journal")]
        old = [path for path in (target, *journals, *([] if is_bare else [home.files])) if path.exists()]
        kept_in = _move_aside(home, old) if is_occupied or any(map(Path.exists, journals)) else None
        if files.exists():
            files.rename(home.files)
        database.replace(target)
    for changed in {home.folder, target.parent}:
        sync_folder(changed)
    return kept_in


def _database_file(home: Home) -> Path:
    file = home.sqlite_file()
    if file is None:
        raise Invalid(say("This site is on PostgreSQL. Use pg_dump and pg_restore, as Operations in the manual shows."))
    return file


def require_site(home: Home) -> None:
    """For commands that must not make an empty one where the folder is mistyped."""
    file = home.sqlite_file()
    if file and not _holds_a_site(file):
        raise Invalid(say("There is no site at %(file)s. Set WAYPOST_HOME to its data folder.", file=file))


def _holds_a_site(file: Path) -> bool:
    """A damaged one counts. A database with no tables, as a server leaves that found none, does not."""
    if not file.exists():
        return False
    try:
        with closing(sqlite3.connect(file)) as connection:
            return connection.execute("SELECT 1 FROM sqlite_master").fetchone() is not None
    except sqlite3.DatabaseError:
        return True


@contextmanager
def _read_as_backup(backup: Path) -> Iterator[None]:
    try:
        yield
    except (BadZipFile, zlib.error, EOFError, KeyError, RuntimeError, sqlite3.DatabaseError):
        damaged = say("%(file)s is damaged, or is not a backup of Waypost.", file=backup)
        raise Invalid(sentences(damaged, say("Nothing was changed."))) from None
    except StorageError as error:
        raise Invalid(sentences(str(error), say("Nothing was changed."))) from None


def _unpack(backup: Path, database: Path, disk: DiskStore) -> None:
    """No name in the archive is ever used as a path."""
    with _read_as_backup(backup), ZipFile(backup) as archive:
        with archive.open(_DATABASE) as packed, database.open("wb") as unpacked:
            shutil.copyfileobj(packed, unpacked)
        for name in archive.namelist():
            if attachment := _ATTACHMENT.fullmatch(name):
                with archive.open(name) as packed:
                    disk.put(attachment[1], chunks_of(packed))


def _check(database: Path, backup: Path) -> None:
    with _read_as_backup(backup), closing(sqlite3.connect(database)) as copy:
        if copy.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
            raise sqlite3.DatabaseError
        schema.require_known(copy.execute("SELECT coalesce(max(version_num), '') FROM alembic_version").fetchone()[0])


def _mark_as_copy(database: Path, backup: Path) -> None:
    """In plain SQL, since the backup may be of any earlier release."""
    with _read_as_backup(backup), closing(sqlite3.connect(database)) as copy, copy:
        # not a message
        copy.execute("REPLACE INTO site_setting (name, value) VALUES (?, ?)", (liveness.NAME, liveness.NOWHERE))
        if copy.execute("SELECT 1 FROM sqlite_master WHERE name = 'browser_session'").fetchone():
            copy.execute("DELETE FROM browser_session")
    with database.open("rb+") as written:
        os.fsync(written.fileno())


def _require_stopped(database: Path) -> None:
    """In WAL mode, every open connection holds a shared lock on the file, even while it is idle."""
    if not database.exists():
        return
    with closing(sqlite3.connect(database, timeout=0)) as connection:
        try:
            connection.executescript("PRAGMA locking_mode=EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT")
        except sqlite3.DatabaseError as error:  # Damage is no obstacle: it is why people restore.
            if sqlite_code(error) == sqlite3.SQLITE_BUSY:
                raise Conflict(say("The site is in use. Stop its servers and workers, then restore.")) from None


def _move_aside(home: Home, paths: list[Path]) -> Path:
    folder = Path(mkdtemp(prefix=f"replaced-{datetime.now(UTC):%Y%m%d-%H%M%S}-", dir=home.folder))
    for path in paths:
        shutil.move(path, folder)
    return folder
