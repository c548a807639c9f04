"""The legend's samples. A label in Graphviz can hold only boxes, so they are drawn once their places are known."""

from cmath import rect
from collections.abc import Iterator, Mapping
from math import pi
from xml.etree.ElementTree import Element, SubElement

from engine.diagram.dot.labels import Part
from engine.diagram.dot.looks import COLOURS, MARK_LOOKS, Look, text_colour
from engine.diagram.svg.geometry import DASHES, Box, number, parsed, written


def _rounded(radius: int) -> list[complex]:
    corners = (8 + 3j, -8 + 3j, -8 - 3j, 8 - 3j)
    return [at + rect(radius, (turn + step / 3) * pi / 2) for turn, at in enumerate(corners) for step in range(4)]


# 24 by 14 each, about the middle, with y going down.
_OUTLINES: dict[str, list[complex]] = {
    "box": _rounded(4),
    "ellipse": [complex(12 * at.real, 7 * at.imag) for at in (rect(1, step * pi / 14) for step in range(28))],
    "diamond": [-12, -7j, 12, 7j],
    "hexagon": [-12, -6 - 7j, 6 - 7j, 12, 6 + 7j, -6 + 7j],
    "octagon": [-12 - 3j, -6 - 7j, 6 - 7j, 12 - 3j, 12 + 3j, 6 + 7j, -6 + 7j, -12 + 3j],
    "parallelogram": [-7 - 7j, 12 - 7j, 7 + 7j, -12 + 7j],
    "note": [-12 - 7j, 7 - 7j, 12 - 2j, 12 + 7j, -12 + 7j],
    "arrow": [-12, 12],
    "sign": [],
}
_SECOND_BORDER = _rounded(6)


def _outlines(look: Look, box: Box) -> Iterator[list[complex]]:
    """The outer one first."""
    for outline in filter(None, [*[_SECOND_BORDER] * (look.borders - 1), _OUTLINES[look.shape]]):
        yield [complex(*box.centre) + point for point in outline]


def _thickness(look: Look) -> str:
    return "2" if look.shape == "arrow" or look in MARK_LOOKS.values() else "1"


def swatch(look: Look, box: Box) -> Element:
    """For an SVG."""
    group = Element("g")
    for points in _outlines(look, box):
        paint = {"fill": COLOURS[look.fill], "stroke": COLOURS[look.stroke], "stroke-width": _thickness(look)}
        shape = SubElement(group, "polygon" if len(points) > 2 else "polyline", paint, points=written(*points))
        if look.line in DASHES:
            shape.set("stroke-dasharray", DASHES[look.line])
    if look.sign:
        (x, y), size = box.centre, "13" if look.shape == "sign" else "10"
        attributes = {"x": number(x), "y": number(y + 3.6), "font-size": size, "fill": COLOURS[text_colour(look)]}
        SubElement(group, "text", attributes).text = look.sign
    return group


def swatches_as_background(graphviz_svg: bytes, parts: Mapping[str, Part]) -> str:
    """For Graphviz to draw behind the same layout, in its xdot language."""

    def sized(text: str) -> str:
        return f"{len(text)} -{text}"

    steps = []
    for cell in parsed(graphviz_svg).iter("g"):
        part = parts.get(cell.get("id", "").removeprefix("a_"))
        if part and part.role == "swatch" and (look := part.look):
            steps += [f"c {sized(COLOURS[look.stroke])}", f"C {sized(COLOURS[look.fill])}"]
            steps.append(f"S {sized(f'{look.line},setlinewidth({_thickness(look)})')}")
            for points in _outlines(look, Box.of_cell(cell)):
                places = written(*(point.conjugate() for point in points)).replace(",", " ")
                steps.append(f"{'P' if len(points) > 2 else 'L'} {len(points)} {places}")
    return " ".join([*steps, f"S {sized('solid,setlinewidth(1)')}"])
