"""Finding candidates by their terms, newest first, at a cost that does not grow with the number of requests."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from typing import Any, NamedTuple

from sqlalchemy import (
    ARRAY,
    ColumnElement,
    CompoundSelect,
    Connection,
    Integer,
    Select,
    Text,
    any_,
    bindparam,
    cast,
    exists,
    func,
    literal_column,
    or_,
    select,
    true,
    tuple_,
    union,
)
from sqlalchemy.dialects.postgresql import JSONB
from sqlalchemy.orm import aliased

from engine.store.database.parameters import MAX_ID, as_table
from engine.store.requests.loading import STAMPED_ROWS
from engine.store.requests.selection import EVERY_REQUEST, Selection, selection_tests
from engine.store.requests.stuck import suspects
from engine.store.requests.words import Word, ids_with
from engine.store.tables.requests import RequestRow, RequestTerm

# A condition that fewer requests meet than this leads the search. Otherwise the viewer's terms do.
FEW = 2_000

_EQUALS = ("process_id", "state", "status")


class MaybeStuck(NamedTuple):
    now: datetime
    touched: Sequence[str]  # terms of the requests that a change of people may have left stuck


class _WordShape(NamedTuple):
    texts: int
    has_people: bool
    has_id: bool


@dataclass(frozen=True)
class Wanted:
    """Requests that have one of `any_of`, one of each list in `each_of`, and all the rest."""

    any_of: Sequence[str]
    each_of: Sequence[Sequence[str]] = ()
    process_id: int | None = None
    state: str | None = None
    status: str | None = None
    due_before: datetime | None = None
    words: Sequence[Word] = ()
    selection: Selection = EVERY_REQUEST
    without: str | None = None  # a term
    restricted_under: Sequence[str] = ()  # terms of the requests in whose restricted fields words may be found
    stuck: MaybeStuck | None = None


class _Shape(NamedTuple):
    """All that the text of the query depends on. Condition number `lists` is the due date."""

    is_sqlite: bool
    lists: int
    equals: tuple[str, ...]
    overdue: bool
    words: tuple[_WordShape, ...]
    selected: tuple[str, ...]
    excludes: bool


class Finder:
    def __init__(self, connection: Connection, wanted: Wanted) -> None:
        equals = {name: value for name in _EQUALS if (value := getattr(wanted, name)) is not None}
        is_sqlite, overdue = connection.dialect.name == "sqlite", wanted.due_before is not None
        selected = tuple(wanted.selection.given())
        words = tuple(_WordShape(len(w.texts), bool(w.people), w.request_id is not None) for w in wanted.words)
        shape = _Shape(is_sqlite, len(wanted.each_of), tuple(equals), overdue, words, selected, bool(wanted.without))
        self._connection, self._shape = connection, shape
        self._values = {
            **equals,
            **wanted.selection.parameters(),
            "any_of": list(wanted.any_of),
            "without": [wanted.without],
            "due_before": wanted.due_before,
            **{f"list_{number}": list(terms) for number, terms in enumerate(wanted.each_of)},
        }
        for number, word in enumerate(wanted.words):
            self._values |= {f"word_{number}_{each}": _containing(text) for each, text in enumerate(word.texts)}
            self._values |= {f"people_{number}": list(word.people), f"id_{number}": word.request_id}
        self._query = self._quickest(wanted)

    def _quickest(self, wanted: Wanted) -> Select[Any]:
        connection, shape = self._connection, self._shape
        if wanted.stuck:
            self._values |= {"now": wanted.stuck.now, "touched": list(wanted.stuck.touched)}
            return _led_by_suspects(shape)
        if shape.lists or shape.overdue:
            counts = list(connection.execute(_counting(shape), self._values).one())
            if min(counts) < FEW:
                return _led_by_condition(shape, counts.index(min(counts)))
        if (ids := ids_with(connection, wanted.words, FEW)) is not None:
            readable = self._values | {"readable": list(wanted.restricted_under)}
            more = connection.scalars(_among_readable(shape), readable).all()
            if len(more) < FEW:
                self._values["ids"] = [*ids, *more]
                return _led_by_ids(shape)
        return _led_by_viewer(shape)

    def rows(self, before: int | None, limit: int) -> Sequence[Any]:
        """The next candidates with a lower id. Fewer than `limit` means that there are no more."""
        values = {**self._values, "before": before or MAX_ID, "limit": limit}
        return self._connection.execute(self._query, values).all()

    def rows_by_term(self, reached: tuple[str, int], end: str, descending: bool, limit: int) -> list[tuple[Any, str]]:
        """The next candidates beyond a term and an id, in the order of their terms, each with its term."""
        values = {**self._values, "term": reached[0], "id": reached[1], "end": end, "limit": limit}
        found = self._connection.execute(_led_by_term(self._shape, descending), values).all()
        ids = [request_id for request_id, _ in found]
        rows = {row[0]: row for row in self._connection.execute(STAMPED_ROWS.where(RequestRow.id.in_(ids)))}
        return [(rows[request_id], term) for request_id, term in found]


def _containing(word: str) -> str:
    return "%" + word.replace("/", "//").replace("%", "/%").replace("_", "/_") + "%"


def _has_term(name: str, request_id: Any) -> ColumnElement[bool]:
    other = aliased(RequestTerm)
    return exists().where(other.term.in_(bindparam(name, expanding=True)), other.request_id == request_id)


def _meeting(shape: _Shape, number: int) -> Select[Any]:
    if number == shape.lists:
        request = aliased(RequestRow)
        # The order makes PostgreSQL use the index, whatever it guesses about the count.
        return select(request.id).where(request.due < bindparam("due_before")).order_by(request.due).limit(FEW)
    term = aliased(RequestTerm)
    found = select(term.request_id).where(term.term.in_(bindparam(f"list_{number}", expanding=True)))
    return found.order_by(term.term).limit(FEW)


@lru_cache(maxsize=64)
def _counting(shape: _Shape) -> Select[Any]:
    conditions = (_meeting(shape, number).subquery() for number in range(shape.lists + shape.overdue))
    return select(*(select(func.count()).select_from(meeting).scalar_subquery() for meeting in conditions))


def _row_tests(shape: _Shape, request: Any) -> list[ColumnElement[bool]]:
    tests = [getattr(request, name) == bindparam(name) for name in shape.equals]
    tests += [or_(*_word_tests(shape, request, number)) for number in range(len(shape.words))]
    tests += selection_tests(shape.selected, request)
    return [*tests, *([request.due < bindparam("due_before")] if shape.overdue else [])]


def _word_tests(shape: _Shape, request: Any, number: int) -> Iterator[ColumnElement[bool]]:
    word = shape.words[number]
    for each in range(word.texts):
        yield request.search_text.like(bindparam(f"word_{number}_{each}"), escape="/")
    if word.has_id:
        yield request.id == bindparam(f"id_{number}")
    if word.has_people:
        yield _is_among(shape, request.requester, f"people_{number}")
        text = _texts_in(shape, request.data)
        yield select(text).where(_is_among(shape, text, f"people_{number}")).exists()


def _texts_in(shape: _Shape, data: Any) -> Any:
    """At any depth, since a person may be one of several, or in a table's cell."""
    if shape.is_sqlite:
        return func.json_tree(data).table_valued("atom").c.atom
    texts = func.jsonb_path_query(cast(data, JSONB), literal_column("""'strict $.** ? (@.type() == "string")'"""))
    return texts.table_valued("value").render_derived().c.value.op("#>>")(literal_column("'{}'"))


def _list_tests(shape: _Shape, request_id: Any) -> list[ColumnElement[bool]]:
    return [_has_term(f"list_{number}", request_id) for number in range(shape.lists)]


def _newest(query: Select[Any], request_id: Any) -> Select[Any]:
    return query.order_by(request_id.desc()).limit(bindparam("limit"))


def _rows_of(ids: Select[Any]) -> Select[Any]:
    return STAMPED_ROWS.where(RequestRow.id.in_(ids)).order_by(RequestRow.id.desc())


def _row_passes(shape: _Shape, request_id: Any) -> list[ColumnElement[bool]]:
    """As a scalar subquery, which no planner turns into a join that it might begin at the wrong end."""
    request = aliased(RequestRow)
    tests = [*_row_tests(shape, request), *_list_tests(shape, request.id)]
    found = select(request.id).where(request.id == request_id, *tests).scalar_subquery().is_not(None)
    return [*([~_has_term("without", request_id)] if shape.excludes else []), *([found] if tests else [])]


def _is_among(shape: _Shape, column: Any, name: str) -> Any:
    if shape.is_sqlite:
        return column.in_(select(as_table(shape.is_sqlite, name).c.value))
    return column == any_(bindparam(name, type_=ARRAY(Text)))


@lru_cache(maxsize=256)
def _led_by_condition(shape: _Shape, leader: int) -> Select[Any]:
    return _led_by(shape, _meeting(shape, leader))


@lru_cache(maxsize=256)
def _led_by_ids(shape: _Shape) -> Select[Any]:
    return _led_by(shape, select(as_table(shape.is_sqlite, "ids", Integer).c.value))


@lru_cache(maxsize=256)
def _led_by_suspects(shape: _Shape) -> Select[Any]:
    filed = aliased(RequestTerm)
    touched = select(filed.request_id).where(_is_among(shape, filed.term, "touched"))
    return _led_by(shape, union(*suspects(bindparam("now")), touched))


@lru_cache(maxsize=256)
def _among_readable(shape: _Shape) -> Select[Any]:
    filed = aliased(RequestTerm)
    readable = select(filed.request_id).where(_is_among(shape, filed.term, "readable"))
    return readable.where(*_row_passes(shape, filed.request_id)).limit(FEW)


def _led_by(shape: _Shape, leaders: Select[Any] | CompoundSelect[Any]) -> Select[Any]:
    (found,) = leaders.subquery().c
    ids = select(found).where(found < bindparam("before"), _may_see(shape, found), *_row_passes(shape, found))
    return _rows_of(_newest(ids.distinct(), found))


def _may_see(shape: _Shape, request_id: Any) -> ColumnElement[bool]:
    seen = aliased(RequestTerm)
    may_see = select(seen.request_id).where(_is_among(shape, seen.term, "any_of"), seen.request_id == request_id)
    return may_see.limit(1).scalar_subquery().is_not(None)


@lru_cache(maxsize=256)
def _led_by_term(shape: _Shape, descending: bool) -> Select[Any, Any]:
    filed = aliased(RequestTerm)
    term, found = filed.term, filed.request_id
    place, reached = tuple_(term, found), tuple_(bindparam("term", type_=Text), bindparam("id", type_=Integer))
    ahead = (place < reached, term > bindparam("end")) if descending else (place > reached, term < bindparam("end"))
    ordered = select(found, term).order_by(*(each.desc() if descending else each for each in (term, found)))
    return ordered.where(*ahead, _may_see(shape, found), *_row_passes(shape, found)).limit(bindparam("limit"))


@lru_cache(maxsize=256)
def _led_by_viewer(shape: _Shape) -> Select[Any]:
    """Each term gives its own newest few, and those are merged."""
    terms = as_table(shape.is_sqlite, "any_of")
    filed = aliased(RequestTerm)
    of_term = select(filed.request_id).where(filed.term == terms.c.value, filed.request_id < bindparam("before"))
    of_term = _newest(of_term.where(*_row_passes(shape, filed.request_id)), filed.request_id).correlate(terms)
    if shape.is_sqlite:  # It has no lateral join, but does the same for this.
        each = aliased(RequestRow)
        ids = select(each.id).select_from(terms).join(each, each.id.in_(of_term))
    else:
        lateral = of_term.lateral()
        ids = select(lateral.c.request_id).select_from(terms).join(lateral, true())
    (found,) = ids.subquery().c
    return _rows_of(_newest(select(found).distinct(), found))


_ANY_FILED = select(exists().where(RequestTerm.term.in_(bindparam("terms", expanding=True))))


def is_any_filed(connection: Connection, terms: Sequence[str]) -> bool:
    return bool(connection.scalar(_ANY_FILED, {"terms": terms}))
