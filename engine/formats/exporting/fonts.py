"""Whether the server's fonts can draw a text, since Graphviz draws boxes without complaint where they cannot."""

import subprocess
import sys
import unicodedata
from functools import cache

from engine.formats.errors import FileError
from engine.messages import list_of, say, sentences

_SECONDS = 30


def check_fonts(text: str) -> list[str]:
    """Refuses if letters would be boxes. For mere symbols it gives a note."""
    if sys.platform in ("darwin", "win32"):  # Their own fonts cover every script.
        return []
    if (drawn := _drawable()) is None:
        return [_advice(say("The server’s fonts could not be checked, so letters may be boxes."), "fontconfig")]
    missing = {character for character in text if not character.isascii() and ord(character) not in drawn}
    letters = [character for character in missing if unicodedata.category(character)[0] == "L"]
    if not drawn:
        raise FileError(_advice(say("This server has no fonts."), "fonts-dejavu-core"))
    if any(unicodedata.east_asian_width(letter) in "WFH" for letter in letters):
        raise FileError(_advice(say("This server has no font for Korean, Japanese or Chinese."), "fonts-noto-cjk"))
    if letters:
        raise FileError(_advice(say("This server has no font for some letters of this diagram."), "fonts-noto-core"))
    if any(unicodedata.category(character)[0] in "SP" for character in missing):
        return [_advice(say("Some symbols came out as boxes."), "fonts-dejavu-core", "fonts-symbola")]
    return []


def _advice(problem: str, *packages: str) -> str:
    names = list_of(packages)
    fix = say("Install %(names)s and restart Waypost, or export SVG, which uses the reader’s fonts.", names=names)
    return sentences(problem, fix)


@cache
def _drawable() -> frozenset[int] | None:
    """The characters of all the fonts that fontconfig knows, which is where Graphviz looks. None if it cannot say."""
    command = ["fc-list", "--format", "%{charset} "]
    try:
        listed = subprocess.run(command, capture_output=True, text=True, check=True, timeout=_SECONDS).stdout
    except (OSError, subprocess.SubprocessError):
        return None
    spans = (span.split("-") for span in set(listed.split()))  # such as 20-7e, or a0
    return frozenset(code for span in spans for code in range(int(span[0], 16), int(span[-1], 16) + 1))
