"""A bar for long work, which Ctrl+C ends with what is done so far."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event

import click

from engine.progress import Progress

_STEPS = 100


@contextmanager
def shown_progress(label: str) -> Iterator[Progress]:
    interrupted = Event()
    earlier = signal.signal(signal.SIGINT, lambda *_: interrupted.set())
    try:
        with click.progressbar(length=_STEPS, label=label, file=sys.stderr, hidden=not sys.stderr.isatty()) as bar:

            def progress(done: int, total: int) -> bool:
                if more := _STEPS * done // max(total, 1) - bar.pos:
                    bar.update(more)
                return not interrupted.is_set()

            yield progress
    finally:
        signal.signal(signal.SIGINT, earlier)
