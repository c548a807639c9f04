"""Where a request stands, ready for a page."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from functools import cached_property
from itertools import groupby

from engine.definition.compiled import Process
from engine.definition.fields import ANY_TEXT, FieldValue, field_holding
from engine.definition.keys import fold
from engine.definition.words.parts import in_track_words
from engine.diagram.overlay import Mark
from engine.messages import list_of, say
from engine.run.history.events import Entered, Event
from engine.run.history.visits import visits
from engine.run.seats.people import People
from engine.run.view.names import name_of, names
from engine.run.view.request_view import RequestView
from engine.run.view.running import due_here, waiting_for_reader, where_work_is
from engine.scenarios.covering.marks import marks_of
from studio.deciding.live import has_nothing_to_go_on
from studio.deciding.rows import ReadTable, read_table
from studio.inputs.widgets import Widget, widget_for


def value_words(process: Process, people: People, key: str, value: FieldValue | None) -> str:
    return say("(blank)") if value is None else _widget(process, key, value).for_reading(value, people.display)


def _widget(process: Process, key: str, value: FieldValue | None) -> Widget:
    return widget_for(field_holding(value, process.fields.get(key)))


class Standing:
    def __init__(self, view: RequestView, names_reader: bool = False) -> None:
        """In a dry run the reader is a test person, and so is not “you”."""
        self.view, self.request, self.waiting = view, view.request, view.waiting.people
        self._you = "" if names_reader else view.reader

    @property
    def label(self) -> str:
        """The state, and the ending that closed the request there."""
        state = self.view.state
        ending = self.request.status != "open" and state.ending(self.request.outcome)
        return f"{state.label} › {ending.label}" if ending else state.label

    @property
    def full_label(self) -> str:
        return in_track_words(self.view.process, self.request.track, self.label)

    @cached_property
    def by_level(self) -> dict[str, "Standing"]:
        if not self.request.levels:
            return {self.request.track: self}
        return {level: Standing(view, not self._you) for level, view in self.view.by_level.items()}

    @property
    def waits_for_you(self) -> bool:
        return self._you in self.waiting

    @property
    def due(self) -> datetime | None:
        return due_here(self.request)

    def at_work(self, only_yours: bool = False) -> list["Standing"]:
        """The running visits that a list names."""
        visits = waiting_for_reader(self.view) if only_yours else where_work_is(self.view)
        return [self.by_level[visit.request.track] for visit in visits]

    @cached_property
    def in_a_row(self) -> list["Standing"]:
        """Those that wait for the reader, with any that is in trouble. If none waits for them, all."""
        if not self.request.levels:
            return [self]
        stuck, named = self.view.is_stuck, self.at_work(only_yours=True) or self.at_work()
        troubled = (each for each in self.by_level.values() if each.view.is_overdue or (stuck and each.view.is_stuck))
        return list(dict.fromkeys((*named, *troubled)))

    @property
    def waiting_in_brief(self) -> str:
        """For a list, where a request can be decided without opening it."""
        view = self.view
        if not self.waits_for_you:
            return say("Waiting for %(people)s", people=names(view.people, self.waiting, 2))
        if self._you not in view.waiting.seats and (absent := self.waiting.intersection(view.stands_in_for())):
            return say("Waiting for you, as stand-in for %(people)s", people=names(view.people, absent, 2))
        return say("Waiting for you")

    @property
    def waiting_names(self) -> str:
        view = self.view
        if view.waits_for_others_unnamed:
            named = (name_of(view.people, name, self._you) for name in self.waiting)
            return list_of([*named, say("people who are not shown")])
        away = {each.person: each.stand_in for each in view.people.absences if each.covers(view.now)}
        covered = {person: stand_in for person, stand_in in away.items() if {person, stand_in} <= self.waiting}
        only_stand_in = set(covered.values()) - view.waiting.seats

        def words(seat: str) -> str:
            who = name_of(view.people, seat, self._you)
            if seat not in covered:
                return who
            other = say("%(who)s (or stand-in %(stand_in)s)", who=who, stand_in=view.people.display(covered[seat]))
            return say("%(who)s (or you, as stand-in)", who=who) if covered[seat] == self._you else other

        return names(view.people, (self.waiting - only_stand_in).union(covered), reader=self._you, words=words)

    def voter_names(self, voters: Iterable[str]) -> str:
        people, reader, stand_ins = self.view.people, self._you, self.request.visit.stand_ins

        def words(seat: str) -> str:
            who = name_of(people, seat, reader)
            if seat not in stand_ins:
                return who
            other = say("%(who)s (by stand-in %(stand_in)s)", who=who, stand_in=people.display(stand_ins[seat]))
            return say("%(who)s (by you, as stand-in)", who=who) if stand_ins[seat] == reader else other

        return names(people, voters, reader=reader, words=words)

    def year_without_holidays(self) -> int | None:
        """One that a deadline of this visit reaches into."""
        last = self.request.due or self.request.wake_at
        return self.view.process.calendar.year_without_data(self.view.now, last) if last else None

    def sections(self, also: Iterable[str] = ()) -> list[tuple[str, list[str]]]:
        """The keys that have a value and `also` these, in the form's order. Those of earlier versions come last."""
        fields = self.view.process.fields
        held = dict.fromkeys((*filter(self._tells_something, self.request.data), *also))
        keys = (key for key in {**fields, **held} if key in held)
        return [(name, list(some)) for name, some in groupby(keys, lambda key: fields.get(key, ANY_TEXT).section)]

    def _tells_something(self, key: str) -> bool:
        process, data = self.view.process, self.request.data

        def is_blank(source: str) -> bool:
            """A restricted one may only be hidden."""
            return source not in data and fold(source) not in process.restricted

        return data[key] != 0 or not has_nothing_to_go_on(process, key, is_blank)

    def table(self, key: str, label: str, was: FieldValue | None = None) -> ReadTable:
        return read_table(label, self.widget(key).field, self.request.data.get(key), was, self.view.people.display)

    def widget(self, key: str) -> Widget:
        return _widget(self.view.process, key, self.request.data.get(key))


def path_marks(process: Process, events: Sequence[Event], state: str) -> dict[str, Mark]:
    """The way so far, for the diagram. `state` is where the request is now, and its tracks' states follow."""
    marks: dict[str, Mark] = dict.fromkeys(marks_of(process, state, _on_the_map(process, events)), "visited")
    running = (visit.state for visit in visits(events) if visit.track and not visit.ended) if process.tracks else ()
    return marks | dict.fromkeys((state, *running), "current")


def _on_the_map(process: Process, events: Iterable[Event]) -> Iterator[Event]:
    """After a migration, a history can hold visits to states that this version does not have."""
    is_known: dict[str, bool] = {}  # by level
    for event in events:
        if isinstance(event, Entered):
            is_known[event.track] = event.state in process.states
        if is_known.get(event.track, True) or isinstance(event, Entered):
            yield event
