"""Running Graphviz in child processes: it holds the GIL, has no time limit and can crash."""

import atexit
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from threading import Lock
from time import monotonic
from typing import IO, Literal, cast

Format = Literal["svg", "png", "pdf", "json"]

TIMEOUT_SECONDS = 20.0
MAX_IDLE_CHILDREN = 2
# A child keeps the memory of its largest job and leaks a little on each, so it retires after this much traffic.
_RETIRE_AFTER_BYTES = 4_000_000
_ADVICE = "Show the neighbourhood of one state, turn off phases or details, or use the table view."


class LayoutError(Exception):
    """Its text is a sentence for the user."""


class _Child:
    def __init__(self) -> None:
        # -P keeps this folder's modules from shadowing those of the standard library.
        self._process = subprocess.Popen(
            [sys.executable, "-P", str(Path(__file__).with_name("layout_child.py"))],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self._jobs = cast(IO[bytes], self._process.stdin)
        self._answers = cast(IO[bytes], self._process.stdout)
        self._traffic = 0

    @property
    def is_fit(self) -> bool:
        return self._traffic < _RETIRE_AFTER_BYTES and self._process.poll() is None

    def run(self, dot: bytes, output_format: Format, timeout: float) -> bytes | None:
        """None if the child ended instead of answering."""
        try:
            self._jobs.write(f"{output_format} {timeout} {len(dot)}\n".encode() + dot)
            self._jobs.flush()
            length = int(self._answers.readline())
        except (OSError, ValueError):
            return None
        output = self._answers.read(length)
        self._traffic += len(dot) + length
        return output if len(output) == length else None

    def stop(self) -> None:
        self._process.kill()
        with suppress(OSError):
            self._jobs.close()
        self._answers.close()
        self._process.wait()


class Layouts:
    """A job takes an idle child or starts a new one, so it never waits for another. The callers' threads bound them."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._idle: list[_Child] = []

    def render(self, dot: str, output_format: Format, timeout: float = TIMEOUT_SECONDS) -> bytes:
        child, began, output = self._take(), monotonic(), None
        try:
            output = child.run(dot.encode(), output_format, timeout)
        finally:
            if output is None or not self._put_back(child):
                child.stop()
        if output is not None:
            return output
        if monotonic() - began >= timeout:
            raise LayoutError(f"The diagram took more than {timeout:g} seconds to lay out. {_ADVICE}")
        raise LayoutError(f"Graphviz could not lay out the diagram. {_ADVICE}")

    def warm_up(self) -> None:
        """Spares the first diagram the start of a child."""
        self.render('digraph { node [fontname="Helvetica"] warm }', "svg")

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
        try:
            return _Child()
        except OSError as error:
            raise LayoutError(f"Graphviz could not be started ({error.strerror}). Try again in a moment.") from error

    def _put_back(self, child: _Child) -> bool:
        with self._lock:
            if wanted := child.is_fit and len(self._idle) < MAX_IDLE_CHILDREN:
                self._idle.append(child)
        return wanted


layouts = Layouts()
atexit.register(layouts.close)
