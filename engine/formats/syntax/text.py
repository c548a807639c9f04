"""The one place where a file's bytes become text."""

import codecs
import re
from collections.abc import Iterable
from itertools import islice
from typing import Any, NamedTuple

from engine.formats.errors import Problem
from engine.formats.importing.choices import Question, Unclear
from engine.messages import list_of, say, sentences

UNICODE = {"utf_8": "UTF-8", "utf_16": "UTF-16", "utf_16_le": "UTF-16 LE", "utf_16_be": "UTF-16 BE", "utf_32": "UTF-32"}
_GUESSABLE: dict[str, str] = UNICODE | {
    "cp949": say("Korean (CP949)"),
    "cp932": say("Japanese (Shift-JIS)"),
    "gb18030": say("Simplified Chinese (GBK)"),
    "big5hkscs": say("Traditional Chinese (Big5)"),
    "cp1252": say("Western (Windows-1252)"),
}
# These read almost any bytes as something, so guessing among them would spoil the guesses above.
ENCODINGS = _GUESSABLE | {
    "euc_jp": say("Japanese (EUC-JP)"),
    "cp1250": say("Central European (Windows-1250)"),
    "cp1251": say("Cyrillic (Windows-1251)"),
    "cp1254": say("Turkish (Windows-1254)"),
    "mac_roman": say("Western (Mac)"),
}
# What people call an encoding is mostly a part of the one that their programs write.
_WIDER = {
    "ascii": "utf_8",
    "utf_8_sig": "utf_8",
    "euc_kr": "cp949",
    "shift_jis": "cp932",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "big5": "big5hkscs",
    "cp950": "big5hkscs",
    "iso8859_1": "cp1252",
}
_ENOUGH_LETTERS = 8  # Fewer letters of Chinese or Korean can happen to be valid UTF-8.
_UNUSUAL_WORD = re.compile(r"[A-Za-z]{0,12}[^\x00-\x7f]{1,12}[A-Za-z]{0,12}")


class Text(NamedTuple):
    text: str
    encoding: str
    guessed: bool  # it was not chosen, and the bytes leave room for doubt

    @property
    def notes(self) -> list[str]:
        """A guess is told with some of the words that depend on it, so that a wrong one can be seen."""
        if not self.guessed:
            return []
        samples = (say("“%(name)s”", name=word[0]) for word in islice(_UNUSUAL_WORD.finditer(self.text), 3))
        name, words = ENCODINGS[self.encoding], list_of(dict.fromkeys(samples))
        guess = say("The encoding was guessed to be %(name)s, which gives %(words)s.", name=name, words=words)
        return [sentences(guess, say("If that looks wrong, choose another encoding."))]


def text_of(content: bytes, encoding: str | None = None, among: Iterable[str] = _GUESSABLE) -> Text:
    """With no `encoding`, it is guessed from `among`."""
    found: Any = {"encoding": encoding, "confidence": 1}
    if not encoding and not _is_surely_utf_8(content):
        import chardet  # It takes a tenth of a command's time to load.

        allowed = (*among, "ascii", "utf_8_sig")
        found = chardet.detect(
            content, max_bytes=len(content) + 1, include_encodings=allowed, no_match_encoding=None, compat_names=False
        )
    name = _known(found["encoding"] or "utf_8")
    try:
        text = content.decode(name).removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        line = content[: error.start].decode(name, "replace").count("\n") + 1
        problem = say("This is not %(encoding)s text.", encoding=ENCODINGS[name])
        message = sentences(problem, say("Save the file as UTF-8, or choose another encoding."))
        raise Unclear((encoding_question(name),), Problem(line, message)) from None
    unusual = _count_unusual(text)
    is_sure = found["confidence"] == 1 or not unusual or (name in UNICODE and unusual >= _ENOUGH_LETTERS)
    return Text(text, name, not is_sure)


def _is_surely_utf_8(content: bytes) -> bool:
    try:
        text = content.decode()
    except UnicodeDecodeError:
        return False
    return "\0" not in text and not 0 < _count_unusual(text) < _ENOUGH_LETTERS


def _count_unusual(text: str) -> int:
    return len(text) - len(text.encode("ascii", "ignore"))


def _known(name: str) -> str:
    try:
        name = codecs.lookup(name).name.replace("-", "_")
    except (LookupError, ValueError):
        name = ""
    if (name := _WIDER.get(name, name)) not in ENCODINGS:
        raise Unclear((encoding_question("utf_8"),), say("The encodings are %(names)s.", names=", ".join(ENCODINGS)))
    return name


def encoding_question(encoding: str) -> Question:
    return Question("encoding", "", say("Encoding"), _known(encoding), ENCODINGS)
