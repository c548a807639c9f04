"""Values that a query cannot be given as they are: long lists, and numbers that no row can have."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import ARRAY, JSON, Connection, Select, TableValuedAlias, Text, bindparam, func, select

MAX_ID = 2**31 - 1


def as_id(number: int) -> int:
    """0, which is no row's, in place of a number that the database would refuse to look for."""
    return number if 0 < number <= MAX_ID else 0


def as_table(is_sqlite: bool, name: str | None, kind: Any = Text, values: list[Any] | None = None) -> TableValuedAlias:
    """A list as one parameter, because it may have more values than a query may have parameters."""
    if is_sqlite:
        return func.json_each(bindparam(name, values, JSON)).table_valued("value")
    return func.unnest(bindparam(name, values, ARRAY(kind))).table_valued("value").render_derived()


def listed(connection: Connection, values: Sequence[Any], kind: Any) -> Select[Any]:
    return select(as_table(connection.dialect.name == "sqlite", None, kind, list(values)).c.value)
