"""Work for the jobs' children."""

import os
import time

from engine.formats.errors import FileError


def count_for_ever(progress):
    count = 0
    while progress(count, 1_000_000):
        count += 1
        time.sleep(0.01)
    return count


def first_line(progress, path):
    if not (lines := path.read_text().splitlines()):
        raise FileError("The file is empty.")
    return lines[0], os.getpid()
