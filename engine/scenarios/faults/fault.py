"""A fault: one setting of one part, as a slip might have left it."""

from typing import Any, NamedTuple

from engine.definition.changes.settings import Comparer, Difference
from engine.definition.changes.words import item_words
from engine.definition.compile import Recompiler, compile_process
from engine.definition.compiled import Process
from engine.definition.spec.places import Place, part_at, with_part
from engine.definition.words.parts import path_words, place_words
from engine.messages import joined, say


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
        process, place, part = self._process, fault.place, self._part(fault)
        if place.section == "state" and not place.track:
            state = part_at(process.spec, Place("state", place.key))
            if place.outcome is not None:
                part = state.model_copy(update={"outcomes": {**state.outcomes, place.outcome: part}})
            return self._recompiler.with_state(place.key, part)
        return compile_process(process.key, with_part(process.spec, place, part), process.library)

    def _part(self, fault: Fault) -> Any:
        part, change = part_at(self._process.spec, fault.place), {fault.setting: fault.value}
        if fault.column:
            change = {"columns": {**part.columns, fault.column: part.columns[fault.column].model_copy(update=change)}}
        return part.model_copy(update=change)

    def words(self, fault: Fault) -> str:
        """`Review › Approved. Decided by: anyone (was Finance)`."""
        process, part = self._process, self._part(fault)
        old = part_at(process.spec, fault.place)
        # A column's settings are worded by the table that holds them.
        comparer = Comparer(process, self(fault) if fault.column else process)
        change: str = joined("; ", map(str, comparer.settings(old, part)))
        if fault.setting in ("next", "reminders"):
            change = self._entry_words(comparer, getattr(old, fault.setting), fault)
        return say("%(place)s. %(change)s.", place=place_words(process, fault.place), change=change)

    def _entry_words(self, comparer: Comparer, old: tuple[Any, ...], fault: Fault) -> str:
        process, new = self._process, fault.value
        gone, come = ([each for each in one if each not in other] for one, other in ((old, new), (new, old)))
        if not come:
            return say("It no longer leads to %(option)s", option=item_words(process, (gone or old)[0]))
        if not gone:
            return say("It also leads to %(option)s", option=item_words(process, come[0]))
        if fault.setting == "reminders":
            return str(Difference(say("Reminder"), item_words(process, gone[0]), item_words(process, come[0])))
        change = joined("; ", map(str, comparer.settings(gone[0], come[0])))
        return say("The option %(option)s has %(change)s", option=path_words(process, gone[0].to), change=change)
