"""What differs between two libraries, and taking that back while keeping what has been done since."""

from collections.abc import Sequence
from typing import Any

from engine.definition.spec.library import CHILD_LEVEL, ITEM_TYPES, LEVELS, GrowingLibrary, Item, Level, Library


class ChangedSince(Exception):
    """Its text is the label of the item."""


def changed_items(before: Library, after: Library) -> list[tuple[Level, str, Item | None, Item | None]]:
    changes = []
    for level in LEVELS if before is not after else ():
        old, new = before.items_at(level), after.items_at(level)
        for key in {**old, **new}:
            was, now = old.get(key), new.get(key)
            if was is not now and not (was and now and vars(was) == vars(now)):
                changes.append((level, key, was, now))
    return changes


def plain_changes(before: Library, after: Library) -> list[Any]:
    """As JSON can hold them. Children come first, so that they can be put back before the parents that list them."""
    changes = sorted(changed_items(before, after), key=lambda change: -LEVELS.index(change[0]))
    return [[level, key, was and was.plain(), now and now.plain()] for level, key, was, now in changes]


def is_reordered(before: Sequence[str], after: Sequence[str]) -> bool:
    """Whether the keys that both have stand in another order."""
    common = {*before} & {*after}
    return [key for key in before if key in common] != [key for key in after if key in common]


def reverted(library: Library, changes: list[Any]) -> Library:
    """Raises ChangedSince where taking the changes back would take back a later one too."""
    growing = GrowingLibrary(library)
    for level, key, *plain in changes:
        was, now = (None if each is None else ITEM_TYPES[level].model_validate(each) for each in plain)
        current = growing.item(level, key) if growing.spelling(level, key) == key else None
        if was and now and current and (earlier := _earlier(was, now, current)):
            growing.put(level, key, _with_known_children(growing, level, earlier))
        elif was and not now and not growing.spelling(level, key):
            growing.put(level, key, _with_known_children(growing, level, was))
        elif not was and current and library.item(level, key).plain() == plain[1]:
            growing.remove(level, key)
        elif was or current:
            raise ChangedSince(library.label(level, key))
    return growing.frozen()


def _earlier(was: Item, now: Item, current: Item) -> Item | None:
    """The current item, less the change from `was` to `now`."""
    wording = {
        name: getattr(was, name) for name in ("label", "description") if getattr(was, name) != getattr(now, name)
    }
    if any(getattr(current, name) not in (text, getattr(now, name)) for name, text in wording.items()):
        return None
    if was.children == now.children:
        return current.model_copy(update=wording)
    if is_reordered(now.children, current.children):
        return None
    kept = (key for key in was.children if key in current.children or key not in now.children)
    added_since = (key for key in current.children if key not in was.children and key not in now.children)
    return current.model_copy(update=wording).with_children((*kept, *added_since))


def _with_known_children(library: GrowingLibrary, level: Level, item: Item) -> Item:
    return item.with_children(key for key in item.children if library.spelling(CHILD_LEVEL[level], key) == key)
