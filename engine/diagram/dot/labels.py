"""Graphviz's HTML-like labels, as cells whose size does not depend on the server's fonts."""

from collections.abc import Iterable
from math import ceil
from typing import NamedTuple

from engine.diagram.dot.looks import COLOURS, Look
from engine.diagram.dot.text import ems, escaped, wrapped
from engine.messages import worded

LINE_HEIGHT = 1.25
_BOLD_WIDTH = 1.08
# All but invisible. It makes Graphviz write a cell's box into the SVG.
CELL_FILL = "#ffffff01"


class Line(NamedTuple):
    text: str
    size: int
    colour: str
    bold: bool = False

    @property
    def width(self) -> float:
        return ems(self.text) * self.size * (_BOLD_WIDTH if self.bold else 1)


class Part(NamedTuple):
    """What an element of the SVG stands for, which Graphviz cannot carry through."""

    role: str
    place: str = ""
    keys: tuple[str, ...] = ()
    look: Look | None = None
    centred: bool = True
    straight: bool = False


class Parts(dict[str, Part]):
    """By the id that each has in the DOT. Users' text never gets into an id."""

    def add(self, part: Part) -> str:
        name = f"{part.role}{len(self)}"
        self[name] = part
        return name


def lines(text: str, size: int, colour: str, width: int, bold: bool = False) -> list[Line]:
    """In the reader's language."""
    return [Line(line, size, colour, bold) for line in wrapped(worded(text), width / size)]


def _markup(line: Line) -> str:
    text = f"<b>{escaped(line.text)}</b>" if line.bold else escaped(line.text)
    return f'<font point-size="{line.size}" color="{COLOURS[line.colour]}">{text}</font>'


def cell(parts: Parts, part: Part, content: list[Line], padding: int = 2) -> str:
    width = ceil(max((line.width for line in content), default=0)) + 2 * padding
    height = ceil(sum(line.size for line in content) * LINE_HEIGHT) + 2 * padding
    align = "" if part.centred else ' align="left" balign="left"'
    return (
        f'<td {identity(parts, part)} bgcolor="{CELL_FILL}" width="{width}" height="{height}"{align}>'
        f"{'<br/>'.join(map(_markup, content))}</td>"
    )


def identity(parts: Parts, part: Part) -> str:
    # Graphviz writes a cell's id only if it has a tooltip or a link.
    return f'id="{parts.add(part)}" tooltip=" "'


def gap(width: int = 1, height: int = 1) -> str:
    return f'<td width="{width}" height="{height}"></td>'


def table(rows: Iterable[str], attributes: str = "") -> str:
    body = "".join(f"<tr>{row}</tr>" for row in rows)
    return f'<table border="0" cellspacing="0" cellpadding="0"{attributes}>{body}</table>'
