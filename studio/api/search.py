"""The inbox and search."""

from typing import Annotated, Literal

from msgspec import Struct

from engine.definition.spec.scenario import Status
from engine.operations.access import Actor
from engine.operations.requests.searching import MAX_PAGE_SIZE, NO_FILTERS, PAGE_SIZE, Filters, View, find_requests
from studio.api.answers import Request, request_answer
from studio.api.calls import Resource
from studio.api.wire import Query, told
from studio.context import site

resource = Resource("search", "Inbox and search", "Only requests that you may see, newest first.")


class Paging(Query):
    process: Annotated[str, told("A process's key.")] = ""
    state: Annotated[str, told("A state's key, in its own case.")] = ""
    status: Literal[Status, ""] = ""
    entity: Annotated[str, told("The whole reference.")] = ""
    fields: Annotated[dict[str, str], told("Whole values, each as `fields[KEY]=VALUE`.")] = {}
    text: Annotated[str, told("Words in the title, entity, requester or data.")] = ""
    overdue: bool = False
    stuck: bool = False
    sort: Annotated[str, told("A field's key, with `-` before it for the largest first. Blanks come last.")] = ""
    cursor: Annotated[str, told("The `next` of the page before.")] = ""
    limit: Annotated[int, told("The most requests on a page.", ge=1, le=MAX_PAGE_SIZE)] = PAGE_SIZE


class Searching(Paging):
    view: Annotated[View, told("Those `waiting` for you, your own (`mine`), the `overdue`, or `all`.")] = "all"


class Page(Struct):
    """Some requests."""

    items: list[Request]
    next: Annotated[str | None, told("The cursor to go on from. A short or empty page can have one too.")]


def _page(caller: Actor, view: View, query: Paging) -> Page:
    filters = Filters(**{name: given for name in vars(NO_FILTERS) if (given := getattr(query, name, None))})
    page = find_requests(site(), caller, view, filters, cursor=query.cursor, limit=query.limit)
    return Page(list(map(request_answer, page.items)), page.next)


@resource.call("GET /inbox")
def get_inbox(caller: Actor, query: Paging) -> Page:
    """List what waits for you"""
    return _page(caller, "waiting", query)


@resource.call("GET /requests")
def search_requests(caller: Actor, query: Searching) -> Page:
    """Search requests

    Every filter given must hold.
    """
    return _page(caller, query.view, query)
