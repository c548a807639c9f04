"""The values that are made of other values. Each has a class of its own, since a plain tuple holds files."""

from datetime import date
from decimal import Decimal


class Several(tuple[str, ...]):
    """Choices or people, in order and without repeats. Never empty."""

    __slots__ = ()


class Row(dict[str, "FieldValue"]):
    """A table's cells by column. Blanks are absent. It must not change once it is in a table."""

    __slots__ = ()

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))


class Rows(tuple[Row, ...]):
    """A table's value. Never empty."""

    __slots__ = ()


FieldValue = str | Decimal | date | bool | tuple[str, ...] | Rows
