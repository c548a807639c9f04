"""Which fields are kept from a reader, and taking them out of data and events."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import TypeVar, cast

from engine.definition.keys import fold
from engine.definition.spec.references import PLACEHOLDER
from engine.run.history.events import Edited, Email, Event, Migrated, Noted, NotSet, Ran, Started, Webhook
from engine.run.history.past import Then
from engine.run.request import NOBODY
from engine.run.situation import Situation

Value = TypeVar("Value")
OUTSIDER = ""  # the reader of an email to an outside address


def hidden_fields(situation: Situation, reader: str) -> frozenset[str]:
    """By folded key, since versions may spell one differently. Today whoever sees a request sees all its fields."""
    return frozenset()


def data_without(hidden: frozenset[str], data: Mapping[str, Value]) -> dict[str, Value]:
    return {key: value for key, value in data.items() if fold(key) not in hidden}


def event_without(hidden: frozenset[str], then: Then) -> Event:
    """Every event stays, so that a place in the history means the same to each reader."""
    event = then.event

    def quotes_hidden(ran: Ran, setting: str) -> bool:
        text = getattr(then.process.activities[ran.activity], setting) or ""
        return any(fold(key) in hidden for key in PLACEHOLDER.findall(text))

    match event:
        case Started() | Migrated():
            return replace(event, data=data_without(hidden, event.data))
        case Edited():
            return replace(event, changes=data_without(hidden, event.changes))
        case Webhook():
            return replace(event, payload={**event.payload, "data": data_without(hidden, event.payload["data"])})
        case Email():
            subject = "" if quotes_hidden(event, "subject") else event.subject
            text = "" if quotes_hidden(event, "text") else event.text
            shows_to = all(fold(each.field or "") not in hidden for each in then.process.activities[event.activity].to)
            return replace(event, subject=subject, text=text, addresses=event.addresses if shows_to else NOBODY)
        case Noted() if quotes_hidden(event, "text"):
            return Ran(event.at, event.activity)
        case NotSet() if fold(event.field) in hidden or quotes_hidden(event, "value"):
            return Ran(event.at, event.activity)
    return event


def as_mailed(situation: Situation, events: Iterable[Event]) -> Iterator[Event]:
    """With each email as its recipients may read it, so perhaps as several."""
    for event in events:
        if not isinstance(event, Email):
            yield event
            continue
        readers = defaultdict(set)
        for name in event.to:
            readers[hidden_fields(situation, name)].add(name)
        for hidden, to in readers.items():
            yield replace(_read_without(hidden, situation, event), to=frozenset(to), addresses=NOBODY)
        if event.addresses:
            email = _read_without(hidden_fields(situation, OUTSIDER), situation, event)
            yield replace(email, to=NOBODY, addresses=event.addresses)


def _read_without(hidden: frozenset[str], situation: Situation, email: Email) -> Email:
    email = cast(Email, event_without(hidden, Then(email, situation.process, "", {}))) if hidden else email
    return replace(email, subject=email.subject or situation.request.title)
