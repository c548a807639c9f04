"""Statements that every decision runs.

On SQLite, SQLAlchemy's own work around such a statement costs several times what the statement does. So these are
compiled by SQLAlchemy once, with its types, and then handed straight to the driver.
"""

import sqlite3
from collections.abc import Callable, Iterable, Mapping, Sequence
from operator import itemgetter
from typing import Any

from sqlalchemy import Connection, Delete, Dialect, Insert, Select, Update
from sqlalchemy.exc import DBAPIError

Values = Mapping[str, Any]
Statement = Select[*tuple[Any, ...]] | Insert | Update | Delete
_Converters = list[tuple[int, Callable[[Any], Any]]]


def _converted(values: Iterable[Any], converters: _Converters) -> list[Any]:
    row = list(values)
    for index, convert in converters:
        if row[index] is not None:
            row[index] = convert(row[index])
    return row


class _Compiled:
    def __init__(self, statement: Statement, names: Sequence[str], dialect: Dialect) -> None:
        compiled: Any = statement.compile(dialect=dialect, column_keys=list(names))
        binds = [compiled.binds[name] for name in compiled.positiontup]
        self.sql = str(compiled)
        self.constants = {name: compiled.params[name] for name in compiled.positiontup if name not in names}
        self.pick = itemgetter(*compiled.positiontup)
        writers = (bind.type.dialect_impl(dialect).bind_processor(dialect) for bind in binds)
        self.writers: _Converters = [(index, writer) for index, writer in enumerate(writers) if writer]
        columns = statement.selected_columns if isinstance(statement, Select) else ()
        readers = (column.type.dialect_impl(dialect).result_processor(dialect, None) for column in columns)
        self.readers: _Converters = [(index, reader) for index, reader in enumerate(readers) if reader]


class Prepared:
    """The statement has at least two parameters, and none that expands into a list."""

    def __init__(self, statement: Statement) -> None:
        self._statement = statement
        self._compiled: dict[tuple[str, ...], _Compiled] = {}

    def run(self, connection: Connection, *each: Values) -> Sequence[Any]:
        """Once for each set of values, which all have the same names. Gives the rows of a query."""
        driver = connection.connection.dbapi_connection
        if not isinstance(driver, sqlite3.Connection):
            result = connection.execute(self._statement, each, execution_options={"keeps_plan": True})
            return result.all() if isinstance(self._statement, Select) else ()
        names = tuple(each[0])
        compiled = self._compiled.get(names)
        if compiled is None:
            compiled = self._compiled[names] = _Compiled(self._statement, names, connection.dialect)
        rows: list[Any] = []
        for values in each:
            picked = compiled.pick({**compiled.constants, **values} if compiled.constants else values)
            rows = on_sqlite(driver, compiled.sql, _converted(picked, compiled.writers) if compiled.writers else picked)
        return [_converted(row, compiled.readers) for row in rows] if rows else rows


def on_sqlite(driver: Any, sql: str, parameters: Sequence[Any] = ()) -> list[Any]:
    """It fails with the error that SQLAlchemy would have raised."""
    try:
        rows: list[Any] = driver.execute(sql, parameters).fetchall()
    except sqlite3.Error as error:
        raise DBAPIError.instance(sql, None, error, sqlite3.Error) from error
    return rows
