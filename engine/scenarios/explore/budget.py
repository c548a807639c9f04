"""A limit on work, counted rather than timed, so that a search ends the same way on every machine."""

# One unit is about a microsecond or two. Whatever is kept is paid for, so the limit bounds memory too.
DEFAULT_BUDGET = 5_000_000
STEP_COST = 80
KEEPING_COST = 4


class OutOfBudget(Exception):
    pass


class Budget:
    __slots__ = ("left",)

    def __init__(self, units: int) -> None:
        self.left = units

    def spend(self, units: int = 1) -> None:
        self.left -= units
        if self.left < 0:
            raise OutOfBudget
