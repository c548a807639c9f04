"""A request's events as lines that people can read."""

import json
from collections import ChainMap
from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import replace
from datetime import date, datetime
from decimal import Decimal
from typing import Literal, NamedTuple, cast

from babel.dates import format_date

from engine.definition.compiled import Process
from engine.definition.fields import FieldValue, value_as_text
from engine.definition.keys import label_from_key
from engine.definition.words.parts import counted, field_label, outcome_label, state_label
from engine.messages import list_of
from engine.run.history import events as ev
from engine.run.seats.people import People
from engine.store.deliveries.outbox import Unsent
from studio.display import file_name
from studio.inputs.locale import number_for_reading, readers_locale

MAX_NAMES = 12
YOU = "you"

_INTERVENTIONS = {
    "by_voter": "Intervention: {}, after changing who decides this",
    "by_requester": "Intervention: {}, after the requester changed who decides this",
}
_TAKES: dict[int | str, str] = {
    "all": "All of {count:,}",
    "majority": "A majority of {count:,}",
    "alone": "Alone, any of {count:,}",
}


class Line(NamedTuple):
    at: datetime
    symbol: str
    text: str
    quote: str = ""  # what someone wrote
    detail: str = ""  # folded away
    tone: str = ""  # a visit's line has the request's status
    due: datetime | None = None
    detail_label: str = "Its content"


def some_of(texts: Iterable[str], most: int = MAX_NAMES, conjunction: Literal["and", "or"] = "and") -> str:
    shown = sorted(texts, key=lambda text: (text.partition(" ")[0] != YOU, text))
    return list_of(shown, conjunction, most) or "nobody"


def as_read_by(people: People, reader: str) -> People:
    """Only for naming them."""
    return replace(people, display_names=ChainMap({reader: YOU}, cast(dict[str, str], people.display_names)))


def names(people: People, who: Iterable[str], most: int = MAX_NAMES, conjunction: Literal["and", "or"] = "and") -> str:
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

    def __init__(
        self,
        process: Process,
        people: People,
        reader: str | None = None,
        unsent: Container[Unsent] = (),
        title: str = "",
        versions: Mapping[int, Process] | None = None,
    ) -> None:
        """`title` is the request's, under which its webhooks are `unsent`. `versions` are those it migrates to."""
        self._versions = versions or {}
        self.process, self.people, self._unsent, self._title = process, people, unsent, title
        self._addressed = as_read_by(people, reader) if reader else people
        self.state: str | None = None

    def lines(self, events: Iterable[ev.Event]) -> Iterator[Line]:
        earlier = None
        for event in events:
            if isinstance(event, ev.Taken) and (quorum := self._quorum(event)):
                yield quorum
            is_part_of_migration = isinstance(event, ev.Moved) and isinstance(earlier, ev.Migrated)
            line, earlier = None if is_part_of_migration else self._line(event), event
            if line:
                yield line._replace(text=f"Y{line.text[1:]}") if line.text.startswith((f"{YOU} ", f"{YOU},")) else line

    def _line(self, event: ev.Event) -> Line | None:
        at, who = event.at, self._addressed.display
        match event:
            case ev.Started():
                text, values = f"{who(event.actor)} started the request", self._values(event.data.items())
                return Line(at, "flag", text, detail=values, detail_label="What was entered")
            case ev.Entered():
                self.state = event.state
                return Line(
                    at, "geo-alt-fill", state_label(self.process, event.state), tone=event.status, due=event.due
                )
            case ev.DueSet():
                return Line(at, "calendar-event", "A due date was set", due=event.due)
            case ev.Voted() | ev.Stayed():
                return self._vote(event)
            case ev.Taken():
                return self._taken(event)
            case ev.Edited():
                text = f"{who(event.actor)} changed the data" if event.actor else "The data was changed"
                return Line(at, "pencil", text + _voiding(event.voided_votes), self._values(event.changes.items()))
            case ev.Reminded():
                return Line(at, "alarm", "A reminder came due")
            case ev.Noted():
                return Line(at, "sticky", "A note was added", event.text)
            case ev.Commented():
                return Line(at, "chat-left-text", f"{who(event.actor)} added a note", event.text)
            case ev.Migrated():
                self.process = self._versions.get(event.to_version, self.process)
                by = who(event.actor) or "The command line"
                text = f"{by} carried it over from version {event.from_version} to version {event.to_version}"
                return Line(at, "arrow-up-circle", text + _voiding(event.voided_votes), event.note)
            case ev.Email():
                return Line(at, "envelope", self._email(event), event.subject, event.text)
            case ev.Webhook():
                payload = json.dumps(event.payload, ensure_ascii=False, indent=2)
                fate = " (not sent)" if Unsent(at, event.endpoint, self._title) in self._unsent else ""
                return Line(at, "plug", f"Webhook to {event.endpoint}{fate}", detail=payload)
            case ev.NotSet():
                activity, field = self._activity(event), field_label(self.process, event.field)
                tried = f"could not set {field} to “{event.value[:80]}”" if event.value else f"could not clear {field}"
                return Line(at, "exclamation-triangle", f"{activity} {tried}, and left it as it was", event.reason)
            case ev.Ran():
                return Line(at, "lightning", f"{self._activity(event)} ran")
            case ev.StakeholdersChanged():
                changes = (("added", event.added), ("removed", event.removed))
                text = "; ".join(f"{verb} {names(self._addressed, people)}" for verb, people in changes if people)
                return Line(at, "people", f"Stakeholders{f', by {who(event.actor)}' if event.actor else ''}: {text}")
            case ev.HandedOver():
                seat = "your seat" if who(event.seat) == YOU else f"the seat of {who(event.seat)}"
                text = f"Intervention: {who(event.actor)} handed {seat} to {who(event.to)}"
                return Line(at, "shield-exclamation", text, event.note)
            case ev.Moved():
                text = f"Intervention: {who(event.actor)} moved it to {state_label(self.process, event.state)}"
                return Line(at, "shield-exclamation", text, event.note)
            case ev.Parked():
                text = f"The timer of {self._outcome(event.outcome)} was stopped, as it would circle for ever"
                return Line(at, "exclamation-triangle", text)
        return None

    def _vote(self, event: ev.Voted | ev.Stayed) -> Line:
        who = self._addressed.display
        seat = f", standing in for {who(event.seat)}," if event.seat != event.actor else ""
        text = f"{who(event.actor)}{seat} chose {self._outcome(event.outcome, event.qualifier)}"
        if event.intervention:
            return Line(event.at, "shield-exclamation", _INTERVENTIONS[event.intervention].format(text), event.note)
        return Line(event.at, "person-check", text, event.note)

    def _quorum(self, event: ev.Taken) -> Line | None:
        """Who could vote, for an outcome that does not simply take one person."""
        if [each["takes"] for each in event.eligible] in ([], [1]):
            return None
        text = f"{self._outcome(event.outcome)} had the votes that it needed"
        detail = "\n".join(map(self._eligible, event.eligible))
        return Line(event.at, "people", text, detail=detail, detail_label="Who was eligible")

    def _eligible(self, each: ev.Eligible) -> str:
        action, takes = self.process.actions.get(each["action"]), each["takes"]
        needed = _TAKES.get(takes, "{takes} of {count:,}").format(takes=takes, count=each["count"])
        who = names(self.people, each["people"], ev.MAX_ELIGIBLE_NAMED)
        among = f"{needed}: {who}" if len(each["people"]) == each["count"] else f"{needed}, among them {who}"
        return f"{action.label} · {among}" if action else among

    def _activity(self, event: ev.Ran) -> str:
        activity = self.process.activities.get(event.activity)
        return activity.label if activity else label_from_key(event.activity)

    def _email(self, event: ev.Email) -> str:
        missed = {name for name in event.to if Unsent(event.at, name, event.subject) in self._unsent}
        fate = " (not sent)" if missed == event.to else f" (not sent to {names(self._addressed, missed)})"
        return f"Email to {names(self._addressed, event.to)}{fate if missed else ''}"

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
