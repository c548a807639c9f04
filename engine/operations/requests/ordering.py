"""The order in which a search meets its candidates: newest first, or by a field with the blank ones last."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from engine.definition.keys import fold, is_key
from engine.messages import say
from engine.operations.errors import Invalid
from engine.operations.inputs import storable
from engine.run.request import Data
from engine.store.database.parameters import MAX_ID
from engine.store.requests import terms
from engine.store.requests.encoding import data_from_json
from engine.store.requests.finding import Finder

# Fewer candidates than this are sorted as they are. Among more, the index soon comes upon a page of them.
SORTED_WHOLE = 1_000
_LATER_BATCH = 1_000


class Position(NamedTuple):
    """Where a request stands in a list. It has no `term` among the newest first."""

    id: int
    term: str = ""

    @classmethod
    def of_cursor(cls, cursor: str) -> "Position":
        number, _, term = cursor.partition(":")
        is_number = number.isascii() and number.isdigit() and len(number) <= 10 and 0 < int(number) <= MAX_ID
        if not (is_number and storable(term, len(term)) == term.strip()):
            raise Invalid(say("This cursor is not one that a page gave. Start again from the first page."), "cursor")
        return cls(int(number), term)

    def __str__(self) -> str:
        return f"{self.id}:{self.term}" if self.term else str(self.id)


class Order:
    """`sort` is a field's key, with a minus before it for the largest first. Without one, every request is blank."""

    def __init__(self, sort: str) -> None:
        self._key, self._descending = fold(sort.removeprefix("-")), sort.startswith("-")
        if sort and not is_key(self._key):
            raise Invalid(say("To sort, give a field’s key, with - before it for the largest first."), "sort")

    def term_of(self, data: Data) -> str:
        if not self._key:
            return ""
        return min(terms.value_terms({key: data[key] for key in data if fold(key) == self._key}), default="")

    def candidates(self, finder: Finder, after: Position | None, batch: int) -> Iterator[tuple[Any, str]]:
        """Rows, each with the term that it is met under. It belongs there if that is its `term_of`, for its reader."""
        if self._key and (after is None or after.term):
            yield from self._by_value(finder, after, batch)
            after = None
        before = after and after.id
        while True:
            rows = finder.rows(before or None, batch)
            yield from ((row, "") for row in rows)
            if len(rows) < batch:
                return
            before, batch = rows[-1][0], min(4 * batch, _LATER_BATCH)

    def _by_value(self, finder: Finder, after: Position | None, batch: int) -> Iterator[tuple[Any, str]]:
        first, last = terms.range_of(self._key)
        reached = (min(max(after.term, first), last), after.id) if after else (last if self._descending else first, 0)
        if len(rows := finder.rows(None, SORTED_WHOLE)) < SORTED_WHOLE:
            placed = [(self.term_of(data_from_json(row.data)), row[0], row) for row in rows]
            placed.sort(reverse=self._descending)
            ahead = (each for each in placed if (each[:2] < reached if self._descending else each[:2] > reached))
            yield from ((row, term) for term, _, row in ahead if term)
            return
        while found := finder.rows_by_term(reached, first if self._descending else last, self._descending, batch):
            yield from found
            reached, batch = (found[-1][1], found[-1][0][0]), min(4 * batch, _LATER_BATCH)
