"""The figures of some requests of one process. Times are in seconds, on the clock and not the working calendar."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from statistics import median
from typing import NamedTuple

from engine.definition.spec.scenario import Status
from engine.insights.facts import Alike, Facts, Move
from engine.run.history.why_closed import Ending

MOST_LISTED = 10
# The median of fewer says more about those requests than about the state.
FEWEST_TO_COMPARE = 10


class Times(NamedTuple):
    median: float
    p90: int  # the shortest time that nine in ten did not exceed


@dataclass
class StateFigures:
    open: int = 0
    overdue: int = 0
    longest_wait: int | None = None  # of those that are open here
    closed: int = 0
    stays: int = 0  # finished ones that took some time
    late: int = 0  # stays that ended after their due date
    times: Times | None = None


class Rival(NamedTuple):
    """A state that may be slower than the slowest, though its finished stays cannot show it."""

    state: str
    requests: int
    median: float
    waiting: bool  # These are its open requests and their wait so far, and otherwise its few stays.


class Closing(NamedTuple):
    status: Status
    state: str
    ending: Ending


class Loop(NamedTuple):
    states: tuple[str, ...]  # from the last, the request went back to the first
    requests: int
    times: int


class Path(NamedTuple):
    digest: int
    states: tuple[str, ...]
    requests: int
    times: Times | None  # from start to close


@dataclass(frozen=True)
class Figures:
    """The commonest come first. Only the first few loops and paths are kept, and paths are of closed requests."""

    statuses: Counter[Status]
    times: Times | None  # from start to close
    states: dict[str, StateFigures]
    slowest: str | None  # by its median, of the states that have enough stays
    rivals: list[Rival]  # the slowest first
    traffic: list[tuple[Move, int]]
    closings: list[tuple[Closing, int]]
    reworked: int  # requests that went round any loop
    loops: list[Loop]
    paths: list[Path]
    started: dict[Status, list[int]]  # in order

    @property
    def total(self) -> int:
        return self.statuses.total()

    @property
    def closed(self) -> int:
        return self.total - self.statuses["open"]

    @property
    def overdue(self) -> int:
        return sum(state.overdue for state in self.states.values())


def figures_of(facts: Facts) -> Figures:
    started: defaultdict[Status, list[int]] = defaultdict(list)
    closings: Counter[Closing] = Counter()
    traffic: Counter[Move] = Counter()
    waits: defaultdict[str, list[int]] = defaultdict(list)  # how long each open request has been in its state
    closed = [alike for alike in facts.requests if alike.status != "open"]
    for alike in facts.requests:
        started[alike.status] += alike.started
        waits[alike.path[-1]] += (facts.now - moment for moment in alike.entered)
    for alike in closed:
        closings[Closing(alike.status, alike.path[-1], Ending.read(alike.ending))] += len(alike.started)
    for moves in facts.moves:
        traffic[moves.move] += moves.times
    states = _states(facts, waits)
    return Figures(
        Counter({status: len(moments) for status, moments in started.items()}),
        _times(alike.seconds_to_close for alike in closed),
        states,
        *_slowest(states, waits),
        sorted(traffic.items(), key=lambda item: (-item[1], str(item[0]))),
        sorted(closings.items(), key=lambda item: (-item[1], item[0])),
        *_rework(facts.requests),
        _commonest_paths(closed),
        {status: sorted(moments) for status, moments in started.items()},
    )


def _times(groups: Iterable[Sequence[int]]) -> Times | None:
    ordered = sorted(chain.from_iterable(groups))
    return Times(float(median(ordered)), ordered[(9 * len(ordered) - 1) // 10]) if ordered else None


def _states(facts: Facts, waits: dict[str, list[int]]) -> dict[str, StateFigures]:
    states: defaultdict[str, StateFigures] = defaultdict(StateFigures)
    for alike in facts.requests:
        state = states[alike.path[-1]]
        if alike.status == "open":
            state.open += len(alike.started)
            state.overdue += alike.overdue
        else:
            state.closed += len(alike.started)
    for key, seconds in waits.items():
        states[key].longest_wait = max(seconds, default=None)
    stays: defaultdict[str, list[Sequence[int]]] = defaultdict(list)
    for moves in facts.moves:
        states[moves.move.state].late += moves.late
        stays[moves.move.state].append(moves.seconds)
    for key, groups in stays.items():
        states[key].stays, states[key].times = sum(map(len, groups)), _times(groups)
    return dict(states)


def _slowest(states: dict[str, StateFigures], waits: dict[str, list[int]]) -> tuple[str | None, list[Rival]]:
    timed = {key: state.times for key, state in sorted(states.items()) if state.times}
    compared = [key for key in timed if states[key].stays >= FEWEST_TO_COMPARE]
    if not compared:
        return None, []
    slowest = max(compared, key=timed.__getitem__)
    # Only those with few stays can have a higher median.
    others = [Rival(key, states[key].stays, times.median, waiting=False) for key, times in timed.items()]
    # Where requests pile up, the stays that finished are the quick ones.
    for key, seconds in sorted(waits.items()):
        if key != slowest and len(seconds) >= max(FEWEST_TO_COMPARE, states[key].stays):
            others.append(Rival(key, len(seconds), median(seconds), waiting=True))
    slower = {each.state: each for each in others if each.median > timed[slowest].median}
    return slowest, sorted(slower.values(), key=lambda each: -each.median)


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


def _rework(requests: list[Alike]) -> tuple[int, list[Loop]]:
    reworked = 0
    affected: Counter[tuple[str, ...]] = Counter()
    rounds: Counter[tuple[str, ...]] = Counter()
    for alike in requests:
        loops, count = Counter(loops_in(alike.path)), len(alike.started)
        reworked += count if loops else 0
        for loop, times in loops.items():
            affected[loop] += count
            rounds[loop] += count * times
    commonest = sorted(affected, key=lambda loop: (-affected[loop], -rounds[loop], loop))[:MOST_LISTED]
    return reworked, [Loop(loop, affected[loop], rounds[loop]) for loop in commonest]


def _commonest_paths(closed: list[Alike]) -> list[Path]:
    counts: Counter[tuple[tuple[str, ...], int]] = Counter()
    for alike in closed:
        counts[alike.path, alike.path_digest] += len(alike.started)
    return [
        Path(digest, path, count, _times(alike.seconds_to_close for alike in closed if alike.path_digest == digest))
        for (path, digest), count in sorted(counts.items(), key=lambda item: (-item[1], item[0]))[:MOST_LISTED]
    ]
