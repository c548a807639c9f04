"""Visits as rows, and as the events of a log. Their words repeat, so each is worked out once for a file."""

from collections.abc import Iterable, Iterator
from functools import lru_cache, partial
from operator import attrgetter
from typing import Any, NamedTuple

from engine.definition.compiled import Process
from engine.definition.paths import track_of
from engine.definition.words.parts import group_labels
from engine.formats.exporting.xes import Attributes, Trace, Written, written
from engine.insights.words import decision_words, qualifier_words, state_words, track_words
from engine.messages import ENGLISH, say, worded
from engine.operations.data_out.contents import Row, cell_of, ending_words, hours_between
from engine.operations.requests.stored_view import StoredRequestView

VISIT_HEADER = (
    *(say("Request"), say("Process"), say("Title"), say("Visit"), say("State"), say("Began (UTC)")),
    *(say("Ended (UTC)"), say("Hours"), say("Due (UTC)"), say("Outcome"), say("Qualifier"), say("Decided by")),
    *(say("Note"), say("Next state"), say("Ending before it was reopened"), say("Reference"), say("Track")),
    *(say("Groups waited for"), say("Outcomes that stayed"), say("Stay (seconds)"), say("Stay (working seconds)")),
)


class _Words(NamedTuple):
    state: str
    outcome: str
    qualifier: str
    next_state: str
    earlier_ending: str
    track: str
    groups: str
    stayed: str


# All of a visit that its words depend on.
_HOW = attrgetter(
    "state", "outcome", "was_moved", "was_stopped", "qualifier", "next_state", "earlier_ending", "groups", "stayed"
)


@lru_cache(maxsize=2_000)
def _words(process: Process, language: str, how: tuple[Any, ...]) -> _Words:
    state, outcome, was_moved, was_stopped, qualifier, next_state, earlier_ending, groups, stayed = how
    decision = partial(decision_words, process, state)
    words = (
        state_words(process, state),
        decision(outcome) if outcome or was_moved else say("Stopped with its track") if was_stopped else "",
        qualifier_words(process, state, qualifier),
        state_words(process, next_state) if next_state else "",
        decision(earlier_ending) if earlier_ending else "",
        track_words(process, track_of(state)),
        ", ".join(group_labels(process, groups)),
        ", ".join(map(decision, stayed)),
    )
    return _Words(*(worded(each, language) for each in words))


def visit_rows(found: Iterable[StoredRequestView], language: str) -> Iterator[Row]:
    for view in found:
        process, id_, title, reference = view.process, view.id, view.request.title, view.request.reference
        for number, stay in enumerate(view.stays, 1):
            state, outcome, qualifier, following, earlier, track, groups, stayed = _words(process, language, _HOW(stay))
            began, ended = stay.began, stay.ended
            yield [
                id_, process.label, title, number, state,
                began, ended, hours_between(began, ended), stay.due,
                outcome, qualifier, ", ".join(stay.deciders), stay.note, following,
                earlier, reference, track, groups, stayed,
                stay.seconds or None, stay.working_seconds if stay.seconds else None,
            ]  # fmt: skip


def traces(found: Iterable[StoredRequestView]) -> Iterator[Trace]:
    for view in found:
        request, (outcome, qualifier) = view.request, ending_words(view)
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
            **{f"field_{key}": cell_of(value) for key, value in request.data.items()},
        }
        # One event with both moments, as pm4py has intervals. With two, most tools would show each state twice.
        events = [(stay.began, stay.ended, _event(view.process, _HOW(stay), stay.deciders)) for stay in view.stays]
        yield Trace(attributes, events)


@lru_cache(maxsize=2_000)
def _event(process: Process, how: tuple[Any, ...], deciders: tuple[str, ...]) -> Written:
    words, (state, _, was_moved) = _words(process, ENGLISH, how), how[:3]
    named = {"concept:name": words.state, "org:resource": ", ".join(deciders), "state": state, "track": words.track}
    return written({**named, "outcome": words.outcome, "qualifier": words.qualifier, "intervention": was_moved or None})
