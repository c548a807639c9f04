"""Whether the server's fonts can draw a text, since Graphviz draws boxes without complaint where they cannot."""

import re
import unicodedata
import zlib
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

import graphviz

from engine.diagram.layout import layouts
from engine.diagram.looks import FONT
from engine.formats.errors import FileError, Problem

_ELSE = "and restart Waypost, or export SVG, which uses the reader’s fonts."
_STREAM = re.compile(rb"stream\r?\n(.*?)endstream", re.DOTALL)
_MAPPED_CHARACTER = re.compile(rb"<[0-9a-f]+> <([0-9a-f]{4})>")
_PROBE = "z"  # no hexadecimal digit


def check_fonts(text: str) -> list[str]:
    """Refuses if letters would be boxes. For mere symbols it gives a note."""
    unusual = sorted({character for character in text if not character.isascii()})
    letters = [character for character in unusual if unicodedata.category(character)[0] == "L"]
    east_asian = [letter for letter in letters if unicodedata.east_asian_width(letter) in "WFH"]
    symbols = "".join(character for character in unusual if unicodedata.category(character)[0] in "SP")
    if _are_drawn("".join(letters) + symbols):
        return []
    for wanted, what, package in (
        ("", "no fonts", "fonts-dejavu-core"),
        ("".join(east_asian), "no font for Korean, Japanese or Chinese", "fonts-noto-cjk"),
        ("".join(letters), "no font for some letters of this diagram", "fonts-noto-core"),
    ):
        if not _are_drawn(wanted):
            raise FileError(Problem(None, f"This server has {what}. Install the package {package} {_ELSE}"))
    return [f"Some symbols came out as boxes. Install the packages fonts-dejavu-core and fonts-symbola {_ELSE}"]


@lru_cache(maxsize=256)
def _are_drawn(characters: str) -> bool:
    """A box shows its character's number, and a PDF lists the characters that it shows: so look for digits in one."""
    graph = graphviz.Digraph()
    rows = (" ".join(characters[first : first + 50]) for first in range(0, len(characters), 50))
    graph.node("probe", "\\n".join((_PROBE, *rows)), fontname=FONT)
    shown = {chr(int(code, 16)) for code in _mapped_characters(layouts.render(graph.source, "pdf"))}
    return _PROBE in shown and shown.isdisjoint("0123456789ABCDEF")


def _mapped_characters(pdf: bytes) -> Iterator[bytes]:
    for stream in _STREAM.findall(pdf):
        with suppress(zlib.error):
            _, _, mapping = zlib.decompressobj().decompress(stream).partition(b"beginbfchar")
            yield from _MAPPED_CHARACTER.findall(mapping)
