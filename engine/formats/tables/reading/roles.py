"""Rows of one outcome that give different options to different roles. Whoever takes an outcome may take any option."""

from engine.definition.spec.settings import MAX_LABEL_LENGTH
from engine.formats.errors import FileError
from engine.formats.importing.assembly import Roles, grouped
from engine.formats.importing.naming import identity, label_of
from engine.formats.tables.reading.entries import Entry
from engine.formats.tables.reading.vocabulary import Vocabulary
from engine.messages import say

_SPLIT = say("An outcome’s rows name different roles, so these became outcomes of their own")


def with_an_outcome_a_role(entries: list[Entry], table: Vocabulary, roles: Roles) -> list[Entry]:
    """The first row's roles keep the outcome's name. A row that names no role goes with the one above."""
    outcomes = grouped(((table.state_key(e), identity(e.outcome)), n) for n, e in enumerate(entries) if e.outcome)
    entries = list(entries)
    for (state, _), places in outcomes.items():
        if len({entries[place].roles for place in places} - {()}) > 1:
            rows = _split([entries[place] for place in places], roles)
            was = table.drafted(state, table.outcomes.key(rows[0].outcome))
            for place, row in zip(places, rows, strict=True):
                if row.outcome != entries[place].outcome:
                    if was and any(option.when for option in was.options) and not row.condition:
                        message = say("Conditions choose among this outcome’s rows, so give them all the same roles.")
                        raise FileError(message, line=row.row)
                    table.remarks.add(_SPLIT, f"{row.state} › {row.outcome}")
                entries[place] = row
    return entries


def _split(rows: list[Entry], roles: Roles) -> list[Entry]:
    named = next(row.roles for row in rows if row.roles)
    rows = [row._replace(roles=(named := row.roles or named)) for row in rows]
    ways: dict[str, set[tuple[str, str]]] = {}
    for row in rows:
        for target in map(roles.target, row.roles):
            ways.setdefault(target, set()).update((identity(each), row.condition) for each in row.options or [""])
    if len(set(map(frozenset, ways.values()))) == 1:  # Each role has the same options.
        return rows
    names = {frozenset(map(roles.target, rows[0].roles)): ""}
    for place, row in enumerate(rows):
        own = f"{label_of(row.outcome)} ({', '.join(row.roles)})"[:MAX_LABEL_LENGTH]
        if name := names.setdefault(frozenset(map(roles.target, row.roles)), own):
            labels = {level: label for level, label in row.labels.items() if level != "outcome"}
            rows[place] = row._replace(outcome=name, labels=labels)
    return rows
