"""Python's collector of cycles, set for our programs. A program that embeds the engine keeps its own setting."""

import gc


def collect_rarely() -> None:
    """By default it walks a large process many times while that is being built, which doubles the time of an export."""
    gc.set_threshold(10_000, 5, 5)
