"""Telling a database that is full, locked or away from a fault in our own statements."""

import sqlite3

from sqlalchemy.exc import DBAPIError, OperationalError, SQLAlchemyError
from sqlalchemy.exc import TimeoutError as PoolTimeout

from engine.messages import say

BUSY = say("The database is locked by other work, so nothing was saved. Try again in a moment.")
_FULL = say("The database’s disk is full, so nothing was saved. Try again once a site admin has made room.")
_NO_MEMORY = say("The database is out of memory, so nothing was saved. Try again in a moment.")
_READ_ONLY = say("The database is read-only, so nothing was saved. Tell a site admin.")
_FILE = say("The database’s file cannot be read or written. Its disk may be full or failing. Tell a site admin.")
_DAMAGED = say("The database is damaged. A site admin must restore a backup.")
# A commit may have gone through although its answer never came.
_AWAY = say("The database cannot be reached. Try again in a moment, and first look whether your change was saved.")

_BY_SQLITE_CODE = {
    sqlite3.SQLITE_BUSY: BUSY,
    sqlite3.SQLITE_PROTOCOL: BUSY,
    sqlite3.SQLITE_FULL: _FULL,
    sqlite3.SQLITE_READONLY: _READ_ONLY,
    sqlite3.SQLITE_IOERR: _FILE,
    sqlite3.SQLITE_CANTOPEN: _FILE,
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
    sqlite3.SQLITE_NOTADB: _DAMAGED,
}
_BY_SQLSTATE = {
    "55P03": BUSY,  # lock_not_available
    "40P01": BUSY,  # deadlock_detected
    "57014": BUSY,  # query_canceled, by a statement_timeout
    "53100": _FULL,
    "53200": _NO_MEMORY,
    "25006": _READ_ONLY,
    "58030": _FILE,
    "XX001": _DAMAGED,
    "XX002": _DAMAGED,
}


class DatabaseUnavailable(Exception):
    """The message is a sentence for anyone. `detail` is the driver's own, for the log and the console."""

    def __init__(self, message: str, detail: str = "") -> None:
        super().__init__(message)
        self.detail = detail

    @property
    def in_full(self) -> str:
        return f"{self} ({self.detail})" if self.detail else str(self)


def sqlite_code(error: BaseException | None) -> int:
    """The primary result code, which is the low byte of the extended one."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def outage(error: SQLAlchemyError) -> DatabaseUnavailable | None:
    if isinstance(error, PoolTimeout):
        return DatabaseUnavailable(BUSY, "every connection is in use")  # not a message
    if not isinstance(error, DBAPIError):
        return None
    state = getattr(error.orig, "sqlstate", None)
    if isinstance(error.orig, sqlite3.Error):
        sentence = _BY_SQLITE_CODE.get(sqlite_code(error.orig))
    elif error.connection_invalidated or (state is None and isinstance(error, OperationalError)):
        sentence = _AWAY
    else:
        sentence = _BY_SQLSTATE.get(state or "")
    return DatabaseUnavailable(sentence, str(error.orig).partition("\n")[0]) if sentence else None
