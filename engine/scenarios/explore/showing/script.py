"""From a run in the graph to a scenario, by playing it with a real request, a real clock and few made-up people."""

from collections.abc import Container, Hashable, Iterable, Iterator, Mapping
from dataclasses import replace
from datetime import datetime
from itertools import dropwhile, islice, product
from typing import Any, NamedTuple

from engine.definition.compiled import Process
from engine.definition.keys import fold
from engine.definition.matrix import Matrix
from engine.definition.paths import track_of
from engine.definition.spec.scenario import Step, TestPerson
from engine.definition.targets import Group
from engine.run.commands import Decide
from engine.run.form.filling import Filling
from engine.run.history.events import Event, Parked, Taken
from engine.run.moving.routing import routes
from engine.run.recorder import TITLE
from engine.run.request import NOBODY, Data, Request, with_values
from engine.run.seats.eligibility import Pool
from engine.run.seats.people import People
from engine.run.situation import Situation
from engine.run.view.hiding import hidden_fields
from engine.scenarios.covering.marks import is_reminder, marks_since
from engine.scenarios.explore.forms.real_data import typed_on, valuation_of
from engine.scenarios.explore.graph import Graph
from engine.scenarios.explore.searching.moves import Played, is_in, play
from engine.scenarios.explore.searching.nodes import Edge
from engine.scenarios.explore.sets import Valuation
from engine.scenarios.explore.showing.paths import Leg
from engine.scenarios.explore.showing.steps import steps_of, wait_until
from engine.scenarios.explore.telling_apart.classes import Value
from engine.scenarios.explore.telling_apart.dates import LEADS
from engine.scenarios.explore.telling_apart.survey import STAKEHOLDERS
from engine.scenarios.explore.telling_apart.timing import Timer, rounds_of, start_moments, timers
from engine.scenarios.explore.telling_apart.variables import FORGOTTEN, NOWHERE, SHARED
from engine.scenarios.playing.cast import cast_of, people_of

_MAX_SEEDS = 4


class Script(NamedTuple):
    """`moves` holds the steps of each move, after the `prelude` that puts people in their groups."""

    legs: list[Leg]
    prelude: list[Step]
    moves: list[list[Step]]
    people: dict[str, TestPerson]
    # The states that the timers of other levels left meanwhile, which the run in the graph does not have.
    also_left: frozenset[str] = frozenset()

    @property
    def steps(self) -> list[Step]:
        return [*self.prelude, *(step for steps in self.moves for step in steps)]


def script_of(
    graph: Graph, legs: list[Leg], *, timers_as_found: bool = False, present: Iterable[str] = ()
) -> Script | None:
    """None if the run cannot be played.

    `timers_as_found` wants the last visit's timers in the graph's order. Made-up people who are `present` stay.
    """
    rehearsal = _Rehearsal(graph, legs, timers_as_found, present)
    if not rehearsal.guesses_are_right():
        return None
    races = any(
        _races(graph.process, key)
        for key in {key for leg in legs for key in (leg.hop.edge.state, leg.hop.edge.target.request.state)}
    )
    for number, begins in enumerate(islice(start_moments(graph.process), None if races else 1)):
        at = begins if number else None
        for rehearsal.lead, tidy in product(LEADS if graph.survey.dates else LEADS[:1], (False, True)):
            if script := rehearsal.play(at, set(), tidy):
                return script
            if script := rehearsal.play(at, set(graph.world.added), tidy):
                return rehearsal.play(at, {step.actor for step in script.steps if step.actor}, tidy) or script
    rehearsal.lead = LEADS[0]
    # Other values early on may leave room for a later edit, and only someone in two groups may see what they edit.
    seeds, restricted = range(1, _MAX_SEEDS) if graph.variables.tied else (), bool(graph.process.restricted)
    for rehearsal.seed, rehearsal.all_see in [*[(0, True)] * restricted, *((seed, False) for seed in seeds)]:
        if script := rehearsal.play(None, set(), False) or rehearsal.play(None, set(graph.world.added), True):
            return script
    return None


def _races(process: Process, key: str) -> bool:
    return bool(key) and len({span.is_working_time for span in timers(process.states[key]).values() if span.amount}) > 1


def _real_moves(legs: list[Leg]) -> Iterator[list[Leg]]:
    """Each with what the clock then does at once."""
    move: list[Leg] = []
    for leg in legs:
        if move and leg.hop.edge.source.phase == "resting":
            yield move
            move = []
        move += [] if leg.hop.edge.is_a_guess else [leg]
    yield from filter(None, [move])


class _Rehearsal:
    def __init__(self, graph: Graph, legs: list[Leg], timers_as_found: bool, present: Iterable[str]) -> None:
        self._graph, self._legs, self._timers_as_found = graph, legs, timers_as_found
        self._process, world, variables = graph.process, graph.world, graph.variables
        self._first = graph.situation(graph.origin, legs[0].before)
        facts = [fact for fact in world.facts if legs[0].before.get(variables.number[fact])]
        self._asked = {*(fact.target for fact in facts), *graph.survey.tested}
        needed = {*present, *(fact.person for fact in facts), *(leg.hop.edge.move.actor for leg in legs)}
        needed.update(voter for leg in legs if leg.hop.edge.writes for voter in leg.hop.edge.voters)
        for valuation in (legs[0].before, *(v for leg in legs for v in (leg.edited, leg.after) if v != leg.before)):
            request = graph.situation(graph.origin, valuation).request
            fields = (graph.process.fields[key] for key in world.field_people)
            needed.update(name for field in fields for name in field.people_in(request.data.get(field.key)))
            needed.update(request.stakeholders if STAKEHOLDERS in graph.survey.tested else ())
        needed.update([manager for name in needed if name for manager in world.above(name)])
        self._needed_people = needed
        self.lead, self.seed, self.all_see = LEADS[0], 0, False
        self._ahead: list[Taken] = []
        self._typed: dict[Hashable, dict[str, Any] | None] = {}

    def guesses_are_right(self) -> bool:
        variables, known = self._graph.variables, dict[str, int]()
        for leg in self._legs:
            state, value = leg.hop.edge.target.request.state, leg.after.get(SHARED, NOWHERE)
            if leg.hop.edge.is_a_guess and known.get(state, value) != value:
                return False
            if variables.previous.get(state) == SHARED and value != FORGOTTEN:
                known[state] = value
        return True

    def play(self, at: datetime | None, helpers: set[str], tidy: bool) -> Script | None:
        """With `tidy`, test people first leave the groups in which the search did not have them."""
        graph, world = self._graph, self._graph.world
        added = {name: person for name, person in world.added.items() if name in helpers or name in self._needed_people}
        added |= {p.manager: world.added[p.manager] for p in added.values() if p.manager in world.added}
        for name in sorted(self._first.people.admins - world.people.admins):
            added[name] = (world.added.get(name) or world.listed[name]).model_copy(update={"admin": True})
        people, prelude = self._regrouped(people_of(self._process, cast_of(self._process, added)), tidy)
        graph.budget.spend(len(people.active))
        situation = Situation(self._process, self._first.request, people, at or next(start_moments(self._process)))
        moves: list[list[Step]] = []
        idle_since: Situation | None = None
        played, self._ahead = None, []
        for legs in _real_moves(self._legs):
            edge, before = legs[0].hop.edge, situation
            if edge.move.verb == "wait" and self._has_happened(legs):
                moves.append([])
                continue
            if not is_in(situation.request, edge.state):
                return None
            timer, now = self._next_timer(legs[0], situation) if edge.move.verb == "wait" else (None, situation.now)
            played = self._played(legs[0], Situation(self._process, before.request, people, now))
            if not (played and self._went_as_found(legs, before.request, played, now)):
                return None
            situation = Situation(self._process, played.request or before.request, people, now)
            if timer is None:
                moves.append(steps_of(self._process, played, at))
            else:
                span = timers(self._process.states[edge.state]).get(timer)
                moves[len(moves) - bool(idle_since) :] = [wait_until(idle_since or before, now, [span])]
            # Waits in a row are one wait.
            is_idle = timer is not None and not (self._ahead or any(leg.hop.edge.moves_on for leg in legs))
            idle_since = (idle_since or before) if is_idle else None
        if not self._ends_as_found(situation, before, played):
            return None
        also_left = frozenset(event.state for event in self._ahead if isinstance(event, Taken))
        return Script(self._legs, prelude, moves, added, also_left)

    def _has_happened(self, legs: list[Leg]) -> bool:
        """Whether this timer fell due in an earlier wait, for that of another level."""
        taken = [(e.state, e.outcome) for leg in legs for e in leg.hop.edge.events if isinstance(e, Taken)]
        ahead = list(self._ahead)
        for each in taken:
            if (event := next((e for e in ahead if (e.state, e.outcome) == each), None)) is None:
                return False
            ahead.remove(event)
        self._ahead = ahead
        return bool(taken)

    def _next_timer(self, leg: Leg, situation: Situation) -> tuple[Timer, datetime]:
        if key := leg.hop.edge.move.date:
            dated = self._graph.survey.dates[key]
            due = dated.rules[self._passed(key, leg.before)].moment(dated.calendar, situation.request.data.get(key))
            return "", max(due or situation.now, situation.now)
        timetable, visit = leg.hop.edge.spot.timetable, situation.request.at(track_of(leg.hop.edge.state)).visit
        assert timetable
        moments: dict[Timer, datetime | None] = dict([*visit.deadlines.items(), *enumerate(visit.reminders)])
        timer = max(sorted(timetable.advanced()[0], key=str), key=lambda timer: moments.get(timer) or situation.now)
        return timer, max(moments.get(timer) or situation.now, situation.now)

    def _played(self, leg: Leg, situation: Situation) -> Played | None:
        graph, data, edge, forced = self._graph, situation.request.data, leg.hop.edge, leg.hop.forced
        changes = graph.variables.changes(data, leg.before, leg.edited, 1 << forced.variable if forced else 0)
        if edge.move.verb == "start":
            data = with_values(data, self._dates(leg, graph.survey.dates, data, {}, situation.now))
            situation = situation.with_request(replace(situation.request, data=data))
        else:
            changes |= self._dates(leg, edge.move.editable, changes, data, situation.now)
        if graph.survey.ties.has_a_form and (edge.move.verb == "start" or edge.editable):
            asked = leg.hop, leg.aim, situation.now, situation.people.active, self.seed, *data.items(), *changes.items()
            if asked not in self._typed:
                ahead = list(dropwhile(lambda each: each is not leg, self._legs))
                self._typed[asked] = typed_on(graph, ahead, situation, changes, self.lead, self.seed)
            if (typed := self._typed[asked]) is None:
                return None
            changes = typed
            if edge.move.verb == "start":
                situation = situation.with_request(replace(situation.request, data={}))

        def candidates(pool: Pool) -> list[str]:
            def place(name: str) -> tuple[bool, bool, int]:
                is_blind = bool(changes) and not hidden_fields(situation, name).isdisjoint(map(fold, changes))
                return is_blind, not (edge.writes and name in edge.voters), graph.world.rank[name]

            return sorted(pool, key=place)

        played = play(edge.move, situation, changes, candidates, graph.budget)
        outcome = edge.move.outcome
        if (
            played
            and outcome
            and edge.move.path
            and len(routes(situation.at(outcome.track), outcome, Filling(situation, changes, changes).data)[0]) == 1
        ):
            return played._replace(commands=[replace(c, next=None) for c in played.commands if isinstance(c, Decide)])
        return played

    def _passed(self, key: str, valuation: Valuation) -> int:
        return valuation.get(self._graph.variables.number[self._graph.survey.counts[key]], 0)

    def _dates(
        self, leg: Leg, editable: Container[str], given: Mapping[str, Value], had: Data, now: datetime
    ) -> dict[str, Value]:
        """Real ones, of which as many deadlines have passed as the run has it."""
        variables, found = self._graph.variables, dict[str, Value]()
        for key, dated in self._graph.survey.dates.items():
            passed, value = self._passed(key, leg.edited), given.get(key, had.get(key))
            if (
                key in editable
                and key in variables.number
                and value
                and (key in given or dated.passed(value, now) != passed)
            ):
                days = (day for day in dated.days_with(passed, now, self.lead) if day != had.get(key))
                own_class = leg.edited.get(variables.number[key], 0)
                found[key] = next((day for day in days if variables.classes.is_in(key, day, own_class)), value)
        return found

    def _went_as_found(self, legs: list[Leg], before: Request, played: Played, now: datetime) -> bool:
        edges = [leg.hop.edge for leg in legs]
        if (played.refusal and played.refusal.code) != edges[0].refusal:
            return False
        is_parked = any(isinstance(event, Parked) for event in played.events)
        found = [mark for edge in edges for mark in edge.marks if not is_reminder(mark)]
        events = self._of_levels_in(edges, played.events) if edges[0].move.verb == "wait" else played.events
        marks = [mark for mark in marks_since(self._process, before, events) if not is_reminder(mark)]
        if edges[-1].target.phase != "resting":
            may_differ = self._graph.variables.tied and (self._graph.blind_spots or any(e.alternatives for e in edges))
            if may_differ and played.request and not self._meets_need(legs[-1], played.request):
                return False
            return marks[: len(found)] == found and (is_parked or not edges[-1].circles_from or bool(played.refusal))
        return marks == found and bool(
            played.refusal or (played.request and self._holds(legs[-1], played.request, now))
        )

    def _of_levels_in(self, edges: list[Edge], events: list[Event]) -> list[Event]:
        """Time passes in the other levels too."""
        levels = {track_of(edges[0].state), *(event.track for edge in edges for event in edge.events)}
        self._ahead += (event for event in events if event.track not in levels and isinstance(event, Taken))
        return [event for event in events if event.track in levels]

    def _holds(self, leg: Leg, request: Request, now: datetime) -> bool:
        """Whether a request has the values that the graph has. Another voter may have put another name in a field."""
        variables = self._graph.variables
        values = {**request.data, TITLE: request.title}
        for key, dated in self._graph.survey.dates.items():
            count = dated.variable.key
            matters = key in values and leg.hop.edge.target.needed & variables.numbers([count])
            values[count] = str(dated.passed(values[key], now) if matters else self._passed(key, leg.after))
        return all(
            variables.classes.is_in(key, values.get(key), leg.after.get(number, 0))
            for key, number in variables.number.items()
            if isinstance(key, str) and not variables.tied >> number & 1
        ) and self._meets_need(leg, request)

    def _meets_need(self, leg: Leg, request: Request) -> bool:
        return self._graph.variables.sets.contains(leg.need, valuation_of(self._graph, request.data))

    def _ends_as_found(self, situation: Situation, before_last_move: Situation, played: Played | None) -> bool:
        """Working time and plain time run out in one order only if the visit begins at the right moment."""
        last = self._legs[-1].hop.edge
        if last.source.phase == "passing" and last.spot.timetable and is_in(before_last_move.request, last.state):
            deadlines = before_last_move.request.at(track_of(last.state)).visit.deadlines
            taken = (e.at for e in (played.events if played else ()) if isinstance(e, Taken) and e.state == last.state)
            taken_at = next(taken, situation.now)
            return all(deadlines[key] <= taken_at for key in last.spot.request.visit.deadlines if key in deadlines)
        if not (self._timers_as_found and last.target.timetable):
            return True
        moments: dict[datetime, set[Timer]] = {}
        for key, moment in situation.request.visit.deadlines.items():
            if key in timers(situation.state):
                moments.setdefault(moment, set()).add(key)
        found = (frozenset(timer for timer in due if isinstance(timer, str)) for due in last.target.timetable.ahead)
        return rounds_of(moments, situation.now) == tuple(filter(None, found))

    def _regrouped(self, people: People, tidy: bool) -> tuple[People, list[Step]]:
        groups: dict[str, frozenset[str]] = {}
        moves: dict[str, dict[str, list[str]]] = {"leave": {}, "join": {}}
        for key, ideal in self._first.people.groups.items():
            present, wanted = people.groups.get(key, frozenset()), ideal & people.active
            readers = (targets for each in self._process.restricted.values() for targets in each)
            if self.all_see and any(Group(key) in targets for targets in readers):
                wanted = people.active - {self._legs[0].hop.edge.move.actor}
            is_exact, cells = tidy or Group(key) in self._asked, Matrix(self._process, key).own(people.groups)
            cells.pop(fold(key), None)  # The rest are members for some values, which the search does not have.
            partly = NOBODY.union(*cells.values()) if is_exact else NOBODY
            groups |= {key: wanted} if is_exact else {key: present | wanted, **cells}
            for verb, names in (
                ("leave", (present - groups[key]) | partly),
                ("join", groups[key] - (present - partly)),
            ):
                for name in sorted(names):
                    moves[verb].setdefault(name, []).append(key)
        return replace(people, groups=groups), [Step.model_validate({v: who}) for v, who in moves.items() if who]
