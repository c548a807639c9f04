"""The mail that tells people that a request has begun to wait for them.

It holds no field values: mail leaves the site, and a process's own emails can quote those that its owner chooses.
"""

from dataclasses import replace

from engine.definition.words.parts import outcome_label
from engine.run.history.events import Email, Entered, Event, Moved, Taken
from engine.run.request import NOBODY
from engine.run.situation import Situation
from engine.run.standing.waiting import waiting_for
from engine.store.deliveries.outbox import Notice


def waiting_mail(before: Situation, after: Situation, events: list[Event], actor: str | None) -> Notice | None:
    is_new_visit = any(isinstance(event, Entered) for event in events)
    newly_waiting = waiting_for(after) - (NOBODY if is_new_visit else waiting_for(before)) - {actor}
    if not newly_waiting:
        return None
    request, state = after.request, after.state
    facts = [f"Process: {after.process.label}", f"Started by: {after.people.display(request.requester)}"]
    if request.due:
        facts.append(f"Due: {request.due.astimezone(after.process.calendar.zone):%a %d %b %Y, %H:%M %Z}")
    paragraphs = (
        _it_waits(after),
        state.description,
        _how_it_came(after, events),
        "\n".join(facts),
    )
    return Notice(newly_waiting, f"Waiting for you: {request.title}", "\n\n".join(filter(None, paragraphs)))


def in_one_mail(situation: Situation, events: list[Event], waiting: Notice) -> tuple[list[Event], Notice]:
    """The events and the notice to send. Whoever the process itself mails at this moment is told in that mail."""
    to_send: list[Event] = []
    for event in reversed(events):
        if isinstance(event, Email) and event.at == events[-1].at and (both := event.to & waiting.to):
            text = "\n\n".join(filter(None, (event.text, _it_waits(situation))))
            to_send += (replace(event, to=both, text=text), replace(event, to=event.to - both))
            waiting = waiting._replace(to=waiting.to - both)
        else:
            to_send.append(event)
    return to_send[::-1], waiting


def _it_waits(situation: Situation) -> str:
    return f"“{situation.request.title}” is waiting for you in {situation.state.label}."


def _how_it_came(situation: Situation, events: list[Event]) -> str:
    move = next((event for event in reversed(events) if isinstance(event, Taken | Moved) and event.actor), None)
    if move is None or not move.actor:
        return ""
    did = (
        f"chose {outcome_label(situation.process, move.state, move.outcome)}" if isinstance(move, Taken) else "moved it"
    )
    return f"{situation.people.display(move.actor)} {did}{f': “{move.note}”' if move.note else '.'}"
