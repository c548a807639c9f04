"""Saving by difference: the rows before, the rows after, and only what changed reaches the database."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from sqlalchemy import Table, bindparam
from sqlalchemy.orm import Session

from engine.store.tables import Base

Row = dict[str, Any]


class RowSet:
    def __init__(self, **shared: Any) -> None:
        """`shared` holds the columns that are the same in every row."""
        self._shared = shared
        self.rows: defaultdict[Table, list[Row]] = defaultdict(list)

    def add(self, model: type[Base], **columns: Any) -> None:
        self.rows[Base.metadata.tables[model.__tablename__]].append(self._shared | columns)

    def add_each(self, model: type[Base], column: str, values: Iterable[str], **columns: Any) -> None:
        """A list, as a row for each value."""
        for number, value in enumerate(values):
            self.add(model, alt_sequence=number, **{column: value}, **columns)

    def by_key(self, table: Table) -> dict[tuple[Any, ...], Row]:
        names = table.primary_key.columns.keys()
        return {tuple(row[name] for name in names): row for row in self.rows[table]}


def save_difference(session: Session, before: RowSet, after: RowSet) -> None:
    connection = session.connection()
    touched = [table for table in Base.metadata.sorted_tables if table in before.rows or table in after.rows]
    deletions = []
    for table in touched:
        old, new = before.by_key(table), after.by_key(table)
        names = [f"old_{column.name}" for column in table.primary_key]
        is_the_row = [column == bindparam(name) for column, name in zip(table.primary_key, names, strict=True)]
        named = {key: dict(zip(names, key, strict=True)) for key in old}
        if added := [row for key, row in new.items() if key not in old]:
            connection.execute(table.insert(), added)
        # Compared as text, because the order within settings counts and dicts ignore it.
        if changed := [row | named[key] for key, row in new.items() if key in old and repr(old[key]) != repr(row)]:
            connection.execute(table.update().where(*is_the_row), changed)
        if gone := [named[key] for key in old if key not in new]:
            deletions.append((table.delete().where(*is_the_row), gone))
    for statement, rows in reversed(deletions):
        connection.execute(statement, rows)
