"""A limit on work, counted rather than timed, so that a search ends the same way on every machine."""

from collections.abc import Callable

# One unit is about a microsecond, or less. Whatever is kept is paid for, so the limit bounds memory too.
DEFAULT_BUDGET = 20_000_000
STEP_COST = 60
KEEPING_COST = 4
READING_COST = 6
WATCHING_COST = 3  # of following one hop for a check
_BETWEEN_PULSES = 100_000


class OutOfBudget(Exception):
    pass


class Budget:
    """`pulse` is called several times a second while work goes on. What it raises ends the work."""

    __slots__ = ("_next_stop", "_pulse", "limit", "spent")

    def __init__(self, units: int, pulse: Callable[[], None] | None = None) -> None:
        self.spent, self._pulse = 0, pulse
        self.allow(units)

    def allow(self, units: int) -> None:
        """So many from now on."""
        self.limit = self.spent + units
        self._next_stop = min(self.limit, self.spent + _BETWEEN_PULSES)

    def spend(self, units: int = 1) -> None:
        self.spent += units
        if self.spent > self._next_stop:
            if self.spent > self.limit:
                raise OutOfBudget
            self.allow(self.limit - self.spent)
            if self._pulse:
                self._pulse()
