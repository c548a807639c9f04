"""A drawing laid out: as a file, or as markup for a page."""

import math
import sys
from collections.abc import Callable, Hashable
from hashlib import sha256
from threading import Condition
from weakref import ref

from cachetools import TLRUCache, cached

from engine.definition.compiled import Process
from engine.diagram.arranging.scene import scene_of
from engine.diagram.drawing import Drawing, draw
from engine.diagram.layout import Format, LayoutError, lay_out
from engine.diagram.output.pages import on_sheets, parts_of
from engine.diagram.output.svg import file_markup, page_markup
from engine.diagram.output.xdot import as_xdot
from engine.diagram.view import View
from engine.messages import readers_language

__all__ = ["LayoutError", "inline_diagram", "inline_svg", "rendered", "svg", "svg_for_print"]

CACHED_BYTES = 16_000_000
# Long enough for those who waited for a layout to share its failure, instead of each trying it in turn.
FAILURE_KEPT_SECONDS = 1

_outcomes: TLRUCache[Hashable, bytes | LayoutError] = TLRUCache(
    CACHED_BYTES,
    lambda key, outcome, now: now + (math.inf if isinstance(outcome, bytes) else FAILURE_KEPT_SECONDS),
    getsizeof=sys.getsizeof,
)


@cached(_outcomes, key=lambda key, make: key, condition=Condition())
def _outcome(key: Hashable, make: Callable[[], bytes]) -> bytes | LayoutError:
    try:
        return make()
    except LayoutError as error:
        return error


def _picture(key: Hashable, make: Callable[[], bytes]) -> bytes:
    outcome = _outcome(key, make)
    if isinstance(outcome, LayoutError):
        raise outcome
    return outcome


def rendered(drawing: Drawing, output_format: Format, dpi: float = 96) -> bytes:
    """PNG and PDF use the server's fonts, and `dpi` is a PNG's. JSON is Graphviz's own layout of `drawing.dot`."""
    if output_format == "svg":
        return svg(drawing).encode()
    if output_format == "json":
        return _laid_out(drawing.dot, "json")
    if output_format == "png":
        return _laid_out(as_xdot(scene_of(drawing), dpi), "png")
    return on_sheets(scene_of(drawing), lambda part: _laid_out(as_xdot(part, 72), "pdf"))


def _laid_out(dot: str, output_format: Format) -> bytes:
    return _picture((sha256(dot.encode()).digest(), output_format), lambda: lay_out(dot, output_format))


def svg(drawing: Drawing) -> str:
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{file_markup(scene_of(drawing), drawing.name)}\n'


def svg_for_print(drawing: Drawing, room: complex) -> tuple[list[str], str]:
    """For an HTML file: parts that are readable in `room`, a page's size in points, and the whole if it is cut."""
    scene = scene_of(drawing)
    parts = [file_markup(part, drawing.name) for part in parts_of(scene, room)]
    return parts, file_markup(scene, drawing.name) if parts[1:] else ""


def inline_svg(drawing: Drawing) -> str:
    """Markup that is safe in a page as it is. It has no ids, styles, scripts or links."""
    return page_markup(scene_of(drawing), drawing.name, clickable=not drawing.view.thumbnail)


def inline_diagram(process: Process, view: View) -> str:
    """The same, with no overlay. It is kept for as long as the compiled process is the same."""
    key = ref(process), view, readers_language.get()
    return _picture(key, lambda: inline_svg(draw(process, view)).encode()).decode()
