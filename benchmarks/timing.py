"""Timing calls, and printing the results as a table."""

from statistics import median
from time import perf_counter


def seconds_of(call):
    began = perf_counter()
    call()
    return perf_counter() - began


def median_seconds(call, repeats=7):
    """The first call warms up and is not counted."""
    call()
    return median(seconds_of(call) for _ in range(repeats))


def shown(seconds):
    if seconds < 1e-3:
        return f"{seconds * 1e6:.1f} µs"
    return f"{seconds * 1e3:.1f} ms" if seconds < 1 else f"{seconds:.2f} s"


def print_table(title, header, rows):
    rows = [[str(cell) for cell in row] for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    print(f"\n{title}")
    for first, *rest in rows:
        cells = (cell.rjust(width) for cell, width in zip(rest, widths[1:], strict=True))
        print("  ".join([first.ljust(widths[0]), *cells]), flush=True)
