"""The few shapes that we add to Graphviz's SVG."""

import re
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, fromstring

from engine.diagram.dot.looks import MARK_LOOKS

_NUMBER = re.compile(r"-?[\d.]+")
SHAPES = ("path", "polygon", "polyline", "ellipse")
DASHES = {"dashed": "5,3", "dotted": "0.1,4"}
# Where a shape's outline passes its top right corner, as shares of half its width and height.
_CORNERS = {"ellipse": (0.71, 0.71), "diamond": (0.5, 0.5), "hexagon": (0.55, 0.95), "octagon": (0.7, 0.8)}
_SLIGHT_BEND = 14
_BADGE = 16


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @classmethod
    def around(cls, shape: Element) -> "Box":
        if shape.tag == "rect":
            return cls(*(float(shape.attrib[name]) for name in cls._fields))
        if shape.tag == "ellipse":
            x, y, across, down = (float(shape.attrib[name]) for name in ("cx", "cy", "rx", "ry"))
            return cls(x - across, y - down, 2 * across, 2 * down)
        xs, ys = zip(*_points(shape), strict=True)
        return cls(min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys))

    @classmethod
    def of_cell(cls, cell: Element) -> "Box":
        return cls.around(next(element for element in cell.iter() if element.tag in SHAPES))

    @property
    def centre(self) -> tuple[float, float]:
        return self.x + self.width / 2, self.y + self.height / 2

    def top_right(self, shape: str) -> tuple[float, float]:
        (x, y), (across, up) = self.centre, _CORNERS.get(shape, (0.96, 0.92))
        return x + across * self.width / 2, y - up * self.height / 2

    def attributes(self) -> dict[str, str]:
        return {name: number(value) for name, value in self._asdict().items()}


def _points(shape: Element) -> list[tuple[float, float]]:
    numbers = list(map(float, _NUMBER.findall(shape.get("points") or shape.attrib["d"])))
    return list(zip(numbers[::2], numbers[1::2], strict=True))


def parsed(graphviz_svg: bytes) -> Element:
    """Without its namespace."""
    root = fromstring(graphviz_svg)
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    return root


def straighten(line: Element, head: Element | None = None) -> None:
    """Graphviz bows an arrow slightly around a neighbour's label, even if its ends are in line."""
    start, tip = complex(*_points(line)[0]), complex(*(_points(line)[-1] if head is None else _points(head)[1]))
    run, box = tip - start, Box.around(line)
    if abs(run) < _SLIGHT_BEND or min(abs(run.real), abs(run.imag)) > 4 or min(box.width, box.height) > _SLIGHT_BEND:
        return
    run = run.real if abs(run.real) > abs(run.imag) else run.imag * 1j
    start, along = tip - run, run / abs(run)
    base = tip if head is None else tip - 7.5 * along

    line.set("d", f"M{written(start, base)}")
    if head is not None:
        head.set("points", written(base + 2.7j * along, tip, base - 2.7j * along))


def written(*points: complex) -> str:
    return " ".join(f"{number(point.real)},{number(point.imag)}" for point in points)


def number(value: float) -> str:
    return f"{value:.1f}".removesuffix(".0")


def badge(x: float, y: float) -> Element:
    """A window on a strip of every mark's sign. The stylesheet shows it and slides the right sign into view."""
    window = Element(
        "svg", {"class": "badge-window", **Box(x - _BADGE / 2, y - _BADGE / 2, _BADGE, _BADGE).attributes()}
    )
    SubElement(window, "circle", cx="8", cy="8", r="7.5")
    positions = " ".join(str(8 + 20 * index) for index in range(len(MARK_LOOKS)))
    SubElement(window, "text", x=positions, y="12").text = "".join(look.sign for look in MARK_LOOKS.values())
    return window
