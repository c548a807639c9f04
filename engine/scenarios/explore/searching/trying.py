"""One try of a move on one request, and the edges that it stands for."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import product

from msgspec.structs import replace as replace_in

from engine.definition.paths import TOP, track_of
from engine.run.commands import Decide, Wait
from engine.run.form.working_out import is_shown
from engine.run.history.events import Entered, Parked, Taken
from engine.run.moving.conditions import has_answer
from engine.run.request import Data, Request, with_values
from engine.run.seats.eligibility import Pool
from engine.run.situation import Situation
from engine.run.step import step
from engine.scenarios.covering.marks import marks_of
from engine.scenarios.explore.budget import KEEPING_COST
from engine.scenarios.explore.graph import Graph
from engine.scenarios.explore.searching.moves import Move, Played, play, play_start_of
from engine.scenarios.explore.searching.nodes import Edge, Node, Region, Spot
from engine.scenarios.explore.searching.places import Places, with_due
from engine.scenarios.explore.searching.recording import Forgotten, Recording
from engine.scenarios.explore.sets import ALL, Valuation
from engine.scenarios.explore.telling_apart.remembering import Remembered
from engine.scenarios.explore.telling_apart.timing import NO_TIMERS, NOW, Timetable
from engine.scenarios.explore.telling_apart.variables import FORGOTTEN, NOWHERE, SHARED
from engine.scenarios.explore.tracks.agenda import LOOK_AT_THE_TOP, Agenda
from engine.scenarios.explore.tracks.recording import TracksRecording
from engine.scenarios.explore.tracks.whereabouts import Detail

# The data before and once edited for which a try stands, and its edges. It has none if the move is not possible.
Result = tuple[int, int, list[Edge]]


class Trying:
    def __init__(self, graph: Graph, remembered: Remembered) -> None:
        self._graph, self._variables, self._sets = graph, graph.variables, graph.variables.sets
        self._remembered, self._places = remembered, Places(graph)
        self._kind_of_recording = TracksRecording if graph.process.tracks else Recording
        self._spots: dict[tuple[Node, str, Detail], Spot] = {}
        self.circling = Region()
        # For each state that shares its variable for `previous`, the values that it is known to have there.
        self.senders: dict[str, dict[int, None]] = {}

    def _candidates(self, pool: Pool) -> list[str]:
        return self._remembered.candidates(pool.action)

    def move(self, node: Node, move: Move, editable: int, old: Valuation, new: Valuation) -> Result:
        """It takes a try for each result that a calculation can have after an activity."""
        mover = node.agenda[0].level if node.agenda else track_of(move.state)
        answers = self._graph.answers(node.request.requester or move.actor, mover)
        picks, results = [tuple[int, ...]()], []
        for picked in picks:
            recording = self._kind_of_recording(self._variables, answers, old, new, editable)
            recording.picked = list(picked)
            results.append(self._one(Edge(node, node, move, ALL, editable, ALL, ALL), mover, old, new, recording))
            picks += recording.other_picks
        if len(results) == 1:
            return results[0]
        before, guard = self._sets.all_of(each[0] for each in results), self._sets.all_of(each[1] for each in results)
        edges = tuple(edge for each in results for edge in each[2])
        for edge in edges:
            edge.before, edge.guard, edge.alternatives = before, guard, edges
        return before, guard, list(edges)

    def _one(self, edge: Edge, mover: str, old: Valuation, new: Valuation, recording: Recording) -> Result:
        graph, node, move = self._graph, edge.source, edge.move
        tracks: tuple[str, ...] = ()
        if isinstance(recording, TracksRecording):
            tracks = graph.survey.tracks.touched_by(node.request.state, mover, move.beside, bool(edge.editable))
            recording.begin(mover, tracks, node.agenda)
        situation = graph.situation(node, old, recording, tracks)
        if mover and (level := situation.request.levels.get(mover)) and level.is_running:
            edge.in_track = self._spot(node, situation.request, mover, old)
        if isinstance(recording, TracksRecording):
            recording.was_due = edge.spot.request.visit.deadlines.keys()
        timetable = edge.spot.timetable
        if move.date:
            if not recording.pass_a_deadline(move.date):
                return ALL, recording.guard, []
            situation.request.wake_at = NOW
        elif move.verb == "wait":
            if not timetable or timetable == NO_TIMERS:
                return ALL, recording.guard, []
            due, timetable = timetable.advanced()
            situation.request = with_due(graph.process, situation.request.at(mover), due).at(TOP)
        played = self._played(edge, situation, tracks, old, new, recording)
        if played and played.request and not played.refusal:
            for each in (TOP, *filter(played.request.levels.__contains__, tracks)) if graph.survey.lines.of else ():
                recording.end_with_the_turn(situation.with_request(played.request.at(each)), played.events)
        edge.before, edge.guard = recording.before, recording.guard
        if played is None:
            return edge.before, edge.guard, []
        edge.voters = tuple([command.actor for command in played.commands if isinstance(command, Decide)])
        if played.refusal or not played.request:
            edge.refusal = played.refusal.code if played.refusal else None
            return edge.before, edge.guard, [edge]
        edge, *others = self._leading_on(edge, situation, played, timetable, recording)
        if node.phase != "passing" and edge.target in self.circling:
            circles = self._sets.before_setting(self.circling[edge.target], edge.values)
            if self._sets.contains(circles, new):
                situation = self._with_real_dates(situation, self._sets.pick(edge.values, new))
                edge = self._stopped(edge, self._sets.intersection(edge.guard, circles), situation, timetable)
                return edge.before, edge.guard, [edge]
            for variant in (*others, edge):
                variant.guard = self._sets.without(edge.guard, circles)
        return edge.before, edge.guard, [edge, *others]

    def _spot(self, node: Node, request: Request, track: str, valuation: Valuation) -> Spot:
        detail = self._variables.whereabouts.detail_of(track, valuation)
        if (key := (node, request.levels[track].state, detail)) not in self._spots:
            self._spots[key] = Spot(request.at(track), detail.timetable)
        return self._spots[key]

    def _played(
        self,
        edge: Edge,
        situation: Situation,
        tracks: Iterable[str],
        old: Valuation,
        new: Valuation,
        recording: Recording,
    ) -> Played | None:
        graph, node, move, request = self._graph, edge.source, edge.move, situation.request
        data = recording.unedited = request.data
        recording.typed = move.editable if graph.survey.ties.has_a_form else None
        recording.may_move = node.phase == "passing"
        for each in (TOP, *tracks) if graph.survey.lines.of else ():
            if (level := request.level(each)) and level.state in graph.survey.lines.of:
                recording.read_turn(each)
        if node.starts:
            return play_start_of(node.starts, node.agenda[0].cause, situation, graph.budget)
        changes = {}
        if edge.editable:  # With no change at all, the step would read the old data in place of the new.
            changes = {(key := min(move.editable)): data.get(key), **self._variables.changes(data, old, new)}
        try:
            played = play(move, situation, changes, self._candidates, graph.budget)
        except Forgotten:
            return None
        if played and played.refusal and not _is_for_conditions(move, situation, with_values(data, changes), played):
            return None
        return played

    def _leading_on(
        self, edge: Edge, was: Situation, played: Played, timetable: Timetable | None, recording: Recording
    ) -> list[Edge]:
        """Several, where a new visit's timers can fall due in several orders. `timetable` is the mover's."""
        assert played.request
        request, is_paused, agenda, details = played.request, played.is_paused, Agenda(), [dict[int, int]()]
        if isinstance(recording, TracksRecording):
            agenda = recording.end(was.with_request(request), played.events)
            ahead = timetable if edge.in_track else None
            details = list(recording.details(was.request, request, played.events, self._graph.timetables, ahead))
            request.rested_in = was.request.rested_in if agenda else request.state
            is_paused, agenda = bool(agenda), () if agenda == (LOOK_AT_THE_TOP,) else agenda
            timetable = edge.source.timetable if edge.in_track else timetable
        entered, values = self._describe(edge, played, recording), recording.values
        if entered and self._variables.previous:
            values |= self._previous_in(entered.state, edge.source, recording.previous.get(entered.state))
        targets = self._places.of(
            request, "passing" if is_paused else "resting", None if entered else timetable, agenda
        )
        (edge.target, edge.values), *others = product(
            targets, [self._sets.exactly(values | each) if values or each else ALL for each in details]
        )
        return [edge, *(replace(edge, target=target, values=each) for target, each in others)]

    def _describe(self, edge: Edge, played: Played, recording: Recording) -> Entered | None:
        """Gives the top level's new visit, if it has one."""
        entered = None
        for event in played.events:
            if isinstance(event, Taken | Entered):
                edge.moves_on = not edge.source.starts
                entered = event if isinstance(event, Entered) and not event.track else entered
        edge.events, edge.writes = tuple(played.events), tuple(recording.writes)
        edge.marks = tuple(marks_of(self._graph.process, edge.state, edge.events))
        self._graph.budget.spend(KEEPING_COST * len(edge.events))
        return entered

    def _previous_in(self, state: str, source: Node, sent_from: str | None) -> Iterator[tuple[int, int]]:
        """A shared variable has been used by other states since, so a request that comes back has forgotten."""
        number = self._variables.previous.get(state)
        if number != SHARED and self._variables.previous.get(source.request.state) == SHARED:
            yield SHARED, NOWHERE
        if number is None:
            return
        if sent_from or (number == SHARED and not source.request.rested_in):
            value = self._variables.as_previous(sent_from) if sent_from else NOWHERE
            self.senders.setdefault(state, {})[value] = None
            yield number, value
        elif number == SHARED and source.request.state != state:
            yield number, FORGOTTEN

    def _with_real_dates(self, situation: Situation, valuation: Valuation) -> Situation:
        """For a step that is not recorded, and so counts its deadlines itself."""
        request = situation.request.copy()
        for key, dated in self._graph.survey.dates.items():
            if key in request.data:
                passed = valuation.get(self._variables.number[dated.variable.key], 0)
                request.data = {**request.data, key: next(dated.days_with(passed, NOW, 1))}
        return situation.with_request(request)

    def _stopped(self, edge: Edge, guard: int, situation: Situation, timetable: Timetable | None) -> Edge:
        """What becomes of a move that would set off a circle: a command is refused, and a timer is parked."""
        node = edge.source
        stopped = Edge(node, node, edge.move, edge.before, edge.editable, guard, ALL, edge.voters)
        stopped.circles_from, stopped.in_track = edge.target, edge.in_track
        if edge.move.verb not in ("wait", "go_on"):
            stopped.refusal = "automatic_loop"
        elif not situation.request.levels:  # Among tracks, what follows the error is left until that is mended.
            request = situation.request.copy()
            if edge.move.date:
                request.visit, stopped.values, stopped.writes = edge.target.request.visit, edge.values, edge.writes
            events = step(situation.process, request, Wait(), situation.people, NOW).events
            stopped.events = (parked,) = (next(event for event in events if isinstance(event, Parked)),)
            request.visit = replace_in(request.visit, parked=request.visit.parked | {parked.outcome})
            [stopped.target] = self._places.of(request, "waking", timetable)
        return stopped


def _is_for_conditions(move: Move, situation: Situation, data: Data, played: Played) -> bool:
    """Whether a refusal is for a condition, and not for the decider's own changes or omissions."""
    outcome, refusal = move.outcome, played.refusal
    if not (outcome and refusal and refusal.code in ("missing_value", "no_route")):
        return False
    situation = situation.at(outcome.track)
    asked = (situation.process.fields[key] for key in outcome.needs_fields if key not in data)
    is_given = not any(not field.computed and is_shown(situation, field, data) for field in asked)
    return is_given and refusal.about not in ("note", "qualifier") and has_answer(situation, outcome.when, data, True)
