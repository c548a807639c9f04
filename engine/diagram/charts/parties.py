"""Whose work each state is, for lanes."""

from collections.abc import Iterable, Iterator

from engine.definition.compiled import Outcome, Process, State
from engine.definition.targets import Target
from engine.definition.words.parts import role_words
from engine.diagram.charts.chart import Chart
from engine.messages import list_of, say, worded


def performers(outcomes: Iterable[Outcome]) -> list[Target]:
    """Those waited for, or else those who may act. Without those who may only step in, by `also_by`."""
    enabled = [outcome for outcome in outcomes if not outcome.disabled and outcome.actions]
    taken = [outcome for outcome in enabled if outcome.awaited] or enabled
    return list(dict.fromkeys(target for outcome in taken for action in outcome.actions for target in action.by))


def party_words(process: Process, people: Iterable[Target]) -> str:
    return list_of(role_words(process, target) for target in people)


def _parties(holder: State) -> Iterator[tuple[Target, ...]]:
    for state in (state for track in holder.tracks if not track.disabled for state in track.states.values()):
        if state.disabled:
            continue
        if people := performers(state.outcomes.values()):
            yield tuple(people)
        yield from _parties(state)


def into_lanes(chart: Chart, process: Process) -> None:
    """Of one arranged level. What nobody decides stays in the lane of a step before it, or else after it."""
    if chart.nodes[0].look == "remark":
        return
    names: dict[frozenset[Target], str] = {}
    for node in chart.nodes:
        state = None if node.stub else process.states.get(node.place)
        parties = set(_parties(state)) if state and state.tracks else set()
        if len(parties) > 1:
            node.lane = worded(say("Several parties"))
        elif people := next(iter(parties), None) or performers(state.outcomes.values() if state else ()):
            node.lane = names.setdefault(frozenset(people), worded(party_words(process, people)))
        node.phase = ""
    arrows = sorted(chart.arrows, key=lambda arrow: (arrow.tail.rank, not arrow.main))
    for arrow in sorted(arrows, key=lambda arrow: (arrow.head.rank, not arrow.main, arrow.span)):
        arrow.head.lane = arrow.head.lane or arrow.tail.lane
    for arrow in reversed(arrows):
        arrow.tail.lane = arrow.tail.lane or arrow.head.lane
    nobodys = next(iter(names.values()), worded(say("Automatic")))
    for node in chart.nodes:
        node.lane = node.lane or nobodys
