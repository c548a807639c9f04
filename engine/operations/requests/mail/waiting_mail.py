"""The mail that tells people that a request has begun to wait for them, and its admins that it is stuck.

It holds no field values: mail leaves the site, and a process's own emails can quote those that its owner chooses.
"""

from collections.abc import Iterator
from dataclasses import replace

from engine.definition.words.parts import full_path_words, outcome_label
from engine.messages import Message, joined, say, say_moment
from engine.run.history.events import Email, Entered, Event, Moved, Taken, Voted
from engine.run.request import NOBODY
from engine.run.seats.eligibility import waiting
from engine.run.situation import Situation
from engine.run.standing.waiting import is_stuck, waiting_for
from engine.run.view.hiding import data_without
from engine.run.view.running import due_here


def admins_to_be_told(situation: Situation) -> frozenset[str]:
    return situation.people.admins & situation.people.active if is_stuck(situation) else NOBODY


def to_be_told(situation: Situation) -> frozenset[str]:
    waited_for, admins = waiting_for(situation), admins_to_be_told(situation)
    return waited_for | admins if admins else waited_for


def newly_to_be_told(before: Situation, after: Situation) -> frozenset[str]:
    """Within one visit. An admin who was told that it is stuck is told again once it waits for them."""
    return (to_be_told(after) - to_be_told(before)) | (waiting_for(after) - waiting_for(before))


def waited_for_anew(after: Situation, events: list[Event]) -> frozenset[str]:
    """By the visits that began with these events."""
    begun = {event.track for event in events if isinstance(event, Entered)}
    return NOBODY.union(*(waiting(visit).people for visit in after.running() if visit.request.track in begun))


def by_visit(situation: Situation, names: frozenset[str]) -> Iterator[tuple[Situation, frozenset[str]]]:
    """Each person with the first running visit that waits for them, or else with the top level's."""
    for visit in situation.running() if situation.request.levels else ():
        if here := names & waiting(visit).people:
            yield visit, here
            names -= here
    if names:
        yield situation, names


def waiting_subject(title: str) -> Message:
    return say("Waiting for you: %(title)s", title=title)


def waiting_mail(after: Situation, events: list[Event]) -> tuple[str, str]:
    """Its subject and text. An admin who is not waited for is sent other words, which `still_waiting` chooses."""
    # All its readers get the same words.
    request = replace(after.request, data=data_without(frozenset(after.process.restricted), after.request.data))
    after = after.with_request(request)
    moment = due_here(request)
    due = moment and say_moment(moment.astimezone(after.process.calendar.zone))
    facts = (
        say("Process: %(label)s", label=after.process.label),
        say("Started by: %(who)s", who=after.people.display(request.requester)),
        say("Due: %(moment)s", moment=due) if due else "",
    )
    paragraphs = (_it_waits(after), after.state.description, _how_it_came(after, events), joined("\n", facts))
    return waiting_subject(request.full_title), joined("\n\n", paragraphs)


def in_one_mail(before: Situation, after: Situation, events: list[Event], actor: str | None) -> list[Event]:
    """The events to send. Whoever the process itself mails at this moment is told in that mail."""
    if not _last_emails(events):
        return events
    knew = waiting_for(before) - waited_for_anew(after, events) if before.request.state else NOBODY
    untold = waiting_for(after) - knew - {actor}
    to_send: list[Event] = []
    for event in reversed(events):
        if isinstance(event, Email) and event.at == events[-1].at and (both := event.to & untold):
            for visit, names in by_visit(after, both):
                text = joined("\n\n", (event.text, _it_waits(visit)))
                to_send.append(replace(event, to=names, text=text, addresses=NOBODY))
            to_send.append(replace(event, to=event.to - both))
            untold -= both
        else:
            to_send.append(event)
    return to_send[::-1]


def told_by_activities(situation: Situation, events: list[Event]) -> frozenset[str]:
    """By `in_one_mail`."""
    emails = _last_emails(events)
    return NOBODY.union(*(email.to for email in emails)) & waiting_for(situation) if emails else NOBODY


def _last_emails(events: list[Event]) -> list[Email]:
    return [event for event in events if isinstance(event, Email) and event.at == events[-1].at]


def _it_waits(situation: Situation) -> str:
    state = full_path_words(situation.process, situation.request.state)
    return say("“%(title)s” is waiting for you in %(state)s.", title=situation.request.full_title, state=state)


def _how_it_came(situation: Situation, events: list[Event]) -> str:
    move = next((event for event in reversed(events) if isinstance(event, Taken | Moved) and event.actor), None)
    if move is None or not move.actor:
        return ""
    parts = {"who": situation.people.display(move.actor), "note": move.note}
    if isinstance(move, Moved):
        return say("%(who)s moved it: “%(note)s”", **parts)
    vote = next((event for event in reversed(events) if isinstance(event, Voted)), None)
    if vote and vote.seat != vote.actor:
        absent = situation.people.display(vote.seat)
        parts["who"] = say("%(who)s (standing in for %(absent)s)", who=parts["who"], absent=absent)
    parts["outcome"] = outcome_label(situation.process, move.state, move.outcome)
    if move.note:
        return say("%(who)s chose %(outcome)s: “%(note)s”", **parts)
    return say("%(who)s chose %(outcome)s.", **parts)
