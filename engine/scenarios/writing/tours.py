"""Tests that go through every state, arrow and timer.

Most is reached by simply going on from where a test has been. The search finds the data and the people for the rest.
"""

from collections import Counter
from collections.abc import Callable, Container, Hashable, Iterable, Iterator
from typing import NamedTuple

from engine.definition.compiled import Outcome, Process, State
from engine.definition.conditions import fields_read
from engine.definition.spec.scenario import Step, TestPerson
from engine.run.moving.routing import is_offered, live_outcomes
from engine.run.situation import Situation
from engine.scenarios.covering.marks import marks_of_outcome, marks_of_timers, marks_since
from engine.scenarios.covering.parts import enabled_outcomes
from engine.scenarios.explore.graph import Graph
from engine.scenarios.explore.searching.nodes import Edge, Hop
from engine.scenarios.explore.showing.paths import arrivals, run_to
from engine.scenarios.faults.suite import Spot
from engine.scenarios.playing.recording import checkpoint, observed
from engine.scenarios.playing.rights import running
from engine.scenarios.writing.growing import Growing, marks_at
from engine.scenarios.writing.moves import start_data, start_step, stopping_short, taking, waiting, wakings
from engine.scenarios.writing.naming import is_usual

# A test goes so far at most to get to its next new thing, or to an end.
READABLE_STEPS = 15
# Each test is about one turn off the usual way, and about one more for every so many that there are to cover.
TURNS_TOLD_APART, MAX_TURNS = 30, 15
_TRIES_EACH, _MAX_WAKINGS, _MAX_SCRIPTS = 3, 40, 6


class _Way(NamedTuple):
    """An outcome by one of its options, or with no outcome a wait."""

    marks: frozenset[str]
    is_turn: bool
    outcome: Outcome | None = None
    path: str | None = None


class Tours:
    """`wanted` shrinks as tests are written."""

    def __init__(self, growing: Growing, wanted: set[str], advance: Callable[[int], None]) -> None:
        self._growing, self._process, self.wanted, self._advance = growing, growing.process, wanted, advance
        self._ways = {key: dict.fromkeys(_ways_from(self._process, each)) for key, each in self._process.states.items()}
        turns = {way.marks for ways in self._ways.values() for way in ways if way.is_turn and way.marks & wanted}
        self._turns_each = min(1 + len(turns) // TURNS_TOLD_APART, MAX_TURNS)
        self._failures = Counter[tuple[str, _Way]]()
        self._swept = {False: 0, True: 0}

    def begin(self) -> None:
        """With every field that a condition reads, as a blank would hold the request up."""
        root, outcomes = self._growing.suite.root, enabled_outcomes(self._process)
        read = {key for _, outcome in outcomes for key in fields_read(*outcome.conditions)}
        read |= {key for track in self._process.tracks.values() for key in fields_read(track.when)}
        read |= {key for key, field in self._process.fields.items() if field.names_people}
        read |= {state.due_date.field for state in self._process.states.values() if state.due_date}
        for state in filter(self.wanted.__contains__, self._process.starts):
            self._go_by(self._growing.following(root, [start_step(root.run, start_data(root.run, read), state)]))

    def sweep(self, *, turning: bool) -> None:
        """From each spot that is yet to be tried, for as long as there is something new to do from there."""
        spots = self._growing.suite.spots
        while self.wanted and self._swept[turning] < len(spots):
            spot = spots[self._swept[turning]]
            while news := self._news(spot, turning):
                self._onwards(self._keep(news[0]), (self._turns_each if turning else 0) - news[1])
            self._swept[turning] += 1

    def has_need_of_a_search(self, *, turning: bool) -> bool:
        """Before any turn is taken, only a condition can have kept a usual way out of reach."""
        conditions = (outcome.conditions for _, outcome in enabled_outcomes(self._process))
        return bool(self.wanted) and (turning or bool(self._process.tracks) or any(conditions))

    def search(self, graph: Graph, *, turning: bool) -> None:
        """By the shortest run to each thing that is left."""
        barred = set() if turning else {edge for edge in graph.edges() if _is_turn(self._process, edge)}
        tries = Counter[str]()

        def watcher(news: Edge | None, edge: Edge) -> Iterable[tuple[Hop, Hashable]]:
            if news or edge.refusal or edge.circles_from or edge.is_a_guess or edge in barred:
                return ()
            hop = Hop.freely(edge)
            return ((hop, None),) if self.wanted.isdisjoint(edge.marks) else ((hop, edge), (hop, None))

        within_reach = {mark for edge in graph.edges() if edge not in barred for mark in edge.marks}
        for arrival in arrivals(graph, watcher):
            if self.wanted.isdisjoint(within_reach):
                break
            news = [mark for mark in (arrival.memory.marks if arrival.memory else ()) if mark in self.wanted]
            if any(tries[mark] < _MAX_SCRIPTS for mark in news):
                tries.update(news)
                if any(self._adopt(*each, news) for each in self._growing.scripted(graph, run_to(graph, arrival))):
                    self.sweep(turning=turning)

    def _adopt(self, steps: list[Step], people: dict[str, TestPerson], news: Container[str]) -> bool:
        growing = self._growing
        tried = growing.following(growing.root_with(people), steps)
        if not any(mark in news for spot in tried for mark in marks_at(spot)) or not growing.add_people(people):
            return False
        spots = [growing.suite.root]
        for step in steps:
            following = growing.following(spots[-1], [step])
            is_new = step.wait and following and self._is_new(following)
            spots += growing.following(spots[-1], stopping_short(spots[-1].run, step)) if is_new else following
        self._go_by(spots[1:])
        return True

    def _go_by(self, spots: list[Spot]) -> None:
        if spots:
            self._onwards(self._keep(spots), 0)

    def _is_new(self, spots: list[Spot]) -> bool:
        return any(not self.wanted.isdisjoint(marks_at(spot)) for spot in spots)

    def _keep(self, spots: list[Spot]) -> Spot:
        """Only the first test to make a move checks it, so that a changed deadline fails one test and not all."""
        growing, last = self._growing, self._growing.keep(spots)
        for spot, following in zip(way := last.way()[-len(spots) :], [*way[1:], None], strict=True):
            if news := self.wanted.intersection(marks_at(spot)):
                is_known = spot.run.situation.request.status == "open" and news.isdisjoint(self._process.states)
                growing.expect(spot, checkpoint(spot.run, with_people=not is_known))
                self.wanted -= news
                self._advance(len(news))
            elif following and spot.step and spot.step.wait and self._is_new([following]):
                is_quiet = bool(self._process.activities) and not spot.run.latest
                growing.expect(spot, observed(spot.run, ["state", *["ran"] * is_quiet]))
        return last

    def _onwards(self, spot: Spot, turns: int) -> None:
        """From one new thing to the next, and then to an end, if the usual way soon comes to one."""
        idle: list[Spot] = []
        while len(idle) < READABLE_STEPS:
            here = idle[-1] if idle else spot
            if news := self._news(here, turns > 0):
                spot, idle, turns = self._keep([*idle, *news[0]]), [], turns - news[1]
            elif here.run.situation.request.status != "open":
                if idle:
                    self._keep(idle)
                return
            elif (usual := self._usual(here)) and not any(_is_alike(usual[-1], each) for each in idle):
                idle += usual
            else:
                return

    def _usual(self, spot: Spot) -> list[Spot]:
        for situation in running(spot.run):
            for outcome in live_outcomes(situation).values():
                if outcome.awaited and (spots := self._by(spot, situation, _Way(frozenset(), False, outcome))):
                    return spots
        return []

    def _news(self, spot: Spot, turning: bool) -> tuple[list[Spot], bool] | None:
        """A move that covers something, and whether it is a turn."""
        for situation in running(spot.run):
            key = situation.state.key
            for way in list(ways := self._ways[key]):
                if self.wanted.isdisjoint(way.marks) or self._failures[key, way] >= _TRIES_EACH:
                    del ways[way]
                elif turning or not way.is_turn:
                    if self._is_new(spots := self._by(spot, situation, way)):
                        return spots, way.is_turn
                    self._failures[key, way] += 1
        return None

    def _by(self, spot: Spot, situation: Situation, way: _Way) -> list[Spot]:
        steps: list[Step] = []
        if way.outcome is None:
            for later in wakings(spot.run, _MAX_WAKINGS):
                if not self.wanted.isdisjoint(marks_since(self._process, spot.run.request, later.latest)):
                    steps = [half for step in waiting(spot.run, later.now) for half in stopping_short(spot.run, step)]
                    break
        elif way.outcome.key in live_outcomes(situation) and is_offered(situation, way.outcome):
            steps = taking(spot.run, way.outcome, way.path)
        spots = self._growing.following(spot, steps)
        return spots if spots and len(spots) == len(steps) and any(marks_at(spots[-1])) else []


def _ways_from(process: Process, state: State) -> Iterator[_Way]:
    """The usual ones first, and last those that close the request."""
    ways: list[tuple[bool, _Way]] = []
    for outcome in state.while_open.values():
        for path, mark in marks_of_outcome(state, outcome) if outcome.actions else ():
            to = process.states.get((path or "").partition(".")[0])
            closes = bool(outcome.ends or (to and to.is_closing))
            ways.append((closes, _Way(frozenset([mark]), not is_usual(state, outcome), outcome, path)))
    if state.has_timers:
        ways.append((False, _Way(frozenset(marks_of_timers(state)), True)))
    return (way for _, way in sorted(ways, key=lambda each: (each[1].is_turn, each[0])))


def _is_alike(one: Spot, other: Spot) -> bool:
    def where(spot: Spot) -> object:
        return [(each.state.key, each.request.visit.votes, each.passed()) for each in running(spot.run)]

    return where(one) == where(other)


def _is_turn(process: Process, edge: Edge) -> bool:
    if outcome := edge.move.outcome:
        return not is_usual(process.states[edge.state], outcome)
    is_after_a_wait = edge.source.phase == "passing" and edge.source.timetable is not None and not edge.source.agenda
    return edge.move.verb == "wait" or is_after_a_wait
