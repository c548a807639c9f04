"""A form as it is being typed, by the code that will judge it when it is sent."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import datetime
from itertools import chain
from typing import Any, NamedTuple

from engine.definition.compiled import Process
from engine.definition.fields import Field, FieldValue
from engine.definition.keys import fold
from engine.run.commands import Changes
from engine.run.form.filling import Filling
from engine.run.form.working_out import is_cell_required, is_required, is_shown
from engine.run.handlers.editing import editable_alone
from engine.run.handlers.starting import asked_at_start
from engine.run.refusal import Refusal
from engine.run.request import Data, Request
from engine.run.seats.people import People
from engine.run.situation import Situation
from engine.run.view.hiding import hidden_fields


class LiveField(NamedTuple):
    """A field or a cell. `problem` is what the step would say of it, so one that is not shown must not be sent."""

    value: FieldValue | None
    shown: bool
    required: bool
    editable: bool
    problem: Refusal | None
    # A table's cells by column, under the place where each row was typed, from 0. A row without a value has none.
    rows: Mapping[int, Mapping[str, "LiveField"]] = {}


def before_start(process: Process, person: str, people: People, now: datetime) -> Situation:
    return Situation(process, Request(person, "", ""), people, now)


def live_form(situation: Situation, person: str, typed: Changes, also: Iterable[str] = ()) -> dict[str, LiveField]:
    """Every field that the person may see or gives at the start. `also` are those that some outcome opens."""
    has_started = bool(situation.request.state)
    editable = (editable_alone(situation, person) if has_started else asked_at_start(situation.process)).union(also)
    filling = Filling(situation, typed, editable)
    data, problems = filling.data, dict[tuple[str | None, object], Refusal]()
    for refusal in chain(filling.faults(), filling.blanks()):
        problems.setdefault((refusal.about, refusal.cell), refusal)

    def cell(table: Field, column: Field, place: int, row: Any) -> LiveField:
        required = is_cell_required(situation, table, column, row)
        may_edit = table.key in editable and not column.computed
        return LiveField(row.get(column.key), True, required, may_edit, problems.get((table.key, (place, column.key))))

    def whole(field: Field) -> LiveField:
        key, shown, required = field.key, is_shown(situation, field, data), is_required(situation, field, data)
        may_edit = key in editable and not field.computed
        rows: Any = data.get(key, ()) if field.holds_rows else ()
        cells = {
            place: {name: cell(field, column, place, row) for name, column in field.columns.items()}
            for place, row in zip(filling.places.get(key, range(len(rows))), rows, strict=False)
        }
        return LiveField(data.get(key), shown, required, may_edit, problems.get((key, None)), cells)

    hidden = hidden_fields(situation, person) if has_started else _hidden_at_start(situation, person, data)
    return {key: whole(field) for key, field in situation.process.fields.items() if fold(key) not in hidden}


def _hidden_at_start(situation: Situation, person: str, data: Data) -> frozenset[str]:
    """Nobody stands in for another before there is a request."""
    request, people = replace(situation.request, data=data), situation.people
    people = replace(people, absences=()) if people.stood_in_for(person, situation.now) else people
    hidden = hidden_fields(Situation(situation.process, request, people, situation.now), person)
    return hidden.difference(map(fold, asked_at_start(situation.process)))
