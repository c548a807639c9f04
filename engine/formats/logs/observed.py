"""What a log says of a design's states, for a plan."""

from collections.abc import Iterator
from datetime import UTC, datetime

from engine.definition.compiled import Outcome, Process, State
from engine.insights.lives import Life, Stay
from engine.insights.working_time import working_seconds
from engine.logs.log import EventLog
from engine.logs.matching import Corrections, matches_of, outcome_place
from engine.scenarios.covering.parts import may_run_together
from engine.simulation.observed import Filled, Observed

_Step = tuple[State, Outcome | None]


def plan_from_log(process: Process, log: EventLog, corrections: Corrections) -> Filled | None:
    """None if no activity is a part of the design. Raises `BadMatch`."""
    places, observed = matches_of(process, log, corrections).places, Observed(process)
    meanings = {activity: list(_meanings(process, found)) for activity, found in places.items()}
    for variant in log.variants:
        steps = _followed(process, [meanings.get(activity, []) for activity in variant.steps])
        awaited = _awaited(process, {at: state for at, (state, _, _) in steps.items()})
        for case in variant.cases() if steps else ():
            first, stays = min(case.ended[0], case.began[0] or case.ended[0]), []
            for at, (state, outcome, following) in steps.items():
                began, ended = first if (before := awaited[at]) is None else case.ended[before], case.ended[at]
                stay = Stay(state.key, _moment(began), _moment(ended), outcome=outcome, next_state=following)
                stay.seconds = max(int(ended - began), 1)  # Even a step that took no time was decided.
                stay.working_seconds = working_seconds(process.calendar, int(began), int(ended))
                # Our own log says when a visit began, and not when work on it did.
                if (start := case.began[at]) is not None and not log.activities[variant.steps[at]].states:
                    observed.work[state.key].append(working_seconds(process.calendar, int(start), int(ended)))
                stays.append(stay)
            closed = None if variant.status == "open" else _moment(case.ended[-1])
            observed.add(Life(_moment(first), closed, variant.status or "complete", stays))
    return observed.filled()


def _awaited(process: Process, states: dict[int, State]) -> dict[int, int | None]:
    """By position, the step that each had to wait for: the latest that did not run beside it."""
    found, earlier = {}, list[int]()
    for at, state in states.items():
        awaited = (each for each in reversed(earlier) if not may_run_together(process, state, states[each]))
        found[at] = next(awaited, None)
        earlier.append(at)
    return found


def _moment(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)


def _meanings(process: Process, places: frozenset[str]) -> Iterator[_Step]:
    for state in process.states.values():
        if state.key in places:
            yield state, None
        yield from ((state, each) for each in state.while_open.values() if outcome_place(state, each) in places)


def _followed(process: Process, steps: list[list[_Step]]) -> dict[int, tuple[State, str | None, str | None]]:
    """By position: the state, its outcome and the next state. Of several meanings, one that the last step leads to."""
    chosen: dict[int, _Step] = {}
    expected = set(process.starts)
    for at, meanings in enumerate(steps):
        if meanings:
            state, outcome = chosen[at] = next((each for each in meanings if each[0].key in expected), meanings[0])
            ways = [outcome] if outcome else state.while_open.values()
            expected = {option.state for each in ways for option in each.options if option.state}
    found = {}
    for at, (state, outcome) in chosen.items():
        later = (each.key for position, (each, _) in chosen.items() if position > at and each.track == state.track)
        following = next(later, None)
        outcome = outcome or _leading_to(process, state, following)
        found[at] = state, outcome.key if outcome else None, following
    return found


def _leading_to(process: Process, state: State, following: str | None) -> Outcome | None:
    """With nothing following, the only one that closes the request, if there is only one."""
    outcomes = [each for each in state.while_open.values() if not each.everywhere]
    if following:
        return next((each for each in outcomes if any(option.state == following for option in each.options)), None)
    ends = {key for key, each in process.states.items() if each.status_on_arrival != "open"}
    closing = [each for each in outcomes if each.ends or any(one.preset or one.state in ends for one in each.options)]
    return closing[0] if len(closing) == 1 else None
