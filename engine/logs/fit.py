"""How far a log fits a design. A deviation is one step after another, where the design has no such run."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from hashlib import sha256
from typing import Any, Literal, NamedTuple

from engine.definition.compiled import Process
from engine.definition.paths import TOP, is_within
from engine.logs.log import MOST_EXAMPLES, EventLog, Variant
from engine.logs.matching import Corrections, matches_of
from engine.logs.runs import NOWHERE, Runs
from engine.scenarios.covering.parts import holders_of

Kind = Literal["skipped", "repeated", "unknown", "out_of_order"]
_NONE = Corrections()


class Step(NamedTuple):
    """A part of the design, or else an activity that it lacks. With neither, the beginning or the end of a case."""

    state: str = ""
    place: str = ""  # that state, or the outcome of it that the log names
    activity: str = ""

    @property
    def name(self) -> str | None:
        return self.state or self.activity or None


EDGE = Step()
Succession = tuple[Step, Step]


@dataclass(slots=True)
class Deviation:
    """`skipped`, `lacking` and `path` are those of the commonest path that has it."""

    kind: Kind
    before: Step
    after: Step
    skipped: tuple[str, ...] = ()
    lacking: list[Succession] = field(default_factory=list)  # what the design needs to allow it
    position: int = 0  # in the path
    path: tuple[str, ...] = ()
    cases: int = 0
    examples: list[str] = field(default_factory=list)

    @property
    def identity(self) -> tuple[Kind, str | None, str | None]:
        return self.kind, self.before.name, self.after.name

    @property
    def id(self) -> str:
        return sha256(repr(self.identity).encode()).hexdigest()[:12]


class Fit(NamedTuple):
    cases: int
    fitting: int  # those with no deviation
    unfinished: int  # those among them that did not close
    deviations: list[Deviation]  # the commonest first
    matches: dict[str, frozenset[str]]  # the places of each activity that is not left out

    def plain(self) -> dict[str, Any]:
        rows = [
            {"kind": each.kind, "from": each.before.name, "to": each.after.name, "cases": each.cases}
            | {"skipped": list(each.skipped), "examples": each.examples, "id": each.id}
            for each in self.deviations
        ]
        counts = {"cases": self.cases, "fitting": self.fitting, "unfinished": self.unfinished}
        return counts | {"deviations": rows, "matches": {name: sorted(each) for name, each in self.matches.items()}}


def fit_of(process: Process, log: EventLog, corrections: Corrections = _NONE) -> Fit:
    """Raises `BadMatch`."""
    runs = Runs(process, matches_of(process, log, corrections))
    fitting = unfinished = 0
    found: dict[object, Deviation] = {}
    for variant in log.variants:
        spots = runs.start
        for _, activity, moved in _events(runs, variant):
            if not (spots := runs.after(spots, runs.places[activity], moved)[0]):
                break
        if spots or not variant.steps:
            fitting += variant.count
            is_closed = variant.status != "open" if variant.status else runs.is_closed(spots)
            unfinished += 0 if is_closed else variant.count
            continue
        for identity, seen in {each.identity: each for each in reversed(_Walk(process, runs, variant).found)}.items():
            deviation = found.setdefault(identity, seen)
            deviation.cases += variant.count
            deviation.examples += variant.names[: MOST_EXAMPLES - len(deviation.examples)]
    ranked = sorted(found.values(), key=lambda each: (-each.cases, each.position, str(each.identity)))
    return Fit(log.case_count, fitting, unfinished, ranked, runs.places)


def _events(runs: Runs, variant: Variant) -> Iterator[tuple[int, str, bool]]:
    moved = set(variant.moved)
    return ((place, name, place in moved) for place, name in enumerate(variant.steps) if name in runs.places)


class _Walk:
    """One path's deviations. After a step that is out of place, the case may go on from it or from where it was."""

    def __init__(self, process: Process, runs: Runs, variant: Variant) -> None:
        self.found: list[Deviation] = []
        self._process, self._runs, self._variant = process, runs, variant
        self._spots, self._aside = runs.start, NOWHERE
        self._last: dict[str, Step] = {}  # of each level
        self._latest = EDGE
        self._visited: Counter[str] = Counter()
        self._owed: dict[str, Deviation] = {}  # states that were skipped, and may yet come
        self._loose_end: tuple[Step, Deviation] | None = None  # The way on from this step is part of that deviation.
        for self._position, activity, moved in _events(runs, variant):
            if places := runs.places[activity]:
                self._known(places, moved)
            else:
                self._unknown(Step(activity=activity))
        if self._loose_end and self._loose_end[0].activity and variant.status != "open":
            self._lead_on(EDGE)

    def _step(self, place: str) -> Step:
        return Step(self._runs.state_of(place).key, place)

    def _deviate(self, kind: Kind, before: Step, after: Step, skipped: tuple[str, ...] = ()) -> Deviation:
        self.found.append(
            Deviation(kind, before, after, skipped, [(before, after)], self._position, self._variant.steps)
        )
        return self.found[-1]

    def _unknown(self, step: Step) -> None:
        before, first = self._latest, None
        if self._loose_end and self._loose_end[0].activity:
            before, first = self._loose_end
        deviation = self._deviate("unknown", before, step)
        if first:  # None of a row of unknown steps can be added without the others.
            deviation.lacking = first.lacking
            deviation.lacking.append((before, step))
        self._loose_end = step, first or deviation

    def _lead_on(self, step: Step) -> None:
        if self._loose_end:
            end, deviation = self._loose_end
            deviation.lacking.append((end, self._entered(self._latest, step)))

    def _known(self, places: frozenset[str], moved: bool) -> None:
        runs, ties_up = self._runs, bool(self._loose_end and self._loose_end[0].activity)
        spots, place = runs.after(self._spots, places, moved)
        aside, loose_end = NOWHERE, None
        if spots:
            self._owed.pop(self._step(place).state, None)
        elif (resumed := runs.after(self._aside, places, moved))[0]:
            (spots, place), ties_up = resumed, True
        elif ties_up:  # The unknown step is the detour that led here.
            spots, place, _ = runs.skipping(self._spots, places, moved)
            place = place or min(places)
            spots = spots or runs.jump(self._spots, place, moved)
        else:
            spots, place, skipped = runs.skipping(self._spots, places, moved)
            step = self._step(place := place or min(places))
            deviation = self._misplaced(step, skipped, can_be_reached=bool(spots))
            if deviation.kind != "skipped":
                spots, aside, loose_end = runs.jump(self._spots, place, moved), self._spots, (step, deviation)
        step = self._step(place)
        if ties_up:
            self._lead_on(step)
        self._spots, self._aside, self._loose_end = spots, aside, loose_end
        self._remember(step)

    def _misplaced(self, step: Step, skipped: tuple[str, ...], can_be_reached: bool) -> Deviation:
        before, times = self._before(step), self._visited[step.state]
        if early := self._owed.pop(step.state, None):
            late = self._deviate("out_of_order", before, step)
            if any(each is early for each in self.found):
                late.lacking[:0] = early.lacking
                early.skipped = tuple(state for state in early.skipped if state != step.state)
                self.found = [each for each in self.found if each is not early or early.skipped]
            return late
        # In a second round of a loop every step has been seen before, and one of them can still be skipped.
        is_a_new_round = times and before.state != step.state and self._visited[before.state] > times
        if times and not (can_be_reached and is_a_new_round):
            return self._deviate("repeated", before, step)
        if not can_be_reached:
            return self._deviate("out_of_order", before, step)
        deviation = self._deviate("skipped", before, self._entered(before, step), skipped)
        self._owed.update(dict.fromkeys(skipped, deviation))
        return deviation

    def _entered(self, before: Step, step: Step) -> Step:
        """From outside, a track's first step stands for its holder, since any of the tracks might have been first."""
        states, tracks = self._process.states, self._process.tracks
        came_from = states[before.state].track if before.state else TOP
        while step.state and (track := tracks.get(states[step.state].track)) and track.start is states[step.state]:
            if any(is_within(came_from, each.key) for each in states[track.holder].tracks):
                break
            step = Step(track.holder, track.holder)
        return step

    def _before(self, step: Step) -> Step:
        """The last step of its own level, since those of other tracks come between by chance."""
        return self._last.get(self._process.states[step.state].track) or self._latest

    def _remember(self, step: Step) -> None:
        self._visited[step.state] += 1
        state = self._process.states[step.state]
        self._latest = self._last[state.track] = step
        self._last |= {each.track: Step(each.key, each.key) for each in holders_of(self._process, state.track)}
