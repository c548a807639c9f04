"""Which node a request is at."""

from engine.definition.compiled import Process
from engine.run.request import Request
from engine.run.visit import EMPTY_VISIT, Visit
from engine.scenarios.covering.parts import along_the_arrows, enabled_states
from engine.scenarios.explore.graph import Graph
from engine.scenarios.explore.searching.nodes import Node, Phase
from engine.scenarios.explore.telling_apart.timing import NO_TIMERS, NOW, Round, Timetable
from engine.scenarios.explore.tracks.agenda import Agenda


class Places:
    def __init__(self, graph: Graph) -> None:
        self._graph, self._process = graph, graph.process
        self._positions = along_the_arrows(graph.process)
        self._rest_matters_in = _leading_to_a_way_back(graph.process)
        self._nodes: dict[object, Node] = {}

    def of(self, request: Request, phase: Phase, timetable: Timetable | None, agenda: Agenda = ()) -> list[Node]:
        """With no timetable the visit is new. As it comes to rest, it has a node for each that it can have."""
        state = self._process.states[request.state]
        if request.status != "open" and not state.once_closed and phase == "resting":
            return [self._node(request, phase, NO_TIMERS, EMPTY_VISIT, 0)]
        visit, needed = request.visit, self._graph.variables.needed_in(state.key)
        if visit is not EMPTY_VISIT:
            is_due = (moment is not None and moment <= NOW and request.status == "open" for moment in visit.reminders)
            deadlines = {key: NOW for key, moment in visit.deadlines.items() if moment <= NOW}
            reminders = tuple(NOW if each else None for each in is_due)
            visit = Visit(None, deadlines, reminders if any(reminders) else (), visit.parked)
            visit = EMPTY_VISIT if visit == EMPTY_VISIT else visit
        timetables = [timetable] if timetable or phase != "resting" else self._graph.timetables.of(state)
        return [self._node(request, phase, each, visit, needed, agenda) for each in timetables]

    def _node(
        self,
        request: Request,
        phase: Phase,
        timetable: Timetable | None,
        visit: Visit,
        needed: int,
        agenda: Agenda = (),
    ) -> Node:
        state = request.state
        rested_in = request.rested_in if phase != "passing" or state in self._rest_matters_in else None
        due = visit is not EMPTY_VISIT and (tuple(visit.deadlines), visit.reminders, visit.parked)
        lines = self._graph.survey.lines.progress_of(request) if request.lines and needed else {}
        key = request.requester, state, request.status, phase, timetable, due, rested_in, agenda, *lines.items()
        if key not in self._nodes:
            bare = Request(request.requester, "", state, url=request.url, status=request.status, visit=visit)
            bare.rested_in, bare.wake_at = rested_in, None if phase == "resting" else NOW
            bare.lines = lines
            self._nodes[key] = Node(
                bare, phase, timetable, (self._positions[state], len(self._nodes)), needed, agenda=agenda
            )
            self._graph.nodes.append(self._nodes[key])
        return self._nodes[key]


def with_due(process: Process, request: Request, due: Round) -> Request:
    """The request as these timers fall due."""
    state, request = process.states[request.state], request.copy()
    deadlines = {key: NOW for key in state.while_open if key in due or key in request.visit.deadlines}
    reminders = tuple(NOW if number in due else None for number in range(len(state.reminders)))
    request.visit, request.wake_at = Visit(None, deadlines, reminders, request.visit.parked), NOW
    return request


def _leading_to_a_way_back(process: Process) -> set[str]:
    """The states from which the clock can send a request to one where `previous` means where it last rested."""
    arrows = [
        (state.key, option.state)
        for state in enabled_states(process)
        for outcome in (state.while_open.values() if state.has_timers else ())
        for option in outcome.options
        if outcome.after is not None and option.leads_to == "enabled"
    ]
    found = {key for key, to in arrows if to is None or process.states[to].uses_previous}
    while more := {key for key, to in arrows if to in found} - found:
        found |= more
    return found
