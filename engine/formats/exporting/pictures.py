"""The diagram as a file."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from math import sqrt

from engine.definition.compiled import Process
from engine.diagram import picture
from engine.diagram.arranging.scene import scene_of
from engine.diagram.charts.excerpts import states_of_phase
from engine.diagram.drawing import Drawing, draw
from engine.diagram.figures.shapes import Text
from engine.diagram.view import View
from engine.formats.errors import FileError
from engine.formats.exporting.fonts import check_fonts
from engine.formats.exporting.options import ExportOptions, Output
from engine.messages import joined, say, worded

MIN_SCALE, MAX_SCALE = 0.25, 8
MAX_PIXELS = 50_000_000  # each takes four bytes while it is drawn
MAX_SIDE = 32_000  # Cairo stops at 32,767
_DPI = 96


def part_shown(process: Process, view: View) -> str:
    """In words, or empty for the whole process."""
    if centre := process.states.find(view.around or ""):
        return say("around %(state)s", state=centre.label)
    if view.phase and (states := states_of_phase(process, view.phase)):
        return states[0].phase
    return say("overview") if view.overview else ""


def titled_view(process: Process, options: ExportOptions) -> View:
    view = options.view or View()
    heading = worded(joined(": ", (process.label, part_shown(process, view))))
    about = (options.overlay and options.overlay.subject) or options.version
    return replace(view, title=view.title or f"{' '.join(heading.split())}\n{worded(about)}".strip())


@contextmanager
def laying_out() -> Iterator[None]:
    try:
        yield
    except picture.LayoutError as error:
        raise FileError(str(error)) from error


def write_dot(process: Process, options: ExportOptions) -> Output:
    return _drawing(process, options).dot.encode(), []


@laying_out()
def write_svg(process: Process, options: ExportOptions) -> Output:
    return picture.svg(_drawing(process, options)).encode(), []


@laying_out()
def write_pdf(process: Process, options: ExportOptions) -> Output:
    drawing = _drawing(process, options)
    return picture.rendered(drawing, "pdf"), check_fonts(_words_in(drawing))


@laying_out()
def write_png(process: Process, options: ExportOptions) -> Output:
    if not MIN_SCALE <= options.scale <= MAX_SCALE:
        raise FileError(say("The scale is a number from %(least)s to %(most)s.", least=MIN_SCALE, most=MAX_SCALE))
    drawing = _drawing(process, options)
    notes = check_fonts(_words_in(drawing))
    size = scene_of(drawing).size * _DPI / 72
    width, height = size.real, size.imag
    scale = min(options.scale, MAX_SIDE / max(width, height), sqrt(MAX_PIXELS / (width * height)))
    if scale < options.scale:
        used = f"{scale:.2f}"
        notes += [say("The picture would be too large, so its scale is %(used)s. SVG has no such limit.", used=used)]
    return picture.rendered(drawing, "png", _DPI * scale), notes


def _words_in(drawing: Drawing) -> str:
    return "".join(shape.text for _, shape in scene_of(drawing).within() if isinstance(shape, Text))


def _drawing(process: Process, options: ExportOptions) -> Drawing:
    return draw(process, titled_view(process, options), options.overlay)
