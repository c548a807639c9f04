"""Figures on a diagram: times and open requests in the states, and traffic on the arrows."""

from collections import Counter
from collections.abc import Iterator

from engine.definition.compiled import Process
from engine.definition.paths import path_in
from engine.definition.spec.places import Place
from engine.diagram.overlay import SUBJECT, Overlay, transition_key
from engine.insights.facts import Move
from engine.insights.figures import FEWEST_TO_COMPARE, Figures, StateFigures
from engine.insights.words import span_words
from engine.messages import joined, say, say_count


def arrow_key(process: Process, move: Move) -> str | None:
    """The overlay's key for a move, if it was by an outcome."""
    state = process.states.find(move.state)
    if state is None or move.outcome is None:
        return None
    is_own, name = move.outcome in state.outcomes, path_in(state.track, move.outcome)
    place = Place.of_outcome(state.key, move.outcome) if is_own else Place.of_outcome(None, name)
    return transition_key(place, move.option) if move.option else str(place)


def overlay_of(process: Process, figures: Figures, subject: str = "", simulated: bool = False) -> Overlay:
    """A simulation says so in every state, since a picture may be shown far from its page."""
    traffic: Counter[str] = Counter()
    for move, times in figures.traffic:
        if key := arrow_key(process, move):
            traffic[key] += times
    notes: dict[str, str] = {
        key: say_count("%(count)s time", "%(count)s times", times) for key, times in traffic.items()
    }
    for key, state in figures.states.items():
        if lines := list(_lines(state, figures.working)):
            notes[key] = joined("\n", [say("Simulated:") if simulated else "", *lines])
    return Overlay({figures.slowest: "slowest"} if figures.slowest else {}, notes | {SUBJECT: subject})


def _lines(state: StateFigures, working: bool) -> Iterator[str]:
    if state.times:
        yield say("median %(time)s", time=span_words(state.times.median, working))
        few = say_count("of only %(count)s stay", "of only %(count)s stays", state.stays)
        yield (
            few
            if state.stays < FEWEST_TO_COMPARE
            else say("90%% within %(time)s", time=span_words(state.times.p90, working))
        )
    if state.open:
        overdue = say_count("%(count)s overdue", "%(count)s overdue", state.overdue) if state.overdue else ""
        yield joined(", ", (say_count("%(count)s open", "%(count)s open", state.open), overdue))
    if state.closed:
        yield say_count("%(count)s closed", "%(count)s closed", state.closed)
