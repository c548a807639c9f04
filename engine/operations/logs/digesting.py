"""What a child process makes of a log. It imports nothing of the store, so that the child stays small."""

from contextlib import suppress
from itertools import count, takewhile
from pathlib import Path
from typing import NamedTuple

from engine.formats.logs.choices import LogChoices
from engine.formats.logs.first_design import first_design
from engine.formats.logs.lives import last_moment, lives_of
from engine.formats.logs.reader import read_log
from engine.insights.facts import facts_of
from engine.insights.figures import Figures, figures_of
from engine.logs.log import EventLog
from engine.progress import Progress, Stopped


class Digest(NamedTuple):
    log: EventLog  # its outline
    notes: tuple[str, ...]
    figures: Figures | None = None


def digest_of(progress: Progress, path: Path, name: str, choices: LogChoices, with_figures: bool) -> Digest | None:
    """None if it was stopped. Figures take about as long again as the reading, so they are the bar's second half."""
    with suppress(Stopped):
        log, notes = read_log(path, name, choices, lambda done, total: progress(done, total * (1 + with_figures)))
        if not with_figures:
            return Digest(log.outline(), notes)
        cases, done = log.case_count, count(log.case_count)
        lives = takewhile(lambda _: progress(next(done), 2 * cases), lives_of(log, first_design(log, 100)))
        figures = figures_of(facts_of(lives), last_moment(log))
        return Digest(log.outline(), notes, figures) if progress(1, 1) else None
    return None
