"""Calling a function in a child process, where it cannot hold our GIL, crash us or outlast its time limit.

The pools of `multiprocessing` and pebble would run a host's script again in each child, unless it has a `__main__`
guard. Here a child runs this file, and imports only what its jobs need.

A job gets one answer. Before that it may send news, to each of which the parent replies whether it should go on.
"""

import atexit
import faulthandler
import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from queue import SimpleQueue
from threading import Lock, Thread
from time import monotonic
from typing import IO, Any, TypeVar, cast

# A child keeps the memory of its largest job and may leak a little on each, so it retires after this much traffic.
_RETIRE_AFTER_BYTES = 4_000_000

_NEWS, _ANSWER, _LAST_ANSWER = b"n", b"a", b"z"
_GO_ON, _STOP = b"y", b""

T = TypeVar("T")
Hearer = Callable[[Any], bool]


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


class Parent:
    """A job's line to the process that called it."""

    def __init__(self, replies: SimpleQueue[bytes], pipe: IO[bytes]) -> None:
        self._replies, self._pipe = replies, pipe
        self.has_given_way = False

    def tell(self, news: object) -> bool:
        """Whether the parent still wants the answer. If not, the job returns early, and its child lives on."""
        _send(self._pipe, _NEWS + pickle.dumps(news))
        return self._replies.get() == _GO_ON

    def give_way(self) -> None:
        """Heavy work goes on at low priority. Neither that nor its memory can be undone, so the child then retires."""
        if not self.has_given_way and hasattr(os, "nice"):
            os.nice(10)
        self.has_given_way = True


class _Child:
    def __init__(self, quiet: bool, module: str) -> None:
        command = [sys.executable, "-P", __file__, module, *sys.path]  # -P keeps this folder off the path.
        errors = subprocess.DEVNULL if quiet else None
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=errors)
        self._jobs, self._answers = cast(IO[bytes], self._process.stdin), cast(IO[bytes], self._process.stdout)
        self._traffic, self._has_retired = 0, False

    @property
    def is_fit(self) -> bool:
        return not self._has_retired and self._traffic < _RETIRE_AFTER_BYTES and self._process.poll() is None

    def run(self, job: bytes, hear: Hearer | None) -> bytes | None:
        """None if it ended instead of answering."""
        with suppress(OSError, ValueError):
            _send(self._jobs, job)
            while (answer := _receive(self._answers)).startswith(_NEWS):
                _send(self._jobs, _GO_ON if hear and hear(pickle.loads(answer[1:])) else _STOP)
            self._has_retired = answer.startswith(_LAST_ANSWER)
            self._traffic += len(job) + len(answer)
            return answer[1:]
        return None

    def stop(self) -> None:
        self._process.kill()
        with suppress(OSError):
            self._jobs.close()
        self._answers.close()
        self._process.wait()


class Children:
    """A job takes an idle child or starts a new one, so it never waits for another. The callers' threads bound them.

    With `warm_with`, taking the last idle child starts a spare one, which imports that module ahead of its first job.
    """

    def __init__(self, max_idle: int = 0, quiet: bool = False, warm_with: str = "") -> None:
        self._max_idle, self._quiet, self._warm_with = max_idle, quiet, warm_with
        self._lock = Lock()
        self._idle: list[_Child] = []
        atexit.register(self.close)

    def call(self, seconds: float, function: Callable[..., T], *arguments: object) -> T:
        """`function` is a module's top-level one. An OSError means that no child could be started."""
        return self._call(seconds, None, function, arguments)

    def converse(self, seconds: float, hear: Hearer, function: Callable[..., T], *arguments: object) -> T:
        """`function` gets a `Parent` as its first argument. `hear` gets what it tells, and says whether to go on."""
        return self._call(seconds, hear, function, arguments)

    def warm_up(self) -> None:
        """Start a child unless one is idle. It does not wait for it."""
        with self._lock:
            if not self._idle:
                self._idle.append(_Child(self._quiet, self._warm_with))

    def _call(self, seconds: float, hear: Hearer | None, function: Callable[..., T], arguments: object) -> T:
        child, began, answer = self._take(), monotonic(), None
        try:
            if self._warm_with:
                self.warm_up()
            answer = child.run(pickle.dumps((seconds, function, arguments, hear is not None)), hear)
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
        return _Child(self._quiet, self._warm_with)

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
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # A terminal's Ctrl+C reaches us too, but is meant for the parent.
    _, module, *sys.path[:] = sys.argv
    jobs: SimpleQueue[bytes] = SimpleQueue()
    pipe, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # No library may touch the pipes: what it prints would get among the answers.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    Thread(target=_listen, args=(pipe, jobs), daemon=True).start()
    parent = Parent(jobs, answers)
    if module:
        import_module(module)
    while True:
        seconds, function, arguments, converses = pickle.loads(jobs.get())
        # This watchdog needs no GIL, so it ends even a job in C, and an orphan whose listener cannot run.
        faulthandler.dump_traceback_later(seconds, exit=True)
        answer = pickle.dumps(function(parent, *arguments) if converses else function(*arguments))
        faulthandler.cancel_dump_traceback_later()
        _send(answers, (_LAST_ANSWER if parent.has_given_way else _ANSWER) + answer)


if __name__ == "__main__":
    _serve()
