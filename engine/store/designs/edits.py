"""Edits that can be undone: those of one draft, or one person's in the library."""

from typing import Any, Generic, NamedTuple, TypeVar

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from engine.store.tables.drafts import Edit

UNDO_DEPTH = 100

E = TypeVar("E", bound=Edit)


class Reversible(NamedTuple):
    id: int
    summary: str
    is_own: bool


class Edits(Generic[E]):
    def __init__(self, session: Session, table: type[E], **scope: int | None) -> None:
        self._session, self._table, self._scope = session, table, scope

    def add(self, **columns: Any) -> int:
        """What was undone can no longer be redone, and the oldest edits are forgotten. Gives its id."""
        table = self._table
        kept = select(table.id).filter_by(**self._scope, undone=False).order_by(table.id.desc()).limit(UNDO_DEPTH - 1)
        self._session.execute(delete(table).filter_by(**self._scope).where(table.id.not_in(kept)))
        self._session.add(edit := table(**self._scope, **columns))
        self._session.flush()
        return edit.id

    def next(self, redo: bool) -> E | None:
        """The edit that undo would take back, or that redo would make again."""
        edits = select(self._table).filter_by(**self._scope, undone=redo)
        return self._session.scalar(edits.order_by(self._table.id if redo else self._table.id.desc()).limit(1))

    def reversible(self, user_id: int | None) -> tuple[Reversible | None, Reversible | None]:
        """By undo, and by redo."""
        undo, redo = (
            Reversible(edit.id, edit.summary, edit.user_id == user_id) if edit else None
            for edit in (self.next(redo=False), self.next(redo=True))
        )
        return undo, redo
