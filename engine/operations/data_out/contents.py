"""What the files hold: a row for each request or each visit, or a trace for each request with its visits as events."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC, datetime

from engine.definition.fields import FieldValue, field_holding, value_as_text
from engine.definition.fields.base import Cell
from engine.definition.keys import fold
from engine.definition.words.parts import field_label, state_label
from engine.formats.exporting.xes import Attributes, Trace
from engine.formats.tables.spreadsheets import CellValue
from engine.insights.words import decision_words, qualifier_words
from engine.messages import joined, say
from engine.operations.requests.stored_view import StoredRequestView
from engine.run.history.events import Moved
from engine.run.history.visits import VisitRecord
from engine.run.history.why_closed import Ending

Row = list[CellValue]

REQUEST_HEADER = (
    *(say("Request"), say("Process"), say("Version"), say("Title"), say("Requester"), say("Outside record")),
    *(say("State"), say("Status"), say("Outcome"), say("Qualifier"), say("Started (UTC)")),
    *(say("In state since (UTC)"), say("Due (UTC)"), say("Closed (UTC)"), say("Hours to close"), say("Reference")),
)
VISIT_HEADER = (
    *(say("Request"), say("Process"), say("Title"), say("Visit"), say("State"), say("Began (UTC)")),
    *(say("Ended (UTC)"), say("Hours"), say("Due (UTC)"), say("Outcome"), say("Qualifier"), say("Decided by")),
    *(say("Note"), say("Next state"), say("Ending before it was reopened"), say("Reference")),
)


def _moment(moment: datetime | None) -> datetime | None:
    """In UTC, since a spreadsheet knows no time zones."""
    return moment and moment.astimezone(UTC).replace(tzinfo=None, microsecond=0)


def _hours(began: datetime, ended: datetime | None) -> float | None:
    return round((ended - began).total_seconds() / 3_600, 2) if ended else None


def _cell_of(value: FieldValue | None) -> Cell | None:
    return None if value is None else field_holding(value).as_cell(value)


def _all_data(view: StoredRequestView) -> str:
    data = view.request.data.items()
    shown = ((field_label(view.process, key), value_as_text(_cell_of(value))) for key, value in data)
    return joined("\n", (joined(": ", pair) for pair in shown))


def _ending_words(view: StoredRequestView) -> tuple[str, str]:
    """The outcome and the qualifier that closed it."""
    if view.ending is None:
        return "", ""
    process, state, (outcome, qualifier) = view.process, view.request.state, Ending.read(view.ending)
    return decision_words(process, state, outcome), qualifier_words(process, state, qualifier)


def request_rows(found: Iterable[StoredRequestView], fields: Mapping[str, str] | None) -> Iterator[Row]:
    """With a column for each of `fields`, by its folded key, or else with all the data in one."""
    for view in found:
        request, process = view.request, view.process
        row: Row = [view.id, process.label, view.version, request.title, request.requester, request.entity]
        row += [state_label(process, request.state), request.status, *_ending_words(view)]
        row += map(_moment, (view.started_at, view.entered_at, request.due, view.closed_at))
        row += _hours(view.started_at, view.closed_at), request.reference
        if fields is None:
            row.append(_all_data(view))
        else:
            data = {fold(key): value for key, value in request.data.items()}
            row += [_cell_of(data.get(key)) for key in fields]
        yield row


def _decision_in(view: StoredRequestView, visit: VisitRecord) -> tuple[str, str, str, str]:
    """The outcome, the qualifier, the deciders and the note. Nobody decided if the clock did."""
    process, last = view.process, visit.left_by or visit.ending
    if last is None:
        return "", "", "", ""
    if isinstance(last, Moved):
        return decision_words(process, visit.state, None), "", last.actor, last.note
    words = decision_words(process, visit.state, last.outcome), qualifier_words(process, visit.state, last.qualifier)
    return *words, ", ".join(sorted(last.deciders)), last.note


def visit_rows(found: Iterable[StoredRequestView]) -> Iterator[Row]:
    for view in found:
        process, visits = view.process, view.visits
        labels = [state_label(process, visit.state) for visit in visits]
        for number, (visit, following) in enumerate(zip(visits, [*labels[1:], ""], strict=True), 1):
            earlier = visit.ending if visit.left_by else None
            yield [
                *(view.id, process.label, view.request.title, number, labels[number - 1]),
                *(_moment(visit.began), _moment(visit.ended), _hours(visit.began, visit.ended), _moment(visit.due)),
                *_decision_in(view, visit),
                following,
                decision_words(process, visit.state, earlier.outcome) if earlier else "",
                view.request.reference,
            ]


def traces(found: Iterable[StoredRequestView]) -> Iterator[Trace]:
    for view in found:
        request, (outcome, qualifier) = view.request, _ending_words(view)
        attributes: Attributes = {
            "concept:name": str(view.id),
            "process": view.process.key,
            "version": view.version,
            "title": request.title,
            "reference": request.reference or None,
            "requester": request.requester,
            "entity": request.entity,
            "status": request.status,
            "outcome": outcome,
            "qualifier": qualifier,
            **{f"field_{key}": _cell_of(value) for key, value in request.data.items()},
        }
        yield Trace(attributes, [_event(view, visit) for visit in view.visits])


def _event(view: StoredRequestView, visit: VisitRecord) -> Attributes:
    """One event with both moments, as pm4py has intervals. With two, most tools would show each state twice."""
    outcome, qualifier, deciders, _ = _decision_in(view, visit)
    return {
        "concept:name": state_label(view.process, visit.state),
        "lifecycle:transition": "complete" if visit.ended else "start",
        "time:timestamp": visit.ended or visit.began,
        "start_timestamp": visit.began,
        "org:resource": deciders,
        "state": visit.state,
        "outcome": outcome,
        "qualifier": qualifier,
    }
