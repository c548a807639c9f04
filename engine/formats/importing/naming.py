"""From the names in a table or a BPMN file to keys, labels, targets and kinds."""

import re
import unicodedata
from collections.abc import Container, Mapping
from pathlib import PurePath

from engine.definition.keys import MAX_KEY_LENGTH, fold, is_key, key_from_label, label_from_key
from engine.definition.spec.settings import MAX_LABEL_LENGTH
from engine.messages import sentence_case, worded

_SPACING = re.compile(r"[\s_\u200b]+|(?<=[^\W\d])-(?=[^\W\d])")
_SPACE_OUTSIDE_NUMBERS = re.compile(r"(?<!\d) | (?!\d)")
_LONGEST_ACRONYM = 3


def identity(name: str) -> str:
    """The same for names that differ only in case, spacing or a final full stop."""
    return _SPACE_OUTSIDE_NUMBERS.sub("", _SPACING.sub(" ", fold(name).rstrip(".。"))) or name


def key_of(name: str, fallback: str = "ITEM") -> str:
    return name if is_key(name) and name.isupper() and len(name) <= MAX_KEY_LENGTH else key_from_label(name, fallback)


def label_of(name: str) -> str:
    """`MAKE_OFFER` is written as a key, and reads `Make offer`. `CFO` and `Make Offer` stay as they are."""
    if is_key(name) and name.isupper() and len(name) > _LONGEST_ACRONYM:
        return label_from_key(name)
    return " ".join(unicodedata.normalize("NFC", name).split())


def clipped(name: str) -> str:
    """A name that we make up stays a message: its English gives the key, whoever imports, and its wording the label."""
    return name if max(len(name), len(worded(name))) <= MAX_LABEL_LENGTH else name[:MAX_LABEL_LENGTH]


def name_from_file(filename: str) -> str:
    stem = PurePath(filename).stem.removesuffix(".bpmn20")[:MAX_LABEL_LENGTH]
    return stem if stem.isupper() else sentence_case(" ".join(re.split(r"[\s_-]+", stem)).strip()) or stem


class Names:
    """The names at one level, each with a key of its own."""

    def __init__(self, fallback: str, reserved: Container[str] = ()) -> None:
        self.labels: dict[str, str] = {}  # by key
        self.respelled: dict[str, str] = {}  # spellings, and the first one that they were taken for
        self._fallback = fallback
        self._reserved = reserved
        self._first: dict[str, tuple[str, str]] = {}  # the key and first spelling of each identity
        self._keys: dict[str, str] = {}  # by exact spelling, which spares working out an identity for each row
        self._uses: dict[str, int] = {}

    def find(self, name: str) -> str | None:
        return self._keys.get(name) or self._first.get(identity(name), (None,))[0]

    def key(self, name: str) -> str:
        if name not in self._keys:
            same = identity(name)
            if same not in self._first:
                self._first[same] = self.new_key(name), name
            self._keys[name], first = self._first[same]
            if _SPACING.split(fold(first)) != _SPACING.split(fold(name)):
                self.respelled[name] = first
        return self._keys[name]

    def new_key(self, name: str) -> str:
        """For another thing, even if the name is known."""
        wanted = key = key_of(name, self._fallback)
        while fold(key) in self._uses or fold(key) in self._reserved:
            self._uses[fold(wanted)] = number = self._uses.get(fold(wanted), 1) + 1
            key = f"{wanted[: MAX_KEY_LENGTH - 10]}_{number}"
        self.keep(key, label_of(worded(name)))
        return key

    def keep(self, key: str, label: str) -> None:
        """Set a key aside for something that has it already."""
        self._uses.setdefault(fold(key), 1)
        self.labels[key] = label

    def adopt(self, labels: Mapping[str, str]) -> None:
        """Things that exist already. Where a name could be one's key or another's label, it is the key."""
        for key, name in (*zip(labels, labels, strict=True), *labels.items()):
            self.keep(key, name)
            self._keys[key] = key
            self._first.setdefault(identity(name), (key, name))

    def settings(self, key: str) -> dict[str, str]:
        return {} if self.labels[key] == label_from_key(key) else {"label": self.labels[key]}
