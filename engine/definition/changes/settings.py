"""What differs between two sets of settings. It follows their declarations, so that it can miss none."""

import json
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from functools import partial
from typing import Any, NamedTuple

from engine.definition.changes.words import is_blank, item_words, plain_words, value_words
from engine.definition.compiled import Process
from engine.definition.editing.library_changes import is_reordered
from engine.definition.spec.declarations import Declared, declared
from engine.definition.spec.process import FieldBound, OptionSpec
from engine.definition.spec.settings import Settings
from engine.messages import joined, say

_NOT_SET = say("not set")
# From whether an item was removed or added, its number and its words, to the line that says so.
ItemLine = Callable[[bool, int, str], str]


class Difference(NamedTuple):
    """`was` or `now` is empty where nothing is set, and both are where the heading says all."""

    heading: str
    was: str = ""
    now: str = ""
    is_loss: bool = False

    def __str__(self) -> str:
        if not (self.was or self.now):
            return self.heading
        now, was = self.now or say("no longer set"), self.was or _NOT_SET
        return say("%(setting)s: %(now)s (was %(was)s)", setting=self.heading, now=now, was=was)

    @property
    def side_by_side(self) -> str:
        if not (self.was or self.now):
            return self.heading
        here, there = self.now or _NOT_SET, self.was or _NOT_SET
        return say("%(setting)s: %(here)s here, %(there)s there", setting=self.heading, here=here, there=there)


def content(value: Any) -> str:
    """Equal for two items that say the same."""
    return json.dumps(value.plain(), sort_keys=True) if isinstance(value, Settings) else repr(value)


def reordering(label: str, was: Sequence[Any], now: Sequence[Any]) -> Iterator[Difference]:
    if is_reordered(was, now):
        yield Difference(say("%(setting)s: in another order", setting=label))


def _is_same(was: Any, now: Any) -> bool:
    if was is not now and isinstance(was, tuple) and was and isinstance(was[0], Settings):
        return [*map(content, was)] == [*map(content, now or ())]
    return bool(was == now)


def _is_read_whole(setting: Declared, value: Settings) -> bool:
    return setting.holds is not None or isinstance(value, FieldBound)


def _holds_settings(value: Any) -> bool:
    return isinstance(value, Mapping) and any(isinstance(each, Settings) for each in value.values())


def _is_list_of_entries(value: Any) -> bool:
    """Options are read together, as where an outcome leads."""
    return isinstance(value, tuple) and any(isinstance(e, Settings) and not isinstance(e, OptionSpec) for e in value)


def _is_lost(was: Any, now: Any, default: Any = None) -> bool:
    """Whether something that was set is gone. A single value that another replaces is only changed."""
    if is_blank(was) or was in (default, now):
        return False
    if is_blank(now) or now == default:
        return True
    if isinstance(was, Settings) and isinstance(now, Settings):
        settings = declared(type(was)).items()
        return any(_is_lost(getattr(was, name), getattr(now, name), each.default) for name, each in settings)
    if isinstance(was, Mapping) and isinstance(now, Mapping):
        return any(_is_lost(each, now.get(key)) for key, each in was.items())
    if not isinstance(was, tuple) or not isinstance(now, tuple):
        return False
    if isinstance(was[0], Settings | Mapping):
        return len(now) < len(was) or any(all(_is_lost(old, new) for new in now) for old in was)
    return len(was) > 1 and not {*was} <= {*now}


def _entry_line(label: str, is_gone: bool, _number: int, words: str) -> str:
    line = say("Removed: %(entry)s", entry=words) if is_gone else say("Added: %(entry)s", entry=words)
    return joined(" › ", (label, line))


class Comparer:
    """Each side is worded by its own process."""

    def __init__(self, before: Process, after: Process) -> None:
        self.before, self.after = before, after

    def settings(self, old: Settings, new: Settings, without: Container[str] = ()) -> Iterator[Difference]:
        for name, setting in declared(type(new)).items():
            was, now = getattr(old, name), getattr(new, name)
            if name in without or was is now:
                continue
            if isinstance(was, Settings) and isinstance(now, Settings) and not _is_read_whole(setting, now):
                yield from self.settings(was, now)
            elif _holds_settings(was) or _holds_settings(now):
                yield from self._keyed(setting.label, was or {}, now or {})
            elif _is_list_of_entries(was) or _is_list_of_entries(now):
                yield from self.items(was or (), now or (), partial(_entry_line, setting.label))
            elif not _is_same(was, now):
                words = value_words(self.before, old, name), value_words(self.after, new, name)
                if words[0] == words[1]:
                    words = plain_words(was), plain_words(now)
                yield Difference(setting.label, *words, _is_lost(was, now, setting.default))

    def _keyed(self, label: str, was: Mapping[str, Settings], now: Mapping[str, Settings]) -> Iterator[Difference]:
        for key in {**now, **was}:
            title = joined(" › ", (label, getattr(now.get(key) or was[key], "label", "") or key))
            if key not in now:
                yield Difference(say("%(part)s: removed", part=title), is_loss=True)
            elif key not in was:
                yield Difference(say("%(part)s: added", part=title))
            else:
                for each in self.settings(was[key], now[key]):
                    yield each._replace(heading=joined(" › ", (title, each.heading)))
        yield from reordering(label, [*was], [*now])

    def items(self, was: Sequence[Settings], now: Sequence[Settings], line: ItemLine) -> Iterator[Difference]:
        """Matched by what they say, so that one that goes does not change those after it."""
        old, new = [*map(content, was)], [*map(content, now)]
        for verb, old_from, old_to, new_from, new_to in SequenceMatcher(None, old, new).get_opcodes():
            if verb == "equal":
                continue
            gone = {at: item_words(self.before, was[at]) for at in range(old_from, old_to)}
            come = {at: item_words(self.after, now[at]) for at in range(new_from, new_to)}
            alike = {*gone.values()} & {*come.values()}
            for items, said, is_gone in ((was, gone, True), (now, come, False)):
                for at, words in said.items():
                    yield Difference(
                        line(is_gone, at + 1, plain_words(items[at]) if words in alike else words), is_loss=is_gone
                    )
