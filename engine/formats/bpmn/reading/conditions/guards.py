"""When each flow is taken. A gateway takes the first flow that holds, so no two guards of one gateway overlap."""

import re
from collections import Counter
from decimal import Decimal
from typing import NamedTuple

from engine.formats.bpmn.graph import SPLITTING, Flow, Node, Pool
from engine.formats.bpmn.reading.verdicts import read_drawn
from engine.formats.importing.assembly import Remarks
from engine.formats.importing.expressions import Expression, comparisons, read_expression
from engine.formats.importing.regions import EVERYTHING, Box, Listing, Region, Scale, Space, TooIntricateError
from engine.formats.importing.words import COUNTER
from engine.messages import say

_GAP_CLOSED = say("Fractions and numbers below the first limit had no flow, and go with the next higher number")
_ALWAYS = re.compile(r"(?:[$#]\{\s*true\s*\}|=?\s*true)?")


class Guard(NamedTuple):
    region: Region = EVERYTHING
    picked: bool = True  # by a person, where the region allows it
    fallback: bool = False


class Guards:
    def __init__(self, pool: Pool, remarks: Remarks, read_conditions: bool) -> None:
        self._remarks = remarks
        found = {flow.id: _expression(flow, pool.nodes[flow.source]) for flow in pool.flows.values() if read_conditions}
        self.space = Space(filter(None, found.values()))
        self.expressions = {
            flow: each for flow, each in found.items() if each and self.space.holds(each) and not _counts(each)
        }
        self._guards: dict[str, Guard] = {}
        for source, flows in pool.leaving().items():
            try:
                self._guards |= self._of_choice(pool.nodes[source], flows)
            except TooIntricateError:
                for flow in flows:
                    self.expressions.pop(flow.id, None)

    def of(self, flow: Flow) -> Guard:
        return self._guards.get(flow.id, Guard())

    def _of_choice(self, source: Node, flows: list[Flow]) -> dict[str, Guard]:
        if source.tag in SPLITTING or not any(flow.id in self.expressions for flow in flows):
            return {}
        regions = {f.id: self.space.where(self.expressions[f.id]) for f in flows if f.id in self.expressions}
        bare = [f for f in flows if f.id not in regions and (f.id == source.default or _ALWAYS.fullmatch(f.condition))]
        if len(regions) == len(flows):
            self._close_gaps(source, regions)
        guards, left, unsure = {}, EVERYTHING, False
        for flow in (flow for flow in flows if flow not in bare):
            unsure |= flow.id not in regions
            guards[flow.id] = Guard(self.space.both(left, regions.get(flow.id, EVERYTHING)), unsure)
            left = self.space.without(left, regions.get(flow.id, []))
        if not (bare or unsure) and any(self._is_a_gap(box) for box in left):
            self._remarks.add(say("For some numbers no flow is taken, so mend the conditions"), str(source))
        for flow in bare:
            is_extra = not left and flow.id != source.default  # such as Reject, beside "up to 3" and "more than 3"
            guards[flow.id] = Guard() if is_extra else Guard(left, unsure or len(bare) > 1, fallback=True)
        for flow in (flow for flow in flows if not guards[flow.id].region):
            self._remarks.add(say("Left out, since other conditions always come first"), str(flow))
        return guards

    def _is_a_gap(self, box: Box) -> bool:
        scales = [(self.space.scales[name], cells) for name, cells in box.items()]
        is_unlisted = any(isinstance(scale, Listing) and cells == scale.other for scale, cells in scales)
        return not is_unlisted and any(isinstance(scale, Scale) for scale, _ in scales)

    def _close_gaps(self, source: Node, regions: dict[str, Region]) -> None:
        """A number field also takes fractions and zero, for which a model that counts days has no flow."""
        boxes = [box for region in regions.values() for box in region]
        testing = Counter(name for region in regions.values() for name in {name for box in region for name in box})
        for name in sorted(name for name, flows in testing.items() if flows > 1):
            scale, covered = self.space.scales[name], 0
            for box in boxes:
                covered |= box.get(name, 0)
            for cell in scale.overlooked(covered) if isinstance(scale, Scale) else ():
                for box in (box for box in boxes if box.get(name, 0) >> cell + 1 & 1):
                    box[name] |= 1 << cell
                self._remarks.add(_GAP_CLOSED, say("%(variable)s at %(element)s", variable=name, element=str(source)))


def _expression(flow: Flow, source: Node) -> Expression | None:
    if flow.id == source.default:  # BPMN ignores its condition.
        return None
    return read_expression(flow.condition) if flow.condition else read_drawn(flow, source)


def _counts(expression: Expression) -> bool:
    """It tests a number that a program keeps, such as of retries."""
    return any(COUNTER.occur_in(each.variable) and isinstance(each.value, Decimal) for each in comparisons(expression))
