"""How far a request has got in one state's line."""

from msgspec import Struct


class LineProgress(Struct, frozen=True, gc=False):
    """It outlives visits, until the line starts afresh. Who was passed when is in the history."""

    passed: frozenset[str] = frozenset()  # folded
    deciders: frozenset[str] = frozenset()
    left_with: str | None = None  # whose turn it was when the request left, unless the data has changed since


AFRESH = LineProgress()
