"""From a run in the graph to a scenario, by playing it with a real request, a real clock and few made-up people."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from datetime import datetime, timedelta
from decimal import ROUND_UP, Decimal
from itertools import islice
from typing import Any, NamedTuple

from engine.definition.compiled import Process
from engine.definition.fields import value_as_json
from engine.definition.spec.scenario import ADMIN, REQUESTER, Step, TestPerson
from engine.definition.targets import Group
from engine.run.commands import Command, Decide, Edit, Start
from engine.run.request import Request
from engine.run.seats.people import People
from engine.run.situation import Situation
from engine.scenarios.covering.marks import is_reminder, marks_of
from engine.scenarios.explore.graph import Edge, Graph
from engine.scenarios.explore.moves import Move, Played, editors, eligible, play
from engine.scenarios.explore.paths import Leg
from engine.scenarios.explore.timing import order_of, start_moments, timers
from engine.scenarios.playing.cast import cast_of, people_of


class Script(NamedTuple):
    """`moves` holds the steps of each move, after the `prelude` that puts people in their groups."""

    legs: list[Leg]
    prelude: list[Step]
    moves: list[list[Step]]
    people: dict[str, TestPerson]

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
    races = any(_races(graph.process, leg.hop.edge.target.request.state) for leg in legs)
    for number, begins in enumerate(islice(start_moments(graph.process), None if races else 1)):
        at = begins if number else None
        for tidy in (False, True):
            if script := rehearsal.play(at, set(), tidy):
                return script
            if script := rehearsal.play(at, set(graph.world.added), tidy):
                return rehearsal.play(at, {step.actor for step in script.steps if step.actor}, tidy) or script
    return None


def _races(process: Process, key: str) -> bool:
    return bool(key) and len({span.is_working_time for span in timers(process.states[key]).values()}) > 1


class _Rehearsal:
    def __init__(self, graph: Graph, legs: list[Leg], timers_as_found: bool, present: Iterable[str]) -> None:
        self._graph, self._legs, self._timers_as_found = graph, legs, timers_as_found
        self._process, world, variables = graph.process, graph.world, graph.variables
        requester = legs[0].hop.edge.move.actor
        self._group_facts = variables.group_facts(legs[0].before)
        self._ideal = variables.people(requester, legs[0].before)
        self._needed_people = {requester, world.people.managers.get(requester), *present}
        self._needed_people.update(leg.hop.edge.move.actor for leg in legs if leg.hop.edge.move.personal)
        for valuation in {leg.edited for leg in legs}:
            data = variables.data(valuation)
            self._needed_people.update(str(data[key]) for key in world.field_people if key in data)
        self._needed_people.update([world.people.managers.get(name) for name in self._needed_people if name])

    def play(self, at: datetime | None, helpers: set[str], tidy: bool) -> Script | None:
        """With `tidy`, test people first leave the groups in which the search did not have them."""
        graph = self._graph
        added = {name: person for name, person in graph.world.added.items() if name in helpers | self._needed_people}
        added |= {p.manager: graph.world.added[p.manager] for p in added.values() if p.manager in graph.world.added}
        people, prelude = self._regrouped(people_of(self._process, cast_of(self._process, added)), tidy)
        request = Request("", "", "", data=graph.variables.data(self._legs[0].before))
        now = at or next(start_moments(self._process))
        moves: list[list[Step]] = []
        idle_since: Situation | None = None
        for leg in self._legs:
            situation, edge = Situation(self._process, request, people, now), leg.hop.edge
            changes = graph.variables.changes(request.data, leg.before, leg.edited, leg.hop.forced)
            move = self._recast(edge.move, situation)
            played = move and play(move, situation, changes, graph.world.rank, graph.budget)
            if not played or (played.refusal and played.refusal.code) != edge.refusal:
                return None
            marks = marks_of(self._process, request.state, played.events)
            if [m for m in marks if not is_reminder(m)] != [m for m in edge.marks if not is_reminder(m)]:
                return None
            if leg is self._legs[-1] and not _ties_as_found(edge, request, played.now):
                return None
            if idle_since and edge.move.verb == "wait":  # Waits in a row are one wait.
                situation = idle_since
                moves.pop()
            idle_since = situation if edge.move.verb == "wait" and not edge.moves_on else None
            moves.append([Step.model_validate(step) for step in _steps(situation, edge.move, played, at)])
            request, now = played.request or request, played.now
            if not played.refusal and not self._rules_see_the_same(leg, request):
                return None
        last = self._legs[-1].hop.edge.target
        if self._timers_as_found and _timer_order(request, now) != _timer_order(last.request, last.now):
            return None
        return Script(self._legs, prelude, moves, added)

    def _rules_see_the_same(self, leg: Leg, request: Request) -> bool:
        """Another voter than the search's may have put another name in a field."""
        variables = self._graph.variables
        return all(
            variables.class_of(n, request.data.get(variables.fields[n].field.key))
            == leg.hop.edge.writes.get(n, leg.edited[n])
            for n in variables.numbers(self._graph.survey.watched_by_rules)
        )

    def _regrouped(self, people: People, tidy: bool) -> tuple[People, list[Step]]:
        asked = {fact.group for fact in self._group_facts}
        asked.update(key for key in self._process.groups if Group(key) in self._graph.survey.tested)
        groups: dict[str, frozenset[str]] = {}
        moves: dict[str, dict[str, list[str]]] = {"leave": {}, "join": {}}
        for key, ideal in self._ideal.groups.items():
            present = people.groups.get(key, frozenset())
            groups[key] = ideal & people.active if tidy or key in asked else present | (ideal & people.active)
            for verb, names in (("leave", present - groups[key]), ("join", groups[key] - present)):
                for name in sorted(names):
                    moves[verb].setdefault(name, []).append(key)
        return replace(people, groups=groups), [Step.model_validate({v: who}) for v, who in moves.items() if who]

    def _recast(self, move: Move, situation: Situation) -> Move | None:
        """The same move by someone who is there."""
        if move.personal or move.verb in ("start", "wait"):
            return move
        rank = self._graph.world.rank
        able = eligible(situation, move.outcome, rank) if move.outcome else editors(situation, rank)
        return move if move.actor in able else move._replace(actor=able[0]) if able else None


def _ties_as_found(edge: Edge, request: Request, now: datetime) -> bool:
    """Working time and plain time run out together only if the visit begins at the right moment."""
    tied = edge.departures[0].due_together if edge.departures and edge.move.verb != "start" else ()
    deadlines = (request.visit.deadlines.get(outcome.key, now) for outcome, _ in tied if not outcome.is_instant)
    return all(deadline <= now for deadline in deadlines)


def _timer_order(request: Request, now: datetime) -> tuple[int, ...]:
    return order_of([now, *(max(moment, now) for moment in request.visit.deadlines.values())])


def _steps(situation: Situation, move: Move, played: Played, at: datetime | None) -> Iterator[dict[str, Any]]:
    if move.verb == "wait":
        if played.now > situation.now:
            span = timers(situation.state)[move.timer]
            whole = situation.process.calendar.add(situation.now, span) == played.now
            yield {"wait": str(span) if whole else _duration(played.now - situation.now)}
        return
    for command in played.commands:
        refused = played.refusal.code if played.refusal and command is played.commands[-1] else None
        yield {**_step(situation.process, command, at), "refused": refused}


def _step(process: Process, command: Command, at: datetime | None) -> dict[str, Any]:
    assert isinstance(command, Start | Decide | Edit)
    data = _typed_in(command.data or {})
    if isinstance(command, Start):
        state = command.state if len(process.starts) > 1 else None
        start = {"data": data or None, "state": state, "at": at and at.isoformat()}
        return {"as": None if command.actor == REQUESTER else command.actor, "start": start}
    actor = None if command.actor == ADMIN else command.actor
    if isinstance(command, Edit):
        return {"as": actor, "edit": data}
    details = {"next": command.next, "qualifier": command.qualifier, "note": command.note, "data": data}
    return {"as": actor, "decide": command.outcome, **{name: value for name, value in details.items() if value}}


def _typed_in(data: Mapping[str, Any]) -> dict[str, Any]:
    return {key: None if value is None else value_as_json(value) for key, value in data.items()}


def _duration(span: timedelta) -> str:
    for unit, length in (("d", timedelta(days=1)), ("h", timedelta(hours=1))):
        if not span % length:
            return f"{span // length}{unit}"
    minutes = Decimal(span // timedelta(milliseconds=1)) / 60_000
    return f"{minutes.quantize(Decimal('0.01'), ROUND_UP)}m"
