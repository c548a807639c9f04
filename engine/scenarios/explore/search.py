"""Trying every move from everywhere that a request can get."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime

from engine.definition.compiled import Outcome, Process
from engine.run.history.events import Entered, Parked, Taken
from engine.run.moving.clock import next_wake
from engine.run.moving.conditions import holds
from engine.run.moving.routing import is_offered, live_outcomes, overdue_outcomes
from engine.run.request import NOBODY, Request
from engine.run.situation import Situation
from engine.run.visit import Visit
from engine.scenarios.covering.marks import marks_of
from engine.scenarios.covering.parts import along_the_arrows
from engine.scenarios.explore.budget import Budget, OutOfBudget
from engine.scenarios.explore.graph import Edge, Graph, Node, Sweeps
from engine.scenarios.explore.moves import Move, Played, decisions, editors, play
from engine.scenarios.explore.reading import Reading
from engine.scenarios.explore.sets import NONE, Valuation
from engine.scenarios.explore.survey import STAKEHOLDERS, Survey, requirement
from engine.scenarios.explore.timing import EPOCH, Schedule, Schedules, Timer
from engine.scenarios.explore.variables import Variables
from engine.scenarios.explore.world import World


def explore(process: Process, budget: int) -> Graph | None:
    """None if the budget does not even stretch to a beginning. What is done with the graph has a budget of its own."""
    remaining = Budget(budget)
    try:
        search = _Search(process, remaining)
    except OutOfBudget:
        return None
    try:
        search.run()
    except OutOfBudget:
        search.graph.cut_short = True
    remaining.left = budget
    return search.graph


@dataclass(slots=True)
class _Trial:
    """One move, for the data in `before`, and the edited data for which its result is known."""

    move: Move
    before: int
    editable: frozenset[int]
    known: int = NONE
    edges: list[Edge] = field(default_factory=list)


@dataclass(slots=True)
class _Agenda:
    """A node's trials, and the data for which those of each outcome (or with None, the rest) have been listed."""

    listed: dict[Outcome | None, int] = field(default_factory=dict)
    trials: list[_Trial] = field(default_factory=list)


class _Search:
    def __init__(self, process: Process, budget: Budget) -> None:
        self._process, self._budget = process, budget
        self._survey = survey = Survey(process)
        self._world = World(survey)
        self._variables = Variables(survey, self._world, budget)
        self._sets = self._variables.sets
        self._schedules = Schedules(process, budget)
        origin = Node(Request("", "", ""), EPOCH, (-1, 0), self._variables.at_start())
        self.graph = Graph(survey, self._world, self._variables, budget, origin, [])
        self._positions = along_the_arrows(process)
        self._nodes: dict[object, Node] = {}
        self._agendas = {origin: _Agenda()}

    def run(self) -> None:
        sets, todo = self._sets, Sweeps([self.graph.origin])
        for node in todo:
            reached = node.reached
            for target, data in self._arrivals(node, reached):
                grown = sets.union(target.reached, data)
                if grown != target.reached:
                    target.reached = grown
                    todo.add(target)
            node.tried = reached

    def _arrivals(self, node: Node, reached: int) -> Iterator[tuple[Node, int]]:
        sets, agenda = self._sets, self._agendas[node]
        outcomes = live_outcomes(self._at(node)).values() if node.request.state else ()
        for outcome in (*(outcome for outcome in outcomes if outcome.actions), None):
            while rest := sets.without(reached, agenda.listed.get(outcome, NONE)):
                before, moves = self._moves(node, outcome, sets.pick(rest))
                before = sets.without(before, agenda.listed.get(outcome, NONE))
                agenda.trials += (_Trial(move, before, self._variables.numbers(move.editable)) for move in moves)
                agenda.listed[outcome] = sets.union(agenda.listed.get(outcome, NONE), before)
        for trial in agenda.trials:
            self._budget.spend(1 + len(trial.edges))
            data = sets.intersection(reached, trial.before)
            edited = self._variables.edited(data, trial.editable)
            while rest := sets.without(edited, trial.known):
                self._try(node, trial, data, sets.pick(rest))
            for edge in trial.edges:
                if not edge.refusal:
                    yield edge.target, sets.after_setting(sets.intersection(edited, edge.guard), edge.writes)

    def _at(self, node: Node) -> Situation:
        return Situation(self._process, node.request, self._world.people, node.now)

    def _with_data(self, node: Node, valuation: Valuation, requester: str = "") -> Situation:
        request = node.request.copy()
        request.data = self._variables.data(valuation)
        people = self._variables.people(request.requester or requester, valuation)
        return Situation(self._process, request, people, node.now)

    def _moves(self, node: Node, outcome: Outcome | None, valuation: Valuation) -> tuple[int, list[Move]]:
        """The moves that there are with this data, and all the data for which they are the same."""
        reading, rank = Reading(self._survey, self._variables, valuation), self._world.rank
        if not node.request.state:
            starts = [(name, key) for name in self._world.requesters for key in self._process.starts]
            return reading.guard, [Move("start", name, state=key) for name, key in starts]
        situation = self._with_data(node, valuation)
        state, request = situation.state, situation.request
        editable = state.edit.intersection(self._survey.fields)
        if editable and not (outcome and outcome.awaited):
            for other in live_outcomes(situation).values():
                if other.awaited:
                    reading.seats(other)
        if outcome is None:
            moves = []
            if editable and request.status == "open":
                moves += [Move("edit", name, editable=editable) for name in editors(situation, rank)[:1]]
            if request.wake_at:
                timers: list[tuple[Timer, datetime | None]] = [
                    *request.visit.deadlines.items(),
                    *enumerate(request.visit.reminders),
                ]
                moves.append(Move("wait", timer=next(timer for timer, moment in timers if moment == request.wake_at)))
            return reading.guard, moves
        reading.seats(outcome)
        if not is_offered(situation, outcome):
            return reading.guard, []
        if self._survey.tested and self._survey.remembers_who_takes(state, outcome):
            reading.pin(self._variables.naming(self._survey.tested))
        if editable or outcome.edit:
            reading.timers(overdue_outcomes(situation), unknown_matters=True)
        return reading.guard, list(decisions(self._survey, situation, outcome, rank))

    def _try(self, node: Node, trial: _Trial, data: int, edited: Valuation) -> None:
        variables, sets, move = self._variables, self._sets, trial.move
        valuation = edited
        if trial.editable:
            sources = variables.edited(sets.exactly(dict(enumerate(edited))), trial.editable, back=True)
            valuation = sets.pick(sets.intersection(data, sources), edited)
        situation = self._with_data(node, valuation, move.actor)
        changes = variables.changes(situation.request.data, valuation, edited, None) if trial.editable else {}
        played = play(move, situation, changes, self._world.rank, self._budget)
        circles = played is not None and _circles(played)
        reading = self._read(move, situation, edited, played, circles)
        guard = sets.without(reading.guard, trial.known)
        if played and (circles or played.refusal is None or self._for_conditions(move, situation, edited, played)):
            marks = tuple(marks_of(self._process, node.request.state, played.events))
            moves_on = any(isinstance(event, Taken | Entered) for event in played.events)
            code = played.refusal.code if played.refusal else None
            for target in [node] if code else self._resting_places(node, played):
                self._budget.spend(len(marks) + len(played.usable))
                edge = Edge(
                    node, move, trial.before, trial.editable, guard, reading.writes, target, len(played.commands),
                    marks, tuple(reading.happenings), tuple(reading.departures), played.usable, code, circles, moves_on,
                )  # fmt: skip
                trial.edges.append(edge)
                node.out.append(edge)
                target.into.append(edge)
        trial.known = sets.union(trial.known, guard)

    def _read(
        self, move: Move, situation: Situation, edited: Valuation, played: Played | None, circles: bool
    ) -> Reading:
        reading = Reading(self._survey, self._variables, edited)
        if not (edited or self._survey.tests or self._survey.rules):
            return reading
        state, due = None, []
        if move.verb == "start":
            reading.pin(self._variables.naming(self._process.started_by))
        else:
            state, now = situation.state, played.now if played else situation.now
            deadlines = situation.request.visit.deadlines.items()
            due = [state.while_open[key] for key, moment in deadlines if moment <= now]
        if move.outcome:
            reading.decision(move.outcome)
            reading.timers(due, unknown_matters=True)
        elif move.verb == "edit":
            for outcome in live_outcomes(situation).values():
                reading.pin(self._variables.naming(t for action in outcome.actions for t in action.not_by))
        if circles:
            reading.all_that_is_automatic()
        if played and played.request and not played.refusal:
            after = Situation(self._process, played.request, situation.people, played.now)
            reading.follow(played.events, state, due, after)
        return reading

    def _for_conditions(self, move: Move, situation: Situation, edited: Valuation, played: Played) -> bool:
        outcome, data = move.outcome, self._variables.data(edited)
        if not (outcome and played.refusal and played.refusal.code in ("missing_value", "no_route")):
            return False
        return all(holds(situation, condition, data) for condition in (outcome.when, requirement(outcome)))

    def _resting_places(self, source: Node, played: Played) -> list[Node]:
        request = played.request
        assert request is not None
        if any(isinstance(event, Entered) for event in played.events):
            schedules = self._schedules.of(self._process.states[request.state])
            return [self._node(request, schedule, EPOCH) for schedule in schedules]
        reminders = ((number, moment) for number, moment in enumerate(source.request.visit.reminders) if moment)
        return [self._node(request, dict([*request.visit.deadlines.items(), *reminders]), played.now)]

    def _node(self, request: Request, schedule: Schedule, now: datetime) -> Node:
        state = self._process.states[request.state]
        sent_from: dict[str, str] = {}
        deciders: dict[str, frozenset[str]] = {}
        stakeholders = NOBODY
        if request.status == "open" or state.once_closed:
            # Any other state is sent to afresh before it can ask where from.
            here = request.state
            while here in request.sent_from and here not in sent_from:
                sent_from[here] = request.sent_from[here]
                here = sent_from[here]
            needed = self._survey.deciders_needed
            deciders = {
                k: people for k, people in request.deciders.items() if people and state.key in needed.get(k, ())
            }
            stakeholders = request.stakeholders if STAKEHOLDERS in self._survey.targets else NOBODY
        else:
            schedule, now = {}, EPOCH
        timers = frozenset(item for item in schedule.items() if item[1] > now)
        past = frozenset(sent_from.items()), frozenset(deciders.items()), stakeholders
        key = request.requester, state.key, request.status, timers, request.visit.parked, past
        if key not in self._nodes:
            bare = Request(request.requester, "", state.key, status=request.status, stakeholders=stakeholders)
            bare.rested_in, bare.sent_from, bare.deciders = state.key, sent_from, deciders
            bare.visit = Visit(
                deadlines={timer: moment for timer, moment in schedule.items() if isinstance(timer, str)},
                reminders=tuple(map(dict(timers).get, range(len(state.reminders)))) if schedule else (),
                parked=request.visit.parked,
            )
            if schedule:
                bare.wake_at = next_wake(Situation(self._process, bare, self._world.people, now))
            node = self._nodes[key] = Node(bare, now, (self._positions[state.key], len(self._nodes)))
            self._agendas[node] = _Agenda()
            self.graph.nodes.append(node)
        return self._nodes[key]


def _circles(played: Played) -> bool:
    if played.refusal:
        return played.refusal.code == "automatic_loop"
    return any(isinstance(event, Parked) for event in played.events)
