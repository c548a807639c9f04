"""Measuring and wrapping text without fonts, because the server may lack those that the reader has."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache

MAX_LINES = 5
_MAX_CHARACTERS = 400
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069\ufffe\uffff]")
# A Japanese line neither ends with an opening bracket, nor begins with a closing sign or a small kana.
_UNBROKEN = re.compile("[「『\uff08]?.[、。」』\uff09・ーっゃゅょッャュョァィゥェォ]{0,2}")
# Upper bounds in Helvetica and Arial, in ems.
_LATIN_WIDTHS = {
    character: width
    for characters, width in (
        ("ijl'|", 0.25),
        (" ftI.,:;!/\\[]", 0.29),
        ('r()-"›', 0.36),
        ("cksvxyzJ", 0.51),
        ("abdeghnopquL0123456789?$#_", 0.57),
        ("ABEFKPSTVXYZ&+<=>~", 0.68),
        ("CDGHNOQRUw", 0.77),
        ("mM%", 0.89),
        ("W@", 1.02),
    )
    for character in characters
}


def plain(text: str) -> str:
    """One line that XML can hold."""
    return " ".join(_UNPRINTABLE.sub(" ", text).split())


@lru_cache(maxsize=4096)
def _character_width(character: str) -> float:
    category = unicodedata.category(character)
    if category in ("Mn", "Me", "Cf"):
        return 0
    if unicodedata.east_asian_width(character) in "WF":
        return 1.3 if category == "So" else 1
    base = unicodedata.normalize("NFD", character)[0]
    return _LATIN_WIDTHS.get(base) or {"Ll": 0.66, "Lu": 0.82, "Lo": 0.8}.get(category, 0.95)


@lru_cache(maxsize=4096)
def ems(text: str) -> float:
    return sum(map(_character_width, text))


def _pieces(text: str, limit: float) -> Iterator[str]:
    """Words, each with its space before it. One that no line can hold comes letter by letter."""
    for word in text.split():
        if ems(word) <= limit:
            yield f" {word}"
        else:
            first, *rest = _UNBROKEN.findall(word)
            yield f" {first}"
            yield from rest


def _filled(pieces: list[str], limit: float) -> list[str]:
    lines, used = [""], 0.0
    for piece in pieces:
        width = ems(piece)
        if used and width and used + width > limit + ems(" "):
            lines.append("")
            used = 0
        lines[-1] += piece
        used += width
    return [line.strip() for line in lines]


def wrapped(text: str, limit: float) -> Sequence[str]:
    """Lines of `limit` ems at most, and of like length. What exceeds `MAX_LINES` becomes an ellipsis."""
    return _wrapped(text[:_MAX_CHARACTERS], limit)


@lru_cache(maxsize=4096)
def _wrapped(text: str, limit: float) -> list[str]:
    text = plain(text)
    width = ems(text)
    if width <= limit:
        return [text] if text else []
    pieces = list(_pieces(text, limit))
    lines = _filled(pieces, limit)
    if len(lines) > MAX_LINES:
        return [*lines[: MAX_LINES - 1], f"{lines[MAX_LINES - 1]}…"]
    even = _filled(pieces, min(limit, width / len(lines) + 2))
    return even if len(even) == len(lines) else lines
