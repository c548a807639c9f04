"""A request and its events as answers, stored or in a dry run. The shape of each event is derived from the engine's."""

import operator
from collections.abc import Iterable, Mapping
from datetime import datetime
from decimal import Decimal
from functools import reduce
from typing import TYPE_CHECKING, Annotated, Any, get_type_hints

from msgspec import Raw, Struct, defstruct

from engine.definition.fields import VALUE_SCHEMA
from engine.definition.spec.scenario import Status, TrackStatus
from engine.operations.requests.stored_view import StoredRequestView
from engine.run.history import events
from engine.run.history.visits import VisitRecord, visits
from engine.run.standing import lines
from engine.run.view.request_view import RequestView
from engine.store.requests.stored_names import EVENT_NAMES
from studio.api.wire import Moment, told

_HINTS: dict[object, object] = {frozenset[str]: list[str], datetime: Moment, datetime | None: Moment | None}

Data = Annotated[
    dict[str, Any],
    told(
        "Values by field key. Numbers are exact, dates are like `2024-01-31`, and a file field lists references. "
        "A multiple field is a list. A table is a list of objects by column key, and is sent whole. "
        "Computed fields and cells are in answers, and must not be sent. "
        "A field that `visible_to` keeps from the caller is absent, as a blank one is.",
        extra_json_schema={"additionalProperties": VALUE_SCHEMA},
    ),
]


def _shape(kind: type[events.Event]) -> type[Struct]:
    fields = [
        (name, Data if name in ("data", "changes") else _HINTS.get(hint, hint))
        for name, hint in get_type_hints(kind).items()
        if name != "quoted"
    ]
    return defstruct(f"{kind.__name__}Event", fields, tag=EVENT_NAMES[kind], tag_field="type", module=__name__)


_SHAPES = {kind: _shape(kind) for kind in EVENT_NAMES}

if TYPE_CHECKING:
    Event = Struct
    Effect = Struct
else:
    Event = reduce(operator.or_, _SHAPES.values())
    Effect = _SHAPES[events.Email] | _SHAPES[events.Webhook]


def _plain(value: object) -> Any:
    if isinstance(value, Mapping):
        return {key: _plain(each) for key, each in value.items()}
    if isinstance(value, tuple):
        return list(map(_plain, value))
    if isinstance(value, frozenset):
        return sorted(value)
    return Raw(f"{value:f}") if isinstance(value, Decimal) else value


def event_answers(happened: Iterable[events.Event]) -> list[Event]:
    return [
        _SHAPES[type(event)](*(_plain(getattr(event, name)) for name in _SHAPES[type(event)].__struct_fields__))
        for event in happened
    ]


class Visit(Struct):
    """One stay in a state."""

    state: Annotated[str, told("Inside a track, its path, like `IT/ORDER`.")]
    started_at: Moment
    ended_at: Moment | None
    due: Moment | None
    outcome: Annotated[str | None, told("The latest one taken. Null if there is none, or an admin moved it on.")]
    qualifier: str | None
    note: str
    ending: Annotated[str | None, told("What closed the request or track here, even if it was then reopened.")]
    stopped: Annotated[bool, told("Its track was still open when the state that holds it was left.")]


class LinePlace(Struct):
    """One person's place in an approval line."""

    person: str
    standing: Annotated[
        lines.Standing,
        told("`decided` took the request out of the line. `passed_over` is a turn that the clock or another ended."),
    ]
    handed_to: Annotated[str | None, told("Whom an admin handed the seat to.")]
    outcome: str | None
    actor: Annotated[str | None, told("Who took that outcome, perhaps as a stand-in. Null for the clock.")]
    at: Moment | None
    note: str


class Standing(Struct, kw_only=True):
    """Where a request stands."""

    process: str
    state: Annotated[str, told("At the top level, as `status` and `due` are.")]
    active: Annotated[list[str], told("The states that its open tracks are in, like `IT/ORDER`.")]
    tracks: Annotated[dict[str, TrackStatus], told("By path, the tracks of the states that it is in.")]
    status: Status
    revision: Annotated[int, told("Send it with a decision, an edit or an intervention.")]
    data: Data
    offered: Annotated[list[str], told("What is on offer to anyone, in order. In a track, like `IT/ORDERED`.")]
    waiting_for: Annotated[list[str], told("User names. Only the caller's, if a hidden field says who decides.")]
    lines: Annotated[dict[str, list[LinePlace]], told("By state: who has signed, whose turn it is and who follows.")]
    visits: list[Visit]
    title: str
    reference: Annotated[str | None, told("What the process's numbering gave it at the start.")]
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
    return Visit(visit.state, visit.began, visit.ended, visit.due, outcome, qualifier, note, ending, visit.stopped)


def standing_of(view: RequestView, history: list[events.Event]) -> dict[str, Any]:
    request = view.request
    return {
        "process": view.process.key,
        "state": request.state,
        "active": view.active,
        "tracks": view.tracks,
        "status": request.status,
        "revision": request.revision,
        "data": _plain(request.data),
        "offered": [outcome.name for outcome in view.offered],
        "waiting_for": sorted(view.waiting.people),
        "lines": {row.state.key: [LinePlace(*place) for place in row.places] for row in view.lines(history)},
        "visits": list(map(_visit, visits(history))),
        "title": request.title,
        "reference": request.reference or None,
        "entity": request.entity,
        "requester": request.requester,
        "stakeholders": sorted(request.stakeholders),
        "due": request.due,
    }


def request_answer(view: StoredRequestView) -> Request:
    return Request(id=view.id, version=view.version, **standing_of(view, view.history))
