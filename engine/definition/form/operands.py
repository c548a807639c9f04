"""Where a calculation, a bound or a default gets a value from."""

from decimal import Decimal
from typing import Any, Literal, NamedTuple

from engine.definition.fields import PLAIN_FIELDS, Field
from engine.definition.fields.date import TODAY, DateField
from engine.definition.keys import KeyMap, fold
from engine.definition.spec.calculation import NUMBER, STARTED


class Operand(NamedTuple):
    """`value` is a constant, or the key of a field or of a column in the same row. That need not exist."""

    source: Literal["constant", "field", "column", "started", "today", "requester"]
    value: Any = None


class Part(NamedTuple):
    """A field, or one column of a table."""

    field: str
    column: str | None = None


class Scope(NamedTuple):
    """What names mean in a field's settings, or with a `table` in those of one of its columns."""

    fields: KeyMap[Field]
    table: Field | None = None

    def named(self, key: str) -> Operand:
        if self.table and (column := self.table.columns.spelling(key)):
            return Operand("column", column)
        return Operand("field", self.fields.respell(key))

    def operand(self, text: str) -> Operand:
        if NUMBER.fullmatch(text):
            return Operand("constant", Decimal(text))
        named = self.named(text)
        return Operand("started") if fold(text) == STARTED and self.holder(named) is None else named

    def word(self, given: object, field: Field) -> Operand | None:
        """What `today` or `requester` means, if this is one that the field takes. Another field of that key wins."""
        word = fold(given.strip()) if isinstance(given, str) else ""
        if word not in field.words_for_now:
            return None
        if word != TODAY:
            return Operand("requester")
        holder = self.holder(named := self.named(word))
        return named if holder and holder.key != field.key else Operand("today")

    def holder(self, operand: Operand) -> Field | None:
        """What to ask about an operand's type. None if it names what does not exist."""
        match operand.source:
            case "field":
                return self.fields.get(operand.value)
            case "column":
                return self.table and self.table.columns[operand.value]
            case "started" | "today":
                return DateField()
        return PLAIN_FIELDS.get(type(operand.value))

    def part(self, operand: Operand) -> Part | None:
        if self.table and operand.source == "column":
            return Part(self.table.key, operand.value)
        return Part(operand.value) if operand.source == "field" else None
