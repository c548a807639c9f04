"""A trace for each request, with an event for each of its visits."""

from collections.abc import Iterable, Iterator

from engine.definition.words.parts import state_label
from engine.formats.exporting.xes import Attributes, Trace
from engine.operations.data_out.tables import cell_of, decision_in, ending_words
from engine.operations.requests.stored_view import StoredRequestView
from engine.run.history.visits import VisitRecord


def traces(found: Iterable[StoredRequestView]) -> Iterator[Trace]:
    for view in found:
        request, (outcome, qualifier) = view.request, ending_words(view)
        attributes: Attributes = {
            "concept:name": str(view.id),
            "process": view.process.key,
            "version": view.version,
            "title": request.title,
            "requester": request.requester,
            "entity": request.entity,
            "status": request.status,
            "outcome": outcome,
            "qualifier": qualifier,
            **{f"field_{key}": cell_of(value) for key, value in request.data.items()},
        }
        yield Trace(attributes, [_event(view, visit) for visit in view.visits])


def _event(view: StoredRequestView, visit: VisitRecord) -> Attributes:
    """One event with both moments, as pm4py has intervals. With two, most tools would show each state twice."""
    outcome, qualifier, deciders, _ = decision_in(view, visit)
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
