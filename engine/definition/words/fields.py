"""A field's calculation, range and conditions in plain words."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from engine.definition.compiled import Process
from engine.definition.conditions import Condition
from engine.definition.fields import Field, field_holding
from engine.definition.form.calculations import Calculation
from engine.definition.form.operands import Operand, Part
from engine.definition.words.parts import condition_words, field_label
from engine.messages import list_of, say, say_count

_OF_MANY: dict[str, Callable[[str], str]] = {
    "sum": lambda of: say("the sum of %(operands)s", operands=of),
    "product": lambda of: say("the product of %(operands)s", operands=of),
    "largest": lambda of: say("the largest of %(operands)s", operands=of),
    "smallest": lambda of: say("the smallest of %(operands)s", operands=of),
    "count": lambda of: say("the number of entries in %(operands)s", operands=of),
}
_OF_TWO: dict[str, Callable[[str, str], str]] = {
    "difference": lambda a, b: say("%(a)s less %(b)s", a=a, b=b),
    "quotient": lambda a, b: say("%(a)s divided by %(b)s", a=a, b=b),
    "days_after": lambda a, b: say("%(b)s days after %(a)s", a=a, b=b),
    "days": lambda a, b: say("the days from %(a)s to %(b)s", a=a, b=b),
    "working_days": lambda a, b: say("the working days from %(a)s to %(b)s", a=a, b=b),
}
_OF_THE_RUN = {"started": say("the day the request started"), "today": say("today"), "requester": say("the requester")}


def part_label(process: Process, part: Part) -> str:
    label, table = field_label(process, part.field), process.fields.get(part.field)
    if part.column is None:
        return label
    column = table.columns.get(part.column) if table else None
    return say("%(column)s in %(table)s", column=column.label if column else part.column, table=label)


def operand_words(process: Process, operand: Operand, table: Field | None = None) -> str:
    """`table` is the one in whose column it stands."""
    if operand.source == "constant":
        return field_holding(operand.value).in_words(operand.value)
    if table and operand.source == "column":
        return table.columns[operand.value].label
    return _OF_THE_RUN.get(operand.source) or field_label(process, operand.value)


def row_condition_words(process: Process, condition: Condition, table: Field | None) -> str:
    """Without a table it tests fields."""
    return condition_words(replace(process, fields=table.columns) if table else process, condition)


def calculation_words(process: Process, calculation: Calculation, table: Field | None = None) -> str:
    """A noun phrase. Empty for one that has no shape."""
    kind, over = calculation.kind, calculation.over
    operands = [operand_words(process, each, table) for each in calculation.operands]
    if kind in _OF_MANY:
        words = _OF_MANY[kind](part_label(process, over) if over else list_of(operands))
        if not (over and calculation.where):
            return words
        where = row_condition_words(process, calculation.where, process.fields.get(over.field))
        return say("%(calculation)s, in rows where %(condition)s", calculation=words, condition=where)
    if kind == "lookup":
        cases = (
            say("%(value)s for %(choice)s", value=operand_words(process, operand, table), choice=choice)
            for choice, operand in calculation.values
        )
        return say("%(cases)s, by %(field)s", cases=list_of(cases), field=operands[0])
    return _OF_TWO[kind](*operands) if kind and len(operands) == 2 else ""


def about_field(process: Process, field: Field, table: Field | None = None) -> Iterator[str]:
    """Sentences for those who fill it in."""
    if field.shown_when:
        yield say("Only if %(condition)s.", condition=condition_words(process, field.shown_when))
    if field.computed:
        words = calculation_words(process, field.computed, table)
        yield say("Calculated as %(calculation)s.", calculation=words) if words else say("Calculated.")
    elif field.required_when:
        yield say("Required if %(condition)s.", condition=row_condition_words(process, field.required_when, table))
    elif field.required_when is not None:
        yield say("Required.")
    else:
        yield say("Optional.") if field.at_start else say("Filled in later.")
    if field.choices:
        any_of = say("Any of %(choices)s.", choices=list_of(field.choices))
        yield any_of if field.holds_several else say("One of %(choices)s.", choices=list_of(field.choices, "or"))
    elif field.holds_several:
        yield say("One or more people.")
    if field.unit:
        yield say("In %(unit)s.", unit=field.unit)
    if field.decimals is not None:
        few = say_count("With %(count)s decimal.", "With %(count)s decimals.", field.decimals)
        yield few if field.decimals else say("A whole number.")
    yield from _about_range(process, field, table)
    if field.default and not field.holds_rows:
        given = field.default.value
        written = field.given_words(", ".join(map(str, given)) if isinstance(given, tuple) else str(given))
        is_written = field.default.source == "constant"
        yield say(
            "By default %(value)s.", value=written if is_written else operand_words(process, field.default, table)
        )


def _about_range(process: Process, field: Field, table: Field | None) -> Iterator[str]:
    def words(fixed: object, moving: Operand | None) -> str:
        if moving or fixed is None:
            return operand_words(process, moving, table) if moving else ""
        if field.is_ordered:
            return field.as_text(fixed)
        rows = say_count("%(count)s row", "%(count)s rows", count := int(str(fixed)))
        return rows if field.holds_rows else say_count("%(count)s entry", "%(count)s entries", count)

    if least := words(field.min, field.min_from):
        yield say("From %(least)s.", least=least)
    if most := words(field.max, field.max_from):
        yield say("Up to %(most)s.", most=most)
