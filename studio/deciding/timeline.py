"""A request's events as lines that people can read."""

import json
from collections.abc import Iterable, Iterator
from datetime import date, datetime
from decimal import Decimal
from typing import NamedTuple

from babel.dates import format_date

from engine.definition.compiled import Process
from engine.definition.fields import FieldValue, value_as_text
from engine.definition.keys import label_from_key
from engine.definition.wording import counted, field_label, join_words, outcome_label, state_label
from engine.run import events as ev
from engine.run.events import Commented, Migrated
from engine.run.people import People
from studio.display import file_name
from studio.widgets.locale import number_for_reading, readers_locale

MAX_NAMES = 12


class Line(NamedTuple):
    at: datetime
    symbol: str
    text: str
    quote: str = ""  # what someone wrote
    detail: str = ""  # folded away
    tone: str = ""  # a visit's line has the request's status
    due: datetime | None = None


def some_of(texts: Iterable[str], most: int = MAX_NAMES, conjunction: str = "and") -> str:
    shown = sorted(texts)
    rest = [counted(len(shown) - most, "other")] if len(shown) > most else []
    return join_words(shown[:most] + rest, conjunction) or "nobody"


def names(people: People, who: Iterable[str], most: int = MAX_NAMES, conjunction: str = "and") -> str:
    return some_of(map(people.display, who), most, conjunction)


def value_words(process: Process, people: People, key: str, value: FieldValue | None) -> str:
    field = process.fields.get(key)
    if isinstance(value, Decimal):
        return number_for_reading(value)
    if isinstance(value, date):
        return format_date(value, "long", readers_locale())
    if isinstance(value, tuple):
        return ", ".join(map(file_name, value))
    text = value_as_text(value)
    return people.display(text) if field and field.type == "person" else text


def _voiding(votes: int) -> str:
    return f", which voided {counted(votes, 'vote')}" if votes else ""


class Narrator:
    """It is fed a history in order, because an outcome's label depends on the state that the request was in."""

    def __init__(self, process: Process, people: People) -> None:
        self.process, self.people = process, people
        self.state: str | None = None

    def lines(self, events: Iterable[ev.Event]) -> Iterator[Line]:
        return filter(None, map(self.line, events))

    def line(self, event: ev.Event) -> Line | None:
        at, who = event.at, self.people.display
        match event:
            case ev.Started():
                return Line(at, "flag", f"{who(event.actor)} started the request", self._values(event.data.items()))
            case ev.Entered():
                self.state = event.state
                return Line(
                    at, "geo-alt-fill", state_label(self.process, event.state), tone=event.status, due=event.due
                )
            case ev.DueSet():
                return Line(at, "calendar-event", "A due date was set", due=event.due)
            case ev.Voted() | ev.Stayed():
                seat = f", standing in for {who(event.seat)}," if event.seat != event.actor else ""
                chosen = self._outcome(event.outcome, event.qualifier)
                return Line(at, "person-check", f"{who(event.actor)}{seat} chose {chosen}", event.note)
            case ev.Taken():
                return self._taken(event)
            case ev.Edited():
                text = f"{who(event.actor)} changed the data" if event.actor else "The data was changed"
                return Line(at, "pencil", text + _voiding(event.voided_votes), self._values(event.changes.items()))
            case ev.Reminded():
                return Line(at, "alarm", "A reminder came due")
            case ev.Noted():
                return Line(at, "sticky", "A note was added", event.text)
            case Commented():
                return Line(at, "chat-left-text", f"{who(event.actor)} added a note", event.text)
            case Migrated():
                by = who(event.actor) or "The command line"
                text = f"{by} carried it over from version {event.from_version} to version {event.to_version}"
                return Line(at, "arrow-up-circle", text + _voiding(event.voided_votes), event.note)
            case ev.Email():
                return Line(at, "envelope", f"Email to {names(self.people, event.to)}", event.subject, event.text)
            case ev.Webhook():
                payload = json.dumps(event.payload, ensure_ascii=False, indent=2)
                return Line(at, "plug", f"Webhook to {event.endpoint}", detail=payload)
            case ev.Ran():
                activity = self.process.activities.get(event.activity)
                return Line(at, "lightning", f"{activity.label if activity else label_from_key(event.activity)} ran")
            case ev.StakeholdersChanged():
                changes = (("added", event.added), ("removed", event.removed))
                text = "; ".join(f"{verb} {names(self.people, people)}" for verb, people in changes if people)
                return Line(at, "people", f"Stakeholders{f', by {who(event.actor)}' if event.actor else ''}: {text}")
            case ev.HandedOver():
                text = f"Intervention: {who(event.actor)} handed the seat of {who(event.seat)} to {who(event.to)}"
                return Line(at, "shield-exclamation", text, event.note)
            case ev.Moved():
                text = f"Intervention: {who(event.actor)} moved it to {state_label(self.process, event.state)}"
                return Line(at, "shield-exclamation", text, event.note)
            case ev.Parked():
                text = f"The timer of {self._outcome(event.outcome)} was stopped, as it would circle for ever"
                return Line(at, "exclamation-triangle", text)
        return None

    def _taken(self, event: ev.Taken) -> Line | None:
        outcome = self._outcome(event.outcome, event.qualifier)
        by_clock = event.actor is None and not event.preset
        if event.ends:
            return Line(event.at, "flag-fill", f"{outcome}{', by the clock' if by_clock else ''}", tone=event.ends)
        return Line(event.at, "clock-history", f"The clock took {outcome}") if by_clock else None

    def _outcome(self, key: str, qualifier_key: str | None = None) -> str:
        label = outcome_label(self.process, self.state, key)
        if not qualifier_key:
            return label
        state = self.process.states.get(self.state or "")
        outcome = state and state.while_open.get(key)
        qualifier = outcome and outcome.qualifiers.get(qualifier_key)
        return f"{label} ({qualifier.label if qualifier else label_from_key(qualifier_key)})"

    def _values(self, values: Iterable[tuple[str, FieldValue | None]]) -> str:
        return "\n".join(
            f"{field_label(self.process, key)}: {value_words(self.process, self.people, key, value) or '(blank)'}"
            for key, value in values
        )
