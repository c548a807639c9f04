"""The inbox and search. Terms find the candidates, and the engine judges each one."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple, get_args

from sqlalchemy import Connection, select

from engine.definition.fields import field_holding
from engine.definition.keys import fold, is_key
from engine.definition.paths import track_of
from engine.definition.spec.scenario import Status
from engine.definition.spec.settings import MAX_LABEL_LENGTH, check_text
from engine.definition.targets import audiences
from engine.messages import list_of, say
from engine.operations.access import Actor
from engine.operations.errors import Invalid
from engine.operations.inputs import checking
from engine.operations.requests.judging import terms_unjudged
from engine.operations.requests.ordering import Order, Position
from engine.operations.requests.search_words import WholeValue, words_of
from engine.operations.requests.self_dealing.views import note_own_views
from engine.operations.requests.stored_view import Histories, StoredRequestView
from engine.operations.site import Site
from engine.store.database import counters
from engine.store.requests import terms
from engine.store.requests.finding import Finder, MaybeStuck, Wanted, is_any_filed
from engine.store.requests.selection import EVERY_REQUEST, Selection
from engine.store.requests.stored import StoredRequest
from engine.store.requests.words import Word
from engine.store.site.people import Places
from engine.store.tables.drafts import ProcessRow

View = Literal["waiting", "mine", "overdue", "all"]
VIEWS: tuple[View, ...] = get_args(View)

PAGE_SIZE, MAX_PAGE_SIZE = 25, 200
MAX_COUNT = 99
MAX_WORDS = MAX_FIELDS = 8
# A page judges no more candidates than this, so one that finds few still comes back soon.
MAX_EXAMINED = 5_000


@dataclass(frozen=True)
class Filters:
    """All must hold. `entity` and `fields` match whole values, `text` parts of the title, entity, requester and data.

    `process` and `state` are keys. Case does not matter, except in `state`. Numbers and dates may be written as pages
    in `language` show them.
    """

    process: str = ""
    state: str = ""
    status: Status | None = None
    entity: str = ""
    fields: Mapping[str, str] = field(default_factory=dict)
    text: str = ""
    overdue: bool = False
    stuck: bool = False
    sort: str = ""  # a field's key, with - before it for the largest first
    selection: Selection = EVERY_REQUEST
    language: str = field(default="en", compare=False)


NO_FILTERS = Filters()


class Page(NamedTuple):
    """`next` is the cursor to go on from. A page can be short, or empty, and still have one."""

    items: list[StoredRequestView]
    next: str | None


def find_requests(
    site: Site,
    actor: Actor,
    view: View = "all",
    filters: Filters = NO_FILTERS,
    *,
    cursor: str | None = None,
    limit: int = PAGE_SIZE,
) -> Page:
    """Of the requests that the actor may see: those `waiting` for them, their own, the `overdue`, or `all`."""
    if not 1 <= limit <= MAX_PAGE_SIZE:
        raise Invalid(say("A page has 1 to %(most)s requests.", most=MAX_PAGE_SIZE), "limit")
    after = Position.of_cursor(cursor) if cursor else None
    _check(view, filters)
    with site.database.read_connection() as connection:
        search = Search(site, connection, actor)
        page = search.page(view, filters, after, limit)
    note_own_views(site, actor.name, search.found)
    return page


def all_found(
    site: Site, actor: Actor, view: View = "all", filters: Filters = NO_FILTERS, page_size: int | None = None
) -> Iterator[StoredRequestView]:
    """A page at a time, with no transaction open in between. What is refused is refused at once."""

    def pages(page: Page) -> Iterator[StoredRequestView]:
        yield from page.items
        while page.next:
            page = find_requests(site, actor, view, filters, cursor=page.next, limit=page_size or MAX_PAGE_SIZE)
            yield from page.items

    return pages(find_requests(site, actor, view, filters, limit=page_size or MAX_PAGE_SIZE))


def inbox_counts(site: Site, actor: Actor, views: tuple[View, ...] = ("waiting", "mine", "overdue")) -> dict[View, int]:
    """Of open requests. A count above `MAX_COUNT` stands for "99+"."""
    with site.database.read_connection() as connection:
        search, only_open = Search(site, connection, actor), Filters(status="open")
        return {view: len(search.page(view, only_open, None, MAX_COUNT + 1).items) for view in views}


def _check(view: View, filters: Filters) -> None:
    if view not in VIEWS:
        raise Invalid(say("The view is one of %(views)s.", views=list_of(VIEWS, "commas")), "view")
    if filters.status not in (None, *get_args(Status)):
        raise Invalid(say("The status is one of %(keys)s.", keys=list_of(get_args(Status), "commas")), "status")
    if len(filters.text.split()) > MAX_WORDS or len(filters.fields) > MAX_FIELDS:
        too_many = say("Search for at most %(words)s words and %(fields)s fields.", words=MAX_WORDS, fields=MAX_FIELDS)
        raise Invalid(too_many, "text")
    texts = [(name, getattr(filters, name)) for name in ("process", "state", "entity", "text", "sort")]
    for name, text in (*texts, *(("fields", text) for pair in filters.fields.items() for text in pair)):
        with checking(name):
            check_text(text, MAX_LABEL_LENGTH)


class Search:
    def __init__(self, site: Site, connection: Connection, actor: Actor) -> None:
        self._site, self._connection, self._name, self._now = site, connection, actor.name, site.now()
        stamp = counters.current(connection, "people")
        everyone = site.everyone_at(connection, stamp)
        self.is_active = actor.name in everyone.active
        self._everyone = everyone
        self.found: list[StoredRequest] = []  # those of the latest page
        absent = everyone.stood_in_for(actor.name, self._now)
        self._places = {name: site.places_at(connection, stamp, name) for name in (actor.name, *absent)}

    def page(self, view: View, filters: Filters, after: Position | None, limit: int) -> Page:
        values = [WholeValue(*pair, filters.language, self._everyone) for pair in filters.fields.items()]
        wanted = self._wanted(view, filters, values)
        if wanted is None:
            return Page([], None)
        order, examined, cursor = Order(filters.sort), 0, after
        items: list[StoredRequestView] = []
        self.found = []
        histories = Histories(self._site, self.found)
        for row, term in order.candidates(Finder(self._connection, wanted), after, limit + 1):
            stored = self._site.stored_request(self._connection, row, self._now)
            item = StoredRequestView(stored, self._name, histories)
            matches = order.term_of(item.request.data) == term and _matches(item, filters.entity, values, wanted.words)
            if item.hidden and (not matches or filters.selection.field in item.hidden):
                continue  # A hidden value made it a candidate, so it must move neither the count nor the cursor.
            is_found = matches and _belongs(item, view, filters)
            if examined == MAX_EXAMINED and term and not items:
                raise Invalid(say("There is too much to look through. Narrow the list to sort it."), "sort")
            if examined == MAX_EXAMINED or (is_found and len(items) == limit):
                return Page(items, str(cursor))
            if is_found:
                items.append(item)
                self.found.append(stored)
            examined += 1
            if is_found or not term:  # A cursor holds its term, so only one that the reader has seen.
                cursor = Position(stored.id, term)
        return Page(items, None)

    def _wanted(self, view: View, filters: Filters, values: list[WholeValue]) -> Wanted | None:
        process_id = None
        if filters.process:
            by_key = select(ProcessRow.id).filter_by(folded_key=fold(filters.process))
            process_id = self._connection.scalar(by_key) if is_key(filters.process) else None
            if process_id is None:
                return None
        overdue = filters.overdue or view == "overdue"
        status = filters.status or ("open" if overdue or filters.stuck else None)
        each_of = [value.terms for value in values]
        each_of += [[terms.about(filters.entity.strip())]] if filters.entity else []
        top_state = "" if track_of(filters.state) else filters.state
        each_of += [[terms.in_track(filters.state)]] if top_state != filters.state else []
        return Wanted(
            self._terms(view, process_id, status, top_state),
            each_of,
            process_id,
            top_state or None,
            None if view == "waiting" and status == "open" else status,
            self._now if overdue else None,
            words_of(filters.text, filters.language, self._everyone),
            filters.selection,
            terms.passed(self._name) if view == "waiting" and self._is_only_a_manager else None,
            self.seats(process_id, ("reads",)) if filters.text else (),
            MaybeStuck(self._now, terms_unjudged(self._site, self._connection)) if filters.stuck else None,
        )

    @property
    def _is_only_a_manager(self) -> bool:
        """A request in a line stays filed for every manager who has signed. A stand-in may be asked again."""
        return len(self._places) == 1 and bool(self._places[self._name].reports)

    @cached_property
    def _chains_are_named(self) -> bool:
        return is_any_filed(self._connection, [f"{role}/{audiences.SOME_MANAGERS}" for role in ("wait", "may", "see")])

    def _audiences(self, name: str, process_id: int | None) -> Iterator[str]:
        places = self._places[name]
        yield from audiences_of(name, places, process_id)
        if places.reports and self._chains_are_named:
            yield from map(audiences.managers_of, self._everyone.everyone_below(name))

    def _terms(self, view: View, process_id: int | None, status: str | None, state: str) -> list[str]:
        if view == "mine":
            return [terms.started_by(self._name)]
        if view == "waiting":
            return self.seats(process_id, ("wait",))
        own = self._places[self._name]
        whole = [term for id_ in own.admin_of if process_id in (None, id_) for term in _all_of(id_, status, state)]
        return whole if self.administers(process_id) else [*whole, *self.involving(process_id), *self.seats(process_id)]

    def administers(self, process_id: int | None) -> bool:
        return process_id in self._places[self._name].admin_of

    def involving(self, process_id: int | None) -> list[str]:
        """The terms of requests that the actor may see for certain, as long as their account is active."""
        mine = self._audiences(self._name, process_id)
        return [terms.started_by(self._name), *(f"see/{audience}" for audience in mine)]

    def seats(self, process_id: int | None, roles: tuple[str, ...] = ("wait", "may")) -> list[str]:
        """The terms of requests in which the actor might be eligible."""
        seats = {seat for name in self._places for seat in self._audiences(name, process_id)}
        return [f"{role}/{seat}" for role in roles for seat in seats]


def _belongs(item: StoredRequestView, view: View, filters: Filters) -> bool:
    # Whoever is waited for is eligible, and so may see it.
    is_in_view = item.reader in item.waiting.people if view == "waiting" else item.is_visible
    return is_in_view and (not filters.stuck or item.is_stuck)


def _matches(item: StoredRequestView, entity: str, values: list[WholeValue], words: Sequence[Word]) -> bool:
    """By what the reader sees, or a search would tell them what is hidden."""
    request = item.request
    if entity and fold(entity.strip()) != fold(request.entity or ""):
        return False
    if item.hidden and not all(_has_word(item, word) for word in words):
        return False
    return all(value.is_in(item) for value in values)


def _has_word(item: StoredRequestView, word: Word) -> bool:
    request, text = item.request, terms.search_text(item.request)
    values = (each for value in request.data.values() for each in field_holding(value).search_texts(value))
    is_named = not {request.requester, *values}.isdisjoint(word.people)
    return is_named or item.id == word.request_id or any(each in text for each in word.texts)


def _all_of(process_id: int, status: str | None, state: str) -> list[str]:
    """Closed requests pile up, so a search by state reads only those that closed in it."""
    if state and status != "open":
        return [terms.closed_in(process_id, state), *([] if status else [terms.in_process(process_id, "open")])]
    return [terms.in_process(process_id, each) for each in ((status,) if status else get_args(Status))]


def audiences_of(name: str, places: Places, process_id: int | None) -> Iterator[str]:
    yield from (audiences.ANYONE, audiences.user(name), *map(audiences.manager_of, places.reports))
    yield from (audiences.group(id_, key) for id_, key in places.groups if process_id in (None, id_))
    yield from (audiences.admins(id_) for id_ in places.admin_of if process_id in (None, id_))
