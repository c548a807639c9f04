"""The small signs on cards. They are drawn, so that they need no font."""

from functools import lru_cache

from engine.diagram.figures.shapes import SMALLEST_PRINT, Box, Figure, Paint, Path, Shape, Text
from engine.diagram.looks import Look, text_colour

_RING = (-5j, 5 - 5j, 5 + 5j, -5 + 5j, -5 - 5j, -5j)
_HEAD = tuple(point * 0.48 - 2.7j for point in _RING)
_ONWARDS = ((0, (-5, 5)), (0, (1 - 4j, 5, 1 + 4j)))
# Lines round the middle of a square of 12 points, each with the radius of its corners.
_LINES: dict[str, tuple[tuple[float, tuple[complex, ...]], ...]] = {
    "start": ((0, (-2.5 - 4.5j, 4.5, -2.5 + 4.5j, -2.5 - 4.5j)),),
    "normal": (
        (2.4, _HEAD),
        (3.5, (-4.6 + 5j, -4.6 + 1.7j, 4.6 + 1.7j, 4.6 + 5j)),
    ),
    "phase": ((0, (-5 - 4j, 5 - 4j)), (0, (-5, 5)), (0, (-5 + 4j, 5 + 4j))),
    "holder": ((0, (-4 - 5j, -4 + 5j)), (0, (-5j, 5j)), (0, (4 - 5j, 4 + 5j))),
    "track": ((0, (-1 - 4j, -1 + 4j)),),
    "fold": ((0, (-4 + 2j, -2j, 4 + 2j)),),
    "unfold": ((0, (-4 - 2j, 2j, 4 - 2j)),),
    "routing": ((0, (-5.5j, 5.5, 5.5j, -5.5, -5.5j)),),
    "awaiting": ((0, (-3.5 + 5j, -3.5 - 5j, 4.5 - 5j, 2.5 - 2j, 4.5 + 1j, -3.5 + 1j)),),
    "complete": ((0, (-4.5 + 0.5j, -1.5 + 3.5j, 4.5 - 3.5j)),),
    "denied": ((0, (-3.5 - 3.5j, 3.5 + 3.5j)), (0, (3.5 - 3.5j, -3.5 + 3.5j))),
    "cancelled": ((5, _RING), (0, (3.4 - 3.4j, -3.4 + 3.4j))),
    "jump": _ONWARDS,
    "origin": _ONWARDS,
    "previous": ((3, (-4.5 - 2j, 4.5 - 2j, 4.5 + 4j, -1 + 4j)), (0, (-1.5 - 5j, -4.5 - 2j, -1.5 + 1j))),
    "again": ((4, (0.5 - 4j, -4.5 - 4j, -4.5 + 5j, 4.5 + 5j, 4.5)), (0, (-1 - 6.5j, 1.8 - 4j, -1 - 1.5j))),
    "anywhere": ((0, (-5j, 5j)), (0, (-4.3 - 2.5j, 4.3 + 2.5j)), (0, (4.3 - 2.5j, -4.3 + 2.5j))),
    "missing": ((2.6, (-2.8 - 2.4j, -2.8 - 5j, 2.8 - 5j, 2.8, 0, 1.8j)), (0, (4.8j, 5j))),
    "disabled": ((0, (-4, 4)),),
    "timed": ((5, _RING), (0, (-2.6j, 0.3j, 2 + 1.5j))),
}


@lru_cache(maxsize=256)
def sign(name: str, middle: complex, colour: str, scale: float = 1) -> tuple[Path, ...]:
    paint = Paint(stroke=colour, width=1.5 * scale)
    return tuple(
        Path(tuple(middle + point * scale for point in line), radius * scale, paint) for radius, line in _LINES[name]
    )


def fold_sign(place: str, middle: complex, is_folded: bool) -> Figure:
    """A button, which only a page draws."""
    name = "unfold" if is_folded else "fold"
    shapes: list[Shape] = [Box(0, 24 + 24j, 6, Paint(role="button")), *sign(name, 12 + 12j, "muted")]
    return Figure("chevron", 24 + 24j, shapes, facts={name: place}, corner=middle - (12 + 12j))


def mark_sign(mark: Look, middle: complex) -> Figure:
    disc = Box(0, 16 + 16j, 8, Paint(text_colour(mark), "canvas"))
    glyph = Text(mark.sign, SMALLEST_PRINT, "canvas", True, 8 + 12j, True)
    return Figure("mark", disc.size, [disc, glyph], corner=middle - disc.size / 2)
