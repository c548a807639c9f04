"""All that can be got to from somewhere, in any number of steps."""

from collections.abc import Callable, Iterable, KeysView
from typing import TypeVar

T = TypeVar("T")


def reached_from(starts: Iterable[T], following: Callable[[T], Iterable[T | None]]) -> KeysView[T]:
    """The starts themselves, and then the nearest first. A blank leads nowhere."""
    reached = dict.fromkeys(starts)
    pending = list(reached)
    for here in pending:
        new = dict.fromkeys(each for each in following(here) if each and each not in reached)
        reached |= new
        pending += new
    return reached.keys()
