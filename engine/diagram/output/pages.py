"""Splitting a picture over sheets of paper, so that no print is smaller than 7 points."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from io import BytesIO
from itertools import pairwise

from engine.diagram.figures.shapes import SMALLEST_PRINT, Figure, Path

LEAST_SCALE = 7 / SMALLEST_PRINT
SHEET, MARGIN = 595 + 842j, 36  # A4. Its print fits Letter too.
_UNCUT = ("state", "stub", "label", "figures", "heading", "phase", "strip", "track")
_CROPPED = ("level", "strip", "holder")
_LEAST_FILLED = 0.5
_CLEAR = 6
_REACH = 140  # of a label beside its line, or a badge beside its card


def parts_of(scene: Figure, room: complex) -> list[Figure]:
    """In reading order, each within `room` at the least scale. A cut parts as few things as it can."""
    boxes = [(low, high) for figure, low, high in _extents(scene) if figure.role in _UNCUT and figure.size]
    parts = []
    columns = _cuts(scene.size.real, room.real / LEAST_SCALE, [(low.real, high.real) for low, high in boxes])
    for left, right in pairwise(columns):
        column = _cropped(scene, left, complex(right, scene.size.imag))
        spans = [(low.imag, high.imag) for low, high in boxes if low.real < right and left < high.real]
        for top, bottom in pairwise(_cuts(scene.size.imag, room.imag / LEAST_SCALE, spans)):
            part = _cropped(column, top * 1j, complex(column.size.real, bottom))
            parts += [part] if any(each.shapes for each in part.shapes if isinstance(each, Figure)) else []
    return parts


def _extents(scene: Figure) -> Iterator[tuple[Figure, complex, complex]]:
    for corner, shape in scene.within():
        if isinstance(shape, Figure):
            yield shape, corner + shape.corner, corner + shape.corner + shape.size


def _cuts(length: float, most: float, spans: list[tuple[float, float]]) -> list[float]:
    cuts = [0.0]
    while length - cuts[-1] > most:
        earliest, latest = cuts[-1] + most * _LEAST_FILLED, cuts[-1] + most
        near = [(low - _CLEAR, high + _CLEAR) for low, high in spans if low - _CLEAR < latest and earliest < high]
        tried = {latest, *(low for low, _ in near if earliest < low)}
        cuts.append(min(tried, key=lambda cut: (sum(low < cut < high for low, high in near), -cut)))
    return [*cuts, length]


def _cropped(scene: Figure, low: complex, high: complex) -> Figure:
    def shows(figure: Figure, origin: complex) -> bool:
        points = [figure.corner, figure.corner + figure.size]
        if figure.role == "arrow":
            points = [point for path in figure.shapes if isinstance(path, Path) for point in path.points]
        across, down = [(origin + point).real for point in points], [(origin + point).imag for point in points]
        is_beside = max(across) + _REACH < low.real or high.real < min(across) - _REACH
        return not (is_beside or max(down) + _REACH < low.imag or high.imag < min(down) - _REACH)

    def kept(figure: Figure, origin: complex) -> Figure:
        origin += figure.corner
        shapes = [shape for shape in figure.shapes if not isinstance(shape, Figure) or shows(shape, origin)]
        shapes = [kept(each, origin) if isinstance(each, Figure) and each.role in _CROPPED else each for each in shapes]
        return replace(figure, shapes=shapes)

    return replace(kept(scene, 0), corner=scene.corner - low, size=high - low)


def on_sheets(scene: Figure, as_pdf: Callable[[Figure], bytes]) -> bytes:
    """A picture that one sheet holds keeps its own size, as a slide wants it. A larger one takes the fewest sheets."""
    sheets = (SHEET, complex(SHEET.imag, SHEET.real))
    split = ((sheet, parts_of(scene, sheet - 2 * MARGIN * (1 + 1j))) for sheet in sheets)
    sheet, parts = min(split, key=lambda each: len(each[1]))
    if len(parts) < 2:
        return as_pdf(scene)
    from pypdf import PdfReader, PdfWriter, Transformation  # Slow to import.

    writer = PdfWriter()
    for part in parts:
        moved = Transformation().translate(0, -part.size.imag).scale(LEAST_SCALE).translate(MARGIN, sheet.imag - MARGIN)
        page = writer.add_blank_page(sheet.real, sheet.imag)
        page.merge_transformed_page(PdfReader(BytesIO(as_pdf(part))).pages[0], moved)
        page.compress_content_streams()
    writer.write(written := BytesIO())
    return written.getvalue()
