"""What figures are worked out from: counts, and numbers in order. Lives give them at once, and a store keeps them."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from operator import attrgetter
from typing import Any, NamedTuple, Protocol

from engine.definition.paths import track_of
from engine.insights.lives import Life, whole_seconds

# By name and then by key. Those of two sets of requests add up to that of both.
Tally = defaultdict[str, Counter[Any]]

# The names of series. Moments are seconds since 1970.
CLOSE = "close"  # how long each closed request took
PATH = "path "  # the same for one path: its digest and its states follow
STAY = "stay "  # how long each stay took in the state that follows
ENTERED = "entered "  # when each running visit to that state began
DUE = "due "  # when each is due. Without a state, the first of each request.


class Move(NamedTuple):
    """An intervention has no outcome. An ending, or an outcome that stays, has no next state."""

    state: str
    outcome: str | None
    option: str | None
    next_state: str | None


class Series(Protocol):
    """Whole numbers, the least first."""

    def __len__(self) -> int: ...

    def __getitem__(self, index: int, /) -> int: ...

    def below(self, number: int) -> int: ...


class Facts(NamedTuple):
    counts: Mapping[str, Mapping[Any, int]]  # as `add_counts` names them
    series: Mapping[str, Series]  # none is empty


class _Listed(list[int]):
    def below(self, number: int) -> int:
        return bisect_left(self, number)


@dataclass(slots=True)
class _Alike:
    first: Life
    stays: list[_Listed]  # the series of each
    path: _Listed
    count: int = 0


_WAY = attrgetter("state", "outcome", "option", "next_state", "was_moved", "passed_on", "earlier_ending", "stayed")


class Gathering:
    """Facts, a life at a time. Lives that went the same way are counted together, and none but the first is kept."""

    def __init__(self, working: bool = False) -> None:
        self._working = working
        self._late: Counter[str] = Counter()
        self._started: Counter[tuple[int, str]] = Counter()
        self._series: defaultdict[str, _Listed] = defaultdict(_Listed)
        self._alike: dict[object, _Alike] = {}

    def add(self, life: Life) -> None:
        way = life.status, life.ending, life.path_digest, *map(_WAY, life.stays)
        if not (alike := self._alike.get(way)):
            stays = [self._series[STAY + stay.state] for stay in life.stays]
            alike = self._alike[way] = _Alike(life, stays, self._series[_path_name(life)])
        alike.count += 1
        self._started[_start_of(life)] += 1
        for stay, series in zip(life.stays, alike.stays, strict=False):
            if stay.seconds:
                series.append(stay.working_seconds if self._working else stay.seconds)
                if stay.late_by:
                    self._late[stay.state] += 1
        if life.closed:
            seconds = life.working_seconds if self._working else seconds_to_close(life)
            alike.path.append(seconds)
            self._series[CLOSE].append(seconds)
        else:
            for name, moment in moments(life):
                self._series[name].append(moment)

    def counts(self) -> Tally:
        counts: Tally = defaultdict(Counter, started=self._started, late=self._late)
        for alike in self._alike.values():
            _add_way(counts, alike.first, alike.count)
        return counts

    def series(self) -> Mapping[str, _Listed]:
        for numbers in self._series.values():
            numbers.sort()
        return {name: numbers for name, numbers in self._series.items() if numbers}

    def facts(self) -> Facts:
        return Facts(self.counts(), self.series())


def facts_of(lives: Iterable[Life], working: bool = False) -> Facts:
    gathering = Gathering(working)
    for life in lives:
        gathering.add(life)
    return gathering.facts()


def add_counts(tally: Tally, life: Life, times: int) -> None:
    tally["started"][_start_of(life)] += times
    for stay in life.stays:
        if stay.late_by:
            tally["late"][stay.state] += times
    _add_way(tally, life, times)


def _start_of(life: Life) -> tuple[int, str]:
    return life.first_day.toordinal(), life.status


def _path_name(life: Life) -> str:
    return f"{PATH}{life.path_digest} {' '.join(path_of(life))}"


def _add_way(tally: Tally, life: Life, times: int) -> None:
    moves = tally["moves"]
    for stay in life.stays:
        for outcome in stay.stayed:
            moves[stay.state, outcome, None, None] += times
        if stay.earlier_ending:
            moves[stay.state, stay.earlier_ending, None, None] += times
        if stay.outcome or stay.was_moved:
            moves[stay.state, stay.outcome, stay.option, stay.next_state] += times
    if life.closed:
        tally["closings"][life.status, path_of(life)[-1], life.ending] += times
    if loops := Counter(_loops(life)):
        tally["reworked"][0] += times
        for loop, rounds in loops.items():
            tally["looped"][loop] += times
            tally["rounds"][loop] += times * rounds


def durations(life: Life, working: bool) -> list[tuple[str, int]]:
    found = [(STAY + s.state, s.working_seconds if working else s.seconds) for s in life.stays if s.seconds]
    if life.closed:
        seconds = life.working_seconds if working else seconds_to_close(life)
        found += (CLOSE, seconds), (_path_name(life), seconds)
    return found


def moments(life: Life) -> list[tuple[str, int]]:
    if life.closed:
        return []
    running = [stay for stay in life.stays if not stay.ended]
    due = [(DUE + stay.state, whole_seconds(stay.due)) for stay in running if stay.due]
    first_due = [(DUE, min(moment for _, moment in due))] if due else []
    return [*((ENTERED + stay.state, whole_seconds(stay.began)) for stay in running), *first_due, *due]


def seconds_to_close(life: Life) -> int:
    return max(whole_seconds(life.closed) - whole_seconds(life.started), 0) if life.closed else 0


def path_of(life: Life) -> list[str]:
    """Of the top level, since tracks come in any order."""
    return [stay.state for stay in life.stays if "/" not in stay.state]


def _loops(life: Life) -> Iterator[tuple[str, ...]]:
    """Within each round of each level. The turns of a line are one visit."""
    if len({stay.state for stay in life.stays}) == len(life.stays):
        return
    ways: defaultdict[str, list[str]] = defaultdict(list)
    for stay in life.stays:
        level = track_of(stay.state)
        if not stay.passed_on:
            ways[level].append(stay.state)
        if level and not stay.next_state:
            yield from loops_in(ways.pop(level, ()))
    for way in ways.values():
        yield from loops_in(way)


def loops_in(path: Iterable[str]) -> Iterator[tuple[str, ...]]:
    """Each loop is cut out of the path once it closes, so going forward again after rework is not another loop."""
    way: dict[str, None] = {}
    for state in path:
        if state in way:
            loop = [way.popitem()[0]]
            while loop[-1] != state:
                loop.append(way.popitem()[0])
            yield tuple(reversed(loop))
        way[state] = None
