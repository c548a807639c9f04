"""Conditions as sets of values, so that "this one, and none before it" can be worked out and written down again."""

from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from functools import reduce
from itertools import groupby, islice, product

from engine.definition.keys import fold
from engine.formats.importing.assembly import Plain, grouped
from engine.formats.importing.expressions import Comparison, Constant, Expression, comparisons

MAX_BOXES = 64
MAX_VARIABLES = 300

Box = dict[str, int]  # for each variable that matters, one bit for each cell of its scale that is allowed
Region = list[Box]  # any of them

EVERYTHING: Region = [{}]


class TooIntricateError(Exception):
    pass


def spelled(value: Constant) -> str:
    return f"{value:f}" if isinstance(value, Decimal) else str(value).lower() if isinstance(value, bool) else str(value)


class Listing:
    """A variable that is only matched: a cell for each value, and one for any other."""

    def __init__(self, values: Iterable[Constant]) -> None:
        alike = grouped((fold(text), text) for text in map(spelled, values))  # A choice field takes Y for y.
        self.values = [spellings[0] for spellings in alike.values()]
        self.is_boolean = set(self.values) <= {"true", "false"}
        if self.is_boolean:
            self.values = ["true", "false"]
        self.other = 0 if self.is_boolean else 1 << len(self.values)
        self.whole = (1 << len(self.values)) - 1 | self.other
        self._places = {fold(value): place for place, value in enumerate(self.values)}

    def cells(self, test: str, value: Constant) -> int:
        same = 0 if value is None else 1 << self._places[fold(spelled(value))]
        return same if test == "eq" else self.whole & ~same

    def among(self, cells: int) -> list[str]:
        return [value for place, value in enumerate(self.values) if cells >> place & 1]

    def tests(self, cells: int) -> Iterator[Plain]:
        one, several = ("ne", "not_in") if cells & self.other else ("eq", "in")
        values = self.among(~cells if cells & self.other else cells)
        yield {several if values[1:] else one: values}


class Scale:
    """A number: the odd cells are the values that it is compared with, and the even ones lie between them."""

    def __init__(self, values: Iterable[Decimal]) -> None:
        self.values = sorted(set(values))
        self.whole = (1 << 2 * len(self.values) + 1) - 1
        self._places: dict[Constant, int] = {value: 2 * place + 1 for place, value in enumerate(self.values)}

    def cells(self, test: str, value: Constant) -> int:
        same = 0 if value is None else 1 << self._places[value]
        below = same - 1
        cells = {"eq": same, "ne": ~same, "lt": below, "le": below | same, "gt": ~(below | same), "ge": ~below}
        return cells[test] & self.whole

    def tests(self, cells: int) -> Iterator[Plain]:
        """One for each unbroken stretch."""
        last = 2 * len(self.values)
        for allowed, stretch in groupby(range(last + 1), lambda cell: cells >> cell & 1):
            low, *rest = stretch
            high = max(rest, default=low)
            if allowed and low == high and low % 2:
                yield {"eq": spelled(self.values[low // 2])}
            elif allowed:
                lower = {"ge" if low % 2 else "gt": spelled(self.values[(low - 1) // 2])} if low else {}
                yield lower | ({"le" if high % 2 else "lt": spelled(self.values[high // 2])} if high < last else {})

    def overlooked(self, covered: int) -> Iterator[int]:
        """What those who count from one in whole numbers leave out, highest first: 3.5 between `<= 3` and `>= 4`."""
        first = (covered & -covered).bit_length() - 1
        for cell in reversed(range(2 * len(self.values))):
            is_fraction = cell and not cell % 2 and self.values[cell // 2] - self.values[cell // 2 - 1] <= 1
            is_too_small = cell < first and self.values[(first - 1) // 2] in ((0, 1) if first % 2 else (0,))
            if not covered >> cell & 1 and (is_too_small or (is_fraction and covered >> cell - 1 & 1)):
                yield cell


class Space:
    def __init__(self, expressions: Iterable[Expression]) -> None:
        """It has no scale for a variable that is a number here and text there."""
        uses = grouped((each.variable, each) for expression in expressions for each in comparisons(expression))
        self.scales: dict[str, Listing | Scale] = {}
        for name, used in uses.items() if len(uses) <= MAX_VARIABLES else ():
            values = [each.value for each in used if each.value is not None]
            numbers = [value for value in values if isinstance(value, Decimal)]
            if all(each.test in ("eq", "ne") for each in used):
                self.scales[name] = Listing(values)
            elif len(numbers) == len(values):
                self.scales[name] = Scale(numbers)

    def holds(self, expression: Expression) -> bool:
        return all(each.variable in self.scales for each in comparisons(expression))

    def where(self, expression: Expression) -> Region:
        if isinstance(expression, Comparison):
            cells = self.scales[expression.variable].cells(expression.test, expression.value)
            return self.union([{expression.variable: cells}] if cells else [])
        parts = [self.where(part) for part in expression.parts]
        if expression.joint == "not":
            return self.without(EVERYTHING, parts[0])
        return reduce(self.both, parts) if expression.joint == "and" else self.union(*parts)

    def both(self, one: Region, other: Region) -> Region:
        return self.union([box for a in one for b in other if all((box := overlap(a, b)).values())])

    def without(self, region: Region, other: Region) -> Region:
        for box in other:
            region = self.both(region, [{name: self.scales[name].whole & ~cells} for name, cells in box.items()])
        return region

    def union(self, *regions: Region) -> Region:
        """In few boxes: those that differ in one variable are joined, and those inside another go."""
        kept: Region = []
        pending = [box for region in reversed(regions) for box in reversed(region)]
        while pending:
            box = {name: cells for name, cells in pending.pop().items() if cells != self.scales[name].whole}
            if joined := next(((other, both) for other in kept if (both := self._joined(box, other))), None):
                kept.remove(joined[0])
                pending += joined[1]
            else:
                kept.append(box)
            if len(kept) > MAX_BOXES:
                raise TooIntricateError
        return kept

    def _joined(self, one: Box, other: Box) -> Region:
        if overlap(one, other) in (one, other):
            return [other if overlap(one, other) == one else one]
        differing = [name for name in one | other if one.get(name) != other.get(name)]
        return [] if differing[1:] else [{**other, differing[0]: one[differing[0]] | other[differing[0]]}]

    def clauses(self, region: Region, keys: Mapping[str, str]) -> list[Plain]:
        """As a process file's `when`."""
        clauses = (
            dict(zip((keys[name] for name in box), tests, strict=True))
            for box in region
            if box
            for tests in product(*(self.scales[name].tests(cells) for name, cells in box.items()))
        )
        if len(written := list(islice(clauses, MAX_BOXES + 1))) > MAX_BOXES:
            raise TooIntricateError
        return written


def overlap(one: Box, other: Box) -> Box:
    return one | {name: cells & one.get(name, cells) for name, cells in other.items()}
