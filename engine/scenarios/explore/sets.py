"""Sets of valuations as shared decision diagrams, in which variables that do not interact cost nothing extra."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from engine.scenarios.explore.budget import KEEPING_COST, Budget

# A valuation gives each variable, by number, one of its values, by number. Those left out have their first.
Valuation = Mapping[int, int]
# A set is the number of its top node. Several variables, or several values of one, are the bits of a number.
NONE, ALL = 0, 1
EVERY_VARIABLE = -1

_INTERSECTION, _UNION, _WITHOUT, _IGNORING = range(4)
_MAX_REMEMBERED = 1_000_000
_MAX_DEPTH = 150


def bits(numbers: Iterable[int]) -> int:
    return sum(1 << number for number in set(numbers))


def numbers_in(some: int) -> Iterator[int]:
    while some:
        lowest = some & -some
        yield lowest.bit_length() - 1
        some ^= lowest


class _TooDeep(Exception):
    """Holds a part of an operation that must be worked out first, since Python's stack is short."""


class Sets:
    def __init__(self, sizes: Sequence[int], budget: Budget) -> None:
        """A variable of size 0 takes any number as its value."""
        self._every_value = [(1 << size) - 1 if size else -1 for size in sizes]
        self.budget = budget
        # For each node: its variable, each set that follows with the values that lead to it, and all variables below.
        self._variable = [len(sizes)] * 2
        self._branches: list[tuple[tuple[int, int], ...]] = [(), ()]
        self._support = [0, 0]
        self._numbers: dict[tuple[int, tuple[tuple[int, int], ...]], int] = {}
        self._known: dict[tuple[int, int, int], int] = {}

    def size_of(self, variable: int) -> int:
        return self._every_value[variable].bit_length()

    def variables_of(self, a: int) -> int:
        """Those on which it depends."""
        return self._support[a]

    def _node(self, variable: int, branches: dict[int, int]) -> int:
        if len(branches) == 1:
            return next(iter(branches))
        key = variable, tuple(sorted(branches.items()))
        number = self._numbers.get(key)
        if number is None:
            support = 1 << variable
            for child in branches:
                support |= self._support[child]
            self.budget.spend(KEEPING_COST + len(branches) // 2)
            number = self._numbers[key] = len(self._variable)
            self._variable.append(variable)
            self._branches.append(key[1])
            self._support.append(support)
        return number

    def where(self, variable: int, values: int, then: int = ALL) -> int:
        others = self._every_value[variable] & ~values
        return self._node(variable, {NONE: others, then: values}) if values and others else then if values else NONE

    def exactly(self, values: Valuation) -> int:
        found = ALL
        self.budget.spend(3 * len(values))
        for variable in sorted(values, reverse=True):
            found = self.where(variable, 1 << values[variable], found)
        return found

    def only(self, valuation: Valuation, variables: int) -> int:
        """Whatever agrees with a valuation in these variables."""
        return self.exactly({variable: valuation.get(variable, 0) for variable in numbers_in(variables)})

    def intersection(self, a: int, b: int) -> int:
        return a if b == ALL else b if a == ALL else self._solve(_INTERSECTION, a, b)

    def union(self, a: int, b: int) -> int:
        return a if b == NONE else b if a == NONE else self._solve(_UNION, a, b)

    def without(self, a: int, b: int) -> int:
        return a if b == NONE else NONE if b == ALL else self._solve(_WITHOUT, a, b)

    def all_of(self, parts: Iterable[int]) -> int:
        return self._fold(self.intersection, parts, ALL)

    def any_of(self, parts: Iterable[int]) -> int:
        return self._fold(self.union, parts, NONE)

    def _fold(self, operation: Callable[[int, int], int], parts: Iterable[int], found: int) -> int:
        """From the last variable up, so that each part only adds to the top."""
        parts = sorted(parts, key=self._variable.__getitem__, reverse=True)
        self.budget.spend(len(parts))
        for part in parts:
            found = operation(found, part)
        return found

    def ignoring(self, a: int, variables: int) -> int:
        """Whatever differs from a member only in these variables."""
        return self._solve(_IGNORING, a, variables) if self._support[a] & variables else a

    def after_setting(self, a: int, values: int) -> int:
        """`values` is a set made by `exactly`."""
        return a if values == ALL else self.intersection(self.ignoring(a, self._support[values]), values)

    def before_setting(self, a: int, values: int) -> int:
        """Whatever is in the set once these values are put in."""
        if not self._support[a] & self._support[values]:
            return a
        return self.ignoring(self.intersection(a, values), self._support[values])

    def locally(self, a: int, variables: int, change: Callable[[int], int]) -> int:
        """`change(a)`, for a change that involves only these variables. Those before them are walked just once."""
        first, done = (variables & -variables).bit_length() - 1, {NONE: NONE}

        def changed(part: int, depth: int) -> int:
            if (found := done.get(part)) is None:
                if self._variable[part] >= first or depth > _MAX_DEPTH:
                    found = change(part)
                else:
                    self.budget.spend()
                    branches, is_same = dict[int, int](), True
                    for child, values in self._branches[part]:
                        new = changed(child, depth + 1)
                        branches[new], is_same = branches.get(new, 0) | values, is_same and new == child
                    found = part if is_same else self._node(self._variable[part], branches)
                done[part] = found
            return found

        return changed(a, 0)

    def _solve(self, operation: int, a: int, b: int) -> int:
        if (found := self._known.get((operation, a, b))) is not None:
            return found
        if len(self._known) > _MAX_REMEMBERED:
            self._known.clear()
        todo = [(operation, a, b)]
        while True:
            operation, a, b = todo[-1]
            try:
                found = self._ignoring(a, b, 0) if operation == _IGNORING else self._combine(operation, a, b, 0)
            except _TooDeep as part:
                todo.append(part.args)
                continue
            self._known[todo.pop()] = found
            if not todo:
                return found

    def _combine(self, operation: int, a: int, b: int, depth: int) -> int:
        if operation == _WITHOUT:
            if b == ALL or a in (NONE, b):
                return NONE
            if b == NONE:
                return a
        else:
            if a > b:
                a, b = b, a
            if a <= ALL or a == b:
                return b if (a == ALL) == (operation == _INTERSECTION) else a
        key = operation, a, b
        found = self._known.get(key)
        if found is None:
            if depth > _MAX_DEPTH:
                raise _TooDeep(*key)
            first, second = self._variable[a], self._variable[b]
            left = self._branches[a] if first <= second else ((a, -1),)
            right = self._branches[b] if second <= first else ((b, -1),)
            self.budget.spend(1 + len(left) * len(right) // 4)
            branches: dict[int, int] = {}
            for one, values in left:
                for other, more in right:
                    if shared := values & more:
                        child = self._combine(operation, one, other, depth + 1)
                        branches[child] = branches.get(child, 0) | shared
            found = self._known[key] = self._node(min(first, second), branches)
        return found

    def _ignoring(self, a: int, variables: int, depth: int) -> int:
        support = self._support[a]
        if not (variables := variables & support):
            return a
        if variables == support:
            return ALL
        key = _IGNORING, a, variables
        found = self._known.get(key)
        if found is None:
            if depth > _MAX_DEPTH:
                raise _TooDeep(*key)
            self.budget.spend(len(self._branches[a]))
            branches: dict[int, int] = {}
            for child, values in self._branches[a]:
                child = self._ignoring(child, variables, depth + 1)
                branches[child] = branches.get(child, 0) | values
            if variables >> self._variable[a] & 1:
                found = NONE
                for child in branches:
                    found = self._combine(_UNION, found, child, depth + 1)
            else:
                found = self._node(self._variable[a], branches)
            self._known[key] = found
        return found

    def contains(self, a: int, valuation: Valuation) -> bool:
        while a > ALL:
            value = 1 << valuation.get(self._variable[a], 0)
            for child, values in self._branches[a]:
                if values & value:
                    a = child
                    break
        return a == ALL

    def pick(self, a: int, like: Valuation | None = None) -> Valuation:
        """A member of a set that has one, keeping to `like` where it can, and else to the first values."""
        picked, depth = dict(like or {}), 0
        while a > ALL:
            depth += 1
            variable, branches = self._variable[a], self._branches[a]
            possible = self._every_value[variable] & ~(branches[0][1] if branches[0][0] == NONE else 0)
            if not possible >> (value := picked.get(variable, 0)) & 1:
                value = picked[variable] = (possible & -possible).bit_length() - 1
            a = next(child for child, values in branches if values >> value & 1)
        self.budget.spend(2 * depth)
        return picked
