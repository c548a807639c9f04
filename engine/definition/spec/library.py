"""The library: states, outcomes and qualifiers, defined once and shared by every process."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Annotated, ClassVar, Literal, Self

from pydantic import AfterValidator

from engine.definition.keys import RESERVED_STATE_KEYS, KeyMap, fold, label_from_key
from engine.definition.paths import key_of
from engine.definition.spec.declarations import Setting, Topic
from engine.definition.spec.settings import DESCRIPTION, Key, Keyed, Listed, Name, SettingError, Settings, Text
from engine.messages import say

Level = Literal["state", "outcome", "qualifier"]
LEVELS: tuple[Level, ...] = ("state", "outcome", "qualifier")
LEVEL_WORDS = {"state": say("state"), "outcome": say("outcome"), "qualifier": say("qualifier")}
CHILD_LEVEL: dict[Level, Level] = {"state": "outcome", "outcome": "qualifier"}
# What an item may list in a file. Wherever an outcome is used, it gets each of its qualifiers.
MAX_CHILDREN: dict[Level, int] = {"state": 1_000, "outcome": 200}


class Item(Settings):
    CHILDREN: ClassVar[str] = ""  # the setting that lists them
    label: Name = ""
    description: Annotated[Text, DESCRIPTION] = ""

    def description_under(self, own: str | None) -> str:
        """What is shown where a context says `own`."""
        return self.description if own is None else own

    @property
    def children(self) -> tuple[str, ...]:
        return tuple(vars(self).get(self.CHILDREN, ()))

    def with_children(self, keys: Iterable[str]) -> Self:
        return self.model_copy(update={self.CHILDREN: tuple(keys)}) if self.CHILDREN else self


class StateItem(Item):
    CHILDREN = "outcomes"
    outcomes: Annotated[Listed[Key], Setting(say("Outcomes"), Topic.OUTLINE)] = ()


class OutcomeItem(Item):
    CHILDREN = "qualifiers"
    qualifiers: Annotated[Listed[Key], Setting(say("Qualifiers"), Topic.QUALIFIERS)] = ()


ITEM_TYPES: dict[Level, type[Item]] = {"state": StateItem, "outcome": OutcomeItem, "qualifier": Item}


def refusing_reserved(reserved: frozenset[str]) -> AfterValidator:
    def check(entries: Mapping[str, object]) -> Mapping[str, object]:
        for key in (key for key in entries if fold(key) in reserved):
            raise SettingError(key, say("%(key)s has a meaning of its own here. Choose another key.", key=key))
        return entries

    return AfterValidator(check)


NO_RESERVED_STATES = refusing_reserved(RESERVED_STATE_KEYS)


class Library(Settings):
    states: Annotated[Keyed[StateItem], NO_RESERVED_STATES, Setting(say("States"), Topic.OUTLINE)] = {}
    outcomes: Annotated[Keyed[OutcomeItem], Setting(say("Outcomes"), Topic.OUTLINE)] = {}
    qualifiers: Annotated[Keyed[Item], Setting(say("Qualifiers"), Topic.QUALIFIERS)] = {}

    def items_at(self, level: Level) -> KeyMap[Item]:
        items = getattr(self, f"{level}s")
        return items if isinstance(items, KeyMap) else KeyMap(items)

    def item(self, level: Level, key: str) -> Item:
        """The item of a key or a path, or a blank one if the library lacks it."""
        return self.items_at(level).find(key_of(key)) or ITEM_TYPES[level]()

    def label(self, level: Level, key: str) -> str:
        item = self.items_at(level).find(key_of(key))
        return (item and item.label) or label_from_key(key_of(key))


class GrowingLibrary:
    """A library being changed. `frozen` gives the original itself when nothing was."""

    def __init__(self, library: Library) -> None:
        self._original = library
        self._items = {level: dict(library.items_at(level)) for level in LEVELS}
        self._changed = False

    @cached_property
    def _spellings(self) -> dict[Level, dict[str, str]]:
        return {level: {fold(key): key for key in items} for level, items in self._items.items()}

    def spelling(self, level: Level, key: str) -> str | None:
        return key if key in self._items[level] else self._spellings[level].get(fold(key))

    def item(self, level: Level, key: str) -> Item:
        return self._items[level][key]

    def label(self, level: Level, key: str) -> str:
        return self.item(level, key).label or label_from_key(key)

    def put(self, level: Level, key: str, item: Item) -> None:
        self._items[level][key] = item
        self._spellings[level][fold(key)] = key
        self._changed = True

    def remove(self, level: Level, key: str) -> None:
        """Take an item out, and out of every parent's list."""
        self._spellings[level].pop(fold(key))
        del self._items[level][key]
        self._changed = True
        for parent_level in (parent for parent, child in CHILD_LEVEL.items() if child == level):
            for parent, item in self._items[parent_level].items():
                if key in item.children:
                    self._items[parent_level][parent] = item.with_children(k for k in item.children if k != key)

    def ensure(self, level: Level, key: str, like: Item | None = None) -> str:
        """Add the item unless it is there, and give its key as the library spells it."""
        known = self.spelling(level, key)
        if known is None:
            self.put(level, key, like.with_children(()) if like else ITEM_TYPES[level]())
        return known or key

    def link(self, level: Level, parent: str, child: str) -> None:
        item = self._items[level][parent]
        if child not in item.children:
            self.put(level, parent, item.with_children((*item.children, child)))

    def frozen(self) -> Library:
        if not self._changed:
            return self._original
        return self._original.model_copy(update={f"{level}s": KeyMap(items) for level, items in self._items.items()})
