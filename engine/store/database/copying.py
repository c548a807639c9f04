"""Copies that are whole and on the disk before anything relies on them."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from engine.store.database.connections import Database


def sync_folder(folder: Path) -> None:
    """A new name is durable only once its folder is. Windows has no such call."""
    if os.name == "posix":
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


@contextmanager
def scratch_beside(target: Path) -> Iterator[Path]:
    """An empty private file on the same disk, removed afterwards."""
    scratch = target.with_name(f".{target.name}.{secrets.token_hex(4)}.partial")
    scratch.touch(mode=0o600, exist_ok=False)
    try:
        yield scratch
    finally:
        scratch.unlink(missing_ok=True)


@contextmanager
def appearing_whole(target: Path) -> Iterator[Path]:
    """Gives a file to fill, which takes the target's name only if all goes well."""
    with scratch_beside(target) as scratch:
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        scratch.replace(target)
    sync_folder(target.parent)


def copy_database(database: Database, empty_file: Path) -> None:
    """One snapshot of a SQLite database. Writers go on meanwhile."""
    with database.connected() as connection:
        # An absolute path cannot be taken for a `file:` address.
        connection.exec_driver_sql("VACUUM INTO ?", (str(empty_file.absolute()),))
