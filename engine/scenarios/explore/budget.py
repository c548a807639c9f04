"""A limit on work, counted rather than timed, so that a search ends the same way on every machine."""

# One unit is about one operation on a set. The limit bounds memory too, since each unit keeps at most one entry.
DEFAULT_BUDGET = 1_500_000
STEP_COST = 20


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
