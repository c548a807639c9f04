"""Where a request stands and what its reader can do: worked out from all its data, and told without what is hidden."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain, islice
from typing import NamedTuple

from engine.definition.compiled import Action, Outcome, State
from engine.definition.spec.scenario import TrackStatus
from engine.definition.targets import Stakeholders, Turn
from engine.run.commands import Changes
from engine.run.form.filling import Filling
from engine.run.form.live import LiveField, live_form
from engine.run.handlers.editing import editable_alone
from engine.run.history.events import Event
from engine.run.moving.routing import Route, offered, routes
from engine.run.request import NOBODY
from engine.run.seats.eligibility import Waiting, pools_of, seats_open_to, tallies, waiting
from engine.run.situation import Situation
from engine.run.standing.choices import Choice, choices, takes_a_due_date
from engine.run.standing.lines import LinePlace, LineRow, line_rows
from engine.run.standing.waiting import is_visible, stuck_levels
from engine.run.view import hiding
from engine.run.view.events import history_for
from engine.run.view.gaps import Gap, gaps


class Seats(NamedTuple):
    action: Action
    filled: int
    needed: int


class Progress(NamedTuple):
    outcome: Outcome
    voters: frozenset[str]
    seats: list[Seats]


class _Found:
    """What the views of one request's levels work out only once."""

    def __init__(self) -> None:
        self.stuck: list[str] | None = None
        self.waiting: dict[str, Waiting] = {}


class RequestView:
    """`request` lacks the `hidden` fields. The whole one stays in here. Only a dry run is viewed by no `reader`.

    It speaks for every running visit, and each of `by_level` for one alone.
    """

    def __init__(self, situation: Situation, reader: str = "") -> None:
        self._whole, self.reader = situation, reader
        self.process, self.people, self.now = situation.process, situation.people, situation.now
        self.hidden = hiding.hidden_fields(situation, reader) if reader else hiding.NOTHING
        self.request, self._found = situation.request, _Found()
        if self.hidden:
            self.request = replace(self.request, data=hiding.data_without(self.hidden, self.request.data))
            if hiding.gives_away(self.hidden, self.process, [Stakeholders()]):
                self.request.stakeholders &= {reader}

    @cached_property
    def _visits(self) -> Sequence[Situation]:
        return self._whole.running()

    @cached_property
    def by_level(self) -> dict[str, "RequestView"]:
        """The top level first, and then each open track by its path."""
        views = {}
        for visit in self._visits:
            view = views[visit.request.track] = RequestView.__new__(type(self))
            view.__dict__ = {name: value for name, value in vars(self).items() if not hasattr(type(self), name)}
            view._whole, view._visits, view.request = visit, (visit,), self.request.at(visit.request.track)
        return views

    @property
    def state(self) -> State:
        return self._whole.state

    @property
    def active(self) -> list[str]:
        """The states of the running visits inside its tracks, by path."""
        return [visit.request.state for visit in self._visits[1:]]

    @property
    def tracks(self) -> dict[str, TrackStatus]:
        """Of each running holder, by path."""
        return {path: level.status for path, level in self.request.levels.items()}

    @property
    def is_visible(self) -> bool:
        """A command of the reader's own can pass the request out of their sight."""
        return is_visible(self._whole, self.reader)

    @property
    def is_overdue(self) -> bool:
        return any(visit.request.due is not None and visit.request.due < self.now for visit in self._visits)

    @property
    def is_stuck(self) -> bool:
        return any(visit.request.track in self._stuck_levels for visit in self._visits)

    @property
    def _stuck_levels(self) -> list[str]:
        if self._found.stuck is None:
            self._found.stuck = stuck_levels(self._whole)
        return self._found.stuck

    @cached_property
    def waiting(self) -> Waiting:
        """Where they would tell of a hidden field, only the reader."""
        seats = people = NOBODY
        for visit in self._visits:
            level = visit.request.track
            found = self._found.waiting[level] = self._found.waiting.get(level) or waiting(visit)
            if self._hides_seats(visit):
                found = Waiting(*(each & {self.reader} for each in found))
            seats, people = (seats | found.seats, people | found.people) if seats or people else found
        return Waiting(seats, people)

    @property
    def waits_for_others_unnamed(self) -> bool:
        return any(self._hides_seats(visit) and waiting(visit).people - {self.reader} for visit in self._visits)

    def _hides_seats(self, visit: Situation) -> bool:
        return bool(self.hidden) and self._gives_away(*(outcome for outcome in offered(visit) if outcome.awaited))

    def _gives_away(self, *outcomes: Outcome) -> bool:
        return hiding.seats_give_away(self.hidden, self.process, outcomes)

    @property
    def offered(self) -> list[Outcome]:
        return [outcome for visit in self._visits for outcome in offered(visit)]

    def gaps(self) -> list[Gap]:
        found: list[Gap] = []
        for visit in self._visits:
            stuck = visit.request.track in self._stuck_levels
            if self._hides_seats(visit) or (stuck and self._gives_away(*offered(visit))):
                found += [Gap(hiding.IN_THE_WAY)] * stuck
            else:
                found += gaps(visit, stuck, self.reader, self.hidden)
        return found

    def progress(self) -> list[Progress]:
        """The awaited outcomes that take several votes, and any other that has one."""
        found = []
        for outcome, tally in (each for visit in self._visits for each in tallies(visit).items()):
            pools = zip(tally.pools, tally.missing, strict=True)
            seats = [Seats(pool.action, pool.seats - missing, pool.seats) for pool, missing in pools]
            seats = [] if self._gives_away(outcome) else seats
            if tally.counted or (outcome.awaited and sum(each.needed for each in seats) > 1):
                found.append(Progress(outcome, tally.counted, seats))
        return found

    def lines(self, history: Iterable[Event]) -> list[LineRow]:
        """Where a hidden field names people in a line, only those who voted, and the reader in their turn."""
        rows = line_rows(self._whole, history) if self.request.lines else []
        if not (rows and hiding.gives_away(self.hidden, self.process, [Turn()])):
            return rows

        def is_known(place: LinePlace) -> bool:
            has_voted = place.standing in ("signed", "decided") and not place.handed_to
            return has_voted or (place.standing == "turn" and place.person == self.reader)

        return [row._replace(places=list(filter(is_known, row.places))) for row in rows]

    def seat_holders(self) -> frozenset[str]:
        """Deactivated people too, since theirs are the seats that most need handing on."""
        found: set[str] = set()
        for outcome in (outcome for outcome in self.offered if not (outcome.everywhere or self._gives_away(outcome))):
            visit = self._whole.at(outcome.track)
            for pool in pools_of(visit, outcome):
                seats = filter(pool.was_meant_for, visit.all_named(pool.action.by, visit.request.data))
                found.update(visit.request.visit.handed.get(seat, seat) for seat in seats)
        return frozenset(found)

    def as_seen(self, steps: Sequence[list[Event]]) -> Sequence[list[Event]]:
        """The events of each step of a dry run, which has one version."""
        if not self.reader:
            return steps
        seen = iter(history_for(self._whole, self.reader, list(chain(*steps)), {0: self.process}))
        return [list(islice(seen, len(events))) for events in steps]

    # What the reader can do.

    def choices(self) -> list[Choice]:
        return [choice for visit in self._visits for choice in choices(visit, self.reader)]

    def editable_alone(self) -> frozenset[str]:
        return editable_alone(self._whole, self.reader)

    def takes_a_due_date(self, choice: Choice) -> bool:
        return takes_a_due_date(self._whole, self.reader, choice)

    def routes(self, outcome: Outcome, typed: Changes) -> list[Route]:
        """The usable ones, were these changes made."""
        return routes(self._whole.at(outcome.track), outcome, Filling(self._whole, typed, typed).data)[0]

    def live(self, typed: Changes, also: frozenset[str]) -> dict[str, LiveField]:
        return live_form(self._whole, self.reader, typed, also=also)

    def stands_in_for(self) -> list[str]:
        seats: list[str] = []
        for visit in self._visits:
            seats += seats_open_to(visit, self.reader, [p for each in offered(visit) for p in pools_of(visit, each)])
        return [seat for seat in dict.fromkeys(seats) if seat != self.reader]

    def own_vote(self) -> str | None:
        """In the view's own level."""
        votes, stand_ins = self.request.visit.votes, self.request.visit.stand_ins
        return next((vote for seat, vote in votes.items() if stand_ins.get(seat, seat) == self.reader), None)
