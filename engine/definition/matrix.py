"""The values that a group is kept for, as one design has them."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import product
from math import prod

from engine.definition.compiled import Process
from engine.definition.keys import KeyMap, fold
from engine.definition.spec.settings import did_you_mean
from engine.definition.targets.cells import Scope, cell_of, cells_within, group_of, spelled, values_in
from engine.definition.targets.given import Names
from engine.messages import joined, list_of, say, say_number, sentences

MAX_CELLS = 50_000  # that one membership, or one paste, may name

# One value for each field of a matrix, in their order.
Values = tuple[str, ...]


class Matrix:
    """A plain group is one with no fields, and a single cell."""

    def __init__(self, process: Process, group: str) -> None:
        self.key = process.groups.respell(group)
        self.label = process.groups.get(self.key, group)
        per = (process.fields.get(key) for key in process.per.get(self.key, ()))
        self.fields = KeyMap({field.key: field for field in per if field and field.is_single_choice})
        self._choices = {fold(key): {spelled(c): c for c in field.choices} for key, field in self.fields.items()}

    @property
    def size(self) -> int:
        return prod(map(len, self._choices.values()))

    def choice(self, field: str, text: str) -> str | None:
        return self._choices.get(fold(field), {}).get(spelled(text))

    def cell(self, values: Iterable[str | None]) -> str:
        """None stands for every value of its field."""
        return cell_of(self.key, ((key, value) for key, value in zip(self.fields, values, strict=True) if value))

    def cells(self, scope: Scope) -> list[str]:
        """Raises ValueError for a field or value that the group is not kept for."""
        listed = {field: list(values) for field, values in scope.items()}
        if prod(map(len, listed.values())) > MAX_CELLS:
            raise ValueError(say("Give at most %(most)s combinations of values at once.", most=say_number(MAX_CELLS)))
        if len(set(map(fold, listed))) < len(listed):
            raise ValueError(say("Name each field once."))
        for key, values in listed.items():
            self._check(key, values)
        return cells_within(self.key, listed)

    def _check(self, key: str, values: list[str]) -> None:
        field = self.fields.find(key)
        if field is None:
            problem = say("The group %(group)s is not kept per %(field)s.", group=self.label, field=key[:60])
            kept = say("It is kept per %(fields)s.", fields=list_of(self.fields)) if self.fields else None
            raise ValueError(sentences(problem, kept))
        if not values:
            raise ValueError(say("List values of %(field)s, or leave it out to mean all of them.", field=field.label))
        for value in (value for value in values if self.choice(key, value) is None):
            problem = say("“%(text)s” is not a choice of %(field)s.", text=value[:60], field=field.label)
            raise ValueError(sentences(problem, did_you_mean(value, field.choices)))

    def own(self, members: Mapping[str, Names]) -> dict[str, Names]:
        """This group's cells among a process's."""
        key = fold(self.key)
        return {fold(cell): names for cell, names in members.items() if fold(group_of(cell)) == key and names}

    def is_stray(self, cell: str) -> bool:
        """Whether it is for a choice that has been renamed or removed, or a field that the group is not kept per."""
        return any(value not in self._choices.get(field, ()) for field, value in values_in(cell).items())

    def values_of(self, cell: str) -> dict[str, str]:
        """Spelled as in the design, where it still has them."""
        named = values_in(cell)
        order = (*(field for field in self._choices if field in named), *named)
        return {self.fields.respell(f): self._choices.get(f, {}).get(named[f], named[f]) for f in order}

    def words(self, cell: str) -> str:
        """Blank for the cell for every value."""
        return joined(" · ", self.values_of(cell).values())

    def title(self, cell: str) -> str:
        values = self.words(cell)
        return say("%(group)s for %(values)s", group=self.label, values=values) if values else self.label

    def uncovered(self, members: Mapping[str, Names], active: Names) -> tuple[int, Iterator[Values]]:
        """How many combinations of values have no active member, and those."""
        own = self.own(members).items()
        held = {cell for cell, names in own if not (names.isdisjoint(active) or self.is_stray(cell))}
        if cell_of(self.key) in held:
            return 0, iter(())
        lines = [
            [choice for choice in self._choices[fold(key)].values() if cell_of(self.key, [(key, choice)]) not in held]
            for key in self.fields
        ]
        full = {tuple(values.values()) for values in map(self.values_of, held) if len(values) == len(lines)}
        within = list(map(set, lines))
        inside = sum(all(map(set.__contains__, within, values)) for values in full)
        return prod(map(len, lines)) - inside, (values for values in product(*lines) if values not in full)
