"""The figures of some requests of one process. Times are in seconds."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date, datetime
from heapq import nsmallest
from typing import Any, NamedTuple

from engine.definition.compiled import Process
from engine.definition.spec.scenario import Status
from engine.insights.facts import CLOSE, DUE, ENTERED, PATH, STAY, Facts, Move, Series
from engine.insights.lives import whole_seconds
from engine.insights.working_time import working_seconds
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
    started: dict[date, Counter[Status]]  # the first day first
    overdue: int  # requests
    working: bool  # whether times are in working time

    @property
    def total(self) -> int:
        return self.statuses.total()

    @property
    def closed(self) -> int:
        return self.total - self.statuses["open"]


def figures_of(facts: Facts, now: datetime, process: Process | None = None, working: bool = False) -> Figures:
    """The `process` tells which states hold tracks, and has the calendar for waits in `working` time."""
    moment = whole_seconds(now)

    def waited(since: int) -> int:
        return working_seconds(process.calendar, since, moment) if process and working else moment - since

    def counted(name: str) -> dict[Any, int]:
        return dict(facts.counts.get(name, {}))

    statuses: Counter[Status] = Counter()
    started: defaultdict[date, Counter[Status]] = defaultdict(Counter)
    for (day, status), count in sorted(counted("started").items()):
        statuses[status] += count
        started[date.fromordinal(day)][status] = count
    closings = [(Closing(*key[:2], Ending.read(key[2])), count) for key, count in counted("closings").items()]  # type: ignore[call-arg]
    traffic = [(Move(*move), times) for move, times in counted("moves").items()]
    states: defaultdict[str, StateFigures] = defaultdict(
        StateFigures, {move.state: StateFigures() for move, _ in traffic}
    )
    for closing, count in closings:
        states[closing.state].closed += count
    for key, stays in _named(facts, STAY):
        states[key].stays, states[key].times, states[key].late = len(stays), _times(stays), counted("late").get(key, 0)
    for key, entered in _named(facts, ENTERED):
        states[key].open, states[key].longest_wait = len(entered), waited(entered[0])
        states[key].overdue = _overdue(facts, key, moment)
    holders = {key for key, state in process.states.items() if state.tracks} if process else set()
    looped, rounds = counted("looped"), counted("rounds")
    loops = nsmallest(MOST_LISTED, looped, key=lambda loop: (-looped[loop], -rounds[loop], loop))
    return Figures(
        statuses,
        _times(facts.series.get(CLOSE)),
        dict(states),
        *_slowest({key: state for key, state in sorted(states.items()) if key not in holders}, facts, waited),
        sorted(traffic, key=lambda item: (-item[1], str(item[0]))),
        sorted(closings, key=lambda item: (-item[1], item[0])),
        sum(counted("reworked").values()),
        [Loop(loop, looped[loop], rounds[loop]) for loop in loops],
        _commonest_paths(facts),
        dict(started),
        _overdue(facts, "", moment),
        working,
    )


def _named(facts: Facts, prefix: str) -> Iterator[tuple[str, Series]]:
    return ((name.removeprefix(prefix), each) for name, each in facts.series.items() if name.startswith(prefix))


def _overdue(facts: Facts, state: str, now: int) -> int:
    due = facts.series.get(DUE + state)
    return due.below(now) if due else 0


def _middle(series: Series) -> tuple[int, int]:
    return series[(len(series) - 1) // 2], series[len(series) // 2]


def _times(series: Series | None) -> Times | None:
    return Times(sum(_middle(series)) / 2, series[(9 * len(series) - 1) // 10]) if series else None


def _slowest(
    states: dict[str, StateFigures], facts: Facts, waited: Callable[[int], int]
) -> tuple[str | None, list[Rival]]:
    """No holder is among the `states`, since its time is that of its tracks."""
    timed = {key: state.times for key, state in states.items() if state.times}
    compared = [key for key in timed if states[key].stays >= FEWEST_TO_COMPARE]
    if not compared:
        return None, []
    slowest = max(compared, key=timed.__getitem__)
    # Only those with few stays can have a higher median.
    others = [Rival(key, states[key].stays, times.median, waiting=False) for key, times in timed.items()]
    # Where requests pile up, the stays that finished are the quick ones.
    for key, state in states.items():
        if key != slowest and state.open >= max(FEWEST_TO_COMPARE, state.stays):
            others.append(Rival(key, state.open, sum(map(waited, _middle(facts.series[ENTERED + key]))) / 2, True))
    slower = {each.state: each for each in others if each.median > timed[slowest].median}
    return slowest, sorted(slower.values(), key=lambda each: -each.median)


def _commonest_paths(facts: Facts) -> list[Path]:
    paths = ((*name.split(" ", 1), series) for name, series in _named(facts, PATH))
    commonest: list[Any] = nsmallest(MOST_LISTED, paths, key=lambda each: (-len(each[2]), each[1], each[0]))
    return [Path(int(digest), tuple(path.split(" ")), len(each), _times(each)) for digest, path, each in commonest]
