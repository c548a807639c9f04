"""Heavy work on a design, in a process of its own, so that it takes neither the web server's GIL nor its memory."""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from pkgutil import resolve_name
from typing import TypeVar

from engine.definition.compiled import Process
from engine.definition.design import Design
from engine.garbage_collection import collect_rarely
from engine.operations.errors import Invalid

TIMEOUT_SECONDS = 300

T = TypeVar("T")


def in_child(work: Callable[[Process], T], design: Design) -> T:
    """`work` is a module's top-level function."""
    command = [sys.executable, "-P", "-m", __name__, f"{work.__module__}:{work.__name__}"]
    try:
        done = subprocess.run(
            command, input=design.text.encode(), stdout=subprocess.PIPE, timeout=TIMEOUT_SECONDS, check=True
        )
    except subprocess.SubprocessError:
        raise Invalid("The search was stopped before it could finish. The server’s log may say why.") from None
    result: T = pickle.loads(done.stdout)
    return result


if __name__ == "__main__":
    if hasattr(os, "nice"):
        os.nice(10)
    collect_rarely()
    process = Design.from_text(sys.stdin.buffer.read().decode()).process
    pickle.dump(resolve_name(sys.argv[1])(process), sys.stdout.buffer)
