"""Finding rows by words in their texts. Neither database folds accents as we do, so the comparing is done here."""

from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from sqlalchemy import Select
from sqlalchemy.orm import InstrumentedAttribute, Session

from engine.definition.keys import fold_for_search
from engine.messages import worded
from engine.operations.inputs import storable
from engine.operations.paging import PAGE_SIZE, Page, page_among, page_of

T = TypeVar("T")
Query = Select[*tuple[Any, ...]]


def rows_matching(session: Session, query: Query, text: str) -> Iterator[Any]:
    """Those that hold every word. The query gives an id, and then the texts."""
    words = fold_for_search(storable(text)).split()
    for row in session.connection().execute(query).all():
        held = fold_for_search(" ".join(map(worded, filter(None, row[1:]))))
        if all(word in held for word in words):
            yield row


def page_matching(
    session: Session,
    query: Query,
    searched: tuple[InstrumentedAttribute[Any], ...],
    text: str,
    number: int,
    item: Callable[..., T],
) -> Page[T]:
    """As `page_of`, narrowed by the text. `searched` is the id's column, and then those of the texts."""
    if not text.strip():
        return page_of(session, query, number, item)
    ids = [row[0] for row in rows_matching(session, query.with_only_columns(*searched), text)]

    def items_from(start: int) -> list[T]:
        return [item(*row) for row in session.execute(query.where(searched[0].in_(ids[start : start + PAGE_SIZE])))]

    return page_among(len(ids), PAGE_SIZE, number, items_from)
