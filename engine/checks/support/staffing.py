"""The people by whom seats are judged, and one requester of each kind that the seats tell apart."""

from collections.abc import Container, Iterable, Iterator
from copy import copy
from dataclasses import replace
from datetime import UTC, datetime
from functools import cached_property, partial

from engine.definition.compiled import Action, Option, Outcome, Process, State
from engine.definition.conditions import Condition, Test, sound_tests, targets_of
from engine.definition.keys import fold
from engine.definition.reaching import reached_from
from engine.definition.spec.process import MAX_COUNT
from engine.definition.spec.scenario import ADMIN, REQUESTER
from engine.definition.targets import Anyone, Target
from engine.definition.targets.cells import group_of
from engine.run.moving.conditions import answer_of, holds
from engine.run.moving.routing import clock_could_take, routes
from engine.run.request import NOBODY, Data, Request
from engine.run.seats.people import People
from engine.run.situation import Situation
from engine.scenarios.covering.parts import enabled_outcomes
from engine.scenarios.explore.telling_apart.timing import at_once
from engine.scenarios.playing.cast import cast_of, people_of

_ANY_TIME = datetime(2024, 1, 1, tzinfo=UTC)


class Staffing:
    def __init__(self, process: Process, people: People | None) -> None:
        self.process = process
        self.is_real = people is not None
        self.people, self._starters = (people, _starters(process, people)) if people else _filled_out_cast(process)
        self._known = frozenset[str]()
        self._reach: dict[tuple[bool | None, ...], Container[str]] = {}
        self._requesters: dict[tuple[tuple[Target, ...], bool], list[str]] = {}

    def situation(self, requester: str, state: State, data: Data | None = None) -> Situation:
        request = Request(requester, "", state.key)
        request.data = data or {}
        return Situation(self.process, request, self.people, _ANY_TIME)

    def knowing(self, keys: Iterable[str]) -> "Staffing":
        """For situations that have values for these fields, which then settle the tests of them too."""
        twin = copy(self)
        twin._known, twin._reach = frozenset(keys), {}
        vars(twin).pop("tests", None)
        return twin

    def starters_among(self, names: frozenset[str]) -> frozenset[str]:
        return names & self._starters

    def requesters(self, actions: Iterable[Action]) -> list[str]:
        """The first is an outsider to these seats, if there is one."""
        targets = dict.fromkeys(target for action in actions for target in (*action.by, *action.not_by))
        targets.update(dict.fromkeys(target for test in self.tests for target in targets_of(test)))
        key = tuple(t for t in targets if t.is_of_site and t != Anyone()), any(t.kept_in == "manager" for t in targets)
        if key not in self._requesters:
            self._requesters[key] = self._one_of_each_kind(*key)
        return self._requesters[key]

    def _one_of_each_kind(self, targets: tuple[Target, ...], by_manager: bool) -> list[str]:
        circles = [self.people.named(target) for target in targets]
        if by_manager:
            circles += [NOBODY.union(*(self.people.reports.get(name, ()) for name in circle)) for circle in circles]
            circles.append(self._without_manager)
        insiders = NOBODY.union(*circles) & self._starters
        kinds = [insiders] if insiders else []
        for circle in circles:
            kinds = [part for kind in kinds for part in (kind - circle, kind & circle) if part]
        outsider = next((name for name in self._starters_in_order if name not in insiders), None)
        return [*([outsider] if outsider else []), *map(min, kinds)]

    @cached_property
    def _starters_in_order(self) -> list[str]:
        return sorted(self._starters)

    @cached_property
    def _without_manager(self) -> frozenset[str]:
        reports = self.people.reports
        return self._starters.difference(*(reports[name] for name in reports.keys() & self.people.active))

    @cached_property
    def tests(self) -> dict[Test, None]:
        """Those whose answer is settled by who the requester is."""
        conditions = (when for _, outcome in enabled_outcomes(self.process) for when in outcome.conditions)
        return dict.fromkeys(
            test
            for test in sound_tests(*conditions, *(track.when for track in self.process.tracks.values()))
            if test.subject in self._known or (targets_of(test) and all(t.is_known_at_start for t in targets_of(test)))
        )

    def may_meet(self, situation: Situation, outcome: Outcome) -> bool:
        """False if conditions on people keep this requester's requests away from an outcome."""
        if not self.tests:
            return True
        key = tuple(answer_of(situation, test, situation.request.data) for test in self.tests)
        if key not in self._reach:
            self._reach[key] = reached_from(self.process.starts, partial(self._next_states, situation.request))
        return situation.request.state in self._reach[key] and outcome in self._open_outcomes(situation)

    def _open_outcomes(self, situation: Situation) -> list[Outcome]:
        """If the clock surely moves the request on as it arrives, nobody gets to decide."""
        outcomes, instant = list(situation.state.while_open.values()), at_once(situation.state)
        for number, outcome in enumerate(instant, 1):
            is_settled = all(self._at_best(when) == when for when in outcome.conditions)
            if is_settled and clock_could_take(situation, outcome)[0]:
                outcomes = instant[:number]
                break
        return [
            outcome for outcome in outcomes if holds(situation, self._at_best(outcome.when), situation.request.data)
        ]

    def _next_states(self, request: Request, key: str) -> Iterator[str]:
        """The step is asked about each option, with whatever is not settled in that option's favour."""
        situation = self.situation(request.requester, self.process.states[key], request.data)
        for track in situation.state.tracks:
            if (
                track.start
                and not track.disabled
                and holds(situation, self._at_best(track.when), request.data) is not False
            ):
                yield track.start.key
        for outcome in self._open_outcomes(situation):
            for option in outcome.options:
                favoured = replace(outcome, when=(), options=tuple(self._favouring(option, outcome.options)))
                if outcome.actions:
                    yield from (route.state for route in routes(situation, favoured, request.data)[0])
                elif route := clock_could_take(situation, favoured)[1]:
                    yield route.state

    def _favouring(self, option: Option, options: Iterable[Option]) -> Iterator[Option]:
        for each in options:
            settled = tuple(clause for clause in each.when if all(test in self.tests for test in clause))
            if each is option or settled or not each.when:
                yield replace(each, when=self._at_best(each.when) if each is option else settled)

    def _at_best(self, condition: Condition) -> Condition:
        return tuple(tuple(test for test in clause if test in self.tests) for clause in condition)


def _starters(process: Process, people: People) -> frozenset[str]:
    return people.site_pool((process.started_by, ()))[0]


def _filled_out_cast(process: Process) -> tuple[People, frozenset[str]]:
    """What the test people say is taken at its word. Where they are silent, there are plenty of people."""
    listed = people_of(process, cast_of(process))
    # An odd number, so that two majorities cannot tie.
    needs = (sum(a.count for a in o.actions if isinstance(a.count, int)) for _, o in enabled_outcomes(process))
    plenty = 2 * min(max(needs, default=1), MAX_COUNT) + 3

    def crowd(name: str) -> frozenset[str]:
        return frozenset(f"{name} {number}" for number in range(plenty))

    staffed = {fold(group_of(cell)) for cell in listed.groups}
    groups = {**listed.groups, **{key: crowd(key) for key in process.groups if fold(key) not in staffed}}
    admins = listed.admins if listed.admins != {ADMIN} else listed.admins | crowd(ADMIN) - {f"{ADMIN} 0"}
    boss = "a manager"
    active = listed.active.union(admins, crowd("a colleague"), [boss], *groups.values())
    people = replace(listed, active=active, groups=groups, admins=admins)
    starters = (_starters(process, people) & listed.active) - {ADMIN} or frozenset([REQUESTER])
    return replace(people, managers={**dict.fromkeys(starters, boss), **listed.managers}), starters
