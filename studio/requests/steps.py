"""A request's steps in words: who signed and when, and what follows."""

import re
from collections.abc import Iterator
from datetime import datetime
from itertools import chain
from typing import NamedTuple

from engine.definition.compiled import Process
from engine.definition.fields import Field, FieldValue, field_holding, value_as_text
from engine.definition.words.parts import field_label, full_path_words, outcome_label, state_label, who_words
from engine.insights.words import qualifier_words
from engine.messages import list_of, say, sentence_case
from engine.operations.requests.stored_view import StoredRequestView
from engine.run.history import events as ev
from engine.run.history.past import Then
from engine.run.history.signatures import signed_steps, undone
from engine.run.moving.wording import quoted_in
from engine.run.view.ahead import Ahead, states_ahead
from engine.run.view.request_view import RequestView


class Step(NamedTuple):
    state: str
    did: str = ""
    who: str = ""
    at: datetime | None = None
    symbol: str = "circle"
    note: str = ""
    remarks: tuple[str, ...] = ()  # what a reader of a signature must know


def steps_so_far(view: StoredRequestView, past: list[Then]) -> list[Step]:
    changed = {key for event, *_ in past if isinstance(event, ev.Edited) for key in event.changes}
    void = set(map(id, undone(past)))
    return [_step(view, past, then, changed, id(then.event) in void) for then in signed_steps(past, view.request)]


def _state_words(past: list[Then], then: Then) -> str:
    """A migration moves a request out of a state that only the version before has."""
    versions = (each.process for each in chain((then,), reversed(past)) if then.state in each.process.states)
    return then.state and full_path_words(next(versions, then.process), then.state)


def _step(view: StoredRequestView, past: list[Then], then: Then, changed: set[str], is_undone: bool) -> Step:
    event, process, _, data = then
    label, name = _state_words(past, then), view.people.display
    match event:
        case ev.Voted():
            did = _outcome(then, event)
            remarks = tuple(_remarks(view, event, [key for key in changed if _differs(view, key, data.get(key))]))
            symbol = "shield-exclamation" if event.intervention else "check-circle-fill"
            if is_undone:
                symbol, remarks = "x-circle", (say("This signature no longer counts: the data was changed"), *remarks)
            return Step(label, did, name(event.actor), event.at, symbol, event.note, remarks)
        case ev.Taken():
            did = say("%(outcome)s automatically", outcome=_outcome(then, event))
            return Step(label, did, "", event.at, "clock-history")
        case ev.Stopped():
            return Step(label, say("Stopped unfinished"), "", event.at, "stop-circle")
        case ev.Moved():
            did = say("Moved to %(state)s", state=state_label(process, event.state))
        case ev.HandedOver(seat=""):
            did = say("Handed to %(to)s", to=name(event.to))
        case ev.HandedOver():
            did = say("Handed from %(seat)s to %(to)s", seat=name(event.seat), to=name(event.to))
        case _:
            return Step(say("Started"), "", name(view.request.requester), event.at, "flag")
    remark = say("An admin’s intervention, and no approval")
    return Step(label, did, name(event.actor), event.at, "shield-exclamation", event.note, (remark,))


def _outcome(then: Then, event: ev.Voted | ev.Taken) -> str:
    outcome = outcome_label(then.process, then.state, event.outcome)
    why = qualifier_words(then.process, then.state, event.qualifier)
    return say("%(outcome)s (%(why)s)", outcome=outcome, why=why) if why else outcome


def _differs(view: StoredRequestView, key: str, signed: FieldValue | None) -> bool:
    """To fill in what is only asked for later is no change. The details say when it was added."""
    now, field = view.request.data.get(key), view.process.fields.get(key)
    if signed is None and field and not field.at_start:
        return False
    return now != signed and value_as_text(now) != value_as_text(signed)


def title_remark(view: StoredRequestView, past: list[Then]) -> str:
    """A title is filled in once, so it can quote a value that is no longer so."""
    event, process, *_ = past[0]
    if not isinstance(event, ev.Started):
        return ""
    labels = sorted(field_label(process, key) for key in _in_title(process) if _differs(view, key, event.data.get(key)))
    return say("Changed since this title was written: %(fields)s", fields=list_of(labels, "commas")) if labels else ""


def title_remark_in_a_list(view: StoredRequestView) -> str:
    """The history is read only if the title lacks one of today's values."""
    for key, field in _in_title(view.process).items():
        if (value := view.request.data.get(key)) is not None:
            quote = " ".join(field_holding(value, field).quoted_words(value, view.people.display).split())
            if not re.search(rf"(?<![\d,.]){re.escape(quote)}(?![,.]?\d)", view.request.title):
                return title_remark(view, view.past())
    return ""


def _in_title(process: Process) -> dict[str, Field]:
    return {field.key: field for field in map(process.fields.find, quoted_in(process.spec.title)) if field}


def _remarks(view: StoredRequestView, vote: ev.Voted, changed: list[str]) -> Iterator[str]:
    if vote.seat != vote.actor:
        yield say("As stand-in for %(who)s", who=view.people.display(vote.seat))
    if vote.intervention:
        yield say("An intervention: someone in this request had changed who decides it")
    if changed:
        labels = sorted(field_label(view.process, key) for key in changed)
        yield say("Changed since: %(fields)s", fields=list_of(labels, "commas", most=6))


def steps_ahead(view: RequestView) -> list[Step]:
    """In the view's own level."""
    return [
        Step(ahead.state.label, who=_who(view, ahead))
        if ahead.state
        else Step(say("What follows depends on what is decided"), symbol="three-dots")
        for ahead in states_ahead(view)
    ]


def _who(view: RequestView, ahead: Ahead) -> str:
    if ahead.turn:
        return view.people.display(ahead.turn)
    if labels := [track.label for track in ahead.tracks]:
        return say("Side by side: %(tracks)s", tracks=list_of(labels)) if labels[1:] else labels[0]
    return sentence_case(who_words(view.process, ahead.way_on)) if ahead.way_on else ""
