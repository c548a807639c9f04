"""A request as an answer, stored or in a dry run."""

from typing import Annotated, Any

from msgspec import Struct

from engine.definition.spec.scenario import Status
from engine.operations.requests.stored_view import StoredRequestView
from engine.run.history.visits import VisitRecord
from engine.run.view.request_view import RequestView
from studio.api.events import Data, data_answer
from studio.api.wire import Moment, told


class Visit(Struct):
    """One stay in a state."""

    state: str
    started_at: Moment
    ended_at: Moment | None
    due: Moment | None
    outcome: Annotated[str | None, told("The latest one taken. Null if there is none, or an admin moved it on.")]
    qualifier: str | None
    note: str
    ending: Annotated[str | None, told("The outcome that closed the request here, even if it was then reopened.")]


class Standing(Struct, kw_only=True):
    """Where a request stands."""

    process: str
    state: str
    status: Status
    revision: Annotated[int, told("Send it with a decision, an edit or an intervention.")]
    data: Data
    offered: Annotated[list[str], told("The outcomes on offer, in order, whoever may take them.")]
    waiting_for: Annotated[list[str], told("User names.")]
    visits: list[Visit]
    title: str
    entity: str | None
    requester: str
    stakeholders: list[str]
    due: Moment | None


class Request(Standing):
    """A stored request."""

    id: int
    version: Annotated[int, told("The version of its process that it runs on.")]


def _visit(visit: VisitRecord) -> Visit:
    taken, last = visit.last_taken, visit.left_by or visit.ending
    outcome, qualifier = (taken.outcome, taken.qualifier) if taken else (None, None)
    note, ending = last.note if last else "", visit.ending.outcome if visit.ending else None
    return Visit(visit.state, visit.began, visit.ended, visit.due, outcome, qualifier, note, ending)


def standing_of(view: RequestView, visits: list[VisitRecord]) -> dict[str, Any]:
    request = view.request
    return {
        "process": view.process.key,
        "state": request.state,
        "status": request.status,
        "revision": request.revision,
        "data": data_answer(request.data),
        "offered": [outcome.key for outcome in view.offered],
        "waiting_for": sorted(view.waiting.people),
        "visits": list(map(_visit, visits)),
        "title": request.title,
        "entity": request.entity,
        "requester": request.requester,
        "stakeholders": sorted(request.stakeholders),
        "due": request.due,
    }


def request_answer(view: StoredRequestView) -> Request:
    return Request(id=view.id, version=view.version, **standing_of(view, view.visits))
