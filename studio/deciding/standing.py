"""Where a request stands, ready for a page."""

from collections.abc import Iterable
from typing import NamedTuple

from engine.definition.compiled import Outcome, Process
from engine.definition.wording import action_words
from engine.diagram.overlay import Mark
from engine.run.events import Event
from engine.run.situation import Situation
from engine.run.standing import is_stuck, tallies, waiting_for
from engine.scenarios.marks import marks_of
from studio.deciding.timeline import names, value_words


class Seats(NamedTuple):
    who: str
    filled: int
    needed: int


class Progress(NamedTuple):
    outcome: Outcome
    voters: str
    seats: list[Seats]


class Standing:
    def __init__(self, situation: Situation) -> None:
        self.situation, self.request, self.state = situation, situation.request, situation.state
        self.waiting = waiting_for(situation)
        self.waiting_names = names(situation.people, self.waiting)
        self.stuck = is_stuck(situation)

    def progress(self) -> list[Progress]:
        """The awaited outcomes that take several votes, and any other that has one."""
        situation, found = self.situation, []
        for outcome, tally in tallies(situation).items():
            seats = [
                Seats(action_words(situation.process, pool.action), pool.seats - missing, pool.seats)
                for pool, missing in zip(tally.pools, tally.missing, strict=True)
            ]
            if tally.counted or (outcome.awaited and sum(each.needed for each in seats) > 1):
                found.append(Progress(outcome, names(situation.people, tally.counted) if tally.counted else "", seats))
        return found

    def value(self, key: str) -> str:
        return value_words(self.situation.process, self.situation.people, key, self.request.data.get(key))


def path_marks(process: Process, events: Iterable[Event], state: str) -> dict[str, Mark]:
    """The way so far, for the diagram. `state` is where the request is now."""
    marks: dict[str, Mark] = dict.fromkeys(marks_of(process, state, events), "visited")
    return marks | {state: "current"}
