"""The mail that tells people that a request has begun to wait for them, and its admins that it is stuck.

It holds no field values: mail leaves the site, and a process's own emails can quote those that its owner chooses.
"""

from dataclasses import replace

from engine.definition.words.parts import outcome_label
from engine.messages import Message, joined, say, say_moment
from engine.run.history.events import Email, Entered, Event, Moved, Taken
from engine.run.request import NOBODY
from engine.run.situation import Situation
from engine.run.standing.waiting import is_stuck, waiting_for
from engine.run.view.hiding import data_without
from engine.store.deliveries.outbox import Notice


def to_be_told(situation: Situation) -> frozenset[str]:
    people = situation.people
    return waiting_for(situation) | (people.admins & people.active if is_stuck(situation) else NOBODY)


def newly_to_be_told(before: Situation, after: Situation) -> frozenset[str]:
    """Within one visit. An admin who was told that it is stuck is told again once it waits for them."""
    return (to_be_told(after) - to_be_told(before)) | (waiting_for(after) - waiting_for(before))


def waiting_subject(title: str) -> Message:
    return say("Waiting for you: %(title)s", title=title)


def waiting_mail(before: Situation, after: Situation, events: list[Event], actor: str | None) -> Notice | None:
    """An admin who is not waited for is sent other words, which `still_waiting` chooses."""
    is_new_visit = any(isinstance(event, Entered) for event in events)
    to = (to_be_told(after) if is_new_visit else newly_to_be_told(before, after)) - {actor}
    if not to:
        return None
    # All its readers get the same words.
    request = replace(after.request, data=data_without(frozenset(after.process.restricted), after.request.data))
    after = after.with_request(request)
    due = request.due and say_moment(request.due.astimezone(after.process.calendar.zone))
    facts = (
        say("Process: %(label)s", label=after.process.label),
        say("Started by: %(who)s", who=after.people.display(request.requester)),
        say("Due: %(moment)s", moment=due) if due else "",
    )
    paragraphs = (_it_waits(after), after.state.description, _how_it_came(after, events), joined("\n", facts))
    return Notice(to, waiting_subject(request.full_title), joined("\n\n", paragraphs))


def in_one_mail(situation: Situation, events: list[Event], waiting: Notice) -> tuple[list[Event], Notice]:
    """The events and the notice to send. Whoever the process itself mails at this moment is told in that mail."""
    to_send: list[Event] = []
    waited_for = waiting_for(situation)
    for event in reversed(events):
        if isinstance(event, Email) and event.at == events[-1].at and (both := event.to & waiting.to & waited_for):
            text = joined("\n\n", (event.text, _it_waits(situation)))
            to_send += (replace(event, to=both, text=text, addresses=frozenset()), replace(event, to=event.to - both))
            waiting = waiting._replace(to=waiting.to - both)
        else:
            to_send.append(event)
    return to_send[::-1], waiting


def _it_waits(situation: Situation) -> str:
    return say(
        "“%(title)s” is waiting for you in %(state)s.", title=situation.request.full_title, state=situation.state.label
    )


def _how_it_came(situation: Situation, events: list[Event]) -> str:
    move = next((event for event in reversed(events) if isinstance(event, Taken | Moved) and event.actor), None)
    if move is None or not move.actor:
        return ""
    parts = {"who": situation.people.display(move.actor), "note": move.note}
    if isinstance(move, Moved):
        return say("%(who)s moved it: “%(note)s”", **parts)
    parts["outcome"] = outcome_label(situation.process, move.state, move.outcome)
    if move.note:
        return say("%(who)s chose %(outcome)s: “%(note)s”", **parts)
    return say("%(who)s chose %(outcome)s.", **parts)
