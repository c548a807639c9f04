"""States as cards of one family, and the labels of arrows."""

from math import ceil
from unicodedata import east_asian_width

from engine.definition.paths import track_of
from engine.diagram.charts.chart import Arrow, Caption, Node
from engine.diagram.figures.shapes import SMALLEST_PRINT, Box, Figure, Paint, Path, Shape, Text, extent, lines, stacked
from engine.diagram.figures.signs import fold_sign, mark_sign, sign
from engine.diagram.looks import NODE_LOOKS, Look, text_colour
from engine.diagram.overlay import Overlay
from engine.diagram.view import View
from engine.messages import joined, say, worded

_RADIUS, _EDGE, _PADDING = 6, 5, 9
_SHEET = 4  # how far each sheet of a line's stack shows
_INDENT = 32  # the edge and the sign
_SMALL = SMALLEST_PRINT
_WIDEST = 200


def _width_for_words(label: str, margins: int) -> int:
    """A narrow card grows rather than break a word, in scripts that break their lines only between words."""
    words = (word for word in worded(label).split() if "W" not in map(east_asian_width, word))
    widths = (ceil(Text(word, 14, "", bold=True).width) + 1 + margins for word in words)
    return max((width for width in widths if width <= _WIDEST), default=0)


class Cards:
    def __init__(self, view: View, overlay: Overlay) -> None:
        self._overlay = overlay
        self._down = view.direction == "down"
        # One width for all, so that a new name seldom moves anything.
        self._width = 130 if view.thumbnail else _WIDEST if self._down else 160
        self._label_width = 150 if self._down else 104

    def of(self, node: Node) -> Figure:
        if node.look == "remark":
            words = lines(node.label, 14, "muted", 260)
            return Figure("remark", extent(words) + 16 + 12j, [*stacked(words, 8 + 6j)])
        return self._stub(node) if node.stub or node.look == "anywhere" else self.card(node)

    def card(self, node: Node, bands: complex = 0) -> Figure:
        """A holder's has this much room for its bands, under its words."""
        look, mark = NODE_LOOKS[node.look], self._overlay.look_of(node.keys)
        own = NODE_LOOKS["disabled"] if node.disabled else look
        folds = bool(node.bands) or node.is_folded
        width = bands.real or max(self._width, _width_for_words(node.label, _INDENT + _PADDING + 16 * folds))
        room, ink = width - _INDENT - _PADDING, "off-text" if node.disabled else "ink"
        words = lines(node.label, 14, ink, room - 16 * folds, bold=True) or [Text("", 14, ink)]
        words += lines(node.who, 12, "off-text" if node.disabled else "caption", room)
        inside: list[Shape] = [*stacked(words, complex(_INDENT, _PADDING))]
        inside += sign(node.look, complex(18, _PADDING + 9), text_colour(own))
        top = _PADDING + extent(words).imag
        if due := lines(node.due, _SMALL, "off-text" if node.disabled else "amber-text", room):
            inside += [
                *sign("timed", complex(18, top + 9), due[0].colour, 0.85),
                *stacked(due, _INDENT + 1j * (top + 2)),
            ]
            top += 2 + extent(due).imag
        top += 3 if node.captions else 0
        for caption in node.captions:
            inside.append(listed := self._listed(caption, complex(_INDENT - 4, top), room))
            top += listed.size.imag
        size = complex(width, ceil(top + _PADDING) + bands.imag)
        inside += [fold_sign(node.place, complex(width - 19, 18), node.is_folded)] if folds else []
        outline = Paint((mark or own).fill, mark.stroke if mark else "off", 2 if mark else 1, (mark or own).line)
        edge = Path((_EDGE, 0, size.imag * 1j, _EDGE + size.imag * 1j), _RADIUS, Paint(own.stroke))
        shapes = [Box(0, size, _RADIUS, outline._replace(role="outline body")), edge, *inside]  # not a message
        if bands:
            head = Box(2 + 2j, size - 4 - (bands.imag + 5) * 1j, 4, Paint(outline.fill, role="body"))
            shapes[:1] = Box(0, size, _RADIUS, outline._replace(fill=own.fill, role="outline")), head
        elif node.is_line:
            shapes[:0] = (
                Box(
                    complex(2 * _SHEET * n, size.imag - 20 + _SHEET * n),
                    complex(size.real - 4 * _SHEET * n, 20),
                    _RADIUS,
                    outline,
                )
                for n in (2, 1)
            )
            size += 2j * _SHEET
        facts = {"kind": node.look} | ({"start": ""} if node.look == "start" and not track_of(node.place) else {})
        card = Figure("state", size, shapes, node.place, node.keys, facts)
        if node.look != "phase":
            self._add_badge(card, is_holder=bool(bands))
        card.shapes += [mark_sign(mark, size.real - 3 + 3j)] if mark else []
        return card

    def _add_badge(self, card: Figure, is_holder: bool) -> None:
        """It stands where no arrow meets the card."""
        if not (words := self._notes(card.keys, "ink", 110 if self._down else self._width - 36)):
            return
        size = extent(words) + 14 + 8j
        shapes: list[Shape] = [Box(0, size, 7, Paint("primary-tint", "canvas", 1.5)), *stacked(words, 7 + 4j)]
        if self._down:
            corner = complex(card.size.real - 5, 14 if is_holder else (card.size.imag - size.imag) / 2)
        else:
            corner = complex(card.size.real - size.real - 14, 5 - size.imag)
        card.shapes.append(Figure("figures", size, shapes, corner=corner))
        card.overhang = (size.real if self._down else size.imag) - 5

    def _stub(self, node: Node) -> Figure:
        """Its colour tells how the request ends, and its arrow bears any mark."""
        look = NODE_LOOKS["disabled" if node.disabled else node.look]
        is_end = look.fill != "paper"
        colour = text_colour(look) if is_end else "muted"
        words = lines(node.label, 12, colour, 130, bold=is_end)
        words += [line for remark in node.remarks for line in lines(remark, _SMALL, "muted", 130)]
        top = 6.0 + ceil(extent(words).imag or 15)
        listed = []
        for caption in node.captions:
            listed.append(self._listed(caption, complex(22, top), 130))
            top += listed[-1].size.imag
        width = max([extent(words).real, *(each.size.real for each in listed)])
        size = complex(ceil(width) + 37, top + 6)
        outline = Box(0, size, 13, Paint(look.fill, look.stroke, 1, look.line, "outline body"))  # not a message
        shapes: list[Shape] = [outline, *sign(node.look, 15 + 13.5j, colour, 0.9), *stacked(words, 26 + 6j), *listed]
        return Figure("stub" if node.stub else "state", size, shapes, node.place, node.keys, {"kind": node.look})

    def _listed(self, caption: Caption, corner: complex, width: float) -> Figure:
        words = self.track_lines(caption, width) if caption.is_track else self._caption_lines(caption, "caption", width)
        shapes: list[Shape] = [*stacked(words, 4 + 1j)]
        shapes += sign("again", -10 + 9j, words[0].colour, 0.8) if caption.stays and words else []
        shapes += sign("track", -9 + 9j, "off") if caption.is_track else []
        return Figure("caption", extent(words) + 8 + 2j, shapes, caption.place, caption.keys, caption.facts, corner)

    def track_lines(self, heading: Caption, width: float) -> list[Text]:
        return self._caption_lines(heading, "ink", width)

    def label(self, arrow: Arrow) -> Figure:
        """A line or more for each outcome that leads this way."""
        colour = "ink" if arrow.main else "caption"
        blocks = [self._caption_lines(caption, colour, self._label_width) for caption in arrow.captions]
        width, top = ceil(max(extent(words).real for words in blocks)) + 16, 2.0
        captions = []
        for caption, words in zip(arrow.captions, blocks, strict=True):
            size, texts = complex(width - 4, ceil(extent(words).imag) + 2), stacked(words, width / 2 - 2 + 1j, True)
            captions.append(Figure("caption", size, [*texts], caption.place, caption.keys, corner=complex(2, top)))
            top += size.imag
        size = complex(width, top + 2)
        return Figure("label", size, [Box(0, size, 9, Paint("label")), *captions])

    def _caption_lines(self, caption: Caption, colour: str, width: float) -> list[Text]:
        def tone(usual: str) -> str:
            return "off-text" if caption.disabled else usual

        mark: Look | None = self._overlay.look_of(caption.keys)
        text = say("%(outcome)s (disabled)", outcome=caption.text) if caption.disabled else caption.text
        condition, is_bare = caption.condition, caption.is_sole and caption.condition and not caption.disabled
        if is_bare:
            text, condition = condition, ""
        if mark:
            words = lines(joined(" ", (mark.sign, text)), 12, text_colour(mark), width, bold=True)
        elif is_bare:
            words = lines(text, 12, "primary", width, bold=True)
        else:
            words = lines(text, 12, tone(colour), width, bold=caption.is_track)
        words += lines(condition, _SMALL, tone("primary"), width, bold=True)
        words += lines(caption.timer, _SMALL, tone("amber-text"), width)
        words += [line for remark in caption.asides for line in lines(remark, _SMALL, tone("muted"), width)]
        return words + self._notes(caption.noted, "primary", width)

    def _notes(self, keys: tuple[str, ...], colour: str, width: float) -> list[Text]:
        notes = (note for each in self._overlay.notes_of(keys) for note in worded(each).split("\n", 5)[:5])
        return [line for note in notes for line in lines(note, _SMALL, colour, width)]
