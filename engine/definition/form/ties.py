"""Which other fields a field's settings read directly. A table reads whatever its columns do."""

from collections.abc import Callable, Iterable, Mapping

from engine.definition.conditions import fields_read
from engine.definition.fields import Field
from engine.definition.reaching import reached_from


def operands_of(field: Field) -> set[str]:
    calculations = filter(None, (each.computed for each in (field, *field.columns.values())))
    return {part.field for each in calculations for part in each.reads} - {field.key}


def bounds_of(field: Field) -> set[str]:
    bounds = (bound for each in (field, *field.columns.values()) for bound in (each.min_from, each.max_from))
    return {bound.value for bound in bounds if bound and bound.source == "field"}


def changers_of(field: Field) -> set[str]:
    """Those whose change can change its value."""
    return operands_of(field) | fields_read(field.shown_when)


def ties_of(field: Field) -> set[str]:
    """Those too whose change can put it out of range, or make it required."""
    return changers_of(field) | bounds_of(field) | fields_read(field.required_when or ())


def bearing_on(fields: Mapping[str, Field], *keys: str) -> list[str]:
    """These, and all that they are tied to in any number of steps."""
    return with_all(fields, keys, ties_of)


def with_all(fields: Mapping[str, Field], keys: Iterable[str], read_by: Callable[[Field], set[str]]) -> list[str]:
    """These, and the fields that they read in any number of steps."""
    return list(reached_from(keys, lambda key: sorted(read_by(fields[key]) & fields.keys())))
