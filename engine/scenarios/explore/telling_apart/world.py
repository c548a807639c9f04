"""The people among whom a search runs: enough for every seat, and one of each kind that conditions tell apart.

Test people are used where they fit. Those made up here belong to no group until a scenario's `join` step says so,
which lets them be added to a process without disturbing its other scenarios.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

from engine.definition.keys import fold, is_person_name
from engine.definition.spec.process import MAX_COUNT
from engine.definition.spec.scenario import REQUESTER, TestPerson
from engine.definition.targets import InField, Target
from engine.run.request import Request
from engine.run.seats.people import People
from engine.run.situation import Situation
from engine.scenarios.covering.parts import targets_seated, voters_for
from engine.scenarios.explore.lines.shape import MANAGERS, TURN
from engine.scenarios.explore.telling_apart.comparisons import (
    ADMINS,
    ANYONE,
    MANAGER,
    THE_REQUESTER,
    Comparisons,
    is_by_name,
)
from engine.scenarios.explore.telling_apart.survey import Survey, seats_wanted
from engine.scenarios.explore.telling_apart.timing import NOW
from engine.scenarios.playing.cast import cast_of, names_for, people_of

_MAX_GROUPS_IN_EVERY_MIX = 4


class Fact(NamedTuple):
    """It is so for some requests and not for others: the target names this person, or with None, it names nobody."""

    target: Target
    person: str | None


class World:
    """`people` is the site where none of the `facts` is so."""

    def __init__(self, survey: Survey) -> None:
        self._survey, self._process, self._compared = survey, survey.process, Comparisons(survey)
        self.listed = cast_of(survey.process)
        self.added: dict[str, TestPerson] = {}
        self.facts: dict[Fact, None] = {}
        self._members: dict[str, list[str]] = {key: [] for key in survey.process.groups}
        self._names = set(map(fold, self.listed))
        self._unused: dict[str, Iterator[str]] = {}
        self._users = [self.listed.respell(t.key) for t in survey.targets if t.user]
        managers = (self.listed.respell(person.manager) for person in self.listed.values() if person.manager)
        self._cast_already = {REQUESTER, *self._users, *managers}
        self.requesters = self._requesters()
        self.field_people = {key: self._people_for(key) for key in self._person_fields()}
        voters = self._fill_seats()
        for one, other in self._compared.groups_that_may_overlap():
            self._may_join(self._add(one.role, [one]), [other])
        self.people = replace(
            people_of(survey.process, cast_of(survey.process, self.added) if self.added else self.listed),
            groups={key: frozenset(names) for key, names in self._members.items()},
        )
        for who, group in self._compared.persons_who_may_belong():
            for name in self.may_name(who):
                self._may_join(name, [group])
        self.facts |= {Fact(t, None): None for t in self._compared.asked_if_empty if t.group in self._members}
        # Those who are nothing else vote first, so that no coincidence of roles blocks a later seat.
        self.rank = {name: n for n, name in enumerate(dict.fromkeys([*voters, *self.listed, *self.added]))}
        self._sites: dict[frozenset[Fact], People] = {frozenset(): self.people}

    def site_where(self, facts: frozenset[Fact]) -> People:
        if facts not in self._sites:
            people = self.people
            for target, person in facts:
                people = replace(people, **target.changes_to_name(person, people, "")) if person else people
            emptied = {target.key: frozenset[str]() for target, person in facts if person is None}
            self._sites[facts] = replace(people, groups={**people.groups, **emptied})
        return self._sites[facts]

    def may_name(self, target: Target) -> list[str]:
        """In some request or other."""
        return list(dict.fromkeys(name for source in self._survey.sources(target) for name in self._own_people(source)))

    def _own_people(self, target: Target) -> Iterable[str]:
        if target == THE_REQUESTER:
            return self.requesters
        if target == MANAGER:
            return filter(None, map(self.people.managers.get, self.requesters))
        if target == MANAGERS:
            return (name for requester in self.requesters for name in self.above(requester))
        if target == TURN:
            return ()
        if target.field in self.field_people:
            return [*self.givable(target.key), *(self.requesters if target.key in self._survey.lines.fields else ())]
        joining = (person for group, person in self.facts if person and group == target)
        return [*sorted(self.people.members(target.key) if target.group else self.people.named(target)), *joining]

    def above(self, name: str) -> Iterator[str]:
        return MANAGERS.people_in_order(Situation(self._process, Request(name, "", ""), self.people, NOW), {})

    def givable(self, key: str) -> list[str]:
        """Whom a person field can be given as: its own people, and whoever a condition compares it with."""
        names = list(self.field_people[key])
        for other in (*self._compared.with_(InField(key)), *self._survey.lines.beside(InField(key))):
            if other.field:
                names += self.field_people.get(other.key, ())
            elif is_by_name(other):
                names += self._own_people(other)
            elif not (other.is_known_at_start or other.has_members):
                names += (name for t in self._survey.sources(other) if not t.field for name in self._own_people(t))
        return list(dict.fromkeys(names))

    def _add(self, stem: str, groups: Iterable[Target] = (), manager: str | None = None) -> str:
        name = next(self._unused.setdefault(stem, names_for(stem, self._names)))
        self._names.add(fold(name))
        self.added[name] = TestPerson(admin=ADMINS in groups, manager=manager)
        for group in groups:
            if group.group in self._members:
                self._members[group.key].append(name)
        return name

    def _may_join(self, name: str, groups: Iterable[Target]) -> str:
        self.facts |= {Fact(group, name): None for group in groups if group == ADMINS or group.group in self._members}
        return name

    def _requesters(self) -> list[str]:
        started_by, listed = self._process.started_by, self.listed[REQUESTER]
        own_manager = listed.manager and self.listed.respell(listed.manager)
        managers = [own_manager]
        lines, upwards = self._survey.lines, [each for each in (MANAGER, MANAGERS) if each in self._survey.targets]
        if upwards:
            if MANAGERS in upwards:  # One chain, which has a requester under each of its people.
                managers = [self._add("manager")]
                for _ in range(lines.length - 1):
                    managers.append(self._add("manager", manager=managers[-1]))
            elif not own_manager or own_manager in (REQUESTER, *self._users) or self.listed[own_manager].admin:
                managers = [self._add("manager")]
            managers += [None] if any(t in self._compared.asked_if_empty or t in lines.targets for t in upwards) else []
            for other in dict.fromkeys([*self._compared.with_(MANAGER), *lines.beside(MANAGER)]):
                managers += [self._add("manager", [ADMINS])] if other == ADMINS else []
                managers += [self.listed.respell(other.key)] if other.user else []
        others = [*self._compared.with_(THE_REQUESTER), *(() if ANYONE in started_by else started_by)]
        others += (target for target in lines.targets if target.user)
        requesters = [
            REQUESTER
            if (admin, manager) == (listed.admin, own_manager)
            else self._add("employee", [ADMINS] if admin else [], manager)
            for admin in ([False, True] if ADMINS in others else [False])
            for manager in managers
        ]
        for name in (self.listed.respell(other.key) for other in others if other.user):
            if name in self.listed and name not in requesters:
                requesters.append(name)
                if upwards and not self.listed[name].manager:
                    self.added[name] = self.listed[name].model_copy(update={"manager": managers[0]})
        return requesters

    def _mixed_people(self, stem: str, groups: list[Target], source: Target | None = None) -> Iterator[str]:
        """Someone in each mix of these groups. Where that is too many, two can be in any, and differ by request."""
        groups = [group for group in groups if group != source]
        is_few = len(groups) <= _MAX_GROUPS_IN_EVERY_MIX
        sizes = range(1, len(groups) + 1) if is_few else (1, len(groups))
        sources = [source] if source else []
        # They would be there for every vote of a whole group, so that it could never be without them.
        may_be_absent = any(not isinstance(a.count, int) and source in a.by for a in self._survey.actions)
        for mix in (mix for size in sizes for mix in combinations(groups, size)):
            yield self._may_join(self._add(stem, mix), sources) if may_be_absent else self._add(stem, [*sources, *mix])
        for _ in range(0 if is_few else 2):
            yield self._may_join(self._add(stem, sources), groups)

    def _spare(self, wanted: str) -> str:
        """Someone with no other part to play, preferably called `wanted`."""
        idle = (n for n, p in self.listed.items() if not (p.groups or p.admin or n in self._cast_already))
        name = min(idle, key=lambda name: fold(name) != fold(wanted), default=None) or self._add(wanted)
        self._cast_already.add(name)
        return name

    def _person_fields(self) -> list[str]:
        fields = self._process.fields.items()
        return [key for key, field in fields if field.names_people and (key in self._survey.fields or field.required)]

    def _people_for(self, key: str) -> list[str]:
        field, wanted = self._process.fields[key], 1 + (key in self._compared.watched_by_rules)
        if field.holds_several:
            seats = (seats_wanted(o) for o in self._survey.outcomes if InField(key) in targets_seated(o))
            wanted = max(2, min(field.min or 0, MAX_COUNT), *seats)
        groups, of_each_mix = self._compared.groups_with([InField(key)]), 1
        if field.holds_several and key in self._survey.lines.fields:
            of_each_mix = self._survey.lines.length - 1  # Whoever only has to follow can be of any.
            wanted = max(wanted, self._survey.lines.length) if not groups or field.min else of_each_mix
        people = [self._spare(key) for _ in range(wanted)]
        people += (name for _ in range(of_each_mix) for name in self._mixed_people(key, groups))
        for name in filter(is_person_name, self._compared.names_for(key)):
            if fold(name) not in self._names:
                self._names.add(fold(name))
                self.added[name] = TestPerson()
            people.append(next((each for each in self.added if fold(each) == fold(name)), self.listed.respell(name)))
        return people

    def _fill_seats(self) -> list[str]:
        voters: list[str] = []
        wanted = self._seats_wanted()
        for source in sorted(wanted, key=lambda source: (source != ANYONE, source == ADMINS)):
            stem = source.role
            if source == ANYONE:
                voters += [self._spare(stem) for _ in range(wanted[source])]
            else:
                fitting = [name for name in self.listed if self._is_only_in(name, source)]
                if source.key:
                    self._members[source.key] += fitting
                voters += [*fitting, *(self._add(stem, [source]) for _ in range(wanted[source] - len(fitting)))]
            list(self._mixed_people(stem, self._compared.groups_with_voters_from(source), source))
        return voters

    def _is_only_in(self, name: str, source: Target) -> bool:
        person = self.listed[name]
        if name in self._cast_already or person.admin != (source == ADMINS):
            return False
        return source == ADMINS or list(map(fold, person.groups)) == [fold(source.key)]

    def _seats_wanted(self) -> Counter[Target]:
        """How many people each group, the admins and the site need, so that none of them ever runs short."""
        survey = self._survey
        seats = {action: voters_for(action) for action in survey.actions}
        ballots = {outcome.all_actions: outcome for outcome in survey.outcomes}
        largest = max(map(seats_wanted, ballots.values()), default=1)
        # Deciders and stakeholders come out of groups, and may have to fill several seats later.
        passed_on = max((n for a, n in seats.items() if any(not t.is_known_at_start for t in a.by)), default=1)
        sources = [t for t in survey.targets if t in (ADMINS, ANYONE) or t.group in self._members]
        wanted = Counter(dict.fromkeys(sources, max(min(2 * passed_on - 1, MAX_COUNT), survey.voters_told_apart)))
        for actions in ballots:
            here: Counter[Target] = Counter()
            for action in actions:
                for target in filter(wanted.__contains__, action.by):
                    barred = (t for t in action.request_not_by if not t.state or self._may_meet(t, target))
                    excluded = sum(largest if each.state else 1 for each in barred)
                    here[target] += 2 * (seats[action] + excluded) - 1 if excluded else seats[action]
            wanted |= here
        return +Counter({source: min(count, 4 * MAX_COUNT) for source, count in wanted.items()})

    def _may_meet(self, decider: Target, group: Target) -> bool:
        return group == ANYONE or not {group, ANYONE}.isdisjoint(self._survey.sources(decider))
