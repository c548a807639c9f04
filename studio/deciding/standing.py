"""Where a request stands, ready for a page."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from engine.definition.compiled import Outcome, Process
from engine.definition.words.parts import action_words
from engine.diagram.overlay import Mark
from engine.run.history.events import Entered, Event
from engine.run.seats.eligibility import tallies, waiting
from engine.run.situation import Situation
from engine.run.standing.waiting import is_stuck
from engine.scenarios.covering.marks import marks_of
from studio.deciding.timeline import YOU, as_read_by, some_of, value_words


class Seats(NamedTuple):
    who: str
    filled: int
    needed: int


class Progress(NamedTuple):
    outcome: Outcome
    voters: str
    seats: list[Seats]


class Standing:
    def __init__(self, situation: Situation, reader: str | None = None) -> None:
        self._addressed = as_read_by(situation.people, reader) if reader else situation.people
        self.situation, self.request, self.state = situation, situation.request, situation.state
        self._seats, self.waiting = waiting(situation)
        self.stuck = is_stuck(situation)

    @property
    def label(self) -> str:
        """The state, and the ending that closed the request there."""
        ending = self.request.status != "open" and self.state.ending(self.request.outcome)
        return f"{self.state.label} › {ending.label}" if ending else self.state.label

    @property
    def waiting_names(self) -> str:
        people, now = self.situation.people, self.situation.now
        away = {each.person: each.stand_in for each in people.absences if each.covers(now)}
        covered = {person: stand_in for person, stand_in in away.items() if {person, stand_in} <= self.waiting}
        only_stand_in = set(covered.values()) - self._seats
        return self._with_stand_ins((self.waiting - only_stand_in).union(covered), covered, "or")

    def _with_stand_ins(self, seats: Iterable[str], stand_ins: Mapping[str, str], link: str) -> str:
        who = self._addressed.display

        def with_stand_in(seat: str) -> str:
            if seat not in stand_ins:
                return who(seat)
            stand_in = who(stand_ins[seat])
            return f"{who(seat)} ({link} {'you, as stand-in' if stand_in == YOU else f'stand-in {stand_in}'})"

        return some_of(map(with_stand_in, seats))

    def progress(self) -> list[Progress]:
        """The awaited outcomes that take several votes, and any other that has one."""
        situation, found = self.situation, []
        for outcome, tally in tallies(situation).items():
            seats = [
                Seats(action_words(situation.process, pool.action), pool.seats - missing, pool.seats)
                for pool, missing in zip(tally.pools, tally.missing, strict=True)
            ]
            if tally.counted or (outcome.awaited and sum(each.needed for each in seats) > 1):
                voters = self._with_stand_ins(tally.counted, self.request.stand_ins, "by")
                found.append(Progress(outcome, voters if tally.counted else "", seats))
        return found

    def year_without_holidays(self) -> int | None:
        """One that a deadline of this visit reaches into."""
        last = self.request.due or self.request.wake_at
        return self.situation.process.calendar.year_without_data(self.situation.now, last) if last else None

    def value(self, key: str) -> str:
        return value_words(self.situation.process, self.situation.people, key, self.request.data.get(key))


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
