"""Where a request stands, ready for a page."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from engine.definition.compiled import Process
from engine.diagram.overlay import Mark
from engine.messages import list_of, say
from engine.run.history.events import Entered, Event
from engine.run.view.names import MAX_NAMES, in_order, name_of
from engine.run.view.request_view import RequestView
from engine.scenarios.covering.marks import marks_of
from studio.deciding.timeline import value_words


class Standing:
    def __init__(self, view: Any) -> None:
        self.view: RequestView = view if isinstance(view, RequestView) else RequestView(view)
        self.request, self.waiting = view.request, self.view.waiting.people

    @property
    def label(self) -> str:
        """The state, and the ending that closed the request there."""
        state = self.view.state
        ending = self.request.status != "open" and state.ending(self.request.outcome)
        return f"{state.label} › {ending.label}" if ending else state.label

    @property
    def waiting_names(self) -> str:
        view = self.view
        away = {each.person: each.stand_in for each in view.people.absences if each.covers(view.now)}
        covered = {person: stand_in for person, stand_in in away.items() if {person, stand_in} <= self.waiting}
        only_stand_in = set(covered.values()) - view.waiting.seats

        def with_stand_in(who: str, stand_in: str) -> str:
            if stand_in == view.reader:
                return say("%(who)s (or you, as stand-in)", who=who)
            return say("%(who)s (or stand-in %(stand_in)s)", who=who, stand_in=view.people.display(stand_in))

        return self._seats((self.waiting - only_stand_in).union(covered), covered, with_stand_in)

    def voter_names(self, voters: Iterable[str]) -> str:
        def by_stand_in(who: str, stand_in: str) -> str:
            if stand_in == self.view.reader:
                return say("%(who)s (by you, as stand-in)", who=who)
            return say("%(who)s (by stand-in %(stand_in)s)", who=who, stand_in=self.view.people.display(stand_in))

        return self._seats(voters, self.request.visit.stand_ins, by_stand_in)

    def _seats(self, seats: Iterable[str], stand_ins: Mapping[str, str], both: Callable[[str, str], str]) -> str:
        people, reader = self.view.people, self.view.reader
        holders = ((seat, name_of(people, seat, reader)) for seat in in_order(people, seats, reader))
        shown = (both(who, stand_ins[seat]) if seat in stand_ins else who for seat, who in holders)
        return list_of(shown, most=MAX_NAMES) or say("nobody")

    def year_without_holidays(self) -> int | None:
        """One that a deadline of this visit reaches into."""
        last = self.request.due or self.request.wake_at
        return self.view.process.calendar.year_without_data(self.view.now, last) if last else None

    def value(self, key: str) -> str:
        return value_words(self.view.process, self.view.people, key, self.request.data.get(key))


def path_marks(process: Process, events: Iterable[Event], state: str) -> dict[str, Mark]:
    """The way so far, for the diagram. `state` is where the request is now."""
    marks: dict[str, Mark] = dict.fromkeys(marks_of(process, state, _on_the_map(process, events)), "visited")
    return marks | {state: "current"}


def _on_the_map(process: Process, events: Iterable[Event]) -> Iterator[Event]:
    """After a migration, a history can hold visits to states that this version does not have."""
    is_known = True
    for event in events:
        is_known = event.state in process.states if isinstance(event, Entered) else is_known
        if is_known or isinstance(event, Entered):
            yield event
