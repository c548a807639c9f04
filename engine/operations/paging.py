"""Long lists, a page at a time."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from sqlalchemy import Select, func, select
from sqlalchemy.orm import Session

PAGE_SIZE = 50

T = TypeVar("T")


@dataclass(frozen=True)
class Page(Generic[T]):
    items: list[T]
    number: int
    last: int
    total: int


def page_of(session: Session, query: Select[*tuple[Any, ...]], number: int, item: Callable[..., T]) -> Page[T]:
    """`item` is called with each row's columns."""
    total = session.scalars(select(func.count()).select_from(query.order_by(None).subquery())).one()
    last = max(1, -(-total // PAGE_SIZE))
    number = min(max(number, 1), last)
    rows = session.execute(query.offset((number - 1) * PAGE_SIZE).limit(PAGE_SIZE))
    return Page([item(*row) for row in rows], number, last, total)
