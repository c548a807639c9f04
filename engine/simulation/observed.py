"""A plan from what really happened. Nothing records how long people work, so that is inferred."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from datetime import date, datetime, timedelta
from decimal import Decimal
from itertools import groupby, islice, pairwise
from math import ceil, log, sqrt
from statistics import StatisticsError, correlation, fmean, linear_regression, median, pstdev
from typing import Any, NamedTuple, TypeVar

from engine.definition.compiled import Process
from engine.definition.keys import fold
from engine.definition.paths import key_of
from engine.insights.facts import seconds_to_close
from engine.insights.lives import Life, Stay, groups_waited_for, whole_seconds
from engine.insights.working_time import working_seconds
from engine.simulation.calibration import Calibration
from engine.simulation.forms import compared_with, routing_fields
from engine.simulation.office import deciding_groups
from engine.simulation.plan import MAX_PEOPLE, Plan, next_states, offers_a_choice, seconds_of

MOST_DAYS = 250
_FEWEST = 10
_SLICES, _MOST_VALUES = 20, 30
_USUAL_LOAD = 0.8
_STANDARD_ERRORS = 3
_SECOND = timedelta(seconds=1)  # A day may close at midnight.

Number = TypeVar("Number", int, Decimal)


class Filled(NamedTuple):
    plan: Plan
    requests: int
    median_hours_to_close: float | None  # as it really was


class Observed:
    """Times are working seconds. What the design no longer has is left out."""

    def __init__(self, process: Process, lives: Iterable[Life] = ()) -> None:
        self.process = process
        self.work: defaultdict[str, list[float]] = defaultdict(list)  # by state, where it is known
        self._stays: defaultdict[str, list[int]] = defaultdict(list)
        self._outcomes: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._next: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._decisions: defaultdict[str, list[tuple[int, int, str]]] = defaultdict(list)  # by person
        self._visits: defaultdict[str, list[Stay]] = defaultdict(list)  # of the states that wait for a group
        self._first_states: Counter[str] = Counter()
        self._starts, self._to_close = list[int](), list[int]()
        unrestricted = (field.key for field in routing_fields(process) if fold(field.key) not in process.restricted)
        self._values: dict[str, list[Any]] = {key: [] for key in unrestricted}
        for life in lives:
            self.add(life)

    def add(self, life: Life) -> None:
        self._starts.append(whole_seconds(life.started))
        if life.stays and (first := self.process.starts.spelling(life.stays[0].state)):
            self._first_states[first] += 1
        if life.closed:
            self._to_close.append(seconds_to_close(life))
        for key, values in self._values.items():
            if self.process.fields[key].holds is date:
                values += islice(self._days_to(key, life), 1)
            elif self.process.fields[key].is_summed:
                values += [life.amounts[fold(key)]] if fold(key) in life.amounts else ()
            else:
                values += life.headings.get(fold(key), ())[:1]
        for stay in life.stays:
            state = self.process.states.find(stay.state)
            if state and stay.groups:
                self._visits[state.key].append(stay)
            if not (state and stay.ended and (stay.seconds or stay.deciders)) or stay.was_moved:
                continue
            self._stays[state.key].append(stay.working_seconds)
            taken = (
                state.while_open.spelling(key) for key in (*stay.stayed, stay.earlier_ending or stay.outcome) if key
            )
            self._outcomes[state.key].update(filter(None, taken))
            self._next[state.key][key_of(stay.next_state or "")] += 1
            outcome = state.while_open.find(stay.outcome or "")
            for person in stay.deciders if outcome and outcome.awaited and stay.groups else ():
                self._decisions[person].append((whole_seconds(stay.ended), whole_seconds(stay.began), state.key))

    def _days_to(self, key: str, life: Life) -> Iterator[int]:
        """From the start to a date that was given then, as the deadlines that went by it tell."""
        calendar = self.process.calendar
        for stay in life.stays if self.process.fields[key].at_start else ():
            rule = (state := self.process.states.find(stay.state)) and state.due_date
            if rule and rule.field == key and stay.due:
                back = rule._replace(is_before=not rule.is_before).moment(calendar, calendar.day_of(stay.due - _SECOND))
                yield from [(calendar.day_of(back - _SECOND) - life.first_day).days] if back else ()

    def filled(self, now: datetime | None = None) -> Filled | None:
        """Requests came until `now`, or else until the last that was seen."""
        if not self._starts:
            return None
        process, until = self.process, whole_seconds(now) if now else max(self._starts)
        day = seconds_of(process, "1bd")
        days = max(working_seconds(process.calendar, min(self._starts), until) / day, 1)
        work = self._work_by_gaps() | {key: fmean(times) for key, times in self.work.items()}
        stays = {key: fmean(self._stays[key]) for key in process.states if key in self._stays}
        plan = {
            "days": min(round(days), MOST_DAYS),
            "arrivals_per_day": min(max(round(len(self._starts) / days, 2), 0.01), 5_000),
            "based_on": len(self._starts),
            "people": self._people({key: each * len(self._stays[key]) / days / day for key, each in work.items()}),
            "starts": _percent(self._first_states) if len(process.starts) > 1 else {},
            "states": (states := {key: {"spread": _spread(self._stays[key]), **self._shares(key)} for key in stays}),
            "fields": {key: shares for key in self._values if (shares := self._shares_of_field(key))},
        }
        calibration = Calibration(process, Plan.model_validate(plan), stays, work)
        calibration.match_stays()
        if len(self._to_close) >= _FEWEST:
            calibration.match_time_to_close(median(self._to_close))
        times = calibration.times()
        plan["states"] = {key: times.get(key, {}) | states[key] for key in stays}
        to_close = median(self._to_close) / 3600 if self._to_close else None
        return Filled(Plan.model_validate(plan), len(self._starts), to_close)

    def _work_by_gaps(self) -> dict[str, float]:
        """The time from someone's decision to their next, where that request was waiting already."""
        gaps: defaultdict[str, list[int]] = defaultdict(list)
        for decisions in self._decisions.values():
            for (before, _, _), (ended, began, state) in pairwise(sorted(decisions)):
                if began < before:
                    gaps[state].append(working_seconds(self.process.calendar, before, ended))
        # By the median, which a break for other work does not move.
        found = {key: min(median(each) / log(2), fmean(each)) for key, each in gaps.items() if len(each) >= _FEWEST}
        # Gaps alone would take any delay for work. Twice, since not everyone serves in order of arrival.
        return {key: min(work, 2 * _work_by_crowding(self._visits[key])) for key, work in found.items()}

    def _people(self, loads: dict[str, float]) -> dict[str, int]:
        """Those who decided. Where nobody is named, enough for the work."""
        named: defaultdict[str, set[str]] = defaultdict(set)
        for person, decisions in self._decisions.items():
            states = Counter(state for _, _, state in decisions)
            groups = [groups_waited_for(self.process, state) for state in states]
            for group in {each[0] for each in groups if len(each) == 1} or {key for each in groups for key in each}:
                named[group].add(person)
        people = {}
        for key, least in deciding_groups(self.process).items():
            load = sum(each for state, each in loads.items() if key in groups_waited_for(self.process, state))
            people[key] = min(len(named[key]) or max(ceil(load / _USUAL_LOAD), least), MAX_PEOPLE)
        return people

    def _shares(self, key: str) -> dict[str, dict[str, float]]:
        state = self.process.states[key]
        following = {each: count for each in next_states(state) if (count := self._next[key][each])}
        return {
            "outcomes": _percent(self._outcomes[key]),
            "next": _percent(following) if offers_a_choice(state) else {},
        }

    def _shares_of_field(self, key: str) -> dict[str, float]:
        field, values = self.process.fields[key], self._values[key]
        if field.holds is date:
            return _percent(Counter(map(str, _in_slices(sorted(values), []))))
        if field.is_summed:
            bounds = sorted(compared_with(self.process)[key])
            values = [field.as_text(each) for each in _in_slices(sorted(values), bounds)]
        return _percent(
            {value: count for value, count in Counter(values).most_common(_MOST_VALUES) if field.fits(value)}
        )


def _work_by_crowding(visits: list[Stay]) -> float:
    """By how much longer a stay is for each request that was ahead of it. 0 unless that is plain to see."""
    entries, exits = sorted(each.began for each in visits), sorted(each.ended for each in visits if each.ended)
    decided = [each for each in visits if each.ended and each.deciders and not each.was_moved]
    people = len({person for each in decided for person in each.deciders})
    there = (bisect_left(entries, each.began) - bisect_right(exits, each.began) for each in decided)
    ahead, stays = [max(count + 1 - people, 0) for count in there], [each.working_seconds for each in decided]
    try:
        is_plain = correlation(ahead, stays) * sqrt(len(stays)) > _STANDARD_ERRORS
    except StatisticsError:
        return 0
    return linear_regression(ahead, stays).slope * people if is_plain else 0


def _in_slices(values: list[Number], bounds: list[Number]) -> list[Number]:
    """Each becomes the middle one of its slice. No slice lies across a condition's bound."""

    def slice_of(at: int) -> tuple[int, int]:
        return at * _SLICES // len(values), bisect_left(bounds, values[at]) + bisect_right(bounds, values[at])

    slices = (list(each) for _, each in groupby(range(len(values)), slice_of))
    return [values[each[len(each) // 2]] for each in slices for _ in each]


def _spread(times: list[int]) -> float:
    """A few very long stays would blow it up. It is then that of a gamma with the same median (Wilson, Hilferty)."""
    if len(times) < _FEWEST or not (mean := fmean(times)):
        return 1
    if (own := pstdev(times) / mean) < 1:
        return round(own, 2)
    return round(3 * sqrt(1 - min(median(times) / mean, 1) ** (1 / 3)), 1)


def _percent(counts: dict[str, int]) -> dict[str, float]:
    total = sum(counts.values())
    return {key: max(round(100 * count / total, 1), 0.1) for key, count in counts.items()}
