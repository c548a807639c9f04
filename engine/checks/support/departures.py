"""The ends of visits, and the conditions that chose where a request went from there."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from engine.definition.compiled import Outcome, Process, Track
from engine.definition.conditions import Condition, Test, Tracks, fields_read, targets_tested
from engine.definition.paths import track_of
from engine.run.history.events import Taken
from engine.scenarios.explore.graph import Graph
from engine.scenarios.explore.searching.nodes import Edge
from engine.scenarios.explore.sets import ALL

_TRACK = "track:"


class Chooser(NamedTuple):
    """A condition that reads these fields, and has a say for the data in `within`."""

    keys: frozenset[str]
    answers: tuple[int, ...]  # the data for each answer that makes a difference
    within: int


class Departure(NamedTuple):
    state: str  # or `track:PATH` for a track's `when`, which is a choice of its holder's level
    choosers: tuple[Chooser, ...] = ()
    # The fields that chose who decided, as they were before the changes that came with that one vote.
    read_before_edit: frozenset[str] = frozenset()


def state_of_choice(process: Process, choice: str) -> str:
    return process.tracks[choice.removeprefix(_TRACK)].holder if choice.startswith(_TRACK) else choice


def level_of_choice(choice: str) -> str:
    return track_of(choice.removeprefix(_TRACK))


class Departures:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._choosers: dict[tuple[str, Outcome, bool], list[Chooser]] = {}

    def on(self, edge: Edge) -> Iterator[Departure]:
        request = edge.spot.request
        if track := self._graph.process.tracks.get(edge.source.starts):
            yield Departure(_TRACK + track.key, tuple(self._of_a_track(request.requester, track)))
        for event in (event for event in edge.events if isinstance(event, Taken)):
            if event.preset:
                yield Departure(event.state)
                continue
            outcomes = self._graph.process.states[event.state].while_open
            outcome, due = outcomes[event.outcome], [outcomes[key] for key in request.visit.deadlines]
            passed_over = due[: due.index(outcome)] if event.actor is None else []
            if event.actor or not outcome.is_instant:
                # What the clock did not take on arrival has routed the request too, by keeping it here.
                passed_over += (other for other in due if other.is_instant and other is not outcome)
            choosers = [c for other in dict.fromkeys(passed_over) for c in self._of(request.requester, other, False)]
            choosers += self._of(request.requester, outcome, True)
            if line := self._graph.survey.lines.of.get(event.state):
                choosers = [*self._in_turn(request.requester, event, choosers), *self._by_value(line.fields)]
            actions = outcome.all_actions if event.actor else ()
            seating = [key for action in actions for target in action.by for key in target.per]
            is_one_vote = edge.move.alone or [action.count for action in outcome.actions] == [1]
            yield Departure(event.state, (*choosers, *self._by_value(seating)), frozenset(seating * is_one_vote))

    def _in_turn(self, requester: str, taken: Taken, choosers: list[Chooser]) -> Iterator[Chooser]:
        """A choice is stale if the same person would now be answered otherwise."""
        sets = self._graph.variables.sets
        turn = sets.exactly(self._graph.answers(requester, taken.track).turns.values(taken.turn))
        for keys, answers, within in choosers:
            yield Chooser(keys, tuple(sets.before_setting(e, turn) for e in answers), sets.before_setting(within, turn))

    def _by_value(self, keys: Iterable[str], within: int = ALL) -> Iterator[Chooser]:
        """Of fields in a line, or that a group is kept per: any other value may bring other people."""
        variables = self._graph.variables
        for key in filter(variables.number.__contains__, dict.fromkeys(keys)):
            values = range(len(variables.classes.values[key]))
            answers = tuple(variables.sets.where(variables.number[key], 1 << value) for value in values)
            yield Chooser(frozenset([key]), answers, within)

    def _by_groups_in(self, when: Condition, within: int) -> Iterator[Chooser]:
        return self._by_value((key for each in targets_tested(when) for key in each.per), within)

    def _of_a_track(self, requester: str, track: Track) -> Iterator[Chooser]:
        if not track.disabled and (keys := frozenset(fields_read(track.when))):
            skipped = self._graph.answers(requester, track_of(track.key)).to(track.when)[False]
            yield Chooser(keys, (skipped, self._graph.variables.sets.without(ALL, skipped)), ALL)
            yield from self._by_groups_in(track.when, ALL)

    def _of(self, requester: str, outcome: Outcome, is_taken: bool) -> list[Chooser]:
        if (requester, outcome, is_taken) not in self._choosers:
            found: list[Chooser] = []
            for when in outcome.conditions:
                for part, tracks in _apart_from_tracks(when):
                    chooser = self._chooser(requester, outcome, part, when is outcome.when, is_taken)
                    there = self._graph.answers(requester).to(tracks)[True]
                    within = self._graph.variables.sets.intersection(chooser.within, there)
                    found += (chooser._replace(within=within), *self._by_groups_in(part, within))
            self._choosers[requester, outcome, is_taken] = [chooser for chooser in found if chooser.keys]
        return self._choosers[requester, outcome, is_taken]

    def _chooser(self, requester: str, outcome: Outcome, when: Condition, is_own: bool, is_taken: bool) -> Chooser:
        answers, keys = self._graph.answers(requester, outcome.track), frozenset(fields_read(when))
        if is_own:
            true = answers.to(when)[True]
            return Chooser(keys, (true, self._graph.variables.sets.without(ALL, true)), ALL)
        return Chooser(keys, tuple(answers.to(when).values()), ALL if is_taken else answers.to(outcome.when)[True])


def _apart_from_tracks(when: Condition) -> list[tuple[Condition, Condition]]:
    """What it asks of the data, for each thing that it asks of tracks. How they ended is past changing."""
    parts: dict[tuple[Test, ...], Condition] = {}
    for clause in when:
        of_tracks = tuple(test for test in clause if isinstance(test.subject, Tracks))
        parts[of_tracks] = (*parts.get(of_tracks, ()), tuple(test for test in clause if test not in of_tracks))
    return [(when, ())] if list(parts) == [()] else [(data, (tracks,)) for tracks, data in parts.items()]
