"""Filling a group's grid from cells that were copied in a spreadsheet."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from engine.definition.design import Design
from engine.definition.keys import KeyMap, fold
from engine.definition.matrix import Matrix
from engine.definition.spec.places import Place
from engine.definition.spec.settings import MAX_LABEL_LENGTH, check_text
from engine.definition.targets.cells import spelled
from engine.formats.errors import FileError, Problem
from engine.formats.tables.member_grid import GridRow, read_grid
from engine.formats.tables.people import split_list
from engine.messages import joined, list_of, say, say_count, sentences
from engine.operations.access import Actor, process_to_edit
from engine.operations.designs.designing import Designing, designing
from engine.operations.errors import Invalid
from engine.operations.inputs import checking
from engine.operations.people.groups.placing import Holder, Placed, Placing
from engine.operations.people.members import matrix_in
from engine.operations.people.teams.naming import folded_name, team_in
from engine.operations.requests.reseating import changing_people
from engine.operations.site import Site
from engine.store.tables.drafts import ProcessRow
from engine.store.tables.people import Account, Team

_PROBLEMS_SHOWN = 10


class Pasted(NamedTuple):
    added: int
    removed: int
    new_choices: int


def paste_members(
    site: Site, actor: Actor, key: str, group: str, text: str, *, replace: bool = False, add_choices: bool = False
) -> Pasted:
    """All or nothing. With `replace`, whoever else was in the pasted cells leaves them.

    With `add_choices`, the values that are not choices yet are added to the draft's fields.
    """
    with designing(site, actor) as work, changing_people(site, work.session, actor):
        row = process_to_edit(work.session, actor, key)
        matrix = matrix_in(site, work.session, row, group, "group")
        if not matrix.fields:
            raise Invalid(say("The group %(group)s has the same members for every request.", group=matrix.label))
        try:
            rows = read_grid(text, matrix)
        except FileError as error:
            raise _refusal(error.problems) from None
        unknown = _unknown_values(matrix, rows)
        if unknown and not add_choices:
            raise _not_choices(matrix, unknown)
        wanted = _placed(work.session, matrix, rows)
        if unknown:
            matrix = Matrix(_with_choices(work, row, unknown).process, matrix.key)
        placing, cells = Placing(work.session, actor, row, matrix), {matrix.cell(each.values) for each in rows}
        removed = placing.remove(each for each in placing.held if replace and each.cell in cells and each not in wanted)
        return Pasted(len(placing.add(wanted)), len(removed), sum(map(len, unknown.values())))


def _refusal(problems: Sequence[Problem]) -> Invalid:
    lines = [problem.of_a_row for problem in problems[:_PROBLEMS_SHOWN]]
    more = len(problems) - len(lines)
    rest = say_count("And %(count)s more.", "And %(count)s more.", more) if more else None
    return Invalid(joined("\n", [say("Nothing was changed."), *lines, rest]), "cells")


def _unknown_values(matrix: Matrix, rows: list[GridRow]) -> dict[str, list[str]]:
    unknown: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for row in rows:
        for key, value in zip(matrix.fields, row.values, strict=True):
            if value and matrix.choice(key, value) is None:
                unknown[key].setdefault(spelled(value), value)
    return {key: list(values.values()) for key, values in unknown.items()}


def _not_choices(matrix: Matrix, unknown: dict[str, list[str]]) -> Invalid:
    problems = (
        say(
            "These are not choices of %(field)s: %(values)s.",
            field=matrix.fields[key].label,
            values=list_of((value[:60] for value in values), most=5),
        )
        for key, values in unknown.items()
    )
    return _refusal([Problem(None, sentences(*problems, say("Correct them, or have them added as choices.")))])


def _with_choices(work: Designing, row: ProcessRow, new: dict[str, list[str]]) -> Design:
    before = work.editable_draft(row)
    fields = before.spec.fields
    with checking("cells"):
        grown = {
            key: fields[key].model_copy(
                update={"choices": (*fields[key].choices, *(check_text(value, MAX_LABEL_LENGTH) for value in values))}
            )
            for key, values in new.items()
        }
    after = before.spec.model_copy(update={"fields": KeyMap({**fields, **grown})})
    labels = list_of(before.process.fields[key].label for key in new)
    work.edit(
        row, before, after, say("Added pasted choices to %(fields)s", fields=labels), Place("field", next(iter(new)))
    )
    return Design(row.key, after, before.library, before.pieces)


def _placed(session: Session, matrix: Matrix, rows: list[GridRow]) -> dict[Placed, None]:
    directory, placed, problems = _Directory(session), dict[Placed, None](), dict[str, int]()
    for row in rows:
        for text in row.members:
            try:
                placed |= {Placed(matrix.cell(row.values), holder): None for holder in directory.find(text)}
            except Invalid as error:
                problems.setdefault(str(error), row.line)
    if problems:
        raise _refusal([Problem(line, message) for message, line in problems.items()])
    return placed


class _Directory:
    """Everyone by what a spreadsheet may call them. A user name is nobody else's."""

    def __init__(self, session: Session) -> None:
        teams = session.execute(select(Team.folded_name, Team.name, Team.id))
        self._teams = {folded: Holder(True, name, id_) for folded, name, id_ in teams}
        self._users: dict[str, tuple[Holder, bool]] = {}
        self._others: defaultdict[str, set[Holder]] = defaultdict(set)
        columns = select(Account.id, Account.name, Account.active, Account.email, Account.display_name)
        for id_, name, active, *aliases in session.connection().execute(columns):
            self._users[fold(name)] = (holder := Holder(False, name, id_)), active
            for alias in filter(None, aliases) if active else ():
                self._others[fold(alias)].add(holder)

    def find(self, text: str) -> Iterable[Holder]:
        """Commas part names, unless all of it is one full name."""
        parts = [text] if folded_name(text) in self._others else split_list(text)
        return map(self._one, parts)

    def _one(self, text: str) -> Holder:
        folded, named = folded_name(text), {"name": text[:60]}
        if (team := team_in(text)) is not None:
            if folded_name(team) not in self._teams:
                raise Invalid(say("There is no team %(name)s.", name=team[:60]))
            return self._teams[folded_name(team)]
        if folded in self._users:
            holder, active = self._users[folded]
            if not active:
                raise Invalid(say("%(name)s is deactivated. A site admin can reactivate them.", **named))
            return holder
        match [*self._others.get(folded, ()), *filter(None, [self._teams.get(folded)])]:
            case [holder]:
                return holder
            case []:
                raise Invalid(say("No active user or team is called “%(name)s”.", **named))
            case several:
                which = list_of(sorted(map(str, several)), "or", most=5)
                raise Invalid(say("“%(name)s” could be %(people)s. Write which.", people=which, **named))
