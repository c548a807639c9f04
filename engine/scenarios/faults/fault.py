"""A fault: one setting of one part, as a slip might have left it."""

from collections.abc import Iterable
from itertools import zip_longest
from typing import Any, NamedTuple

from engine.definition.changes.settings import Comparer, Difference
from engine.definition.changes.words import item_words
from engine.definition.compile import compile_process
from engine.definition.compiled import Process
from engine.definition.paths import destination_in
from engine.definition.recompile import Recompiler
from engine.definition.spec.places import Place, part_at, with_part
from engine.definition.words.parts import path_words, place_words
from engine.messages import joined, say

# The settings that say who may take an outcome.
OF_SEATS = ("by", "also_by", "needs", "count", "not_by")


class Fault(NamedTuple):
    place: Place
    setting: str
    value: Any
    # Values on either side of what was changed, each with the key of its field or column.
    telling: tuple[tuple[str, str], ...] = ()
    column: str = ""  # of a table, whose setting it is
    number: int = 0  # among those at its place

    @property
    def id(self) -> str:
        return f"{self.place}#{self.number}"


class Faulty:
    """Gives a process as it is with a fault."""

    def __init__(self, process: Process) -> None:
        self._process, self._recompiler = process, Recompiler(process)

    def __call__(self, fault: Fault) -> Process:
        return self._recompiler.with_part(fault.place, self._part(fault))

    def whole(self, fault: Fault) -> Process:
        process = self._process
        return compile_process(process.key, with_part(process.spec, fault.place, self._part(fault)), process.library)

    def _part(self, fault: Fault) -> Any:
        part, change = part_at(self._process.spec, fault.place), {fault.setting: fault.value}
        if fault.column:
            change = {"columns": {**part.columns, fault.column: part.columns[fault.column].model_copy(update=change)}}
        return part.model_copy(update=change)

    def words(self, fault: Fault) -> str:
        """`Review › Approved. Decided by: anyone (was Finance).`"""
        process, old = self._process, part_at(self._process.spec, fault.place)
        place: str = place_words(process, fault.place)
        # A column's settings are worded by the table that holds them.
        after = self.whole(fault) if fault.column else process
        new = part_at(after.spec, fault.place) if fault.column else self._part(fault)
        comparer = Comparer(process, after)
        if fault.setting not in ("next", "reminders"):
            return _sentence(place, comparer.settings(old, new))
        gone, come = _apart(getattr(old, fault.setting), fault.value)
        was, now = (item_words(process, each) if each else "" for each in (gone, come))
        if not come:
            return _sentence(place, [say("It no longer leads to %(option)s", option=was)])
        if not gone:
            return _sentence(place, [say("It also leads to %(option)s", option=now)])
        if fault.setting == "reminders":
            return _sentence(place, [Difference(say("Reminder"), was, now)])
        was, now = (path_words(process, destination_in(fault.place.track, each.to)) for each in (gone, come))
        if gone.to != come.to:
            return _sentence(place, [say("It leads to %(option)s in place of %(other)s", option=now, other=was)])
        return _sentence(joined(" → ", (place, was)), comparer.settings(gone, come))


def _apart(old: tuple[Any, ...], new: tuple[Any, ...]) -> tuple[Any, Any]:
    """The one entry in which they differ, on each side. It is None where that side lacks it."""
    gone, come = next(pair for pair in zip_longest(old, new) if pair[0] != pair[1])
    return gone if len(old) >= len(new) else None, come if len(new) >= len(old) else None


def _sentence(place: str, changes: Iterable[Difference | str]) -> str:
    worded = (str(each) if isinstance(each, Difference) else each for each in changes)
    return say("%(place)s. %(change)s.", place=place, change=joined("; ", worded))
