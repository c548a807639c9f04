"""What the step reads of a line, each as the set of valuations for which it reads the same."""

from collections.abc import Iterator
from itertools import product

from engine.definition.line import Line
from engine.definition.targets import Turn
from engine.run.situation import Situation
from engine.scenarios.explore.budget import Budget
from engine.scenarios.explore.sets import NONE, Valuation, bits
from engine.scenarios.explore.telling_apart.variables import Variables


class Turns:
    """For the requests of one requester, whose managers are the same in all. Each level has its own turn."""

    def __init__(self, variables: Variables, plain: Situation, budget: Budget, level: str) -> None:
        self._variables, self._sets, self._plain, self._budget = variables, variables.sets, plain, budget
        self._numbers = variables.facts.get(Turn(level), {})
        self.bits = bits(self._numbers.values())
        self._first: dict[tuple[Line, frozenset[str]], dict[str | None, int]] = {}
        self._harmless: dict[tuple[Line, str, int], int] = {}

    def values(self, person: str | None) -> dict[int, int]:
        """Of the variables, while it is this person's turn."""
        assert person is None or person in self._numbers
        return {number: int(name == person) for name, number in self._numbers.items()}

    def held_in(self, valuation: Valuation) -> frozenset[str]:
        return frozenset(name for name, number in self._numbers.items() if name and valuation.get(number))

    def first(self, line: Line, passed: frozenset[str]) -> dict[str | None, int]:
        """Where each person is the first who has not been passed, and with None, where nobody is."""
        if (line, passed) not in self._first:
            variables, sets = self._variables, self._sets
            keys = [key for key in dict.fromkeys(line.fields) if key in variables.number]
            found: dict[str | None, int] = {None: NONE}
            for classes in product(*(enumerate(variables.classes.values[key]) for key in keys)):
                self._budget.spend(2)
                chosen = dict(zip(keys, classes, strict=True))
                data = {key: values[0] for key, (_, values) in chosen.items() if values[0] is not None}
                person = next(line.people(self._plain, data, passed), None)
                there = sets.exactly({variables.number[key]: number for key, (number, _) in chosen.items()})
                found[person] = sets.union(found.get(person, NONE), there)
            self._first[line, passed] = found
        return self._first[line, passed]

    def outlasting(self, line: Line, old: Valuation, editable: int) -> Iterator[tuple[int, int]]:
        """For each field that can change: where it is as in `old`, and what it can become with signatures standing."""
        variables, fields = self._variables, self._plain.process.fields
        for key in variables.survey.fields:
            if key in fields and editable >> (number := variables.number[key]) & 1:
                was = old.get(number, 0)
                if (line, key, was) not in self._harmless:
                    data = [{} if each[0] is None else {key: each[0]} for each in variables.classes.values[key]]
                    self._budget.spend(len(data))
                    kept = bits(n for n, after in enumerate(data) if line.outlasts(fields, data[was], after))
                    self._harmless[line, key, was] = self._sets.where(number, kept)
                yield self._sets.where(number, 1 << was), self._harmless[line, key, was]


class InTurn(Situation):
    """A request with a command's changes put in, as that command sees it: the turn is still whose it was."""

    __slots__ = ("_turn",)

    def __init__(self, situation: Situation, turn: frozenset[str]) -> None:
        super().__init__(situation.process, situation.request, situation.people, situation.now, situation.recorder)
        self._turn = turn

    def turn(self) -> frozenset[str]:
        return self._turn

    def unrecorded(self) -> Situation:
        return InTurn(super().unrecorded(), self._turn)
