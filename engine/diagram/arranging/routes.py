"""How arrows get from row to row: straight on, or with two square turns in the gap between."""

from collections.abc import Iterator
from itertools import groupby
from math import inf
from statistics import median_low

from engine.diagram.arranging.slots import Link, Slot, Way

_APART, _TIGHT = 14, 7  # arrows at one side of a card
_CLEAR = 10  # between a line and whatever runs or stands beside it


def straighten(ways: list[Way], pieces: list[list[Slot]]) -> None:
    """Graphviz lets a long arrow wander between its neighbours. Each stretch that has room becomes one line."""
    beside: dict[Slot, tuple[Slot | None, Slot | None]] = {}
    for piece in pieces:
        for _, row in groupby(sorted(piece, key=lambda slot: (slot.row, slot.across)), key=lambda slot: slot.row):
            slots = list(row)
            beside.update(zip(slots, zip([None, *slots], [*slots[1:], None], strict=False), strict=True))

    def room(slot: Slot) -> tuple[float, float]:
        left, right = beside[slot]
        low = left.across + (left.breadth + slot.breadth) / 2 + _CLEAR if left else -inf
        high = right.across - (right.breadth + slot.breadth) / 2 - _CLEAR if right else inf
        # The side of a phase's box may lie between.
        low = slot.across if left and left.phase != slot.phase else low
        return low, slot.across if right and right.phase != slot.phase else high

    for way in ways:
        passed = [] if way.arrow.main else [link.lower for link in way.links[:-1]]
        while passed[1:]:
            low, high = -inf, inf
            stretch: list[Slot] = []
            while passed and passed[0].phase == (stretch or passed)[0].phase:
                least, most = room(passed[0])
                if stretch and max(low, least) > min(high, most):
                    break
                low, high = max(low, least), min(high, most)
                stretch.append(passed.pop(0))
            across = min(max(median_low(slot.across for slot in stretch), low), high)
            for slot in stretch:
                slot.across = across


def attach(slot: Slot) -> None:
    """An arrow meets a card as nearly as it can in line with its next slot. The main path keeps its place."""
    reach = max(slot.size.real / 2 - _CLEAR, 0) if slot.row % 2 == 0 else 0
    above = sorted(slot.above, key=lambda link: link.upper.across)
    for link, port in zip(above, _ports(slot, [(k.upper.across, k.main) for k in above], reach), strict=True):
        link.arrives = port
    below = sorted(slot.below, key=lambda link: link.lower.across)
    for link, port in zip(below, _ports(slot, [(k.lower.across, k.main) for k in below], reach), strict=True):
        link.leaves = port


def _ports(slot: Slot, wanted: list[tuple[float, bool]], reach: float) -> list[float]:
    low, high = slot.across - reach, slot.across + reach
    # What could not be straight anyway looks best from the middle, if it is alone.
    if len(wanted) < 2:
        return [across if low <= across <= high else slot.across for across, _ in wanted]
    last = len(wanted) - 1
    fixed = next((index for index, (_, main) in enumerate(wanted) if main), None)
    if fixed is None:
        return _spread([across for across, _ in wanted], low, high, min(_APART, 2 * reach / last))
    tight = min(_TIGHT, 2 * reach / last)
    middle = wanted[fixed][0] if low <= wanted[fixed][0] <= high else slot.across
    middle = min(max(middle, low + fixed * tight), high - (last - fixed) * tight)
    left, right = min(_APART, (middle - low) / (fixed or 1)), min(_APART, (high - middle) / (last - fixed or 1))
    before, after = ([across for across, _ in side] for side in (wanted[:fixed], wanted[fixed + 1 :]))
    return [*_spread(before, low, middle - left, left), middle, *_spread(after, middle + right, high, right)]


def _spread(wanted: list[float], low: float, high: float, apart: float) -> list[float]:
    ports = []
    for index, across in enumerate(wanted):
        ports.append(min(max(across, low), high - (len(wanted) - 1 - index) * apart))
        low = ports[-1] + apart
    return ports


def tracks(links: list[Link]) -> dict[Link, int]:
    """For the links of one gap that turn. Of those that go the same way the foremost turns first, so none cross."""
    turning = [link for link in links if abs(link.arrives - link.leaves) > 1]
    turning.sort(key=lambda link: (link.arrives < link.leaves, link.leaves * (1 if link.arrives < link.leaves else -1)))
    runs: list[tuple[float, float, int]] = []
    for link in turning:
        left, right = sorted((link.leaves, link.arrives))
        crossed = (track for low, high, track in runs if low - _CLEAR < right and left < high + _CLEAR)
        runs.append((left, right, 1 + max(crossed, default=-1)))
    return {link: track for link, (_, _, track) in zip(turning, runs, strict=True)}


def corners(way: Way) -> list[complex]:
    """From its tail to its head, across the flow and along it."""

    def along_the_flow() -> Iterator[complex]:
        first, last = way.links[0], way.links[-1]
        across = first.leaves
        yield complex(across, first.upper.along + first.upper.size.imag)
        for link in way.links:
            if link.turns:
                yield complex(across, link.turns)
                yield complex(across := link.arrives, link.turns)
        yield complex(across, last.lower.along)

    points = list(along_the_flow())
    return points[::-1] if way.backward else points
