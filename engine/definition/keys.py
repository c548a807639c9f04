"""Keys: how they are spelled, compared, and derived from labels."""

import re
import unicodedata
from collections.abc import Container, Iterable
from functools import cached_property
from typing import TypeVar

MAX_KEY_LENGTH = 100
PREVIOUS = "previous"
REFERENCE = "reference"  # a placeholder too, unless a field has that key
NEXT_IN_LINE = "next_in_line"  # unless the process has a state of that key
PLACEHOLDERS = ("title", "state", "outcome", "qualifier", "note", "actor", "requester", "url")
RESERVED_STATE_KEYS = frozenset({PREVIOUS})
# The studio gives these to no new state, which would take the word from the process's lines.
UNWISE_STATE_KEYS = RESERVED_STATE_KEYS | {NEXT_IN_LINE}
# A field's key also stands in texts, conditions and `require`, beside these words. More would refuse old files.
RESERVED_FIELD_KEYS = frozenset({*PLACEHOLDERS, "anyone", "manager", "stakeholders", "admins", "waiting"})

_ASCII_KEY = re.compile(r"\w+", re.ASCII)

_ACCENTS = re.compile("[\u0300-\u036f]")
# Unicode does not take these apart.
_AS_TYPED = str.maketrans(dict(zip("ıøłđðħ‘’“”–—", "iolddh''\"\"--", strict=True)) | {"æ": "ae", "œ": "oe", "þ": "th"})
V = TypeVar("V")


def fold(key: str) -> str:
    """The form in which keys and names are compared."""
    return key.lower() if key.isascii() else unicodedata.normalize("NFKC", key).casefold()


def fold_for_search(text: str) -> str:
    """Also without the accents that people leave out as they type. Kana's and Indic scripts' marks are letters."""
    if text.isascii():
        return text.lower()
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", fold(text)))
    return unicodedata.normalize("NFC", bare).translate(_AS_TYPED)


def _is_key_character(character: str) -> bool:
    # Marks are the vowels of Thai and Devanagari, which `\w` leaves out.
    return character == "_" or unicodedata.category(character)[0] in "LNM"


def is_key(text: str) -> bool:
    return bool(_ASCII_KEY.fullmatch(text)) or (bool(text) and all(map(_is_key_character, text)))


def is_person_name(text: str) -> bool:
    return is_key(re.sub(r"[.@+-]", "_", text))


def key_from_label(label: str, fallback: str = "ITEM") -> str:
    """`Make offer` gives `MAKE_OFFER`."""
    spaced = "".join(c if _is_key_character(c) else " " for c in unicodedata.normalize("NFKC", label).upper())
    return "_".join(spaced.split())[: MAX_KEY_LENGTH - 10] or fallback


def label_from_key(key: str) -> str:
    """`MAKE_OFFER` gives `Make offer`. Mixed case was chosen by someone, so it stays."""
    words = key.replace("_", " ").strip() or key
    return words.capitalize() if words.isupper() or words.islower() else words


def unused_key(wanted: str, taken: Iterable[str], reserved: Container[str] = ()) -> str:
    folded = set(map(fold, taken))
    key, number = wanted, 1
    while fold(key) in folded or fold(key) in reserved:
        number += 1
        key = f"{wanted}_{number}"
    return key


class KeyMap(dict[str, V]):
    """A dict that can also be asked for a key in another spelling. It must not change once asked."""

    @cached_property
    def _spellings(self) -> dict[str, str]:
        return {fold(key): key for key in self}

    def spelling(self, key: str) -> str | None:
        return key if key in self else self._spellings.get(fold(key))

    def respell(self, key: str) -> str:
        """The key as it is defined here, or as given if it is not."""
        return self.spelling(key) or key

    def find(self, key: str) -> V | None:
        return self[key] if key in self else self.get(self._spellings.get(fold(key), key))
