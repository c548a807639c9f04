"""What is wrong with a field's settings, and those of its columns."""

from collections.abc import Iterator
from typing import Any

from engine.definition.compiled import Process
from engine.definition.conditions import Condition, fields_read, tests_in
from engine.definition.fields import Field
from engine.definition.fields.base import Problems
from engine.definition.form.linking import bound_named
from engine.definition.form.operands import Part, Scope
from engine.definition.keys import KeyMap
from engine.definition.spec.process import ColumnSpec
from engine.definition.words.fields import part_label
from engine.messages import list_of, say, sentences


def field_problems(process: Process, field: Field, place: str) -> Problems:
    spec = process.spec.fields[field.key]
    if spec.required and not spec.at_start and not spec.computed:
        problem = say("%(place)s is required, but cannot be given at the start.", place=place)
        yield problem, say("Make it optional, and let an outcome require it.")
    yield from _of_any(field, spec, Scope(process.fields), place)
    yield from untestable(field.shown_when, process.fields, place)
    for key, column in field.columns.items():
        within = say("Column %(column)s of %(table)s", column=column.label, table=field.label)
        yield from _of_any(column, spec.columns[key], Scope(process.fields, field), within)
    for circle in (circle for circle in process.form.circles if circle[0].field == field.key):
        labels = [part_label(process, part) for part in circle]
        problem = say("%(fields)s depend on each other in a circle.", fields=list_of(labels))
        yield (
            problem if len(labels) > 1 else say("%(field)s depends on itself.", field=labels[0]),
            say("Change a calculation, or the condition under which a field is shown."),
        )


def unknown_columns(process: Process) -> Iterator[tuple[Field, Field, str]]:
    """Each field that names a column which a table lacks, with that table and the name."""
    for field in process.fields.values():
        for each in (field, *field.columns.values()):
            tested = fields_read(each.required_when or ()) if each is not field else ()
            named = [Part(field.key, key) for key in sorted(tested)]
            if each.computed and (over := each.computed.over):
                named += [over, *(Part(over.field, key) for key in sorted(fields_read(each.computed.where)))]
            for key, column in named:
                table = process.fields.get(key)
                if table and table.holds_rows and column and column not in table.columns:
                    yield field, table, column


def _of_any(field: Field, spec: ColumnSpec, scope: Scope, place: str) -> Problems:
    yield from _stray_settings(field, spec, place)
    yield from field.problems(spec, place)
    yield from untestable(field.required_when or (), scope.table.columns if scope.table else scope.fields, place)
    for bound in (spec.min, spec.max) if "min" in field.settings else ():
        named = bound_named(bound, field, scope)
        if named and named.source != "requester" and (other := scope.holder(named)):
            if not field.is_ordered or other.holds is not field.holds:
                problem = say("%(place)s cannot have %(other)s as a bound.", place=place, other=other.label)
                yield problem, say("Bound a number by a number field, and a date by a date field.")
            elif other is field:
                yield say("%(place)s has itself as a bound.", place=place), say("Choose another field.")
    if field.default and field.default.source == "constant":
        yield from _unfit_default(field, field.default.value, place)
    if field.computed:
        if field.computed.fault:
            problem = say("%(place)s has a calculation that cannot be made.", place=place)
            yield sentences(problem, field.computed.fault), say("Change the calculation.")
        if field.computed.over and (table := scope.fields.get(field.computed.over.field)):
            yield from untestable(field.computed.where, table.columns, place)
        if spec.required:
            yield say("%(place)s is calculated, so it cannot be required.", place=place), say("Make it optional.")
        if spec.default is not None:
            yield say("%(place)s is calculated, so it takes no default.", place=place), say("Clear the default.")


def _stray_settings(field: Field, spec: ColumnSpec, place: str) -> Problems:
    own = {name for name, value in vars(spec).items() if value or (name == "decimals" and value is not None)}
    stray = own.difference(field.settings)
    if stray & {"min", "max"}:
        problem = say("%(place)s has a range, which a field of its type cannot have.", place=place)
        yield problem, say("Clear the range, or change the type.")
    if "choices" in stray:
        problem = say("%(place)s has choices, but is not a choice field.", place=place)
        yield problem, say("Clear the choices, or change the type.")
    if "url" in stray:
        problem = say("%(place)s has an address, but is not a link field.", place=place)
        yield problem, say("Clear the address, or change the type.")
    if stray & {"unit", "decimals"}:
        problem = say("%(place)s has a unit or decimals, but is not a number field.", place=place)
        yield problem, say("Clear them, or change the type.")
    if "multiple" in stray:
        problem = say("%(place)s takes several values, which only a choice or a person field can.", place=place)
        yield problem, say("Let it take one, or change the type.")
    if "columns" in stray:
        problem = say("%(place)s has columns, but is not a table.", place=place)
        yield problem, say("Remove the columns, or change the type.")


def _unfit_default(field: Field, given: object, place: str) -> Problems:
    try:
        value: Any = field.read(given)
        if field.files_in(value):
            raise ValueError(say("Only a person can attach files."))
        for row in value if field.holds_rows and value else ():
            for key, cell in row.items():
                if field.columns[key].computed:
                    raise ValueError(say("%(field)s is calculated. Leave it out.", field=field.columns[key].label))
                field.columns[key].check(cell)
    except ValueError as error:
        problem = say("%(place)s has a default that does not fit.", place=place)
        yield sentences(problem, str(error)), say("Change the default.")


def untestable(condition: Condition, known: KeyMap[Field], place: str) -> Problems:
    """A name that is unknown has a finding of its own."""
    for test in tests_in(condition):
        if test.fault and (not isinstance(test.subject, str) or test.subject in known):
            problem = say("%(place)s has a condition that cannot be tested.", place=place)
            yield sentences(problem, test.fault), say("Change that test.")


def asking_for_computed(process: Process, keys: tuple[str, ...], place: str) -> Problems:
    """For the fields that a state or an outcome lets people change, or requires."""
    for field in filter(None, map(process.fields.find, keys)):
        if field.computed:
            problem = say("%(place)s asks for %(field)s, which is calculated.", place=place, field=field.label)
            yield problem, say("Ask for the fields that it is calculated from.")
