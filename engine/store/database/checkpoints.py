"""Moving SQLite's write-ahead log into the database, in place of its automatic checkpoints.

Those have two faults. Before SQLite 3.51.3, one that meets another connection's commit can damage the file
(https://sqlite.org/wal.html#walresetbug). And while readers overlap, the log is never reused and grows without end.
"""

import os
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

LOG_LIMIT = 16 * 2**20
OVERGROWN = 4 * LOG_LIMIT
WAIT_FOR_READERS_SECONDS = 1
# The log's size is looked at after so many rows have changed, which is about ten decisions.
ROWS_BETWEEN_LOOKS = 64

# The log is cut back to its limit whenever it is reused, so a longer one is due for a checkpoint.
PRAGMAS = f"PRAGMA wal_autocheckpoint=0; PRAGMA journal_size_limit={LOG_LIMIT}"


class Checkpoints:
    def __init__(self, file: str) -> None:
        self._file = os.path.realpath(file)  # SQLite keeps the log beside the target of a link.
        self._log = Path(f"{self._file}-wal")
        self._gave_up_at = self._looked_at = 0

    def after_commit(self, writer: sqlite3.Connection) -> None:
        """It never fails, since the commit stands. A later one tries again."""
        if 0 < writer.total_changes - self._looked_at < ROWS_BETWEEN_LOOKS and self._looked_at:
            return
        self._looked_at = writer.total_changes
        try:
            size = self._log.stat().st_size
        except OSError:
            return
        if size <= LOG_LIMIT:
            self._gave_up_at = 0
            return
        with suppress(sqlite3.Error), closing(sqlite3.connect(self._file, timeout=WAIT_FOR_READERS_SECONDS)) as other:
            other.executescript("PRAGMA synchronous=FULL; PRAGMA fullfsync=ON")
            # Waiting for readers holds up every writer, so one long reader is waited for ever more rarely.
            if size > max(OVERGROWN, 2 * self._gave_up_at):
                self._gave_up_at = size
                other.execute("PRAGMA wal_checkpoint(TRUNCATE)")  # This kind takes the write lock itself.
                return
            other.execute("BEGIN IMMEDIATE")
            writer.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()
