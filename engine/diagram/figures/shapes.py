"""What a picture is made of. Sizes are in points, a point is `x + yj` with y downwards, and colours go by name."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from engine.diagram.text import ems, wrapped
from engine.messages import worded

SMALLEST_PRINT = 11
LINE_HEIGHT = 1.28
_BASELINE = 0.98  # ems below the top of a line
_BOLD_WIDTH = 1.08
_BEND = 0.45  # A curve whose handles stand this share of its radius from the corner is all but a circle's.


class Paint(NamedTuple):
    fill: str = ""
    stroke: str = ""
    width: float = 1
    line: str = "solid"
    role: str = ""  # its class in a page


class Box(NamedTuple):
    corner: complex
    size: complex
    radius: float
    paint: Paint

    @property
    def outline(self) -> "Path":
        right, down = self.size.real, self.size.imag * 1j
        corners = (right / 2, right, right + down, down, 0, right / 2)
        return Path(tuple(self.corner + each for each in corners), self.radius, self.paint)


class Path(NamedTuple):
    points: tuple[complex, ...]
    radius: float  # of its corners, where there is room
    paint: Paint

    def strokes(self) -> Iterator[tuple[complex, ...]]:
        """From the first point on: the end of a straight line, or the handles and the end of a curve."""
        points = self.points
        for index in range(1, len(points) - 1):
            corner = points[index]
            back, on = points[index - 1] - corner, points[index + 1] - corner
            room = abs(back) / (1 if index == 1 else 2), abs(on) / (1 if index == len(points) - 2 else 2)
            if radius := min(self.radius, *room):
                back, on = back * radius / abs(back), on * radius / abs(on)
                yield (corner + back,)
                yield corner + back * _BEND, corner + on * _BEND, corner + on
            else:
                yield (corner,)
        yield (points[-1],)


class Text(NamedTuple):
    text: str
    size: int
    colour: str
    bold: bool = False
    at: complex = 0  # on its baseline
    centred: bool = False

    @property
    def width(self) -> float:
        return ems(self.text) * self.size * (_BOLD_WIDTH if self.bold else 1)


@dataclass(slots=True, eq=False)
class Figure:
    """Shapes that belong together, placed from its own corner."""

    role: str
    size: complex
    shapes: "list[Shape]"
    place: str = ""  # what a click on it selects
    keys: tuple[str, ...] = ()  # those of an overlay that it stands for
    facts: Mapping[str, str] = field(default_factory=dict)  # for a page's scripts
    corner: complex = 0
    overhang: float = 0  # how far a badge stands out across the flow

    def within(self, origin: complex = 0, without: str = "") -> "Iterator[tuple[complex, Shape]]":
        """All that it holds, at any depth, each with the point from which it is placed."""
        for shape in self.shapes:
            yield origin + self.corner, shape
            if isinstance(shape, Figure) and shape.role != without:
                yield from shape.within(origin + self.corner, without)


Shape = Box | Path | Text | Figure


def lines(text: str, size: int, colour: str, width: float, bold: bool = False) -> list[Text]:
    """In the reader's language, and not placed yet."""
    if not text:
        return []
    limit = width / size / (_BOLD_WIDTH if bold else 1)
    return [Text(line, size, colour, bold) for line in wrapped(worded(text), limit)]


def extent(texts: Sequence[Text]) -> complex:
    return complex(max((text.width for text in texts), default=0), sum(text.size for text in texts) * LINE_HEIGHT)


def stacked(texts: Sequence[Text], top: complex, centred: bool = False) -> list[Text]:
    placed = []
    for text in texts:
        placed.append(Text(text.text, text.size, text.colour, text.bold, top + text.size * _BASELINE * 1j, centred))
        top += text.size * LINE_HEIGHT * 1j
    return placed
