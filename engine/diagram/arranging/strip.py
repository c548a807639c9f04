"""One column or row of a chart, with all in its place. Until it is turned, a point is across the flow and along it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import pairwise

from engine.diagram.arranging import routes, spacing
from engine.diagram.arranging.slots import Slot, Way, slots_of
from engine.diagram.arranging.spacing import PHASE_MARGIN
from engine.diagram.charts.chart import Arrow, Node
from engine.diagram.figures.shapes import Box, Figure, Paint, Path, Shape, Text, extent, lines, stacked
from engine.diagram.looks import ARROW_LOOKS
from engine.diagram.overlay import Overlay

_STRAIGHT, _BEFORE_TURN, _TRACK, _AFTER_TURN = 15, 14, 8, 15
_HEAD = 7
_LANE_MARGIN, _LANE_HEADING = 16, 110


class Strip:
    def __init__(self, cards: Mapping[Node, Figure], labels: Mapping[Arrow, Figure | None], down: bool) -> None:
        self._down = down
        self._slots, self._ways = slots_of(cards, labels, down)
        self.pieces = spacing.pieces_of(self._slots)

    def figure(self, lane_order: list[str], overlay: Overlay) -> Figure:
        """Once its pieces have been spaced."""
        routes.straighten(self._ways, self.pieces)
        lanes = self._place_across(lane_order)
        for slot in self._slots:
            routes.attach(slot)
        phases = [_Phase(*phase, self._down) for piece in self.pieces for phase in spacing.by_phase(piece).items()]
        names = {name: self._lane_name(name, *span) for name, span in lanes.items() if name}
        margin = _LANE_MARGIN if names else 0
        heading = max(extent(words).imag for words in names.values()) + 16 if names else 0
        heading = heading if self._down or not names else _LANE_HEADING
        length = self._place_along(phases, heading + margin) + margin
        shapes = [self._lane(words, *lanes[name], heading, length) for name, words in names.items()]
        shapes += [self._area("phase", *phase.span, phase.begins, phase.ends, phase.shapes()) for phase in phases]
        for slot in self._slots:
            if slot.figure:
                slot.figure.corner = self._turned(complex(slot.across - slot.size.real / 2, slot.along))
        shapes += [self._arrow(way, overlay) for way in self._ways]
        shapes += [slot.figure for slot in self._slots if slot.figure and slot.row % 2 == 0]
        return Figure("strip", self._turned(complex(max(right for _, right in lanes.values()), length)), [*shapes])

    def _turned(self, point: complex) -> complex:
        return point if self._down else complex(point.imag, point.real)

    def _place_across(self, lane_order: list[str]) -> dict[str, tuple[float, float]]:
        """Gives each lane's sides. Without lanes there is one, which has no name."""
        by_lane: defaultdict[str, list[spacing.Piece]] = defaultdict(list)
        for piece in self.pieces:
            by_lane[piece[0].lane].append(piece)
        lanes, reached = {}, 0.0
        for name in filter(by_lane.__contains__, lane_order):
            pieces, margin = by_lane[name], _LANE_MARGIN if name else 0
            spacing.pack(pieces, self._down)
            phases = (members for piece in pieces for members in spacing.by_phase(piece).values())
            spans = [*map(spacing.span, pieces), *(spacing.phase_span(members, self._down) for members in phases)]
            left, right = min(low for low, _ in spans) - margin, max(high for _, high in spans) + margin
            for slot in (slot for piece in pieces for slot in piece):
                slot.across += reached - left
            lanes[name] = (reached, reached := reached + right - left)
        return lanes

    def _place_along(self, phases: "list[_Phase]", reached: float) -> float:
        rows: defaultdict[int, list[Slot]] = defaultdict(list)
        for slot in self._slots:
            rows[slot.row].append(slot)
        opening, closing = defaultdict(list), defaultdict(list)
        for phase in phases:
            opening[phase.first].append(phase)
            closing[phase.last].append(phase)
        for number, row in sorted(rows.items()):
            reached += max((phase.headroom for phase in opening[number]), default=0)
            for phase in opening[number]:
                phase.begins = reached - phase.headroom
            depth = max(slot.size.imag for slot in row)
            for slot in row:
                slot.along = reached + (depth - slot.size.imag) / 2 * (number % 2)
            reached += depth + (PHASE_MARGIN if closing[number] else 0)
            for phase in closing[number]:
                phase.ends = reached
            tracks = routes.tracks([link for slot in row for link in slot.below])
            for link, track in tracks.items():
                link.turns = reached + _BEFORE_TURN + track * _TRACK
            if number + 1 in rows:
                reached += _BEFORE_TURN + max(tracks.values()) * _TRACK + _AFTER_TURN if tracks else _STRAIGHT
        return reached

    def _area(self, role: str, left: float, right: float, begins: float, ends: float, more: list[Text]) -> Figure:
        size = self._turned(complex(right - left, ends - begins))
        box = Box(0, size, 10 if role == "phase" else 0, Paint("paper" if role == "phase" else "", "line"))
        return Figure(role, size, [box, *more], corner=self._turned(complex(left, begins)))

    def _lane_name(self, name: str, left: float, right: float) -> list[Text]:
        words = lines(name, 12, "primary", (right - left if self._down else _LANE_HEADING) - 20, bold=True)
        return words if self._down else words[: int((right - left) // 16)]

    def _lane(self, words: list[Text], left: float, right: float, heading: float, length: float) -> Figure:
        size = self._turned(complex(right - left, heading))
        lane = self._area("lane", left, right, 0, length, stacked(words, (size - extent(words).imag * 1j) / 2, True))
        lane.shapes.insert(0, Box(0, size, 0, Paint("label")))
        return lane

    def _arrow(self, way: Way, overlay: Overlay) -> Figure:
        arrow = way.arrow
        look, mark = ARROW_LOOKS[arrow.look], overlay.look_of(arrow.keys)
        *points, tip = map(self._turned, routes.corners(way))
        heading = (tip - points[-1]) / abs(tip - points[-1])
        base, colour = tip - heading * (_HEAD + 1), (mark or look).stroke
        line = mark.line if mark and mark.line != "solid" else look.line
        width = 2.4 if mark else 1.8 if arrow.main or line == "dotted" else 1.2
        head = (base + heading * 3.2j, tip - heading, base - heading * 3.2j, base + heading * 3.2j)
        shapes: list[Shape] = [
            Path((*points, base), 8, Paint("", colour, width, line, "outline")),
            Path(head, 0, Paint(colour, colour, role="head")),
            *filter(None, [way.label]),
        ]
        facts = {"from": arrow.tail.place, "to": arrow.head.place}
        return Figure("arrow", 0, shapes, arrow.captions[0].place, arrow.keys, facts)


class _Phase:
    """The box round a phase's slots. Its name stands where no arrow comes in."""

    def __init__(self, name: str, members: list[Slot], down: bool) -> None:
        self.span = left, right = spacing.phase_span(members, down)
        self.first, self.last = min(slot.row for slot in members), max(slot.row for slot in members)
        self.begins = self.ends = 0.0
        first_row = [slot for slot in members if slot.row == self.first]
        if down:
            entries = sorted(link.arrives for slot in first_row for link in slot.above)
            gaps = list(pairwise([left + 4, *entries, right]))
            low, high = next((gap for gap in gaps if gap[1] - gap[0] > 100), max(gaps, key=lambda gap: gap[1] - gap[0]))
            self._indent, self._words = low - left + 8, lines(name, 12, "muted", high - low - 16, bold=True)
        else:
            room = max(slot.size.imag for slot in first_row)
            self._indent, self._words = PHASE_MARGIN, lines(name, 12, "muted", room, bold=True)[:2]
        self.headroom = PHASE_MARGIN + (extent(self._words).imag if down else 0)

    def shapes(self) -> list[Text]:
        return stacked(self._words, self._indent + 7j)


def strips_of(cards: Mapping[Node, Figure], labels: Mapping[Arrow, Figure | None], down: bool) -> Iterator[Strip]:
    for number in sorted({node.strip for node in cards}):
        own = {node: card for node, card in cards.items() if node.strip == number}
        yield Strip(own, {arrow: label for arrow, label in labels.items() if arrow.tail.strip == number}, down)
