"""What the grid of a group with `per` shows: a row for each value of one field, and a column for each of the other."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import product
from typing import NamedTuple

from engine.definition.keys import fold_for_search
from engine.definition.matrix import Matrix
from engine.operations.paging import Page, page_among
from engine.operations.people.groups.placing import Holder, Placed
from engine.run.seats.people import People

ROWS_A_PAGE, COLUMNS_A_PAGE, STRAYS_SHOWN = 25, 5, 25

# A value of each field, or None for every value.
Spot = tuple[str | None, ...]


class Chip(NamedTuple):
    name: str  # a user's, or `team:NAME`
    label: str
    is_active: bool
    team_id: int | None = None

    @classmethod
    def of(cls, holder: Holder, people: People) -> "Chip":
        if holder.is_team:
            return cls(str(holder), holder.name, True, holder.id)
        return cls(holder.name, people.display(holder.name), holder.name in people.active)


class View(NamedTuple):
    """Which part of it is shown. Every address of the grid carries this on."""

    find: str = ""
    lacking: str = ""  # set for only the rows that have a cell with nobody
    rows: int = 1
    columns: int = 1


class Grid:
    def __init__(self, matrix: Matrix, people: People, placed: Iterable[Placed], view: View) -> None:
        self.matrix, self.view, self.fields = matrix, view, list(matrix.fields.values())
        self.lacking = matrix.uncovered(people.groups, people.active)[0]
        chips: defaultdict[str, list[Chip]] = defaultdict(list)
        for cell, holder in placed:
            chips[cell].append(Chip.of(holder, people))
        self.strays = {cell: held for cell, held in chips.items() if matrix.is_stray(cell)}
        spots = {cell: self._spot(cell) for cell in chips if cell not in self.strays}
        self.chips: Mapping[Spot, list[Chip]] = {spot: chips[cell] for cell, spot in spots.items()}
        self._staffed = {spot for cell, spot in spots.items() if not people.members(cell).isdisjoint(people.active)}

    def _spot(self, cell: str) -> Spot:
        return tuple(map(self.matrix.values_of(cell).get, self.matrix.fields))

    def has_nobody(self, spot: Spot) -> bool:
        return None not in spot and self._staffed.isdisjoint(product(*((None, value) for value in spot)))

    def rows(self) -> Page[str]:
        rows, across = self.fields[0].choices, list(product(*(field.choices for field in self.fields[1:])))
        if self.view.lacking:
            rows = tuple(row for row in rows if any(self.has_nobody((row, *column)) for column in across))
        if words := fold_for_search(self.view.find).split():
            texts: defaultdict[str | None, list[str]] = defaultdict(list)
            for spot, chips in self.chips.items():
                texts[spot[0]] += (f"{chip.name} {chip.label}" for chip in chips)
            held = ((row, fold_for_search(" ".join((row, *texts[row])))) for row in rows)
            rows = tuple(row for row, text in held if all(word in text for word in words))
        return _page(rows, ROWS_A_PAGE, self.view.rows)

    def columns(self) -> Page[str]:
        return _page(self.fields[1].choices if self.fields[1:] else (), COLUMNS_A_PAGE, self.view.columns)

    def strays_shown(self) -> list[tuple[str, list[Chip]]]:
        return sorted(self.strays.items())[:STRAYS_SHOWN]


def _page(values: tuple[str, ...], size: int, number: int) -> Page[str]:
    return page_among(len(values), size, number, lambda start: list(values[start : start + size]))
