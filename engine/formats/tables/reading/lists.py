"""Cells that name several states."""

import re
from collections.abc import Iterable

from engine.formats.importing.assembly import Remarks, quoted
from engine.formats.importing.naming import identity
from engine.formats.tables.reading.entries import Entry
from engine.messages import say

_BETWEEN = re.compile(
    r"[,;/|&+\n，；、／・·]|\b(?:or|and|또는|및|혹은)\b|または|又は|および|及び|或者|或|和|及", re.IGNORECASE
)


def with_lists_spread(entries: list[Entry], known: Iterable[str], remarks: Remarks) -> list[Entry]:
    """A name may hold a comma too, so a cell is a list only if each of its parts is a state elsewhere.

    `known` are the states of the draft.
    """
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
                remarks.add(say("Read as several states, since each is a state elsewhere in the table"), quoted(cell))
            elif cell in sources and any(identity(part) in states for part in parts):
                remarks.add(
                    say("Read as one state, since only a part of it is a state elsewhere in the table"), quoted(cell)
                )
    return [
        entry._replace(state=state, options=tuple(part for cell in entry.options for part in lists.get(cell, [cell])))
        for entry in entries
        for state in lists.get(entry.state, [entry.state])
    ]
