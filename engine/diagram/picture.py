"""A drawing laid out: as a file, or as markup for a page."""

import math
import sys
from collections.abc import Callable, Hashable
from threading import Condition
from weakref import ref

from cachetools import TLRUCache, cached

from engine.definition.compiled import Process
from engine.diagram.drawing import Drawing, draw
from engine.diagram.layout import Format, LayoutError, lay_out
from engine.diagram.svg.markup import file_markup, page_markup
from engine.diagram.svg.swatches import swatches_as_background
from engine.diagram.view import View
from engine.messages import readers_language

__all__ = ["LayoutError", "inline_diagram", "inline_svg", "rendered", "svg"]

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
    """Graphviz's own output. PNG and PDF use the server's fonts, and `dpi` is a PNG's."""

    def render() -> bytes:
        more = f"dpi={dpi:.2f} " if output_format == "png" else ""
        if output_format in ("png", "pdf"):
            more += f'_background="{swatches_as_background(rendered(drawing, "svg"), drawing.parts)}"'
        return lay_out(f"{drawing.dot.rstrip().removesuffix('}')}{more}}}", output_format)

    return _picture((drawing.digest, output_format, dpi), render)


def svg(drawing: Drawing) -> str:
    return file_markup(rendered(drawing, "svg"), drawing)


def inline_svg(drawing: Drawing) -> str:
    """Markup that is safe in a page as it is. It has no ids, styles, scripts or links."""
    return _picture((drawing.digest, "page"), lambda: page_markup(rendered(drawing, "svg"), drawing).encode()).decode()


def inline_diagram(process: Process, view: View) -> str:
    """The same, with no overlay. Asked again for the same compiled process, it does not even write the DOT."""
    key = ref(process), view, readers_language.get()
    return _picture(key, lambda: inline_svg(draw(process, view)).encode()).decode()
