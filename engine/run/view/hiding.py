"""Which fields are kept from a reader, and taking them out of data and events."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TypeVar

from engine.definition.keys import fold
from engine.definition.spec.references import PLACEHOLDER
from engine.run.history.events import Edited, Email, Event, Migrated, Noted, NotSet, Ran, Started, Webhook
from engine.run.history.past import Then
from engine.run.situation import Situation

Value = TypeVar("Value")


def hidden_fields(situation: Situation, reader: str) -> frozenset[str]:
    """By folded key, since versions may spell one differently. Today whoever sees a request sees all its fields."""
    return frozenset()


def data_without(hidden: frozenset[str], data: Mapping[str, Value]) -> dict[str, Value]:
    return {key: value for key, value in data.items() if fold(key) not in hidden}


def event_without(hidden: frozenset[str], then: Then) -> Event:
    """Every event stays, so that a place in the history means the same to each reader."""
    event = then.event

    def quotes_hidden(ran: Ran) -> bool:
        activity = then.process.activities[ran.activity]
        return not hidden.isdisjoint(
            map(fold, PLACEHOLDER.findall(f"{activity.subject} {activity.text} {activity.value}"))
        )

    match event:
        case Started() | Migrated():
            return replace(event, data=data_without(hidden, event.data))
        case Edited():
            return replace(event, changes=data_without(hidden, event.changes))
        case Webhook():
            return replace(event, payload={**event.payload, "data": data_without(hidden, event.payload["data"])})
        case Email() if quotes_hidden(event):
            return replace(event, subject="", text="")
        case Noted() | NotSet() if quotes_hidden(event):
            return Ran(event.at, event.activity)
        case NotSet() if fold(event.field) in hidden:
            return Ran(event.at, event.activity)
    return event
