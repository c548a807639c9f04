"""A strip as rows of slots. Cards are in the even rows, and an arrow has a slot in each row that it passes."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from engine.diagram.charts.chart import Arrow, Node
from engine.diagram.figures.shapes import Figure


@dataclass(slots=True, eq=False)
class Slot:
    row: int
    figure: Figure | None  # None where an arrow only passes
    size: complex  # the figure's, across the flow and along it
    phase: str
    lane: str
    main: bool
    above: "list[Link]" = field(default_factory=list)
    below: "list[Link]" = field(default_factory=list)
    across: float = 0  # its middle
    along: float = 0  # its beginning

    @property
    def breadth(self) -> float:
        return self.size.real + 2 * (self.figure.overhang if self.figure else 0)


@dataclass(slots=True, eq=False)
class Link:
    """An arrow's way from one row to the next."""

    upper: Slot
    lower: Slot
    main: bool
    leaves: float = 0  # across the flow
    arrives: float = 0
    turns: float = 0  # along it


class Way(NamedTuple):
    arrow: Arrow
    label: Figure | None
    links: list[Link]
    backward: bool


def slots_of(
    cards: Mapping[Node, Figure], labels: Mapping[Arrow, Figure | None], down: bool
) -> tuple[list[Slot], list[Way]]:
    def sized(figure: Figure | None) -> complex:
        return 0 if figure is None else figure.size if down else complex(figure.size.imag, figure.size.real)

    on_main_path = {end for arrow in labels if arrow.main for end in (arrow.tail, arrow.head)}
    ends, rows = _rows(list(cards), list(labels))
    of_node = {
        node: Slot(rows[node], card, sized(card), node.phase, node.lane, node in on_main_path)
        for node, card in cards.items()
    }
    last_rows = {slot.phase: slot.row for slot in sorted(of_node.values(), key=lambda slot: slot.row)}
    slots, ways = list(of_node.values()), []
    for arrow in sorted(labels, key=lambda arrow: _left_to_right(arrow, on_main_path)):
        upper, lower = (of_node[end] for end in ends[arrow])
        tail, chain = of_node[arrow.tail], [upper]
        backward = tail is lower
        # What hangs from a state stays in its box, unless that would make the box longer.
        if arrow.head.stub and lower.row <= last_rows[upper.phase]:
            lower.phase = upper.phase
        for row in range(upper.row + 1, lower.row):
            label = labels[arrow] if abs(row - tail.row) == 1 else None
            phase = upper.phase if row <= last_rows[upper.phase] else ""
            chain.append(Slot(row, label, sized(label), phase, tail.lane, arrow.main))
        slots += chain[1:]
        links = [Link(above, below, arrow.main) for above, below in pairwise([*chain, lower])]
        for link in links:
            link.upper.below.append(link)
            link.lower.above.append(link)
        ways.append(Way(arrow, labels[arrow], links, backward))
    return slots, ways


def _rows(nodes: list[Node], arrows: list[Arrow]) -> tuple[dict[Arrow, list[Node]], dict[Node, int]]:
    """Each arrow's ends along the flow, and each node's row: as early as can be, but a source just before its use."""
    order = {node: index for index, node in enumerate(sorted(nodes, key=lambda node: node.rank))}
    ends = {arrow: sorted((arrow.tail, arrow.head), key=order.__getitem__) for arrow in arrows}
    following: defaultdict[Node, list[Node]] = defaultdict(list)
    for upper, lower in ends.values():
        following[upper].append(lower)
    rows = dict.fromkeys(order, 0)

    def push_down() -> None:
        for node in order:
            for lower in following[node]:
                rows[lower] = max(rows[lower], rows[node] + 2)

    push_down()
    # A holder is broad, so a stub beside it would end far from its state.
    for holder in (node for node in order if node.bands):
        if any(node.stub and rows[node] == rows[holder] > 0 for node in order):
            rows[holder] += 2
            push_down()
    # For the main path to stay straight, a phase ends before the next begins, unless the flow comes back to it.
    entered = sorted((lower for upper, lower in ends.values() if upper.phase != lower.phase), key=order.__getitem__)
    last_entries = {node.phase: order[node] for node in entered}
    for arrow in sorted((arrow for arrow in arrows if arrow.main), key=lambda arrow: order[arrow.tail]):
        phase = arrow.tail.phase
        if phase and phase != arrow.head.phase and last_entries.get(phase, 0) <= order[arrow.tail]:
            rows[arrow.head] = max(rows[arrow.head], *(rows[node] + 2 for node in order if node.phase == phase))
            push_down()
    for node in order:
        if not rows[node] and node.look != "start":
            rows[node] = min((rows[lower] - 2 for lower in following[node]), default=0)
    return ends, rows


def _left_to_right(arrow: Arrow, on_main_path: set[Node]) -> tuple[int, int]:
    """Loops and skips go left of the main path, with the longest outside. Exits and side branches go right."""
    if arrow.main:
        return 1, 0
    if arrow.tail in on_main_path and arrow.head in on_main_path:
        return 0, -arrow.span
    return (2, 0) if arrow.head.stub else (3, -arrow.span)
