"""A trace for each request, with an event for each of its visits."""

from collections.abc import Iterable, Iterator

from engine.definition.words.parts import state_label
from engine.formats.exporting.xes import Attributes, Trace
from engine.operations.data_out.tables import Visited, decision_in, ending_words, plain_value
from engine.run.history.visits import Visit
from engine.store.requests.stored import StoredRequest


def traces(found: Iterable[Visited]) -> Iterator[Trace]:
    for stored, visits in found:
        request, (outcome, qualifier) = stored.request, ending_words(stored)
        attributes: Attributes = {
            "concept:name": str(stored.id),
            "process": stored.process.key,
            "version": stored.version,
            "title": request.title,
            "requester": request.requester,
            "entity": request.entity,
            "status": request.status,
            "outcome": outcome,
            "qualifier": qualifier,
            **{f"field_{key}": plain_value(value) for key, value in request.data.items()},
        }
        yield Trace(attributes, [_event(stored, visit) for visit in visits])


def _event(stored: StoredRequest, visit: Visit) -> Attributes:
    """One event with both moments, as pm4py has intervals. With two, most tools would show each state twice."""
    outcome, qualifier, deciders, _ = decision_in(stored, visit)
    return {
        "concept:name": state_label(stored.process, visit.state),
        "lifecycle:transition": "complete" if visit.ended else "start",
        "time:timestamp": visit.ended or visit.began,
        "start_timestamp": visit.began,
        "org:resource": deciders,
        "state": visit.state,
        "outcome": outcome,
        "qualifier": qualifier,
    }
