"""A process's fields as a whole: which of them follow others, and in what order."""

from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from engine.definition.conditions import fields_read
from engine.definition.fields import Field
from engine.definition.form.operands import Operand, Part
from engine.definition.form.ties import bounds_of
from engine.definition.keys import KeyMap
from engine.definition.reaching import reached_from


class Form(NamedTuple):
    """Where no field depends on another there is no order and no follower, and a step pays nothing."""

    order: tuple[Part, ...]  # what is computed or may not be shown, each after all that it reads
    reads: dict[Part, frozenset[Part]]  # directly, for each of those
    circles: tuple[tuple[Part, ...], ...]
    followers: tuple[str, ...]  # those that a command can change, put out of range or make required, ungiven
    tied: frozenset[str]  # those, and the fields that they follow
    reads_start: bool


def compile_form(fields: KeyMap[Field]) -> Form:
    reads = dict(_dependences(fields))
    order, circles = _in_order(reads)
    calculations = (each.computed for _, each in parts_of(fields) if each.computed)
    followers = tuple(key for key, field in fields.items() if any(map(_follows, (field, *field.columns.values()))))
    limiting = (bounds_of(field) | fields_read(field.required_when or ()) for field in fields.values())
    return Form(
        order,
        reads,
        circles,
        followers,
        frozenset(followers).union((part.field for read in reads.values() for part in read), *limiting),
        any(Operand("started") in each.all_operands for each in calculations),
    )


def parts_of(fields: KeyMap[Field]) -> Iterator[tuple[Part, Field]]:
    for key, field in fields.items():
        yield Part(key), field
        yield from ((Part(key, name), column) for name, column in field.columns.items())


def sources_of(form: Form, key: str) -> set[str]:
    """The fields whose change can change this one, itself among them."""
    own = [Part(key), *(part for part in form.reads if part.field == key and part.column)]
    return {part.field for part in reached_from(own, lambda part: form.reads.get(part, ()))}


def _follows(field: Field) -> bool:
    return bool(field.computed or field.shown_when or field.required_when or field.min_from or field.max_from)


def _dependences(fields: KeyMap[Field]) -> Iterator[tuple[Part, frozenset[Part]]]:
    """Columns are apart, so that one may read the total of another."""
    for part, field in parts_of(fields):
        if field.computed or field.shown_when:
            read = {*map(Part, fields_read(field.shown_when)), *(field.computed.reads if field.computed else ())}
            # A column has no cells while its table is not shown.
            yield part, frozenset(read | {Part(each.field) for each in (part, *read) if each.column})


def _in_order(reads: dict[Part, frozenset[Part]]) -> tuple[tuple[Part, ...], tuple[tuple[Part, ...], ...]]:
    graph = {part: sorted((each for each in read if each in reads), key=str) for part, read in reads.items()}
    circles: list[tuple[Part, ...]] = []
    while True:
        try:
            return tuple(TopologicalSorter(graph).static_order()), tuple(circles)
        except CycleError as error:
            circles.append(circle := tuple(reversed(error.args[1][1:])))
            graph.update({part: [] for part in circle})
