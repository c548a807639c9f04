"""How much room BPMN's shapes and labels take in a modelling tool."""

from typing import NamedTuple

from engine.diagram.text import ems
from engine.formats.bpmn.graph import GATEWAYS, TASKS, Node

EVENT_SIZE = 36
ROOM_PER_TIMER = 96

_LABEL_WIDTH = 90  # at which modelling tools wrap
_FONT_SIZE, _LINE_HEIGHT = 11.5, 14


class Box(NamedTuple):
    """By its centre."""

    x: float
    y: float
    width: float
    height: float


def label_size(text: str) -> tuple[float, float]:
    """With as many lines as breaking between words may take."""
    lines, used = 0, float(_LABEL_WIDTH)
    for word in text.split():
        width = ems(f" {word}") * _FONT_SIZE
        if used + width > _LABEL_WIDTH:
            lines, used = lines + 1 + int(width // (_LABEL_WIDTH + 4)), 0
        used += width
    return min(_LABEL_WIDTH, ems(text) * _FONT_SIZE + 4) if text else 0, lines * _LINE_HEIGHT


def shape_size(node: Node, events: int) -> tuple[float, float]:
    if node.tag in TASKS:
        return max(120, events * ROOM_PER_TIMER + 24), max(80, 30 + ems(node.name) // 7 * _LINE_HEIGHT)
    return (50, 50) if node.tag in GATEWAYS else (EVENT_SIZE, EVENT_SIZE)


def room_size(node: Node, events: list[Node]) -> tuple[float, float]:
    width, height = shape_size(node, len(events))
    if node.tag in TASKS:
        return width, height + 2 * max((EVENT_SIZE / 2 + 8 + label_size(each.name)[1] for each in events), default=0)
    label_width, label_height = label_size(node.name)
    return max(width, label_width), height + 2 * (label_height + 4)
