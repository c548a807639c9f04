"""The few shapes that we add to Graphviz's SVG."""

import re
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement

from engine.diagram.looks import COLOURS, MARK_LOOKS, Look, text_colour

_NUMBER = re.compile(r"-?[\d.]+")
DASHES = {"dashed": "5,3", "dotted": "0.1,4"}
# 24 by 14 each.
_ROUNDED = "M4 0h16q4 0 4 4v6q0 4-4 4H4q-4 0-4-4V4q0-4 4-4z"
_SWATCHES = {
    "box": _ROUNDED,
    "ellipse": "M0 7a12 7 0 0 0 24 0a12 7 0 0 0-24 0z",
    "diamond": "M0 7l12-7 12 7-12 7z",
    "hexagon": "M0 7l6-7h12l6 7-6 7H6z",
    "octagon": "M0 4l6-4h12l6 4v6l-6 4H6l-6-4z",
    "parallelogram": "M5 0h19l-5 14H0z",
    "note": "M0 0h19l5 5v9H0z",
    "arrow": "M0 7h24",
    "sign": "",
}
_SECOND_BORDER = "M4-2h16q6 0 6 6v6q0 6-6 6H4q-6 0-6-6V4q0-6 6-6z"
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


def straighten(line: Element, head: Element) -> None:
    """Graphviz bows an arrow slightly around a neighbour's label, even if its ends are in line."""
    start, tip = complex(*_points(line)[0]), complex(*_points(head)[1])
    run, box = tip - start, Box.around(line)
    if abs(run) < _SLIGHT_BEND or min(abs(run.real), abs(run.imag)) > 4 or min(box.width, box.height) > _SLIGHT_BEND:
        return
    run = run.real if abs(run.real) > abs(run.imag) else run.imag * 1j
    start, along = tip - run, run / abs(run)
    base = tip - 7.5 * along

    def written(*points: complex) -> str:
        return " ".join(f"{number(point.real)},{number(point.imag)}" for point in points)

    line.set("d", f"M{written(start, base)}")
    head.set("points", written(base + 2.7j * along, tip, base - 2.7j * along))


def number(value: float) -> str:
    return f"{value:.1f}".removesuffix(".0")


def swatch(look: Look, box: Box) -> Element:
    x, y = box.centre
    group = Element("g", transform=f"translate({number(x - 12)} {number(y - 7)})")
    outlines = [_SWATCHES[look.shape], *[_SECOND_BORDER] * (look.borders - 1)]
    for outline, fill in zip(filter(None, outlines), (COLOURS[look.fill], "none"), strict=False):
        path = SubElement(group, "path", d=outline, fill=fill, stroke=COLOURS[look.stroke])
        if look.line in DASHES:
            path.set("stroke-dasharray", DASHES[look.line])
        if look.shape == "arrow" or look in MARK_LOOKS.values():
            path.set("stroke-width", "2")
    if look.sign:
        size = "13" if look.shape == "sign" else "10"
        attributes = {"x": "12", "y": "10.6", "font-size": size, "fill": COLOURS[text_colour(look)]}
        SubElement(group, "text", attributes).text = look.sign
    return group


def badge(x: float, y: float) -> Element:
    """A window on a strip of every mark's sign. The stylesheet shows it and slides the right sign into view."""
    window = Element(
        "svg", {"class": "badge-window", **Box(x - _BADGE / 2, y - _BADGE / 2, _BADGE, _BADGE).attributes()}
    )
    SubElement(window, "circle", cx="8", cy="8", r="7.5")
    positions = " ".join(str(8 + 20 * index) for index in range(len(MARK_LOOKS)))
    SubElement(window, "text", x=positions, y="12").text = "".join(look.sign for look in MARK_LOOKS.values())
    return window
