"""From the ways out of a step to its outcomes: one for each thing that a person can answer. Data routes the rest."""

from collections.abc import Iterator
from typing import NamedTuple

from engine.formats.bpmn.graph import Flow, Guarded, Pool, Way
from engine.formats.bpmn.reading.conditions.guards import Guards
from engine.formats.bpmn.reading.conditions.variables import data_among
from engine.formats.bpmn.reading.verdicts import answer_words
from engine.formats.importing.assembly import Plain, Remarks, quoted
from engine.formats.importing.expressions import comparisons
from engine.formats.importing.fields import READ
from engine.formats.importing.regions import EVERYTHING, Box, Listing, Region, TooIntricateError, overlap
from engine.messages import say

MAX_BOXES_OF_A_STEP = 1_000
MAX_ANSWERS = 200  # that variables tell apart

_Routing = list[tuple[Way, Region]]


class Answer(NamedTuple):
    words: str  # made from the variables, for where no flow has a name
    flows: Way  # those that the person chooses, and no data
    when: list[Plain]
    branches: list[tuple[Way, list[Plain] | None]]  # each with its condition, or None for `otherwise`


class Answers:
    def __init__(self, pool: Pool, remarks: Remarks, read_conditions: bool) -> None:
        self.guards = Guards(pool, remarks, read_conditions)
        self.data = data_among(pool, self.guards)
        self._space, self._remarks = self.guards.space, remarks
        self._keys = {name: variable.key for name, variable in self.data.items()}
        self._listed = {  # The values of choice fields, which have no others.
            name: scale.whole & ~scale.other
            for name, variable in self.data.items()
            if isinstance(scale := self._space.scales[name], Listing) and "choices" in variable.settings
        }
        self._leaving = pool.leaving()
        for flow, expression in self.guards.expressions.items():
            if any(each.variable in self.data for each in comparisons(expression)):
                text = " ".join((pool.flows[flow].condition or pool.flows[flow].name).split())
                remarks.add(READ, quoted(text[:60]))
        self._answered = {pool.flows[flow].source for flow in self.guards.expressions if self._reads_answer(flow)}

    def is_chosen(self, flow: Flow) -> bool:
        """By a person, rather than by data."""
        if self.guards.of(flow).picked:
            return True
        return self._reads_answer(flow.id) if flow.id in self.guards.expressions else flow.source in self._answered

    def _reads_answer(self, flow: str) -> bool:
        return any(each.variable not in self.data for each in comparisons(self.guards.expressions[flow]))

    def start_of(self, guarded: Guarded) -> list[Plain] | None:
        """The condition of an inclusive gateway's branch. None if a person has to say whether it is taken."""
        split, flow, among = guarded
        expressions, space = self.guards.expressions, self._space

        def region(each: Flow) -> Region | None:
            if each.id in expressions:
                return None if self._reads_answer(each.id) else space.where(expressions[each.id])
            is_a_caption = each.name and not any(other.id in expressions for other in among)
            return None if each.condition or is_a_caption else EVERYTHING

        try:
            found = region(flow)
            if flow.id == split.default:
                others = [region(each) for each in among if each is not flow]
                known = [each for each in others if each is not None and each is not EVERYTHING]
                found = space.without(EVERYTHING, space.union(*known)) if len(known) == len(others) else None
            return space.clauses(found, self._keys) if found else None
        except TooIntricateError:
            return None

    def among(self, ways: list[Way]) -> list[Answer]:
        by_picks: dict[tuple[str, ...], _Routing] = {}
        for way in ways:
            region = EVERYTHING
            for guard in map(self.guards.of, way):
                region = region if guard.region is EVERYTHING else self._space.both(region, guard.region)
            picks = tuple(f.id for f in way if self.guards.of(f).picked and self._leaving[f.source][1:])
            by_picks.setdefault(picks, []).append((way, region))
        order = {id(way): place for place, way in enumerate(ways)}
        found = [each for routing in by_picks.values() for each in self._by_answer(routing)]
        found.sort(key=lambda each: order[id(each[1][0][0])])
        boxes = [box for _, routing in found for _, region in routing for box in region]
        routed = self._space.both(boxes, [{n: c for n, c in self._listed.items() if any(n in b for b in boxes)}])
        return [self._answer(given, routing, routed) for given, routing in found]

    def _by_answer(self, routing: _Routing) -> Iterator[tuple[Box, _Routing]]:
        """Answers that send every request the same way are one."""
        parts = [[self._parted(box) for box in region] for _, region in routing]
        if sum(map(len, parts)) > MAX_BOXES_OF_A_STEP:
            raise TooIntricateError
        distinct = EVERYTHING
        for given in (given for boxes in parts for given, _ in boxes if given):
            sides = [given], self._space.without(EVERYTHING, [given])
            distinct = [box for each in distinct for side in sides for box in self._space.both([each], side)]
            if len(distinct) > MAX_ANSWERS:
                raise TooIntricateError
        alike: dict[str, tuple[Box, _Routing]] = {}
        for given in sorted(distinct, key=len):
            regions = [
                self._space.union([data for a, data in boxes if all(overlap(a, given).values())]) for boxes in parts
            ]
            if taken := [(way, region) for (way, _), region in zip(routing, regions, strict=True) if region]:
                alike.setdefault(repr(regions), (given, taken))
        return iter(alike.values())

    def _parted(self, box: Box) -> tuple[Box, Box]:
        return {n: c for n, c in box.items() if n not in self.data}, {n: c for n, c in box.items() if n in self.data}

    def _answer(self, given: Box, routing: _Routing, routed: Region) -> Answer:
        covered = self._space.union(*(region for _, region in routing))
        fallbacks = [way for way, _ in routing if any(self._is_default_of_data(flow) for flow in way)]
        rest = fallbacks[-1] if fallbacks and routing[1:] and covered == EVERYTHING else None
        branches = [(way, None if way is rest else self._space.clauses(each, self._keys)) for way, each in routing]
        shared = set.intersection(*({flow.id for flow in way} for way, _ in routing))
        flows = tuple(flow for flow in routing[0][0] if flow.id in shared and self.is_chosen(flow))
        values = {name: scale for name in given if isinstance(scale := self._space.scales[name], Listing)}
        for name in values:
            self._remarks.add(say("Taken to be a decider’s answer, and offered as outcomes"), name)
        words = answer_words({name: (scale, given[name]) for name, scale in values.items()})
        when = self._space.clauses(covered, self._keys) if self._space.without(routed, covered) else []
        return Answer(words, flows, when, branches)

    def _is_default_of_data(self, flow: Flow) -> bool:
        return self.guards.of(flow).fallback and not self.is_chosen(flow)
