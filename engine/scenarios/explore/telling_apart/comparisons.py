"""Which targets the conditions compare, and so must be able to have people in common."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import product

from engine.definition.conditions import targets_of
from engine.definition.targets import Admins, Anyone, InField, Manager, Requester, Target
from engine.scenarios.explore.lines.shape import MANAGERS
from engine.scenarios.explore.telling_apart.survey import Survey

ADMINS, ANYONE, MANAGER, THE_REQUESTER = Admins(), Anyone(), Manager(), Requester()


def is_by_name(target: Target) -> bool:
    """Whether the search has its very people, and not just enough of them."""
    return target.is_one_person or target == MANAGERS


class Comparisons:
    """To compare a target is to compare those from which it takes its people."""

    def __init__(self, survey: Survey) -> None:
        self._survey = survey
        self._others: dict[Target, dict[Target, None]] = {}
        for one, other in self._pairs():
            if one != other and ANYONE not in (one, other):
                self._others.setdefault(one, {})[other] = self._others.setdefault(other, {})[one] = None
        asked = (test.subject for test in survey.tests if test.name == "empty" and isinstance(test.subject, Target))
        self.asked_if_empty = list(asked)
        watched = (source for key in survey.watched_by_rules for source in self._put_into(InField(key)))
        self.watched_by_rules = {source.field for source in watched}

    def _put_into(self, target: Target) -> list[Target]:
        return self._survey.sources(target, by_vote=False)

    def _pairs(self) -> Iterator[tuple[Target, Target]]:
        sources = self._survey.sources
        for subject, *others in filter(None, map(targets_of, self._survey.tests)):
            for other in others:
                yield from product(self._put_into(subject), self._put_into(other))
                # Voters from a group come in every mix, but one person needs a place in the other's groups.
                pairs = product(sources(subject), sources(other))
                yield from (pair for pair in pairs if any(is_by_name(each) or each.field for each in pair))

    def with_(self, target: Target) -> list[Target]:
        return list(self._others.get(target, ()))

    def groups_with(self, targets: Iterable[Target]) -> list[Target]:
        """The admins are one."""
        return list(dict.fromkeys(other for target in targets for other in self.with_(target) if other.has_members))

    def groups_with_voters_from(self, source: Target) -> list[Target]:
        held = (target for target in self._others if not target.is_known_at_start)
        return self.groups_with(
            t for t in held if source in self._survey.sources(t) and source not in self._put_into(t)
        )

    def groups_that_may_overlap(self) -> Iterator[tuple[Target, Target]]:
        groups = (target for target in self._others if target.has_members)
        return ((one, other) for one in groups for other in self.groups_with([one]) if one < other)

    def persons_who_may_belong(self) -> Iterator[tuple[Target, Target]]:
        """A requester or a manager who is an admin is somebody else, so those are left out."""
        survey, started_by = self._survey, self._survey.process.started_by
        pairs: list[tuple[Target, Target]] = []
        for person in (target for target in self._others if is_by_name(target)):
            fields = (other for other in self.with_(person) if other.field)
            pairs += product([person], self.groups_with([person, *fields]))
        if ANYONE not in started_by:
            starters = [target for target in started_by if target.group]
            pairs += product([THE_REQUESTER], starters if THE_REQUESTER in survey.tested else starters[:1])
        return ((person, group) for person, group in pairs if person.user or person == MANAGERS or group != ADMINS)

    def names_for(self, key: str) -> Iterator[str]:
        """Those that are written in a person field's tests and activities, or in those of a field that copies it."""
        survey = self._survey
        for test in survey.tests:
            if isinstance(test.subject, str) and InField(key) in self._put_into(InField(test.subject)):
                yield from test.operands
        field = survey.process.fields[key]
        if field.default and field.default.source == "constant" and not field.at_start:
            with suppress(ValueError):
                yield from field.people_in_order(field.convert(field.default.value))
        for copy in survey.copies_into(key):
            yield from () if copy.placeholders else [copy.literals[0].strip()]
            yield from (choice for source in copy.sources for choice in source.choices)
