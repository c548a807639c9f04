"""Graphviz's SVG, built again from its shapes and text alone, with each text set in the middle of its cell."""

from xml.etree.ElementTree import Element, SubElement, tostring

from engine.diagram.dot.labels import LINE_HEIGHT, Part
from engine.diagram.dot.looks import COLOURS, FONT, NODE_LOOKS
from engine.diagram.drawing import Drawing
from engine.diagram.svg.geometry import DASHES, SHAPES, Box, badge, number, parsed, straighten
from engine.diagram.svg.swatches import swatch

_NAMESPACE = "http://www.w3.org/2000/svg"
_GRAPHVIZ_DASHES = {"5,2": DASHES["dashed"], "1,5": DASHES["dotted"]}
_VARIABLES = {colour: f"var(--diagram-{name}, {colour})" for name, colour in COLOURS.items()}
_BASELINE = 0.97  # ems below the top of a line


def file_markup(graphviz_svg: bytes, drawing: Drawing) -> str:
    root = _Rebuilder(drawing, clickable=False).svg(graphviz_svg)
    root.set("xmlns", _NAMESPACE)
    root.insert(0, Element("rect", width="100%", height="100%", fill=COLOURS["canvas"]))
    root.insert(0, title := Element("title"))
    title.text = drawing.name
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, "unicode")}\n'


def page_markup(graphviz_svg: bytes, drawing: Drawing) -> str:
    root = _Rebuilder(drawing, drawing.clickable).svg(graphviz_svg)
    root.set("class", "diagram")
    for element in root.iter():
        for paint in ("fill", "stroke"):
            if variable := _VARIABLES.get(element.get(paint, "")):
                element.set(paint, variable)
    return tostring(root, "unicode")


class _Rebuilder:
    def __init__(self, drawing: Drawing, clickable: bool) -> None:
        self._drawing = drawing
        self._clickable = clickable

    def svg(self, graphviz_svg: bytes) -> Element:
        source = parsed(graphviz_svg)
        width, height = (number(float(size)) for size in source.attrib["viewBox"].split()[2:])
        root = Element(
            "svg",
            {
                "viewBox": f"0 0 {width} {height}",
                "width": width,
                "height": height,
                "role": "img",
                "aria-label": self._drawing.name,
                "font-family": FONT,
                "text-anchor": "middle",
                "stroke-linecap": "round",
                "stroke-linejoin": "round",
            },
        )
        graph = source[0]
        picture = SubElement(root, "g", transform=graph.attrib["transform"])
        self._add_parts(picture, graph)
        # Phases lie lowest, and no arrow's wide hit area may cover a state.
        picture[:] = sorted(picture, key=lambda group: {"phase": 0, "arrow": 1}.get(group.get("class", ""), 2))
        return root

    def _add_parts(self, parent: Element, source: Element) -> None:
        for child in source:
            part = self._drawing.parts.get(child.get("id", "").removeprefix("a_"))
            if part is None:
                self._add_parts(parent, child)
            elif part.role == "swatch" and part.look:
                parent.append(swatch(part.look, Box.of_cell(child)))
            elif part.role == "words":
                parent.extend(_texts(child, Box.of_cell(child), part))
            elif part.role == "caption":
                self._add_caption(parent, child, part)
            else:
                self._add_figure(parent, child, part)

    def _group(self, parent: Element, part: Part) -> Element:
        group = SubElement(parent, "g", {"class": part.role})
        if self._clickable and part.place:
            group.attrib |= {"data-place": part.place, "data-marks": " ".join(dict.fromkeys(part.keys))}
            if part.role == "state" and part.look == NODE_LOOKS["start"]:
                group.set("data-start", "")  # Graphviz writes the states in an order of its own.
        return group

    def _add_caption(self, parent: Element, source: Element, part: Part) -> None:
        group, box = self._group(parent, part), Box.of_cell(source)
        texts = _texts(source, box, part)
        group.extend(texts)
        if self._clickable:
            plate = Box(box.x - 3, box.y, box.width + 3, box.height)
            group.insert(0, Element("rect", {"class": "plate", "fill": "none", "rx": "4", **plate.attributes()}))
            group.append(badge(box.x - 8, box.y + 9))

    def _add_figure(self, parent: Element, source: Element, part: Part) -> None:
        group = self._group(parent, part)
        shapes = [_shape(child, part) for child in source if child.tag in SHAPES]
        if part.straight and shapes:
            straighten(*shapes)
        group.extend(shapes)
        self._add_parts(group, source)
        if not (self._clickable and part.place and shapes):
            return
        # The halo widens what a pointer can hit, and shows hovering and selection.
        outline = shapes[part.look.borders - 1 if part.look else 0]
        geometry = {name: value for name, value in outline.items() if not name.startswith(("stroke", "fill"))}
        group.insert(0, Element(outline.tag, {**geometry, "class": "halo", "fill": "none"}))
        for shape in shapes:
            is_head = part.role == "arrow" and shape.tag == "polygon"
            # not a message
            shape.set("class", "head" if is_head else "outline" if shape.get("fill") == "none" else "outline body")
        if part.role == "state" and part.look:
            group.append(badge(*Box.around(outline).top_right(part.look.shape)))


def _shape(source: Element, part: Part) -> Element:
    shape = Element(source.tag, source.attrib)
    if source.tag == "path" and part.role != "arrow":  # A rounded box, which as a path takes eight times the bytes.
        box = Box.around(source)
        radius = min(box.height / 2, 12) if part.role == "stub" else 11 if source.get("fill") == "none" else 8
        del shape.attrib["d"]
        shape = Element("rect", {**shape.attrib, **box.attributes(), "rx": number(radius)})
    if dashes := _GRAPHVIZ_DASHES.get(source.get("stroke-dasharray", "")):
        shape.set("stroke-dasharray", dashes)
    return shape


def _texts(cell: Element, box: Box, part: Part) -> list[Element]:
    """Graphviz places text by the server's fonts, which may not be the reader's."""
    sources = list(cell.iter("text"))
    sizes = [float(source.attrib["font-size"]) for source in sources]
    middle, level = box.centre
    top = level - sum(sizes) * LINE_HEIGHT / 2
    texts = []
    for source, size in zip(sources, sizes, strict=True):
        text = Element("text", x=number(middle if part.centred else box.x), y=number(top + size * _BASELINE))
        text.attrib |= {name: value for name, value in source.items() if name in ("fill", "font-weight")}
        text.set("font-size", number(size))
        if not part.centred:
            text.set("text-anchor", "start")
        text.text = source.text
        texts.append(text)
        top += size * LINE_HEIGHT
    return texts
