"""A request's running visits, as a list, a page or a mail tells one reader of them."""

from datetime import datetime

from engine.definition.paths import is_within, track_of
from engine.run.request import Request
from engine.run.view.request_view import RequestView


def waiting_for_reader(view: RequestView) -> list[RequestView]:
    visits = view.by_level.values() if view.request.levels else (view,)
    return [visit for visit in visits if view.reader in visit.waiting.people]


def where_work_is(view: RequestView) -> list[RequestView]:
    """Every running visit, but for a holder that only waits for its tracks."""
    if not view.request.levels:
        return [view]
    visits = view.by_level

    def holds_another(level: str) -> bool:
        return any(other != level and is_within(other, level) for other in visits)

    return [visit for level, visit in visits.items() if visit.waiting.people or not holds_another(level)]


def due_here(request: Request) -> datetime | None:
    """That of the level which is looked at, or else of the nearest holder that has one."""
    if request.due or not request.track:
        return request.due
    return due_here(request.at(track_of(request.track)))
