"""The names in a table, and the keys that they stand for."""

from collections.abc import Mapping

from engine.definition.compiled import Process
from engine.definition.keys import RESERVED_STATE_KEYS, fold
from engine.definition.spec.library import Level, Library
from engine.formats.importing.assembly import Plain, Remarks
from engine.formats.importing.naming import Names
from engine.formats.tables.reading.columns import ANY_STATE
from engine.formats.tables.reading.entries import Entry
from engine.messages import say


def adopt(names: Names, labels: Mapping[str, str]) -> None:
    """Where a name could be one thing's key or another's label, it is the key."""
    names.adopt({key: key for key in labels})
    names.adopt(labels)


class Vocabulary:
    def __init__(self, remarks: Remarks) -> None:
        self.states = Names("STATE", RESERVED_STATE_KEYS)
        self.outcomes = Names("OUTCOME")
        self.qualifiers = Names("QUALIFIER")
        self.remarks = remarks
        self._levels: dict[Level, Names] = {
            "state": self.states,
            "outcome": self.outcomes,
            "qualifier": self.qualifiers,
        }
        self._known = Library()

    def learn(self, draft: Process, library: Library) -> None:
        """`library` is the part that the draft uses. The draft's own labels name things too."""
        self._known = library
        for level, names in self._levels.items():
            adopt(names, {key: library.label(level, key) for key in library.items_at(level)})
        self.states.adopt({key: state.label for key, state in draft.states.items()})
        for outcomes in (*(state.outcomes for state in draft.states.values()), draft.everywhere):
            self.outcomes.adopt({key: outcome.label for key, outcome in outcomes.items()})

    def state_key(self, entry: Entry) -> str | None:
        return None if fold(entry.state) in (ANY_STATE, "*") else self.states.key(entry.state)

    def library(self) -> Plain:
        known = self._known.plain()
        return {
            f"{level}s": {key: names.settings(key) for key in names.labels} | known.get(f"{level}s", {})
            for level, names in self._levels.items()
        }

    def note_spellings(self) -> None:
        for names in self._levels.values():
            note_spellings(names, self.remarks)


def note_spellings(names: Names, remarks: Remarks) -> None:
    for spelling, first in names.respelled.items():
        what = say("“%(spelling)s” as “%(first)s”", spelling=spelling, first=first)
        remarks.add(say("Taken to be the same, since only their spacing or punctuation differs"), what)
