"""A drawing laid out: as a file, or as markup for a page."""

from engine.diagram.cache import PictureCache
from engine.diagram.drawing import Drawing
from engine.diagram.layout import Format, LayoutError, layouts
from engine.diagram.markup import file_markup, page_markup

__all__ = ["LayoutError", "inline_svg", "rendered", "svg"]

_cache = PictureCache(max_bytes=16_000_000)


def rendered(drawing: Drawing, output_format: Format) -> bytes:
    """Graphviz's own output. PNG and PDF use the server's fonts."""
    return _cache.get((drawing.digest, output_format), lambda: layouts.render(drawing.dot, output_format))


def svg(drawing: Drawing) -> str:
    return file_markup(rendered(drawing, "svg"), drawing)


def inline_svg(drawing: Drawing) -> str:
    """Markup that is safe in a page as it is. It has no ids, styles, scripts or links."""
    return _cache.get(
        (drawing.digest, "page"), lambda: page_markup(rendered(drawing, "svg"), drawing).encode()
    ).decode()
