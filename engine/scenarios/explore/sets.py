"""Sets of valuations as shared decision diagrams, in which variables that do not interact cost nothing extra."""

from collections.abc import Container, Mapping, Sequence

from engine.scenarios.explore.budget import KEEPING_COST, Budget

# A valuation gives each variable, by number, one of its values, by number. A set is the number of its top node.
Valuation = tuple[int, ...]
NONE, ALL = 0, 1
# Operations recurse once or twice for each variable.
MAX_VARIABLES = 300
_MAX_REMEMBERED = 600_000


class Sets:
    def __init__(self, sizes: Sequence[int], budget: Budget) -> None:
        self._sizes = sizes
        self._budget = budget
        self._nodes: list[tuple[int, tuple[int, ...]]] = [(len(sizes), ()), (len(sizes), ())]
        self._numbers: dict[tuple[int, tuple[int, ...]], int] = {}
        self._known: dict[tuple[object, int, int], int] = {}

    def _node(self, variable: int, children: tuple[int, ...]) -> int:
        self._budget.spend(1 + len(children) // 4)
        if len(self._known) > _MAX_REMEMBERED:
            self._known.clear()
        if children.count(children[0]) == len(children):
            return children[0]
        node = variable, children
        number = self._numbers.setdefault(node, len(self._nodes))
        if number == len(self._nodes):
            self._nodes.append(node)
            self._budget.spend(KEEPING_COST)
        return number

    def where(self, variable: int, values: Container[int]) -> int:
        return self._node(variable, tuple(int(value in values) for value in range(self._sizes[variable])))

    def exactly(self, values: Mapping[int, int]) -> int:
        found = ALL
        for variable in sorted(values, reverse=True):
            children = (found if value == values[variable] else NONE for value in range(self._sizes[variable]))
            found = self._node(variable, tuple(children))
        return found

    def intersection(self, a: int, b: int) -> int:
        if a > b:
            a, b = b, a
        if a == NONE:
            return NONE
        return b if a in (ALL, b) else self._combine("intersection", a, b)

    def union(self, a: int, b: int) -> int:
        if a > b:
            a, b = b, a
        if a == ALL:
            return ALL
        return b if a in (NONE, b) else self._combine("union", a, b)

    both, either = intersection, union

    def without(self, a: int, b: int) -> int:
        if b == ALL or a in (NONE, b):
            return NONE
        return a if b == NONE else self._combine("without", a, b)

    def _combine(self, operation: str, a: int, b: int) -> int:
        key = operation, a, b
        found = self._known.get(key)
        if found is None:
            (first, left), (second, right) = self._nodes[a], self._nodes[b]
            if first < second:
                right = (b,) * len(left)
            elif second < first:
                first, left = second, (a,) * len(right)
            found = self._known[key] = self._node(first, tuple(map(getattr(self, operation), left, right)))
        return found

    def ignoring(self, a: int, variables: frozenset[int]) -> int:
        """Whatever differs from a member only in these variables."""
        return self._ignoring(a, variables, max(variables)) if variables else a

    def _ignoring(self, a: int, variables: frozenset[int], last: int) -> int:
        variable, children = self._nodes[a]
        if variable > last:
            return a
        key = variables, a, last
        found = self._known.get(key)
        if found is None:
            below = [self._ignoring(child, variables, last) for child in children]
            if variable in variables:
                self._budget.spend()
                found = NONE
                for child in below:
                    found = self.union(found, child)
            else:
                found = self._node(variable, tuple(below))
            self._known[key] = found
        return found

    def after_setting(self, a: int, values: Mapping[int, int]) -> int:
        return self.intersection(self.ignoring(a, frozenset(values)), self.exactly(values)) if values else a

    def before_setting(self, a: int, values: Mapping[int, int]) -> int:
        """Whatever is in the set once these values are put in."""
        return self.ignoring(self.intersection(a, self.exactly(values)), frozenset(values)) if values else a

    def contains(self, a: int, valuation: Sequence[int]) -> bool:
        while a > ALL:
            variable, children = self._nodes[a]
            a = children[valuation[variable]]
        return a == ALL

    def pick(self, a: int, like: Valuation | None = None) -> Valuation:
        """A member of a set that has one, keeping to `like` where it can, and else to the first values."""
        picked = list(like or (0,) * len(self._sizes))
        while a > ALL:
            variable, children = self._nodes[a]
            if children[picked[variable]] == NONE:
                picked[variable] = next(value for value, child in enumerate(children) if child != NONE)
            a = children[picked[variable]]
        return tuple(picked)
