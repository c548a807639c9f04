"""The values that some groups are kept per, in classes within which the same people decide."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from itertools import islice, product
from math import prod
from typing import NamedTuple

from engine.definition.compiled import Process
from engine.definition.conditions import Test
from engine.definition.fields import Field
from engine.definition.keys import fold
from engine.definition.matrix import Matrix
from engine.definition.targets import Target
from engine.definition.targets.cells import spelled, values_in
from engine.messages import joined, list_of, say_count
from engine.run.seats.people import People

MAX_CASES = 10_000
_NAMED = 10


class Case(NamedTuple):
    """For each field, values that are alike."""

    values: dict[str, list[str]]

    @property
    def data(self) -> dict[str, str]:
        return {key: values[0] for key, values in self.values.items()}


def cases(process: Process, people: People, targets: Iterable[Target], tests: Iterable[Test]) -> Iterator[Case]:
    """Values are alike only if `tests` do not tell them apart either."""
    matrices = [Matrix(process, target.key) for target in targets]
    fields = {key: field for matrix in matrices for key, field in matrix.fields.items()}
    held: defaultdict[tuple[str, str], set[Hashable]] = defaultdict(set)
    for matrix in matrices:
        for cell, names in matrix.own(people.groups).items():
            values = values_in(cell).items()
            for pair in values:
                held[pair].add((matrix.key, frozenset(values - {pair}), names))

    def classes(field: Field) -> Iterable[list[str]]:
        alike: defaultdict[Hashable, list[str]] = defaultdict(list)
        own = [test for test in tests if test.subject == field.key and test.name != "empty"]
        for choice in field.choices:
            answers = (field.passes(choice, test.name, test.operand) for test in own)
            alike[frozenset(held.get((fold(field.key), spelled(choice)), ())), *answers].append(choice)
        return alike.values()

    for each in islice(product(*map(classes, fields.values())), MAX_CASES):
        yield Case(dict(zip(fields, each, strict=True)))


def case_words(found: list[Case]) -> str:
    """`Sales · Seoul, Sales · Busan and 7 more`."""
    every = (joined(" · ", values) for case in found for values in product(*case.values.values()))
    named: list[str] = list(islice(every, _NAMED))
    more = sum(prod(map(len, case.values.values())) for case in found) - len(named)
    return list_of([*named, *[say_count("%(count)s more", "%(count)s more", more)] * bool(more)])
