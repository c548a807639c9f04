"""A table for reading, with how its rows differ from those that it had."""

from collections import defaultdict, deque
from collections.abc import Callable
from difflib import SequenceMatcher
from itertools import islice
from typing import Any, Literal, NamedTuple

from engine.definition.fields import Field, FieldValue, field_holding
from engine.definition.fields.values import Row
from engine.definition.keys import label_from_key
from engine.messages import say
from studio.inputs.widgets import Widget, widget_for

Change = Literal["", "added", "changed", "moved", "removed"]
CHANGE_WORDS = {"added": say("Added"), "changed": say("Changed"), "moved": say("Moved"), "removed": say("Removed")}
# A changed row is looked for among this many of the old ones that are left, so that a long table is quick.
NEARBY = 20


class Column(NamedTuple):
    key: str
    label: str
    widget: Widget


class ReadRow(NamedTuple):
    number: int  # from 1. A removed row has the one that it had.
    cells: Row
    was: Row
    change: Change = ""

    @property
    def change_words(self) -> str:
        return CHANGE_WORDS.get(self.change, "")


class ReadTable(NamedTuple):
    label: str
    columns: list[Column]
    rows: list[ReadRow]
    display: Callable[[str], str]  # what a user is called

    def only_changes(self) -> "ReadTable":
        return self._replace(rows=[row for row in self.rows if row.change])

    @staticmethod
    def widget_of(column: Column, value: FieldValue) -> Widget:
        """A cell from an earlier version may be of another type than its column."""
        field = field_holding(value, column.widget.field)
        return column.widget if field is column.widget.field else widget_for(field)


def read_table(label: str, field: Field, value: Any, was: Any, display: Callable[[str], str]) -> ReadTable:
    """With no `was`, no row is marked. A column that is blank throughout is left out."""
    new, old = value or (), was if was and field_holding(was).holds_rows else ()
    samples = {key: cell for row in (*old, *new) for key, cell in row.items()}
    known = {key: field.columns.get(key) for key in {**field.columns, **samples} if key in samples}
    columns = [
        Column(key, each.label if each else label_from_key(key), widget_for(each or field_holding(samples[key])))
        for key, each in known.items()
    ]
    if not old:
        return ReadTable(label, columns, [ReadRow(number, row, row) for number, row in enumerate(new, 1)], display)
    typed = [key for key, each in known.items() if not (each and each.computed)]
    return ReadTable(label, columns, _compared(old, new, typed), display)


def _pairs(old: list[tuple[object, ...]], new: list[tuple[object, ...]]) -> dict[int, int]:
    """Rows have no identity. A new one is taken for an equal old one, or else for one that is half like it."""
    pairs = {place: place for place, (before, now) in enumerate(zip(old, new, strict=False)) if before == now}
    places: dict[object, deque[int]] = defaultdict(deque)
    for place in (place for place in range(len(old)) if place not in pairs):
        places[old[place]].append(place)
    pairs |= {place: places[row].popleft() for place, row in enumerate(new) if place not in pairs and places[row]}
    left = dict.fromkeys(sorted(set(range(len(old))).difference(pairs.values())))
    for place in (place for place in range(len(new)) if place not in pairs):
        likeness = {each: _likeness(old[each], new[place]) for each in islice(left, NEARBY)}
        if likeness and likeness[best := max(likeness, key=likeness.__getitem__)] >= 0:
            pairs[place] = best
            del left[best]
    return pairs


def _likeness(old: tuple[object, ...], new: tuple[object, ...]) -> int:
    return sum(1 if a == b else -1 for a, b in zip(old, new, strict=True) if a is not None or b is not None)


def _compared(old: Any, new: Any, typed: list[str]) -> list[ReadRow]:
    pairs = _pairs(*([tuple(map(row.get, typed)) for row in rows] for rows in (old, new)))
    order = [pairs[place] for place in sorted(pairs)]
    blocks = SequenceMatcher(None, order, sorted(order), autojunk=False).get_matching_blocks()
    in_order = {place for block in blocks for place in order[block.a : block.a + block.size]}

    def marked(place: int, row: Row) -> ReadRow:
        if place not in pairs:
            return ReadRow(place + 1, row, row, "added")
        was = old[pairs[place]]
        return ReadRow(place + 1, row, was, "changed" if was != row else "" if pairs[place] in in_order else "moved")

    kept = set(order)
    removed = [ReadRow(place + 1, row, row, "removed") for place, row in enumerate(old) if place not in kept]
    return [*(marked(place, row) for place, row in enumerate(new)), *removed]
