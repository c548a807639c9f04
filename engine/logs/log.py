"""An event log in memory. Cases with the same steps are kept together. Moments are seconds since 1970."""

from array import array
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import isnan
from typing import NamedTuple

from engine.definition.spec.scenario import Status

MOST_EXAMPLES = 5


class Case(NamedTuple):
    name: str
    ended: Sequence[float]  # of each step
    began: Sequence[float | None]  # of each step, where the log says


@dataclass(slots=True)
class Variant:
    """The cases that took one path."""

    steps: tuple[str, ...]  # the activities, in the order of their completion
    status: Status | None = None  # where the log says. A step that began and did not end makes it open.
    moved: tuple[int, ...] = ()  # the positions of the steps that an admin's move ended
    count: int = 0
    names: list[str] = field(default_factory=list)
    ended: "array[float]" = field(default_factory=lambda: array("d"))  # case after case
    began: "array[float]" = field(default_factory=lambda: array("d"))  # likewise, and NaN where it is not known

    def cases(self) -> Iterator[Case]:
        for number, name in enumerate(self.names):
            part = slice(number * len(self.steps), (number + 1) * len(self.steps))
            began = [None if isnan(moment) else moment for moment in self.began[part]]
            yield Case(name, self.ended[part], began)


class Activity(NamedTuple):
    times: int
    role: str  # its commonest, if it has one
    states: tuple[str, ...] = ()  # the paths that Waypost's own log gives for it


@dataclass(frozen=True)
class EventLog:
    """The commonest variants and activities come first, and nothing depends on the order of the file's cases."""

    name: str
    variants: list[Variant]
    activities: Mapping[str, Activity]  # by name

    @property
    def case_count(self) -> int:
        return sum(variant.count for variant in self.variants)

    @property
    def step_count(self) -> int:
        return sum(activity.times for activity in self.activities.values())

    def cases(self) -> Iterator[Case]:
        return (case for variant in self.variants for case in variant.cases())

    def commonest(self, percent: float) -> list[Variant]:
        """The fewest variants that cover this share of the cases which have a step."""
        variants = [variant for variant in self.variants if variant.steps]
        wanted, covered = percent * sum(variant.count for variant in variants), 0
        for number, variant in enumerate(variants, 1):
            covered += variant.count
            if 100 * covered >= wanted:
                return variants[:number]
        return variants

    def outline(self) -> "EventLog":
        """Without moments, and with only a few names for each variant. It is enough for a design or a fit."""
        brief = [Variant(v.steps, v.status, v.moved, v.count, v.names[:MOST_EXAMPLES]) for v in self.variants]
        return replace(self, variants=brief)
