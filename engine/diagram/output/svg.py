"""A picture as SVG: a file that needs nothing else, or markup that a page's stylesheet and scripts work with."""

from functools import lru_cache
from html import escape

from engine.diagram.figures.shapes import Box, Figure, Paint, Path, Text
from engine.diagram.looks import COLOURS, font

_KEPT = 8192  # Most shapes are the same from card to card, and from edit to edit.
_DASHES = {"solid": "", "dashed": ' stroke-dasharray="5 4"', "dotted": ' stroke-dasharray="0.1 4.5"'}


def file_markup(scene: Figure, name: str) -> str:
    sheet = f'<rect width="100%" height="100%" fill="{COLOURS["canvas"]}"/>'
    body = "".join(_write(scene, [], in_page=False, clickable=False))
    return _root(scene, name, 'xmlns="http://www.w3.org/2000/svg"', f"<title>{escape(name)}</title>{sheet}{body}")


def page_markup(scene: Figure, name: str, clickable: bool) -> str:
    body = "".join(_write(scene, [], in_page=True, clickable=clickable))
    return _root(scene, name, 'class="diagram"', body)


def _root(scene: Figure, name: str, more: str, body: str) -> str:
    width, height = round(scene.size.real), round(scene.size.imag)
    return (
        f'<svg {more} viewBox="0 0 {width} {height}" width="{width}" height="{height}" role="img" '
        f'aria-label="{escape(name)}" font-family="{font()}" fill="none" stroke-linecap="round" '
        f'stroke-linejoin="round">{body}</svg>'
    )


def _point(point: complex) -> str:
    return f"{point.real:.1f} {point.imag:.1f}".replace(".0", "")


def _geometry(shape: Box | Path) -> str:
    if isinstance(shape, Path):
        strokes = (f"{'C' if stroke[1:] else 'L'}{' '.join(map(_point, stroke))}" for stroke in shape.strokes())
        return f'd="M{_point(shape.points[0])}{"".join(strokes)}"'
    (x, y), (width, height) = _point(shape.corner).split(), _point(shape.size).split()
    corner = f'x="{x}" y="{y}" ' if shape.corner else ""
    return f'{corner}width="{width}" height="{height}" rx="{min(shape.radius, shape.size.imag / 2):g}"'


def _colour(name: str, in_page: bool) -> str:
    return f"var(--diagram-{name}, {COLOURS[name]})" if in_page else COLOURS[name]


def _paint(paint: Paint, in_page: bool) -> str:
    fill = f' fill="{_colour(paint.fill, in_page)}"' if paint.fill else ""
    stroke = f' stroke="{_colour(paint.stroke, in_page)}" stroke-width="{paint.width:.3g}"' if paint.stroke else ""
    return fill + stroke + _DASHES[paint.line] + (f' class="{paint.role}"' if paint.role and in_page else "")


def _write(figure: Figure, markup: list[str], in_page: bool, clickable: bool) -> list[str]:
    is_live, data = clickable and bool(figure.place), ""
    if figure.role == "chevron":
        if not clickable:
            return markup
        data = "".join(map(_fact, figure.facts.items()))
    elif is_live:
        facts = {"place": figure.place, "marks": " ".join(dict.fromkeys(figure.keys)), **figure.facts}
        data = "".join(map(_fact, facts.items()))
    moved = f' transform="translate({_point(figure.corner)})"' if figure.corner else ""
    markup.append(f'<g class="{figure.role}"{moved}{data}>')
    if is_live and figure.role == "caption":
        markup.append(_element(Box(0, figure.size, 7, Paint(role="plate")), in_page, is_live))
    for shape in figure.shapes:
        if isinstance(shape, Figure):
            _write(shape, markup, in_page, clickable)
        else:
            markup.append(_element(shape, in_page, is_live))
    markup.append("</g>")
    return markup


@lru_cache(maxsize=_KEPT)
def _fact(fact: tuple[str, str]) -> str:
    return f' data-{fact[0]}="{escape(fact[1])}"'


@lru_cache(maxsize=_KEPT)
def _element(shape: Box | Path | Text, in_page: bool, is_live: bool) -> str:
    if isinstance(shape, Text):
        x, y = _point(shape.at).split()
        style = (' font-weight="bold"' if shape.bold else "") + (' text-anchor="middle"' if shape.centred else "")
        colour = _colour(shape.colour, in_page)
        return f'<text x="{x}" y="{y}" font-size="{shape.size}" fill="{colour}"{style}>{escape(shape.text)}</text>'
    outline = f"<{'path' if isinstance(shape, Path) else 'rect'} {_geometry(shape)}"
    # A halo widens what a pointer can hit, and shows hovering and selection.
    halo = f'{outline} class="halo"/>' if is_live and shape.paint.role.startswith("outline") else ""
    return f"{halo}{outline}{_paint(shape.paint, in_page)}/>"
