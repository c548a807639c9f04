"""The names in a table, and the keys that they stand for."""

import re
from copy import copy

from engine.definition.compile import compile_process
from engine.definition.compiled import Outcome
from engine.definition.design import Design
from engine.definition.keys import RESERVED_STATE_KEYS, KeyMap, fold
from engine.definition.paths import key_of
from engine.definition.spec.levels import level_at
from engine.definition.spec.library import LEVELS, Library
from engine.formats.exporting.responsibilities import outcomes_of
from engine.formats.importing.assembly import Plain, Remarks, quoted
from engine.formats.importing.naming import Names, identity
from engine.formats.tables.reading.columns import ANY_STATE
from engine.formats.tables.reading.entries import Entry
from engine.formats.tables.track_cells import THE_TRACK, piece_in
from engine.messages import say

_SEVERAL = say("Read as several states, since each is a state elsewhere in the table")
_BETWEEN = re.compile(
    r"[,;/|&+\n，；、／・·]|\b(?:or|and|또는|및|혹은)\b|または|又は|および|及び|或者|或|和|及", re.IGNORECASE
)


class Vocabulary:
    """Of all the new processes of a table, or of one that has a draft, whose own labels name things too."""

    def __init__(self, remarks: Remarks, design: Design | None = None) -> None:
        self.states = Names("STATE", RESERVED_STATE_KEYS)
        self.outcomes = Names("OUTCOME")
        self.qualifiers = Names("QUALIFIER")
        self.remarks = remarks
        self.draft = design.process if design else None
        self._known = design.document.library if design else Library()
        self._levels = dict(zip(LEVELS, (self.states, self.outcomes, self.qualifiers), strict=True))
        for level, names in self._levels.items():
            names.adopt({key: self._known.label(level, key) for key in self._known.items_at(level)})
        if self.draft:
            self.states.adopt({key_of(path): state.label for path, state in self.draft.states.items()})
            for outcome in outcomes_of(self.draft):
                self.outcomes.adopt({outcome.key: outcome.label})

    def at(self, level: str) -> "Vocabulary":
        """With the same names. Its draft has only the states of this level, as if they were a process's."""
        if not self.draft or not (level or self.draft.tracks):
            return self
        part, draft = copy(self), self.draft
        own = None if level in draft.expansion.uses else level_at(draft.written, level)
        states = {key: each.model_copy(update={"tracks": KeyMap()}) for key, each in own.states.items()} if own else {}
        everywhere = own.everywhere if own else KeyMap()
        spec = draft.written.model_copy(update={"states": KeyMap(states), "everywhere": everywhere})
        part.draft = compile_process(draft.key, spec, draft.library)
        return part

    def drafted(self, state: str | None, key: str) -> Outcome | None:
        if self.draft and state:
            return self.draft.states[state].outcomes.get(key) if state in self.draft.states else None
        return self.draft.everywhere.get(key) if self.draft else None

    def state_key(self, entry: Entry) -> str | None:
        is_no_state = fold(entry.state) in (ANY_STATE, "*", THE_TRACK) or piece_in(entry.state)
        return None if is_no_state else self.states.key(entry.state)

    def library(self) -> Plain:
        known = self._known.plain()
        return {
            f"{level}s": {key: names.settings(key) for key in names.labels} | known.get(f"{level}s", {})
            for level, names in self._levels.items()
        }

    def note_spellings(self, *others: Names) -> None:
        for spelling, first in (pair for each in (*others, *self._levels.values()) for pair in each.respelled.items()):
            what = say("“%(spelling)s” as “%(first)s”", spelling=spelling, first=first)
            self.remarks.add(say("Taken to be the same, since only their spacing or punctuation differs"), what)


def with_lists_spread(entries: list[Entry], table: Vocabulary) -> list[Entry]:
    """A name may hold a comma too, so a cell is a list only if each of its parts is a state elsewhere."""
    known = (
        [name for each in table.draft.states.values() for name in (key_of(each.key), each.label)] if table.draft else []
    )
    sources = {entry.state for entry in entries}
    targets = {option for entry in entries for option in entry.options}
    drafted = set(map(identity, known))
    states = drafted | set(map(identity, sources | targets))
    whole = drafted | (set(map(identity, sources)) & set(map(identity, targets)))
    lists = {}
    for cell in sorted(sources | targets):
        parts = [part for part in map(str.strip, _BETWEEN.split(cell)) if part]
        if len(parts) > 1 and identity(cell) not in whole:
            if all(identity(part) in states for part in parts):
                lists[cell] = parts
                table.remarks.add(_SEVERAL, quoted(cell))
            elif cell in sources and any(identity(part) in states for part in parts):
                heading = say("Read as one state, since only a part of it is a state elsewhere in the table")
                table.remarks.add(heading, quoted(cell))
    return [
        entry._replace(state=state, options=tuple(part for cell in entry.options for part in lists.get(cell, [cell])))
        for entry in entries
        for state in lists.get(entry.state, [entry.state])
    ]
