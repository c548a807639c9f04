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


def page_among(total: int, size: int, number: int, items_from: Callable[[int], list[T]]) -> Page[T]:
    """The nearest page that there is. `items_from` is given how many come before it."""
    last = max(1, -(-total // size))
    number = min(max(number, 1), last)
    return Page(items_from((number - 1) * size), number, last, total)


def page_of(session: Session, query: Select[*tuple[Any, ...]], number: int, item: Callable[..., T]) -> Page[T]:
    """`item` is called with each row's columns."""
    total = session.scalars(select(func.count()).select_from(query.order_by(None).subquery())).one()

    def items_from(start: int) -> list[T]:
        return [item(*row) for row in session.execute(query.offset(start).limit(PAGE_SIZE))]

    return page_among(total, PAGE_SIZE, number, items_from)
