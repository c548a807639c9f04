"""A drawing laid out: as a file, or as markup for a page."""

from weakref import ref

from engine.definition.compiled import Process
from engine.diagram.cache import PictureCache
from engine.diagram.drawing import Drawing, draw
from engine.diagram.layout import Format, LayoutError, layouts
from engine.diagram.svg.markup import file_markup, page_markup
from engine.diagram.svg.swatches import swatches_as_background
from engine.diagram.view import View

__all__ = ["LayoutError", "inline_diagram", "inline_svg", "rendered", "svg"]

_cache = PictureCache(max_bytes=16_000_000)


def rendered(drawing: Drawing, output_format: Format, dpi: float = 96) -> bytes:
    """Graphviz's own output. PNG and PDF use the server's fonts, and `dpi` is a PNG's."""

    def render() -> bytes:
        more = f"dpi={dpi:.2f} " if output_format == "png" else ""
        if output_format in ("png", "pdf"):
            more += f'_background="{swatches_as_background(rendered(drawing, "svg"), drawing.parts)}"'
        return layouts.render(f"{drawing.dot.rstrip().removesuffix('}')}{more}}}", output_format)

    return _cache.get((drawing.digest, output_format, dpi), render)


def svg(drawing: Drawing) -> str:
    return file_markup(rendered(drawing, "svg"), drawing)


def inline_svg(drawing: Drawing) -> str:
    """Markup that is safe in a page as it is. It has no ids, styles, scripts or links."""
    return _cache.get(
        (drawing.digest, "page"), lambda: page_markup(rendered(drawing, "svg"), drawing).encode()
    ).decode()


def inline_diagram(process: Process, view: View) -> str:
    """The same, with no overlay. Asked again for the same compiled process, it does not even write the DOT."""
    return _cache.get((ref(process), view), lambda: inline_svg(draw(process, view)).encode()).decode()
