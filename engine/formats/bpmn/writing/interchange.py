"""A layout as BPMN's diagram interchange. It is much of a file and only ids and numbers, so is written as text."""

from collections.abc import Iterator
from typing import NamedTuple

from engine.formats.bpmn.graph import Pool
from engine.formats.bpmn.writing.measuring import HEADING
from engine.formats.bpmn.writing.sizes import Box, Lane, Layout


class DrawnLane(NamedTuple):
    id: str
    lane: Lane
    inner: list["DrawnLane"]


def drawn_lanes(pool: Pool, layout: Layout) -> list[DrawnLane]:  # not a message
    """Where strips have several lanes, a lane around each strip tells them apart."""
    parts = [
        [DrawnLane(f"Lane{number}.{place}.{pool.id}", lane, []) for place, lane in enumerate(part, 1)]
        for number, part in enumerate(layout.parts if pool.lanes else (), 1)
    ]
    if len(parts) == 1 or len(pool.lanes) == 1:
        return [lane for part in parts for lane in part]
    outer = []
    for number, part in enumerate(parts, 1):
        height, members = sum(each.lane.height for each in part), [n for each in part for n in each.lane.members]
        around = Lane(f"Part {number}", part[0].lane.top, height, members)
        outer.append(DrawnLane(f"Lane{number}.{pool.id}", around, part))
    return outer


class Picture(NamedTuple):  # not a message
    """The lines of XML for one pool or sub-process, whose layout begins here."""

    left: int
    top: int

    def of_pool(self, pool: Pool, layout: Layout, lanes: list[DrawnLane]) -> Iterator[str]:
        left = -HEADING * any(lane.inner for lane in lanes)
        yield self._band(f"Pool.{pool.id}", left - HEADING, layout.width, 0, layout.height)
        for identifier, lane, inner in lanes:
            yield self._band(identifier, left, layout.width, lane.top, lane.height)
            yield from (self._band(each.id, 0, layout.width, each.lane.top, each.lane.height) for each in inner)
        yield from self.of_contents(pool, layout)

    def of_contents(self, pool: Pool, layout: Layout) -> Iterator[str]:
        for identifier, box in layout.shapes.items():
            node = pool.nodes[identifier]
            look = ' isExpanded="true"' if node.inside else ""
            look += ' isMarkerVisible="true"' if node.tag == "exclusiveGateway" else ""
            yield _figure("Shape", identifier, look, self._bounds(box) + self._label(layout.labels.get(identifier)))
            if node.inside:
                yield from Picture(*self._corner(box)).of_contents(node.inside, layout.inside[identifier])
        for identifier, points in layout.lines.items():
            line = "".join([f'<di:waypoint x="{x + self.left}" y="{y + self.top}" />' for x, y in points])
            yield _figure("Edge", identifier, "", line + self._label(layout.labels.get(identifier)))

    def _band(self, identifier: str, left: int, right: int, top: int, height: int) -> str:
        box = Box((left + right) // 2, top + height // 2, right - left, height)
        return _figure("Shape", identifier, ' isHorizontal="true"', self._bounds(box))

    def _corner(self, box: Box) -> tuple[int, int]:
        return self.left + box.x - box.width // 2, self.top + box.y - box.height // 2

    def _bounds(self, box: Box) -> str:
        x, y = self._corner(box)
        return f'<dc:Bounds x="{x}" y="{y}" width="{box.width}" height="{box.height}" />'

    def _label(self, box: Box | None) -> str:
        return f"<bpmndi:BPMNLabel>{self._bounds(box)}</bpmndi:BPMNLabel>" if box else ""


def _figure(kind: str, identifier: str, attributes: str, inside: str) -> str:  # not a message
    return (
        f'<bpmndi:BPMN{kind} id="Di.{identifier}" bpmnElement="{identifier}"{attributes}>{inside}</bpmndi:BPMN{kind}>'
    )
