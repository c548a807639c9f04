"""Who there is today. Membership is not versioned, so every step is handed this afresh."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

from engine.definition.compiled import Action, Targets
from engine.definition.keys import KeyMap, fold
from engine.definition.reaching import reached_from
from engine.definition.targets import Target
from engine.run.request import NOBODY


class Absence(NamedTuple):
    person: str
    stand_in: str
    begins: datetime | None = None
    ends: datetime | None = None

    def covers(self, moment: datetime) -> bool:
        return (self.begins is None or self.begins <= moment) and (self.ends is None or moment < self.ends)


@dataclass(frozen=True, eq=False)
class People:
    """Reuse one for as long as nothing changes: it remembers what it has worked out about large groups."""

    active: frozenset[str]
    groups: Mapping[str, frozenset[str]] = field(default_factory=dict)
    admins: frozenset[str] = NOBODY
    managers: Mapping[str, str] = field(default_factory=dict)
    absences: tuple[Absence, ...] = ()
    display_names: Mapping[str, str] = field(default_factory=dict)
    # On a site, for each user who has changed people: the number of the newest request when they last did.
    changed_by: Mapping[str, int] = field(default_factory=dict)
    # Where a history says who was eligible for an action, that takes the place of its `by`.
    on_record: Mapping[Action, frozenset[str]] = field(default_factory=dict)
    # A history shows that whoever gave a field could see it then, in whichever groups they are today.
    saw_what_they_gave: bool = False

    @cached_property
    def _spellings(self) -> dict[str, str]:
        return {fold(name): name for name in self.active}

    @cached_property
    def _groups(self) -> KeyMap[frozenset[str]]:
        return KeyMap(self.groups)

    @cached_property
    def _site_pools(self) -> dict[tuple[Targets, Targets], tuple[frozenset[str], frozenset[str]]]:
        return {}

    @cached_property
    def reports(self) -> dict[str, list[str]]:
        """By manager."""
        reports: dict[str, list[str]] = {}
        for name, manager in self.managers.items():
            reports.setdefault(manager, []).append(name)
        return reports

    def everyone_below(self, name: str) -> set[str]:
        return set(reached_from(self.reports.get(name, ()), lambda each: self.reports.get(each, ())))

    def spelling(self, name: str) -> str | None:
        """An active person's name as it is spelled here."""
        return name if name in self.active else self._spellings.get(fold(name))

    def display(self, name: str) -> str:
        return self.display_names.get(name, name)

    def members(self, group: str) -> frozenset[str]:
        return self._groups.find(group) or NOBODY

    def named(self, target: Target) -> frozenset[str]:
        """For a target that does not depend on the request. Deactivated people are included."""
        return target.people_among(self)

    def site_pool(self, targets: tuple[Targets, Targets]) -> tuple[frozenset[str], frozenset[str]]:
        """Of (by, not_by): the active people allowed, and the people barred."""
        pool = self._site_pools.get(targets)
        if pool is None:
            allowed, barred = (NOBODY.union(*map(self.named, each)) for each in targets)
            pool = self._site_pools[targets] = ((allowed & self.active) - barred, barred)
        return pool

    def stood_in_for(self, stand_in: str, now: datetime) -> list[str]:
        return sorted({a.person for a in self.absences if a.stand_in == stand_in and a.covers(now)})


def manager_circles(managers: Mapping[str, str], names: Iterable[str]) -> Iterator[list[str]]:
    """Those that the chains above these people run into, each once."""
    seen: set[str] = set()
    for name in names:
        chain = []
        while name and name not in seen:
            seen.add(name)
            chain.append(name)
            name = managers.get(name, "")
        if name in chain:
            yield chain[chain.index(name) :]
