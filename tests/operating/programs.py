"""The real `waypost` commands, in processes of our own on loopback.

They are forked from a process that has done the imports, so hundreds can be started in the time that dozens would take.
"""

import multiprocessing
import os
import socket
import sys
from contextlib import contextmanager
from datetime import UTC, datetime
from threading import Thread

import psutil

from engine.operations.site import Site
from studio.app import FEATURES
from studio.cli import main

LOOPBACK = "127.0.0.1"

_forks = multiprocessing.get_context("forkserver")
_forks.set_forkserver_preload(
    [
        __name__,
        "tests.live",
        "tests.servers",
        "studio.cli.serve",
        "psycopg",
        *(f"studio.{feature}.views" for feature in FEATURES),
    ]
)


def fast_clock(since, speed):
    """A `Site.now` that runs `speed` times as fast, and is the same in every process."""
    return lambda _site: since + (datetime.now(UTC) - since) * speed


@contextmanager
def reserved_port():
    """Bound but not listening, so that it stays ours while the server on it is down."""
    with socket.socket() as held:
        held.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        held.bind((LOOPBACK, 0))
        yield held.getsockname()[1]


def environment(home):
    return {"WAYPOST_HOME": str(home.folder), "WAYPOST_DATABASE_URL": home.other_database or ""}


def _end_with_parent():
    multiprocessing.parent_process().join()
    os._exit(1)


def _run(home, arguments, log, clock):
    Thread(target=_end_with_parent, daemon=True).start()
    os.environ.update(environment(home))
    with log.open("a") as file:
        for stream in (sys.stdout, sys.stderr):
            os.dup2(file.fileno(), stream.fileno())
    if clock:
        Site.now = fast_clock(*clock)
    main(arguments)


class Program:
    """`clock` is the arguments of `fast_clock`. What it prints is added to the file `log`."""

    def __init__(self, home, arguments, log, clock=None):
        self._arguments = (home, list(map(str, arguments)), log, clock)

    def start(self):
        self._process = _forks.Process(target=_run, args=self._arguments)
        self._process.start()

    @property
    def is_running(self):
        return self._process.is_alive()

    def parts(self):
        """A server's processes, in the order in which they began: first those that take requests."""
        return sorted(psutil.Process(self._process.pid).children(), key=lambda part: (part.create_time(), part.pid))

    def kill(self):
        self._process.kill()
        self._process.join()

    def terminate(self):
        self._process.terminate()

    def exit_code(self):
        self._process.join(60)
        return self._process.exitcode

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()
