"""Where a request stands, ready for a page."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from engine.definition.compiled import Process
from engine.definition.fields import ANY_TEXT, FieldValue, field_holding
from engine.diagram.overlay import Mark
from engine.messages import list_of, say
from engine.run.history.events import Entered, Event
from engine.run.history.visits import visits
from engine.run.seats.people import People
from engine.run.view.names import name_of, names
from engine.run.view.request_view import RequestView
from engine.scenarios.covering.marks import marks_of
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
        fields, held = self.view.process.fields, dict.fromkeys((*self.request.data, *also))
        keys = (key for key in {**fields, **held} if key in held)
        return [(name, list(some)) for name, some in groupby(keys, lambda key: fields.get(key, ANY_TEXT).section)]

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
