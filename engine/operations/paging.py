"""Long lists, a page at a time."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from sqlalchemy import Select
from sqlalchemy.orm import Session

PAGE_SIZE = 50
_LAST_PAGE = 1_000_000

T = TypeVar("T")


@dataclass(frozen=True)
class Page(Generic[T]):
    items: list[T]
    number: int
    has_more: bool


def page_of(session: Session, query: Select[*tuple[Any, ...]], number: int, item: Callable[..., T]) -> Page[T]:
    """`item` is called with each row's columns."""
    number = min(max(number, 1), _LAST_PAGE)
    rows = session.execute(query.offset((number - 1) * PAGE_SIZE).limit(PAGE_SIZE + 1)).all()
    return Page([item(*row) for row in rows[:PAGE_SIZE]], number, len(rows) > PAGE_SIZE)
