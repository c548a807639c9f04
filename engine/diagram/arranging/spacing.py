"""Where slots stand across the flow.

Graphviz gets bare boxes, one connected piece at a time. So it needs no fonts, a long process costs the sum of its
strips, and a piece whose boxes an edit leaves as they were is not laid out again.
"""

from collections import defaultdict
from collections.abc import Iterator
from math import ceil, inf
from threading import Lock

from cachetools import LRUCache

from engine.diagram.arranging.slots import Link, Slot
from engine.diagram.layout import in_child
from engine.diagram.layout_job import positions_across

KEPT_SLOTS = 100_000
GAP = 18
PHASE_MARGIN = 14
PHASE_HEADING = 30  # the room beside the flow for two lines, where that runs to the right
_STEP = 10  # Breadths are rounded up to it, so that most changes of words move nothing.
_LARGE = 400  # Beyond this many slots, Graphviz gets fewer rounds to line them up.

Piece = list[Slot]

kept_positions: LRUCache[str, list[float]] = LRUCache(KEPT_SLOTS, lambda positions: min(len(positions), KEPT_SLOTS))
_lock = Lock()


def pieces_of(slots: list[Slot]) -> list[Piece]:
    """Those joined by a phase, or by links within a lane. The main path's come first."""
    piece_of: dict[Slot, Piece] = {}
    pieces: list[Piece] = []
    phases = by_phase(slots)
    for first in slots:
        if first not in piece_of:
            piece: Piece = []
            pieces.append(piece)
            piece_of[first], pending = piece, [first]
            while pending:
                slot = pending.pop()
                linked = [link.upper for link in slot.above] + [link.lower for link in slot.below]
                for other in linked + phases.pop(slot.phase, []):
                    if other.lane == slot.lane and other not in piece_of:
                        piece_of[other] = piece
                        pending.append(other)
        piece_of[first].append(first)
    return sorted(pieces, key=lambda piece: not any(slot.main for slot in piece))


def space(pieces: list[Piece], down: bool) -> None:
    """Each piece by itself."""
    skeletons = ["\n".join(_skeleton(piece, down)) for piece in pieces]
    with _lock:
        known = {skeleton: kept_positions.get(skeleton, []) for skeleton in skeletons}
    if missing := [skeleton for skeleton, positions in known.items() if not positions]:
        known.update(zip(missing, in_child(positions_across, missing), strict=True))
        with _lock:
            kept_positions.update({skeleton: known[skeleton] for skeleton in missing})
    for piece, skeleton in zip(pieces, skeletons, strict=True):
        for slot, across in zip(piece, known[skeleton], strict=True):
            slot.across = across


def _skeleton(piece: Piece, down: bool) -> Iterator[str]:  # not a message
    numbers = {slot: number for number, slot in enumerate(piece)}
    phases: defaultdict[str, list[str]] = defaultdict(list)
    for slot, number in numbers.items():
        phases[slot.phase].append(str(number))
    outside = phases.pop("", ())
    rounds = "nslimit=4" if len(piece) > _LARGE else ""
    # Ranking each phase apart would not keep the rows.
    yield f"digraph {{ splines=none nodesep={GAP / 72} newrank={bool(phases)} {rounds}"
    yield 'node [shape=box fixedsize=true label="" height=0.1]'
    groups = {phase: number for number, phase in enumerate(phases, 1)}
    for slot, number in numbers.items():
        # A group keeps the main path straight past side branches. One across phases would outweigh their boxes.
        main = f"group=g{groups.get(slot.phase, 0)} ordering=out" if slot.main else ""
        yield f"{number} [width={ceil(slot.breadth / _STEP) * _STEP / 72:.3f} {main}]"
    for phase, members in phases.items():
        margin = PHASE_MARGIN + (0 if down else PHASE_HEADING) + (GAP // 2 if outside else 0)
        yield f"subgraph cluster{groups[phase]} {{ margin={margin} {' '.join(members)} }}"
    for slot, number in numbers.items():
        yield from (f"{number}->{numbers[k.lower]} [weight={_weight(k)}]" for k in slot.below if k.lower in numbers)
    yield "}"


def _weight(link: Link) -> int:
    """A side branch is straight from where it has left the main path."""
    if link.main:
        return 100
    if link.upper.main or link.lower.main:
        return 1
    is_bare = not (link.upper.figure and link.lower.figure)
    return 8 if is_bare or (link.upper.row % 2 and len(link.lower.above) == 1) else 3


def pack(pieces: list[Piece], down: bool) -> None:
    """Sets spaced pieces side by side, each as near to the main path as its rows have room."""
    reached: defaultdict[int, float] = defaultdict(lambda: -inf)
    for piece in pieces:
        spans = list(_spans(piece, down))
        anchor = next((slot for slot in piece if slot.main), piece[0])
        clear = max(reached[row + near] + GAP - left for row, left, _ in spans for near in (-1, 0, 1))
        shift = max(-anchor.across, clear)
        for slot in piece:
            slot.across += shift
        for row, _, right in spans:
            reached[row] = max(reached[row], right + shift)


def _spans(piece: Piece, down: bool) -> Iterator[tuple[int, float, float]]:
    yield from ((slot.row, slot.across - slot.breadth / 2, slot.across + slot.breadth / 2) for slot in piece)
    for members in by_phase(piece).values():
        left, right = phase_span(members, down)
        rows = [slot.row for slot in members]
        yield from ((row, left, right) for row in range(min(rows), max(rows) + 1))


def by_phase(piece: Piece) -> dict[str, list[Slot]]:
    phases: dict[str, list[Slot]] = {}
    for slot in piece:
        if slot.phase:
            phases.setdefault(slot.phase, []).append(slot)
    return phases


def span(slots: list[Slot]) -> tuple[float, float]:
    return min(s.across - s.breadth / 2 for s in slots), max(s.across + s.breadth / 2 for s in slots)


def phase_span(members: list[Slot], down: bool) -> tuple[float, float]:
    left, right = span(members)
    return left - PHASE_MARGIN - (0 if down else PHASE_HEADING), right + PHASE_MARGIN
