"""A request's events as lines that people can read, who have never seen how a process is built."""

import json
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

from engine.definition.compiled import Process
from engine.definition.fields import FieldValue, field_holding
from engine.definition.keys import label_from_key
from engine.definition.paths import track_of
from engine.definition.words.parts import field_label, in_track_words, outcome_label, state_label, track_label
from engine.insights.words import qualifier_words
from engine.messages import joined, say, say_count, say_number
from engine.operations.requests.stored_view import StoredRequestView
from engine.run.history import events as ev
from engine.run.history.past import data_after
from engine.run.request import Data
from engine.run.seats.people import People
from engine.run.view.names import name_of, names
from engine.store.deliveries.outbox import Unsent
from studio.deciding.rows import ReadTable, read_table
from studio.deciding.standing import value_words

_REACHED = "geo-alt-fill"


class Line(NamedTuple):
    at: datetime
    symbol: str
    text: str
    quote: str = ""  # what someone wrote
    detail: str = ""  # folded away
    tone: str = ""  # a visit's line has the request's status
    due: datetime | None = None
    detail_label: str = say("Its content")
    tables: tuple[ReadTable, ...] = ()  # the rows that changed
    entered: tuple[ReadTable, ...] = ()  # folded away with the detail
    track: str = ""  # in words

    @property
    def in_full(self) -> str:
        """Away from a timeline."""
        text = say("It reached %(state)s", state=self.text) if self.symbol == _REACHED else self.text
        return joined(": ", (self.track, text))


def _voiding(text: str, votes: int) -> str:
    voided = say_count("%(count)s earlier vote no longer counts", "%(count)s earlier votes no longer count", votes)
    return joined(" · ", (text, voided)) if votes else text


class Narrator:
    """It is fed a history in order, because an outcome's label depends on the state that the request was in."""

    def __init__(self, process: Process, people: People, view: StoredRequestView | None = None) -> None:
        """A dry run has no `view`: it has no reader, never migrates, and sends nothing."""
        self.process, self._people, self._view, self._reader = process, people, view, view.reader if view else ""
        self._states: dict[str, str] = {}  # by level
        self._state: str | None = None  # of the level of the event that is being told
        self._under_way: set[str] = set()  # tracks whose next visit is not their first, though no option leads to it
        self.data: Data = {}  # as it was before the next event

    @cached_property
    def _unsent(self) -> set[Unsent]:
        return self._view.unsent() if self._view else set()

    def pass_over(self, events: Iterable[ev.Event]) -> None:
        """Those before the first that it is to tell."""
        for event in events:
            self.data = data_after(self.data, event)
            if isinstance(event, ev.Entered):
                self._states[event.track] = event.state
                self._under_way.discard(event.track)
            elif isinstance(event, ev.Moved | ev.TurnChanged):
                self._under_way.add(event.track)

    def lines(self, events: Iterable[ev.Event]) -> Iterator[Line]:
        migrated = None
        for event in events:
            self._state, path = self._states.get(event.track), event.track
            track = path and in_track_words(self.process, track_of(path), track_label(self.process, path))
            if isinstance(event, ev.Taken) and [each["takes"] for each in event.eligible] not in ([], [1]):
                text = say("%(outcome)s had the votes that it needed", outcome=self._outcome(event.outcome))
                detail = joined("\n", map(self._eligible, event.eligible))
                yield Line(event.at, "people", text, detail=detail, detail_label=say("Who could vote"), track=track)
            is_part_of_migration = isinstance(event, ev.Moved) and (event.at, event.actor, event.note) == migrated
            line = self._by_a_person(event) or self._of_a_track(event) or self._by_itself(event)
            if line and not is_part_of_migration:
                yield line._replace(track=track) if track else line
            migrated = (event.at, event.actor, event.note) if isinstance(event, ev.Migrated) else migrated
            self.pass_over((event,))

    def _by_a_person(self, event: ev.Event) -> Line | None:
        at, actor = event.at, getattr(event, "actor", None)
        who, is_reader = self._people.display(actor or ""), bool(actor) and actor == self._reader
        match event:
            case ev.Started():
                text = say("You started the request") if is_reader else say("%(who)s started the request", who=who)
                line = Line(at, "flag", text, detail=self._values(event.data), detail_label=say("What was entered"))
                return line._replace(entered=tuple(self._tables(event.data)))
            case ev.Voted() | ev.Stayed():
                return self._vote(event, who, is_reader)
            case ev.Edited():
                text = say("You changed the data") if is_reader else say("%(who)s changed the data", who=who)
                text = text if actor else say("The data was changed automatically")
                tables = tuple(self._tables(event.changes))
                return Line(
                    at, "pencil", _voiding(text, event.voided_votes), self._values(event.changes), tables=tables
                )
            case ev.Commented():
                text = say("You added a note") if is_reader else say("%(who)s added a note", who=who)
                return Line(at, "chat-left-text", text, event.text)
            case ev.Migrated():
                self.process = self._view.versions()[event.to_version] if self._view else self.process
                span = {"old": event.from_version, "new": event.to_version}
                text = say("%(who)s carried it over from version %(old)s to version %(new)s", who=who, **span)
                mine = say("You carried it over from version %(old)s to version %(new)s", **span)
                unnamed = say("It was carried over from version %(old)s to version %(new)s", **span)
                text = mine if is_reader else text if actor else unnamed
                return Line(at, "arrow-up-circle", _voiding(text, event.voided_votes), event.note)
            case ev.StakeholdersChanged():
                added = say("Stakeholders added: %(people)s", people=self._names(event.added))
                removed = say("Stakeholders removed: %(people)s", people=self._names(event.removed))
                by = say("by %(who)s", who=self._names([actor])) if actor else ""
                news = joined(" · ", (added if event.added else "", removed if event.removed else ""))
                text = joined(" · ", (news or say("The stakeholders changed"), by))
                return Line(at, "people", text)
            case ev.GainedView():
                mine = say("You saw this request through a change of people that you made")
                text = say("%(who)s saw this request through a change of people that they made", who=who)
                return Line(at, "shield-exclamation", mine if is_reader else text)
            case ev.HandedOver(seat=""):
                text = say("Intervention: %(who)s handed a seat to %(to)s", who=who, to=self._names([event.to]))
                return Line(at, "shield-exclamation", text, event.note)
            case ev.HandedOver():
                parts = {"who": who, "seat": self._people.display(event.seat), "to": self._names([event.to])}
                text = say("Intervention: %(who)s handed the seat of %(seat)s to %(to)s", **parts)
                mine = say("Intervention: you handed the seat of %(seat)s to %(to)s", **parts)
                return Line(at, "shield-exclamation", mine if is_reader else text, event.note)
            case ev.Moved():
                parts = {"who": who, "state": state_label(self.process, event.state)}
                text = say("Intervention: %(who)s moved it to %(state)s", **parts)
                mine = say("Intervention: you moved it to %(state)s", **parts)
                return Line(at, "shield-exclamation", mine if is_reader else text, event.note)
        return None

    def _of_a_track(self, event: ev.Event) -> Line | None:
        at, process = event.at, self.process
        match event if event.track else None:
            case ev.TrackSkipped() if not getattr(process.tracks.get(event.track), "disabled", False):
                return Line(at, "skip-forward", say("Track skipped, as it does not apply to this request"))
            case ev.Stopped(state=state):
                return Line(
                    at, "stop-circle", say("Track stopped in %(state)s, unfinished", state=state_label(process, state))
                )
            case ev.Entered(state=state, status=status) if status != "open":
                return Line(
                    at, "flag-fill", say("Track ended: %(name)s", name=state_label(process, state)), tone=status
                )
            case ev.Entered(state=state, option=None, due=due) if event.track not in self._under_way:
                text = say("Track started: %(state)s", state=state_label(process, state))
                return Line(at, "signpost-split", text, tone="open", due=due)
            case ev.Taken(ends=ends, outcome=key, qualifier=why, actor=actor, preset=preset) if ends:
                outcome = self._outcome(key, why)
                by_clock = say("Track ended automatically: %(outcome)s", outcome=outcome)
                text = say("Track ended: %(name)s", name=outcome) if actor or preset else by_clock
                return Line(at, "flag-fill", text, tone=ends)
        return None

    def _by_itself(self, event: ev.Event) -> Line | None:
        at = event.at
        match event:
            case ev.Entered():
                return Line(at, _REACHED, state_label(self.process, event.state), tone=event.status, due=event.due)
            case ev.TurnChanged():
                text = say("The change gave the turn to %(who)s", who=self._names([event.to]))
                return Line(at, "people", text if event.to else say("The change gave the turn to someone else"))
            case ev.DueSet():
                return Line(at, "calendar-event", say("A due date was set"), due=event.due)
            case ev.DueMoved():
                text = say("The due date moved") if event.due else say("There is no longer a due date")
                return Line(at, "calendar-event", text, due=event.due)
            case ev.Taken(actor=None, preset=False):
                text = say("%(outcome)s automatically", outcome=self._outcome(event.outcome, event.qualifier))
                return Line(at, "flag-fill" if event.ends else "clock-history", text, tone=event.ends or "")
            case ev.Taken() if event.ends:
                return Line(at, "flag-fill", self._outcome(event.outcome, event.qualifier), tone=event.ends)
            case ev.Reminded():
                return Line(at, "alarm", say("A reminder was due"))
            case ev.Noted():
                return Line(at, "sticky", say("A note was added"), event.text)
            case ev.Email():
                return Line(at, "envelope", self._email(event), event.subject, event.text)
            case ev.Webhook():
                text = say("Message to another system: %(name)s", name=event.endpoint)
                if self._view and Unsent(at, event.endpoint, self._view.request.title) in self._unsent:
                    text = say("Message to another system: %(name)s (not sent)", name=event.endpoint)
                return Line(at, "plug", text, detail=json.dumps(event.payload, ensure_ascii=False, indent=2))
            case ev.NotSet():
                parts = {"field": field_label(self.process, event.field), "value": event.value[:80]}
                unset = say("%(field)s could not be set to “%(value)s” automatically, and stays as it was", **parts)
                kept = say("%(field)s could not be cleared automatically, and stays as it was", **parts)
                return Line(at, "exclamation-triangle", unset if event.value else kept, event.reason)
            case ev.Ran():
                activity = self.process.activities.get(event.activity)
                label = activity.label if activity else label_from_key(event.activity)
                return Line(at, "lightning", say("Done automatically: %(activity)s", activity=label))
            case ev.Parked():
                label = self._outcome(event.outcome)
                text = say("%(outcome)s was stopped, as it would send the request round for ever", outcome=label)
                return Line(at, "exclamation-triangle", text)
        return None

    def _vote(self, event: ev.Voted | ev.Stayed, who: str, is_reader: bool) -> Line:
        parts = {"who": who, "seat": self._names([event.seat]), "choice": self._outcome(event.outcome, event.qualifier)}
        if event.seat == event.actor:
            text = say("You chose %(choice)s", **parts) if is_reader else say("%(who)s chose %(choice)s", **parts)
        elif is_reader:
            text = say("You, standing in for %(seat)s, chose %(choice)s", **parts)
        else:
            text = say("%(who)s, standing in for %(seat)s, chose %(choice)s", **parts)
        if event.intervention == "by_voter":
            text = say("Intervention: %(vote)s, after changing who decides this", vote=text)
        elif event.intervention == "by_earlier_voter":
            text = say("Intervention: %(vote)s, after an earlier voter changed who decides this", vote=text)
        elif event.intervention:
            text = say("Intervention: %(vote)s, after the requester changed who decides this", vote=text)
        return Line(event.at, "shield-exclamation" if event.intervention else "person-check", text, event.note)

    def _eligible(self, each: ev.Eligible) -> str:
        action, count = self.process.actions.get(each["action"]), say_number(each["count"])
        needed = {
            "all": say("All of %(count)s", count=count),
            "majority": say("A majority of %(count)s", count=count),
            "alone": say("Any one of %(count)s, alone", count=count),
        }.get(str(each["takes"])) or say("%(needed)s of %(count)s", needed=each["takes"], count=count)
        who = names(self._people, each["people"], ev.MAX_ELIGIBLE_NAMED)
        some = say("%(needed)s, among them %(people)s", needed=needed, people=who)
        among = joined(": ", (needed, who)) if len(each["people"]) == each["count"] else some
        return joined(" · ", (action.label if action else "", among))

    def _email(self, event: ev.Email) -> str:
        def words(name: str) -> str:
            return name if name in event.addresses else name_of(self._people, name, self._reader)

        to = event.to | event.addresses
        missed = {name for name in to if Unsent(event.at, name, event.subject) in self._unsent}
        everyone, some = (names(self._people, who, reader=self._reader, words=words) for who in (to, missed))
        if missed and missed != to:
            return say("Email to %(people)s (not sent to %(missed)s)", people=everyone, missed=some)
        return say("Email to %(all)s (not sent)", all=everyone) if missed else say("Email to %(all)s", all=everyone)

    def _names(self, who: Iterable[str]) -> str:
        return names(self._people, who, reader=self._reader)

    def _outcome(self, key: str, qualifier: str | None = None) -> str:
        label = outcome_label(self.process, self._state, key)
        return f"{label} ({qualifier_words(self.process, self._state or '', qualifier)})" if qualifier else label

    def _tables(self, values: Mapping[str, FieldValue | None]) -> Iterator[ReadTable]:
        for key, value in values.items():
            if field_holding(value).holds_rows:
                field, was = field_holding(value, self.process.fields.get(key)), self.data.get(key)
                table = read_table(field_label(self.process, key), field, value, was, self._people.display)
                yield changes if (changes := table.only_changes()).rows else table

    def _values(self, values: Mapping[str, FieldValue | None]) -> str:
        plain = ((key, value) for key, value in values.items() if not field_holding(value).holds_rows)
        shown = ((key, value_words(self.process, self._people, key, value)) for key, value in plain)
        return joined("\n", (joined(": ", (field_label(self.process, key), text)) for key, text in shown))
