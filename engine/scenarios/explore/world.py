"""The people among whom a search runs: enough for every seat, and one of each kind that conditions tell apart.

Test people are used where they fit. Those made up here belong to no group until a scenario's `join` step says so,
which lets them be added to a process without disturbing its other scenarios.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import combinations, product
from typing import NamedTuple

from engine.definition.keys import fold
from engine.definition.spec.process import MAX_COUNT
from engine.definition.spec.scenario import REQUESTER, TestPerson
from engine.definition.targets import Admins, Anyone, InField, Manager, Requester, Target
from engine.definition.words.parts import target_words
from engine.messages import say
from engine.run.seats.people import People
from engine.scenarios.covering.parts import targets_of
from engine.scenarios.explore.survey import Survey, seats_of, stores_the_actor
from engine.scenarios.playing.cast import cast_of, names_for, people_of

ADMINS, ANYONE, MANAGER, THE_REQUESTER = Admins(), Anyone(), Manager(), Requester()
MAX_MIXED_GROUPS = 4


class GroupFact(NamedTuple):
    """A fact about people that a condition asks: `who` is in the group, or with no `who`, the group is empty."""

    group: str
    who: Target | None


class World:
    def __init__(self, survey: Survey) -> None:
        self._survey, self._process = survey, survey.process
        self.listed = cast_of(survey.process)
        self.added: dict[str, TestPerson] = {}
        self.members: dict[str, list[str]] = {key: [] for key in survey.process.groups}
        self.blind_spots: dict[str, str] = {}
        self._names = set(map(fold, self.listed))
        self._unused: dict[str, Iterator[str]] = {}
        self._pairs = dict.fromkeys(self._compared())
        self._users = [self.listed.respell(t.key) for t in survey.targets if t.user]
        managers = (self.listed.respell(person.manager) for person in self.listed.values() if person.manager)
        self._cast_already = {REQUESTER, *self._users, *managers}
        self.group_facts = self._group_facts()
        self.requesters = self._requesters()
        self.field_people = self._field_people()
        voters = self._fill_seats()
        self.people = replace(
            people_of(survey.process, cast_of(survey.process, self.added)),
            groups={key: frozenset(names) for key, names in self.members.items()},
        )
        # Those who are nothing else vote first, so that no coincidence of roles blocks a later seat.
        self.rank = {name: n for n, name in enumerate(dict.fromkeys([*voters, *self.listed, *self.added]))}
        self._people_by_facts: dict[tuple[str, tuple[GroupFact, ...]], People] = {}

    def people_for(self, requester: str, group_facts: tuple[GroupFact, ...]) -> People:
        if (requester, group_facts) not in self._people_by_facts:
            groups = dict(self.people.groups)
            for group, who in sorted(group_facts, key=lambda fact: fact.who is None):
                groups[group] = groups[group] | self._persons(who, requester) if who else frozenset()
            self._people_by_facts[requester, group_facts] = replace(self.people, groups=groups)
        return self._people_by_facts[requester, group_facts]

    def _persons(self, who: Target, requester: str) -> frozenset[str]:
        name = {THE_REQUESTER: requester, MANAGER: self.people.managers.get(requester)}.get(who)
        return frozenset([name]) if name else self.people.named(who)

    def _compared(self) -> Iterator[tuple[Target, Target]]:
        for test in self._survey.tests:
            subject, *others = targets_of(test) or (ANYONE,)
            for other in others:
                if other not in (subject, ANYONE) and subject != ANYONE:
                    yield from ((subject, other), (other, subject))
                    if not self._can_vary(subject, other) or not self._can_vary(other, subject):
                        self._add_blind_spot(subject, other)

    def _can_vary(self, one: Target, other: Target) -> bool:
        if not one.is_varied_by_search or (one.has_members and other.has_members) or (one.user and other == ADMINS):
            return False
        return not (one.state and other.has_members and self._whole_groups_vote())

    def _whole_groups_vote(self) -> bool:
        return any(not isinstance(a.count, int) for outcome in self._survey.outcomes for a in outcome.actions)

    def _add_blind_spot(self, one: Target, other: Target) -> None:
        words = {"one": target_words(self._process, one), "other": target_words(self._process, other)}
        sentence = say("The search cannot try every way in which %(one)s and %(other)s can overlap.", **words)
        self.blind_spots |= dict.fromkeys(map(str, (one, other)), sentence)

    def _compared_with(self, wanted: Callable[[Target], object]) -> list[Target]:
        return list(dict.fromkeys(other for one, other in self._pairs if wanted(one)))

    def _asked_if_empty(self) -> list[Target]:
        return [t.subject for t in self._survey.tests if t.name == "empty" and isinstance(t.subject, Target)]

    def _group_facts(self) -> list[GroupFact]:
        persons = [target for target in self._survey.targets if target.is_one_person]
        pairs = [(one, other) for one, other in self._pairs if one.is_one_person]
        pairs += product(persons, self._compared_with(lambda target: not target.is_known_at_start))
        if ANYONE not in self._process.started_by:
            starters = [target for target in self._process.started_by if target.group]
            pairs += product([THE_REQUESTER], starters if THE_REQUESTER in self._survey.tested else starters[:1])
        group_facts = [GroupFact(other.key, one) for one, other in pairs if other.group]
        group_facts += (GroupFact(target.key, None) for target in self._asked_if_empty() if target.group)
        return [fact for fact in dict.fromkeys(group_facts) if fact.group in self.members]

    def _add(self, stem: str, groups: Iterable[Target] = (), manager: str | None = None) -> str:
        name = next(self._unused.setdefault(stem, names_for(stem, self._names)))
        self._names.add(fold(name))
        self.added[name] = TestPerson(admin=ADMINS in groups, manager=manager)
        for group in groups:
            if group.group:
                self.members[group.key].append(name)
        return name

    def _requesters(self) -> list[str]:
        started_by, listed = self._process.started_by, self.listed[REQUESTER]
        own_manager = listed.manager and self.listed.respell(listed.manager)
        managers = [own_manager]
        if MANAGER in self._survey.targets:
            if not own_manager or own_manager in (REQUESTER, *self._users) or self.listed[own_manager].admin:
                managers = [self._add("manager")]
            managers += [None] if MANAGER in self._asked_if_empty() else []
            for other in self._compared_with(lambda target: target == MANAGER):
                managers += [self._add("manager", [ADMINS])] if other == ADMINS else []
                managers += [self.listed.respell(other.key)] if other.user else []
        others = [
            *self._compared_with(lambda target: target == THE_REQUESTER),
            *(() if ANYONE in started_by else started_by),
        ]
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
                if MANAGER in self._survey.targets and not self.listed[name].manager:
                    self.added[name] = self.listed[name].model_copy(update={"manager": managers[0]})
        return requesters

    def _group_mixes(self, wanted: Callable[[Target], object]) -> list[tuple[Target, ...]]:
        """Each combination of the groups that such people are tested against."""
        groups = [t for t in self._compared_with(wanted) if t == ADMINS or t.group in self.members]
        sizes = range(1, len(groups) + 1)
        if len(groups) > MAX_MIXED_GROUPS:
            sentence = say("The search cannot try people who are in several of the groups that conditions ask about.")
            self.blind_spots["search:groups"] = sentence
            sizes = range(1, 2)
        return [mix for size in sizes for mix in combinations(groups, size)]

    def _spare(self, wanted: str) -> str:
        """Someone with no other part to play, preferably called `wanted`."""
        idle = (n for n, p in self.listed.items() if not (p.groups or p.admin or n in self._cast_already))
        name = min(idle, key=lambda name: fold(name) != fold(wanted), default=None) or self._add(wanted)
        self._cast_already.add(name)
        return name

    def _field_people(self) -> Mapping[str, list[str]]:
        """For each person field that the search sets, whom it may name."""
        survey, people = self._survey, {}
        for key, field in self._process.fields.items():
            if field.names_people and (key in survey.fields or field.required):
                people[key] = [self._spare(key) for _ in range(1 + (key in survey.watched_by_rules))]
                if any(one == InField(key) for one, _ in self._pairs):
                    people[key] += (self._add(key, mix) for mix in self._group_mixes(lambda target: target.field))
        for test in survey.tests:
            if isinstance(test.subject, str) and test.subject in people:
                for name in test.operands:
                    if fold(name) not in self._names:
                        self._names.add(fold(name))
                        self.added[name] = TestPerson()
                    people[test.subject].append(self.listed.respell(name))
        return people

    def _fill_seats(self) -> list[str]:
        voters: list[str] = []
        stores_actors = any(map(stores_the_actor, self._survey.setters))
        mixes = self._group_mixes(lambda target: target.state or (stores_actors and target.field))
        wanted = self._seats_wanted()
        for source in sorted(wanted, key=lambda source: (source != ANYONE, source == ADMINS)):
            stem = source.role
            if source == ANYONE:
                voters += [self._spare(stem) for _ in range(wanted[source])]
            else:
                fitting = [name for name in self.listed if self._is_only_in(name, source)]
                if source.key:
                    self.members[source.key] += fitting
                voters += [*fitting, *(self._add(stem, [source]) for _ in range(wanted[source] - len(fitting)))]
            for mix in mixes:
                if source not in mix:
                    self._add(stem, [source, *mix])
        return voters

    def _is_only_in(self, name: str, source: Target) -> bool:
        person = self.listed[name]
        if name in self._cast_already or person.admin != (source == ADMINS):
            return False
        return source == ADMINS or list(map(fold, person.groups)) == [fold(source.key)]

    def _seats_wanted(self) -> Counter[Target]:
        """How many people each group, the admins and the site need, so that none of them ever runs short."""
        ballots = dict.fromkeys(seats_of(outcome) for outcome in self._survey.outcomes)
        seats = {action: action.count if isinstance(action.count, int) else 2 for each in ballots for action in each}
        largest = max((sum(seats[action] for action in each) for each in ballots), default=1)
        # Deciders and stakeholders come out of groups, and may have to fill several seats later.
        passed_on = max(
            (n for action, n in seats.items() if any(not t.is_known_at_start for t in action.by)), default=1
        )
        sources = [t for t in self._survey.targets if t in (ADMINS, ANYONE) or t.group in self.members]
        wanted = Counter(dict.fromkeys(sources, min(2 * passed_on - 1, MAX_COUNT)))
        for actions in ballots:
            here: Counter[Target] = Counter()
            for action in actions:
                excluded = sum(largest if target.state else 1 for target in action.request_not_by)
                for target in action.by:
                    if target in wanted:
                        here[target] += 2 * (seats[action] + excluded) - 1 if excluded else seats[action]
            wanted |= here
        return +Counter({source: min(count, 4 * MAX_COUNT) for source, count in wanted.items()})

    def givable(self, key: str) -> list[str]:
        """Whom a person field can be given as: its own people, and whoever a condition compares it with."""
        names = list(self.field_people[key])
        for other in (other for one, other in self._pairs if one == InField(key)):
            if other.field:
                names += self.field_people.get(other.key, ())
            elif not other.is_known_at_start:
                names += self.rank
            elif other.is_one_person:
                names += (name for requester in self.requesters for name in self._persons(other, requester))
        return list(dict.fromkeys(names))
