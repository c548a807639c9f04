"""What a child process makes of a log. It imports nothing of the store, so that the child stays small."""

from pathlib import Path
from typing import NamedTuple

from engine.formats.logs.choices import LogChoices, Progress, Stopped
from engine.formats.logs.reader import read_log
from engine.logs.log import EventLog


class Digest(NamedTuple):
    log: EventLog  # its outline
    notes: tuple[str, ...]


def digest_of(progress: Progress, path: Path, name: str, choices: LogChoices) -> Digest | None:
    """None if it was stopped."""
    try:
        log, notes = read_log(path, name, choices, progress)
    except Stopped:
        return None
    return Digest(log.outline(), notes)
