"""Calling a function in a child process, where it cannot hold our GIL, crash us or outlast its time limit.

The pools of `multiprocessing` and pebble would run a host's script again in each child, unless it has a `__main__`
guard. Here a child runs this file, and imports only what its jobs need.
"""

import atexit
import faulthandler
import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from threading import Lock, Thread
from time import monotonic
from typing import IO, TypeVar, cast

# A child keeps the memory of its largest job and may leak a little on each, so it retires after this much traffic.
_RETIRE_AFTER_BYTES = 4_000_000

T = TypeVar("T")


class ChildEnded(Exception):
    """It failed or was killed before it answered."""


class TimedOut(ChildEnded):
    pass


def _send(pipe: IO[bytes], content: bytes) -> None:
    pipe.write(b"%d\n%b" % (len(content), content))
    pipe.flush()


def _receive(pipe: IO[bytes]) -> bytes:
    """A ValueError if the other end has gone."""
    length = int(pipe.readline())
    content = pipe.read(length)
    if len(content) < length:
        raise ValueError
    return content


class _Child:
    def __init__(self, quiet: bool) -> None:
        command = [sys.executable, "-P", __file__, *sys.path]  # -P keeps this folder off the path.
        errors = subprocess.DEVNULL if quiet else None
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=errors)
        self._jobs, self._answers = cast(IO[bytes], self._process.stdin), cast(IO[bytes], self._process.stdout)
        self._traffic = 0

    @property
    def is_fit(self) -> bool:
        return self._traffic < _RETIRE_AFTER_BYTES and self._process.poll() is None

    def run(self, job: bytes) -> bytes | None:
        """None if it ended instead of answering."""
        with suppress(OSError, ValueError):
            _send(self._jobs, job)
            answer = _receive(self._answers)
            self._traffic += len(job) + len(answer)
            return answer
        return None

    def stop(self) -> None:
        self._process.kill()
        with suppress(OSError):
            self._jobs.close()
        self._answers.close()
        self._process.wait()


class Children:
    """A job takes an idle child or starts a new one, so it never waits for another. The callers' threads bound them."""

    def __init__(self, max_idle: int = 0, quiet: bool = False) -> None:
        self._max_idle, self._quiet = max_idle, quiet
        self._lock = Lock()
        self._idle: list[_Child] = []
        atexit.register(self.close)

    def call(self, seconds: float, function: Callable[..., T], *arguments: object) -> T:
        """`function` is a module's top-level one. An OSError means that no child could be started."""
        child, began, answer = self._take(), monotonic(), None
        try:
            answer = child.run(pickle.dumps((seconds, function, arguments)))
        finally:
            if answer is None or not self._put_back(child):
                child.stop()
        if answer is None:
            raise TimedOut if monotonic() - began >= seconds else ChildEnded
        return cast(T, pickle.loads(answer))

    def close(self) -> None:
        with self._lock:
            while self._idle:
                self._idle.pop().stop()

    def _take(self) -> _Child:
        with self._lock:
            while self._idle:
                if (child := self._idle.pop()).is_fit:
                    return child
                child.stop()
        return _Child(self._quiet)

    def _put_back(self, child: _Child) -> bool:
        with self._lock:
            if wanted := child.is_fit and len(self._idle) < self._max_idle:
                self._idle.append(child)
        return wanted


def _listen(pipe: IO[bytes], jobs: SimpleQueue[bytes]) -> None:
    """The pipe closes when the parent ends, however it does. That ends the child, even in the middle of a job."""
    try:
        while True:
            jobs.put(_receive(pipe))
    finally:
        os._exit(0)


def _serve() -> None:
    sys.path[:] = sys.argv[1:]
    jobs: SimpleQueue[bytes] = SimpleQueue()
    pipe, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # No library may touch the pipes: what it prints would get among the answers.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    Thread(target=_listen, args=(pipe, jobs), daemon=True).start()
    while True:
        seconds, function, arguments = pickle.loads(jobs.get())
        # This watchdog needs no GIL, so it ends even a job in C, and an orphan whose listener cannot run.
        faulthandler.dump_traceback_later(seconds, exit=True)
        answer = pickle.dumps(function(*arguments))
        faulthandler.cancel_dump_traceback_later()
        _send(answers, answer)


if __name__ == "__main__":
    _serve()
