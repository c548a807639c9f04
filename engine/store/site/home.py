"""The data folder, and the settings that come from the environment."""

import os
import secrets
import sqlite3
from contextlib import suppress
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from platformdirs import user_data_path
from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from engine.messages import say, sentences
from engine.store.database.copying import scratch_beside

_DATABASE = "waypost.db"
_OLDEST_SQLITE = (3, 35)  # It brought RETURNING.


class HomeError(Exception):
    """A setting from the environment cannot be used."""


def _read_url(text: str) -> URL:
    # The text is never repeated in a message, because it may hold a password.
    expected = say("WAYPOST_DATABASE_URL must look like postgresql://USER:PASSWORD@HOST/DATABASE or sqlite:///PATH.")
    try:
        url = make_url(text)
    except (ArgumentError, ValueError):
        raise HomeError(expected) from None
    if url.drivername == "sqlite" and url.database not in (None, "", ":memory:"):
        return url
    if url.drivername not in ("postgres", "postgresql", "postgresql+psycopg"):
        raise HomeError(expected)
    if find_spec("psycopg") is None:
        raise HomeError(say("PostgreSQL needs its driver. Install it with: pip install 'waypost[postgresql]'"))
    return url.set(drivername="postgresql+psycopg")


@dataclass(frozen=True)
class Home:
    folder: Path
    other_database: str | None = None

    @classmethod
    def from_environment(cls) -> "Home":
        folder = os.environ.get("WAYPOST_HOME") or user_data_path("waypost", appauthor=False)
        return cls(Path(folder).expanduser().absolute(), os.environ.get("WAYPOST_DATABASE_URL") or None)

    @property
    def files(self) -> Path:
        return self.folder / "files"

    def created(self) -> Path:
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return self.folder

    def sqlite_file(self) -> Path | None:
        """None on PostgreSQL. It creates nothing."""
        if not self.other_database:
            return self.folder / _DATABASE
        url = _read_url(self.other_database)
        return Path(url.database or "").absolute() if url.drivername == "sqlite" else None

    def database_url(self) -> URL:
        if sqlite3.sqlite_version_info < _OLDEST_SQLITE and self.sqlite_file():
            old = say("This Python has SQLite %(has)s, and Waypost needs 3.35 or newer.", has=sqlite3.sqlite_version)
            raise HomeError(sentences(old, say("Use another Python, or PostgreSQL.")))
        if self.other_database:
            return _read_url(self.other_database)
        file = self.created() / _DATABASE
        if not file.exists():
            file.touch(mode=0o600)
        return URL.create("sqlite", database=str(file))

    def secret_key(self) -> str:
        """Signs sessions. Several hosts share one through WAYPOST_SECRET_KEY."""
        if given := os.environ.get("WAYPOST_SECRET_KEY"):
            return given
        file = self.created() / "secret_key"
        if not file.exists():
            # Written aside and linked in, so that two processes starting together agree on one whole key.
            with scratch_beside(file) as candidate, candidate.open("w") as written, suppress(FileExistsError):
                written.write(secrets.token_urlsafe(48))
                written.flush()
                os.fsync(written.fileno())
                os.link(candidate, file)
        return file.read_text()
