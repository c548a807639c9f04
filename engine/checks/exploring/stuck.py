"""A request can get where nothing that anyone does or waits for will close it."""

from collections.abc import Iterator

from engine.checks.exploring.not_proved import WAY_OUT
from engine.checks.finding import Finding
from engine.checks.support.evidence import MAX_FINDINGS, Evidence, Shown
from engine.checks.support.ways_out import WaysOut
from engine.definition.compiled import Outcome, Process, State
from engine.definition.conditions import fields_read
from engine.definition.spec.places import Place
from engine.definition.words.parts import TRACK_STATUS_WORDS, state_label
from engine.messages import list_of, say, sentences
from engine.scenarios.covering.parts import next_states, place_of, targets_seated
from engine.scenarios.explore.graph import Graph
from engine.scenarios.explore.searching.moves import is_in
from engine.scenarios.explore.searching.nodes import Edge, Region
from engine.scenarios.explore.sets import ALL, NONE
from engine.scenarios.explore.showing.paths import runs_into


def findings(evidence: Evidence) -> Iterator[Finding]:
    graph = evidence.graph
    if graph.blind_spots:
        return
    safe = _safe(evidence)
    doomed = unsure = graph.outside(_staffed(graph), graph.spread(safe, _surely_counts, back=True))
    if guesses := [edge for edge in graph.edges() if edge.is_a_guess] if unsure else []:
        doomed = graph.outside(unsure, graph.spread(safe, _counts, back=True))
        unsure = graph.outside(unsure, doomed)
        evidence.to_remember.update(edge.source.request.state for edge in guesses if edge.source in unsure)
    if not doomed and (graph.survey.ties.inexact or graph.process.restricted):
        _doubt_ways_out(evidence, safe)
    for _ in range(MAX_FINDINGS):
        if not (resting := _resting(doomed)):
            return
        states, trapped = _blamed(graph, _resting(_trap(graph, resting)), resting)
        if shown := evidence.show(runs_into(graph, _deepest(graph, trapped)), timers_as_found=True):
            yield _finding(evidence.process, states, shown)
        doomed = graph.outside(doomed, graph.spread(trapped, _counts, back=True))


def _blamed(graph: Graph, trap: Region, doomed: Region) -> tuple[list[str], Region]:
    """The states of a trap, and the doomed requests in them. Where it stays in one holder, a track may be to blame."""
    sets, whereabouts = graph.variables.sets, graph.variables.whereabouts
    states = list(dict.fromkeys(node.request.state for node in trap))
    there, data = ALL, sets.any_of(trap.values())
    doomed = {node: each for node, each in doomed.items() if node.request.state in states}
    while len(states) == 1 and (tracks := [track.key for track in graph.process.states[states[0]].tracks]):
        example = sets.pick(data)
        statuses = [whereabouts.status_of(track, example) for track in tracks]
        endless = [track for track in tracks if not sets.without(data, whereabouts.running(track))]
        if not endless or {"denied", "cancelled"}.intersection(statuses):
            ended = (whereabouts.running(track) for track in tracks if not whereabouts.state_of(track, example))
            there = sets.without(there, sets.any_of(ended))
            break
        own = graph.survey.tracks.states[endless[0]]
        states = [state.key for state in own if sets.intersection(data, whereabouts.in_state(state.key))]
        there = sets.intersection(there, whereabouts.in_state(*states))
    return states, {node: some for node, each in doomed.items() if (some := sets.intersection(each, there))}


def _doubt_ways_out(evidence: Evidence, safe: Region) -> None:
    graph = evidence.graph
    unsure = graph.outside(_staffed(graph), WaysOut(graph, _counts).surely_leading_to(safe))
    changing = [node for node in unsure if any(edge.editable or edge.alternatives for edge in node.out)]
    if states := [node.request.state for node in changing or unsure]:
        evidence.gaps[WAY_OUT] = say(
            "Getting on from %(states)s can depend on a change of data, and the search cannot tell that it is always "
            "possible.",
            states=list_of((state_label(graph.process, key) for key in dict.fromkeys(states)), most=3),
        )


def _resting(region: Region) -> Region:
    return {node: data for node, data in region.items() if node.phase == "resting"}


def _surely_counts(edge: Edge) -> bool:
    return _counts(edge) and not edge.is_a_guess


def _counts(edge: Edge) -> bool:
    return not (edge.move.outcome and edge.move.outcome.everywhere)


def _staffed(graph: Graph) -> Region:
    """A missing manager or an empty group is explored for the conditions that ask, but is no fault of the design."""
    within, full = graph.variables.sets.intersection, graph.variables.with_no_empty_group()
    managers, needs_one = graph.world.people.managers, graph.survey.needs_a_manager
    return {n: within(n.reached, full) for n in graph.nodes if not needs_one or n.request.requester in managers}


def _safe(evidence: Evidence) -> Region:
    """Where a request is done, or where it is unknown or already reported that it is not."""
    graph, states, sets = evidence.graph, evidence.process.states, evidence.graph.variables.sets
    visited = [states[key] for key in dict.fromkeys(node.request.state for node in graph.nodes)]
    own = (outcome for state in visited for outcome in state.while_open.values() if not outcome.everywhere)
    should_close = any(_closes(evidence.process, outcome) for outcome in own)
    faulty = {
        state.key
        for state in (visited if evidence.faulty else ())
        if any(Place("track", track.key) in evidence.faulty for track in graph.survey.tracks.within(state.key))
        or any(_is_faulty(evidence, each) for each in (state, *graph.survey.tracks.states_within(state.key)))
    }
    edges = (edge for node in graph.nodes for edge in node.out)
    safe = evidence.taking(filter(_counts, (e for e in edges if e.circles_from or (e.moves_on and not should_close))))
    for node in graph.nodes:
        is_done = node.status != "open" or node.request.state in faulty or (graph.cut_short and node.phase != "resting")
        untried = sets.without(node.reached, node.tried)
        safe[node] = node.reached if is_done else sets.any_of([safe.get(node, NONE), untried, graph.empty_line(node)])
    return {node: data for node, data in safe.items() if data}


def _is_faulty(evidence: Evidence, state: State) -> bool:
    is_itself = evidence.is_faulty(Place("state", state.key))
    return is_itself or any(place_of(state, outcome) in evidence.faulty for outcome in state.outcomes.values())


def _closes(process: Process, outcome: Outcome) -> bool:
    return bool(outcome.ends) or any(process.states[key].is_closing for key in next_states(outcome))


def _trap(graph: Graph, doomed: Region) -> Region:
    """Somewhere a doomed request ends up: all that it can still get to leads back there."""
    sets = graph.variables.sets
    while True:
        node = next(reversed(doomed))
        point = {node: sets.only(sets.pick(doomed[node]), node.needed)}
        ahead = graph.spread(point, _counts)
        doomed = _resting(graph.outside(ahead, _leading_to(graph, point, ahead)))
        if not doomed:
            return ahead


def _leading_to(graph: Graph, region: Region, among: Region) -> Region:
    return graph.spread(region, lambda edge: edge.source in among and _counts(edge), back=True)


def _deepest(graph: Graph, trapped: Region) -> Region:
    """Leave out the requests that are only passing through on their way to another trap."""
    ahead = graph.spread(trapped, _counts)
    elsewhere = {node: data for node, data in _resting(ahead).items() if node not in trapped}
    return graph.outside(trapped, _leading_to(graph, elsewhere, ahead)) or trapped


def _finding(process: Process, states: list[str], shown: Shown) -> Finding:
    state = process.states[next((key for key in states if is_in(shown.run.situation.request, key)), states[0])]
    outcomes = [o for key in states for o in process.states[key].while_open.values() if not o.everywhere]
    keys = {key for outcome in outcomes for key in fields_read(*outcome.conditions)}
    needed = {key for outcome in outcomes for key in outcome.needs_fields}
    needed.update(target.field for outcome in outcomes for target in targets_seated(outcome) if target.field)
    example = shown.example(keys | (needed - shown.run.situation.request.data.keys()))
    trap = say(
        "A request can get stuck in %(state)s: nothing that anyone does or waits for gets it out.", state=state.label
    )
    if len(states) > 1:
        labels = list_of(state_label(process, key) for key in process.states if key in states[:6])
        trap = say("A request can go round %(states)s for ever: nothing leads from there to an end.", states=labels)
    fix = say("Add an outcome that leads on from there, or keep such requests from getting there.")
    levels = shown.run.situation.request.levels
    ended = [
        (t.label, levels[t.key].status) for t in state.tracks if t.key in levels and levels[t.key].status != "open"
    ]
    if ended and len(states) == 1:
        how = (
            say("the track %(track)s is %(status)s", track=label, status=TRACK_STATUS_WORDS[s]) for label, s in ended
        )
        trap = sentences(trap, say("No outcome takes it on once %(tracks)s.", tracks=list_of(how, most=5)))
        fix = say("Add an outcome for that case, such as one for when any track is denied or cancelled.")
    elif require := shown.advice_on_blanks(keys | needed):
        other = say(
            "Or let it be filled in at %(state)s, or add an outcome or option for that case.", state=state.label
        )
        fix = sentences(require, other)
    elif example:
        fix = say("Add an outcome or option for that case, or let those fields be filled in or corrected there.")
    message = sentences(trap, example)
    return Finding("stuck", "error", Place("state", state.key), message, fix, shown.steps, shown.people)
