"""A plan run several times, and what came of it."""

from collections.abc import Iterable, Sequence
from math import sqrt
from statistics import fmean, median
from typing import Any, NamedTuple

from engine.definition.compiled import Process
from engine.messages import say, say_number, sentences
from engine.progress import Progress, Stopped
from engine.simulation.cases import StateCounts
from engine.simulation.hours import Hours
from engine.simulation.moving import Mover
from engine.simulation.plan import FEWEST_RUNS, Plan
from engine.simulation.remembering import RememberingMover
from engine.simulation.running import Counts, Run

MAX_STEPS = 5_000_000  # that cannot be remembered
# Unless a plan says how many, runs go on until about a second's work is done. A real step costs as much as ten votes.
_USUAL_RUNS, _USUAL_EFFORT, _EFFORT_OF_A_STEP = 20, 200_000, 10
_MOST_DOUBT = 100


class TooLong(Exception):
    pass


class Spread(NamedTuple):
    """Over the runs."""

    mean: float
    low: float
    high: float


class StateResult(NamedTuple):
    visits: Spread
    mean_wait_minutes: Spread | None  # before work on a vote begins
    mean_stay_minutes: Spread | None
    late: Spread
    stuck: Spread
    queue_at_end: Spread
    growing: bool


class GroupResult(NamedTuple):
    people: int
    busy: Spread


class Results(NamedTuple):
    """Minutes are working minutes. Hours are on the clock, and only of the requests that closed."""

    days: int
    runs: int
    arrived: Spread
    not_started: Spread
    closed: Spread
    open: Spread
    stuck: Spread
    overdue: Spread
    mean_hours_to_close: Spread | None
    median_hours_to_close: Spread | None
    p90_hours_to_close: Spread | None
    mean_minutes_to_close: Spread | None
    states: dict[str, StateResult]
    groups: dict[str, GroupResult]

    @property
    def growing(self) -> list[str]:
        return [key for key, state in self.states.items() if state.growing]

    def plain(self) -> dict[str, Any]:
        return _plain(self)


def _plain(record: Any) -> dict[str, Any]:
    """Each figure is its mean, and its range is beside it."""
    told, ranges = dict[str, Any](), {}
    for name, value in record._asdict().items():
        if isinstance(value, Spread):
            told[name], ranges[name] = round(value.mean, 4), [round(value.low, 4), round(value.high, 4)]
        else:
            told[name] = {key: _plain(each) for key, each in value.items()} if isinstance(value, dict) else value
    return told | {"ranges": ranges}


def side_by_side(sides: Sequence[tuple[Process, Plan]], progress: Progress) -> list[Results]:
    found: list[Results] = []
    for process, plan in sides:
        is_alike = found and not plan.runs and plan.requests <= 2 * sides[0][1].requests
        as_often = plan.model_copy(update={"runs": found[0].runs}) if is_alike else plan
        found.append(simulate(process, as_often, lambda done, of: progress(len(found) * of + done, len(sides) * of)))
    return found


def simulate(process: Process, plan: Plan, progress: Progress = lambda *_: True, remembers: bool = True) -> Results:
    mover, runs = (RememberingMover if remembers else Mover)(process, plan), list[Counts]()
    hours, office, wanted = mover.hours, mover.office, plan.runs or FEWEST_RUNS

    def goes_on(share: float) -> bool:
        if mover.steps > MAX_STEPS:
            problem = say("This plan takes more than %(most)s steps.", most=say_number(MAX_STEPS))
            raise TooLong(sentences(problem, say("Lower its days, arrivals or runs.")))
        if not progress(int(1000 * (len(runs) + share) / wanted), 1000):
            raise Stopped
        return True

    while len(runs) < wanted:
        steps = mover.steps
        runs.append(run := Run(mover, plan, len(runs)).play(goes_on))
        if not plan.runs and len(runs) == 2:  # The first also learns what the step does.
            votes = run.arrived + sum(each.begun for each in run.states.values())
            affordable = _USUAL_EFFORT // (1 + votes + _EFFORT_OF_A_STEP * (mover.steps - steps))
            wanted = min(max(affordable + affordable % 2, FEWEST_RUNS), _USUAL_RUNS)
    closing = [run for run in runs if run.to_close]
    groups = {
        key: GroupResult(len(names), _spread(_busy(run, names, hours) for run in runs))
        for key, names in office.groups.items()
    }
    return Results(
        plan.days,
        len(runs),
        _spread(run.arrived for run in runs),
        _spread(run.refused for run in runs),
        _spread(len(run.to_close) for run in runs),
        _spread(run.arrived - len(run.to_close) for run in runs),
        _spread(run.stuck for run in runs),
        _spread(run.overdue for run in runs),
        _widened(_if_any([fmean(run.to_close) / 3600 for run in closing]), plan),
        _widened(_if_any([median(run.to_close) / 3600 for run in closing]), plan),
        _widened(_if_any([sorted(run.to_close)[(9 * len(run.to_close) - 1) // 10] / 3600 for run in closing]), plan),
        _widened(_if_any([run.working_to_close / len(run.to_close) / 60 for run in closing]), plan),
        {key: _of_state([run.states[key] for run in runs]) for key in process.states},
        groups,
    )


def _busy(run: Counts, names: tuple[str, ...], hours: Hours) -> float:
    return min(sum(run.worked[name] for name in names) / hours.total / len(names), 1) if names else 0


def _of_state(runs: list[StateCounts]) -> StateResult:
    """A queue grows for good if it grew in the second half, and hardly anybody was then served at once."""
    at_end, halfway = fmean(run.queue for run in runs), fmean(run.queue_halfway for run in runs)
    never_empties = sum(run.begun_at_once for run in runs) <= 0.015 * sum(run.begun for run in runs)
    return StateResult(
        _spread(run.visits for run in runs),
        _if_any([run.waited / run.begun / 60 for run in runs if run.begun]),
        _if_any([run.stayed / run.ended / 60 for run in runs if run.ended]),
        _spread(run.late for run in runs),
        _spread(run.stuck for run in runs),
        _spread(run.queue for run in runs),
        never_empties and at_end >= max(1.25 * halfway, 5),
    )


def _spread(figures: Iterable[float]) -> Spread:
    each = list(figures)
    return Spread(fmean(each), min(each), max(each))


def _widened(times: Spread | None, plan: Plan) -> Spread | None:
    """The real requests behind a plan were themselves one run's worth of chance, and their variance adds to a run's."""
    if not (times and times.low and plan.based_on):
        return times
    wider = sqrt(1 + min(plan.requests / plan.based_on, _MOST_DOUBT))
    return Spread(times.mean, *(times.mean * (end / times.mean) ** wider for end in (times.low, times.high)))


def _if_any(figures: list[float]) -> Spread | None:
    return _spread(figures) if figures else None
