"""A request as an answer, stored or in a dry run."""

from collections.abc import Sequence
from typing import Annotated, Any

from msgspec import Struct

from engine.definition.spec.scenario import Status
from engine.operations.requests.opening import visits_of
from engine.run.history import visits as engine
from engine.run.moving.routing import offered
from engine.run.situation import Situation
from engine.run.standing.waiting import waiting_for
from engine.store.requests.stored import StoredRequest
from studio.api.events import Data, data_answer
from studio.api.wire import Moment, told
from studio.context import site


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


def _visit(visit: engine.Visit) -> Visit:
    taken, last = visit.last_taken, visit.left_by or visit.ending
    outcome, qualifier = (taken.outcome, taken.qualifier) if taken else (None, None)
    note, ending = last.note if last else "", visit.ending.outcome if visit.ending else None
    return Visit(visit.state, visit.began, visit.ended, visit.due, outcome, qualifier, note, ending)


def standing_of(situation: Situation, visits: list[engine.Visit]) -> dict[str, Any]:
    request = situation.request
    return {
        "process": situation.process.key,
        "state": request.state,
        "status": request.status,
        "revision": request.revision,
        "data": data_answer(request.data),
        "offered": [outcome.key for outcome in offered(situation)],
        "waiting_for": sorted(waiting_for(situation)),
        "visits": list(map(_visit, visits)),
        "title": request.title,
        "entity": request.entity,
        "requester": request.requester,
        "stakeholders": sorted(request.stakeholders),
        "due": request.due,
    }


def request_answer(stored: StoredRequest, visits: list[engine.Visit]) -> Request:
    return Request(id=stored.id, version=stored.version, **standing_of(stored.situation, visits))


def request_answers(found: Sequence[StoredRequest]) -> list[Request]:
    return list(map(request_answer, found, visits_of(site(), found)))


def afterwards(stored: StoredRequest) -> Request:
    return request_answers([stored])[0]
