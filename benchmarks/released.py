"""Release 0.1.0, checked out and serving, so that one run can compare today's times with its own."""

import os
import subprocess
import sys
import tarfile
import tempfile
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path

COMMIT = "6973aff"
ROOT = Path(__file__).parent.parent

# It runs in that checkout, and so uses that release's own benchmark. Each line that it reads is a number of states.
_SAVING = """
import sys
from functools import partial
from benchmarks import studio
from benchmarks.processes import long_process
from benchmarks.sites import cpu_seconds, empty_site, serving
from benchmarks.studio import designer, renaming
from benchmarks.timing import seconds_of

then = getattr(studio, sys.argv[1])
with empty_site() as site, serving(site) as (server, address):
    browsers = {}
    for size in map(int, sys.stdin):
        key = f"LONG_{size}"
        if key not in browsers:
            browsers[key] = designer(site, address, key.lower(), long_process(size, key=key))
        save, spent = renaming(browsers[key], key), lambda: sum(map(cpu_seconds, [server, *server.children(True)]))
        before = spent()
        print(seconds_of(save) + seconds_of(partial(then, browsers[key], key)), spent() - before, flush=True)
"""


@contextmanager
def checkout():
    """Its folder, and the environment in which Python imports from there."""
    archive = subprocess.run(["git", "archive", COMMIT], cwd=ROOT, check=True, capture_output=True).stdout
    with tempfile.TemporaryDirectory() as folder, tarfile.open(fileobj=BytesIO(archive)) as files:
        files.extractall(folder, filter="data")
        yield folder, {**os.environ, "PYTHONPATH": folder}


@contextmanager
def released_save(then="drawn"):
    """A call that gives the seconds until a save is `drawn` or `checked`, at so many states: elapsed, and of CPU."""
    with checkout() as (folder, environment):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen([sys.executable, "-c", _SAVING, then], cwd=folder, env=environment, **pipes) as release:

            def seconds(size):
                print(size, file=release.stdin, flush=True)
                return tuple(map(float, release.stdout.readline().split()))

            yield seconds
