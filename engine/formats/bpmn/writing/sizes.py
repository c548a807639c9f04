"""How much room BPMN's shapes and labels take in a modelling tool."""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import accumulate, takewhile
from math import ceil
from typing import NamedTuple

from engine.diagram.text import ems
from engine.formats.bpmn.graph import GATEWAYS, TASKS, Node

Point = tuple[int, int]

EVENT_SIZE = 36
ROOM_PER_TIMER = 96

_LABEL_WIDTH = 90  # at which modelling tools wrap
_FONT_SIZE, _LABEL_FONT_SIZE, _LINE_HEIGHT = 12, 11, 14
_TASK_WIDTH, _WIDEST_TASK, _TASK_HEIGHT = 110, 190, 80
_TEXT_MARGIN, _ICON_ROOM = 14, 50  # in a task
_LONGEST_IN_ONE_LINE = 13  # ems of a heading


class Box(NamedTuple):
    """By its centre."""

    x: int
    y: int
    width: int
    height: int


class Lane(NamedTuple):
    name: str
    top: int
    height: int
    members: list[str]


@dataclass(slots=True)
class Layout:
    """From its own top left corner."""

    width: int = 0
    height: int = 0
    parts: list[list[Lane]] = field(default_factory=list)  # each strip's lanes
    shapes: dict[str, Box] = field(default_factory=dict)
    labels: dict[str, Box] = field(default_factory=dict)  # of events and flows
    lines: dict[str, list[Point]] = field(default_factory=dict)
    inside: dict[str, "Layout"] = field(default_factory=dict)  # of each sub-process, whose shape has that size


def _even(length: float) -> int:
    """So that a box's edges are whole pixels."""
    return 2 * ceil(length / 2)


def _broken(text: str, limit: float) -> list[str]:
    """As bpmn-js breaks it: by taking all letters to be equally wide, which often leaves a line short."""
    lines = []
    while line := text:
        while (width := ems(line)) > limit and len(line) > 1:
            letters = len(line) * limit / width
            pieces = takewhile(bool, re.split("([ -])", line))  # It also stops between two places to break.
            fitting = max((length for length in accumulate(map(len, pieces)) if length < letters), default=0)
            line = line[: fitting or max(round(letters - 1), 1)].rstrip()
        lines.append(line)
        text = text[len(line) :].strip()
    return lines


@lru_cache(maxsize=1024)
def label_size(text: str) -> tuple[int, int]:
    if not text:
        return 0, 0
    lines = _broken(text, _LABEL_WIDTH / _LABEL_FONT_SIZE)
    if len(lines) == 1:
        return min(_even(ems(text) * _LABEL_FONT_SIZE + 2), _LABEL_WIDTH), _LINE_HEIGHT
    again = _broken(text, max(map(ems, lines)))  # It narrows the label to its longest line, and breaks it anew.
    return _LABEL_WIDTH, max(len(lines), len(again)) * _LINE_HEIGHT


def heading_length(name: str) -> int:
    """How high a lane or pool must be for its name to take one line, or two if it is long."""
    longest_word = max(map(ems, name.split()), default=0)
    halved = (ems(name) + longest_word) / 2
    return _even((ems(name) if ems(name) < _LONGEST_IN_ONE_LINE else halved) * _FONT_SIZE + 2 * _TEXT_MARGIN)


def least_width(node: Node, events: int) -> int:
    """Of an expanded sub-process, whose name has one line."""
    return max(_even(ems(node.name) * _FONT_SIZE * 1.1 + 2 * _TEXT_MARGIN), events * ROOM_PER_TIMER + 24)


def shape_size(node: Node, events: int) -> tuple[int, int]:
    if node.tag not in TASKS:
        return (50, 50) if node.tag in GATEWAYS else (EVENT_SIZE, EVENT_SIZE)
    longest = max([ems(node.name) / 3, *map(ems, node.name.split())]) * _FONT_SIZE + _TEXT_MARGIN
    width = max(_TASK_WIDTH, events and events * ROOM_PER_TIMER + 24, min(_even(longest), _WIDEST_TASK))
    lines = len(_broken(node.name, (width - _TEXT_MARGIN) / _FONT_SIZE))
    return width, max(_TASK_HEIGHT, lines * _LINE_HEIGHT + _ICON_ROOM)
