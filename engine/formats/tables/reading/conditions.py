"""A table's Condition column, as fields and the conditions of outcomes and options."""

import re
from collections.abc import Iterator, Mapping

from engine.definition.compiled import Process
from engine.definition.keys import fold
from engine.definition.spec.settings import MAX_TEXT_LENGTH
from engine.formats.errors import FileError
from engine.formats.importing.assembly import Plain, Remarks, quoted
from engine.formats.importing.expressions import Expression, compares, comparisons, read_caption
from engine.formats.importing.fields import NOT_READ, READ, REQUIRED, condition_line, field_key, field_settings
from engine.formats.importing.naming import identity
from engine.formats.importing.regions import Listing, Space, TooIntricateError
from engine.formats.importing.words import OTHERWISE, VERDICT
from engine.formats.tables.track_cells import read_join
from engine.messages import say, sentences

_CAUSES = say("It always or never holds, has too many parts, or tests one thing both as a number and as text.")

Arrow = tuple[str, str]  # a row's path, which is empty if it leads to no state, and its condition
Arrows = list[tuple[Plain, list[Arrow]]]  # with the settings of their outcome


def read_cell(cell: str) -> Expression | None:
    """Not a bare word, nor a decider's answer such as `approved = true`, which the requester would get to fill in."""
    expression = read_caption(cell) if compares(cell) or re.search(r"[=＝≠]|\b(?:in|between)\b", cell) else None
    answers = (each for each in comparisons(expression) if each.test in ("eq", "ne")) if expression else ()
    return None if any(VERDICT.occur_in(each.variable) for each in answers) else expression


def is_unread(cell: str) -> bool:
    return not (_is_otherwise(cell) or read_cell(cell) or read_join(cell))


def _is_otherwise(cell: str) -> bool:
    return not cell or OTHERWISE.are(cell)


def add_conditions(settings: Plain, arrows: Arrows, draft: Process | None, remarks: Remarks) -> None:
    """Changes the fields and outcomes. Conditions that overlap or leave a gap stay so, for the checks to find."""
    cells = dict.fromkeys(cell for _, each in arrows for _, cell in each)
    clauses = dict(_clauses(cells, settings.setdefault("fields", {}), draft, remarks))
    for outcome, rows in arrows:
        unread = [cell for _, cell in rows if cell not in clauses and not _is_otherwise(cell)]
        for cell in dict.fromkeys(unread):
            remarks.add(NOT_READ, quoted(cell))
            if f"{cell}\n" not in (before := outcome.get("description") or "") + "\n":
                outcome["description"] = f"{before}\n{condition_line(cell)}".strip()[:MAX_TEXT_LENGTH]
        read = [cell for _, cell in rows if cell in clauses]
        if len({path for path, _ in rows}) == 1 and len(read) == len(rows):
            outcome["when"] = [clause for cell in read for clause in clauses[cell]]
        elif len({path for path, _ in rows}) > 1 and read:
            drafted = {fold(each["to"]): each for each in outcome.get("next", ()) if isinstance(each, dict)}
            outcome["next"] = [
                drafted.get(fold(path), {})
                | {"to": path, "when": clauses.get(cell, []), "otherwise": cell not in clauses}
                for path, cell in dict.fromkeys((path, cell if cell in clauses else "") for path, cell in rows)
                if path
            ]


def _clauses(
    cells: Mapping[str, None], fields: Plain, draft: Process | None, remarks: Remarks
) -> Iterator[tuple[str, list[Plain]]]:
    """Of each cell that can be read. It adds the fields that the draft lacks."""
    expressions = {cell: expression for cell in cells if (expression := read_cell(cell))}
    space, keys = Space(expressions.values()), {}
    known = {identity(n): key for key, field in (draft.fields if draft else {}).items() for n in (field.label, key)}
    tests = {(each.variable, each.test) for expression in expressions.values() for each in comparisons(expression)}
    for name, scale in space.scales.items():
        if identity(name) not in known:
            is_open = any(map(_is_otherwise, cells)) or (name, "ne") in tests
            known[identity(name)] = key = field_key(name, fields)
            fields[key] = field_settings(name, scale, is_open or (isinstance(scale, Listing) and not scale.values[1:]))
            fields[key]["required"] = True
            remarks.add(REQUIRED, quoted(fields[key]["label"]))
        keys[name] = known[identity(name)]
    for cell, expression in expressions.items():
        try:
            clauses = space.clauses(space.where(expression), keys) if space.holds(expression) else []
        except TooIntricateError:
            clauses = []
        if not clauses:
            raise FileError(sentences(say("%(cell)s cannot be a condition.", cell=quoted(cell)), _CAUSES))
        remarks.add(READ, quoted(cell))
        yield cell, clauses
