"""A picture in Graphviz's language of drawing operations, from which its renderers make PNG and PDF."""

from collections.abc import Iterator

from engine.diagram.figures.shapes import Box, Figure, Paint, Path, Text
from engine.diagram.looks import COLOURS, font

_BOLD = 1  # a flag of the operation `t`


def as_xdot(scene: Figure, dpi: float) -> str:
    """A graph that is only its background."""
    width, height = scene.size.real, scene.size.imag
    drawn = (
        operation
        for origin, shape in [(0j, Box(0, scene.size, 0, Paint("canvas"))), *scene.within(without="chevron")]
        if not isinstance(shape, Figure)
        for operation in _operations(shape, origin - height * 1j)
    )
    # Graphviz reads no quoted text longer than 16 kB, but joins several.
    background = "+".join(f'"{operation} "' for operation in drawn)
    # Only the layout `nop2` measures a background's text, and the others crash on it.
    sheet = f'layout=nop2 pad=0 margin=0 dpi={dpi:.2f} viewport="{width:.0f},{height:.0f},1,{width / 2},{height / 2}"'
    return f"digraph {{ {sheet} _background={background} }}"


def _counted(text: str) -> str:
    """Versions of Graphviz count a backslash differently, so it is drawn as its look-alike."""
    text = text.replace("\\", "\N{SET MINUS}")
    return f"{len(text.encode())} -" + text.replace('"', '\\"')


def _points(points: list[complex], origin: complex) -> str:
    return " ".join(f"{(origin + point).real:.1f} {-(origin + point).imag:.1f}" for point in points)


def _operations(shape: Box | Path | Text, origin: complex) -> Iterator[str]:
    if isinstance(shape, Text):
        yield f"F {shape.size} {_counted(font())} t {_BOLD * shape.bold} c {_counted(COLOURS[shape.colour])}"
        yield f"T {_points([shape.at], origin)} {shape.centred - 1} {shape.width:.0f} {_counted(shape.text or ' ')}"
        return
    path, paint = shape.outline if isinstance(shape, Box) else shape, shape.paint
    points = [path.points[0]]
    for stroke in path.strokes():
        points += stroke if stroke[1:] else (points[-1], *stroke, *stroke)
    yield f"S {_counted(f'setlinewidth({paint.width:.2f})')} S {_counted(paint.line)}"
    yield f"c {_counted(COLOURS.get(paint.stroke, '#00000000'))} C {_counted(COLOURS.get(paint.fill, '#00000000'))}"
    yield f"{'b' if paint.fill else 'B'} {len(points)} {_points(points, origin)}"
