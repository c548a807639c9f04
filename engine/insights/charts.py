"""Figures as charts that stand alone: a picture for a slide, or its numbers for a spreadsheet."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from markupsafe import Markup

from engine.diagram.looks import font
from engine.messages import worded

# Each is dark enough against white.
COLOURS = {"open": "#2f5fd0", "complete": "#1e7b4f", "denied": "#b3261e", "cancelled": "#6b7280", "pale": "#7c8fbf"}
_WIDTH, _LABELS, _BARS, _TOP, _ROW = 960, 280, 520, 96, 26
_LONGEST_LABEL = 38  # in narrow characters


class Bar(NamedTuple):
    label: str
    parts: Sequence[float]  # one after another, as the legend has them
    words: str  # at its end


class Chart(NamedTuple):
    title: str
    subject: str  # what was counted
    legend: Sequence[tuple[str, str]]  # keys of `COLOURS`, with their labels
    bars: Sequence[Bar]


def svg_of(chart: Chart) -> str:
    height = _TOP + _ROW * len(chart.bars) + 20
    return Markup(  # not a message
        '<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" role="img" '
        'font-family="{5}" font-size="13" fill="#1f2430"><title>{2}</title>\n'
        '<rect width="100%" height="100%" fill="#fff"/>\n'
        '<text x="20" y="32" font-size="18" font-weight="bold">{2}</text>'
        '\n<text x="20" y="54" fill="#555c6b">{3}</text>\n{4}\n</svg>\n'
    ).format(_WIDTH, height, _plain(chart.title), _plain(chart.subject), Markup("\n").join(_shapes(chart)), font())


def _shapes(chart: Chart) -> Iterator[Markup]:
    for number, (tone, label) in enumerate(chart.legend):
        yield _box(_LABELS + 150 * number, 70, 12, 12, tone) + _text(_LABELS + 150 * number + 18, 81, label)
    scale = _BARS / (max((sum(abs(part) for part in bar.parts) for bar in chart.bars), default=0) or 1)
    for number, bar in enumerate(chart.bars):
        left, top = float(_LABELS), _TOP + _ROW * number
        yield _text(_LABELS - 10, top + 14, _shortened(_plain(bar.label)), "end")
        for (tone, _), part in zip(chart.legend, bar.parts, strict=True):
            if part > 0:
                yield _box(left, top, part * scale, 18, tone)
                left += part * scale
        yield _text(left + 6, top + 14, bar.words)


def _box(left: float, top: int, width: float, height: int, tone: str) -> Markup:
    box = Markup('<rect x="{:.1f}" y="{}" width="{:.1f}" height="{}" fill="{}" stroke="#fff"/>')  # not a message
    return box.format(left, top, width, height, COLOURS[tone])


def _text(left: float, top: int, words: str, anchor: str = "start") -> Markup:
    text = Markup('<text x="{:.1f}" y="{}" text-anchor="{}">{}</text>')  # not a message
    return text.format(left, top, anchor, _plain(words))


def _plain(text: str) -> str:
    """Without what XML cannot hold."""
    return "".join(sign if sign.isprintable() else " " for sign in worded(text))


def _shortened(label: str) -> str:
    most = _LONGEST_LABEL if label.isascii() else _LONGEST_LABEL // 2
    return label if len(label) <= most else f"{label[: most - 1]}…"
