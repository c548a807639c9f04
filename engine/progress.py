"""How long work says how far it has come, and is told to stop."""

from collections.abc import Callable

# It takes how much is done, and of how much. It says whether to go on.
Progress = Callable[[int, int], bool]


class Stopped(Exception):
    """Its progress said not to go on."""
