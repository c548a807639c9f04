"""A document is what a file holds: a library and processes."""

from collections.abc import Iterable, Iterator
from typing import Annotated, Any

from pydantic import BeforeValidator

from engine.definition.keys import KeyMap
from engine.definition.paths import key_of, path_in
from engine.definition.spec.declarations import Setting
from engine.definition.spec.levels import all_states, levels, pieces_used
from engine.definition.spec.library import LEVELS, Library
from engine.definition.spec.process import OutcomeSpec, ProcessSpec
from engine.definition.spec.settings import Keyed, Settings
from engine.messages import say

FORMAT = 1


def _check_format(number: Any) -> int:
    if str(number) != str(FORMAT):
        named = {"ours": FORMAT, "theirs": str(number)[:20]}
        raise ValueError(say("This version of Waypost reads format %(ours)s, and the file says %(theirs)s.", **named))
    return FORMAT


class Document(Settings):
    format: Annotated[int, BeforeValidator(_check_format)]
    library: Annotated[Library, Setting(say("Library"))] = Library()
    processes: Annotated[Keyed[ProcessSpec], Setting(say("Processes"))] = {}

    def only(self, keys: Iterable[str]) -> "Document":
        """These processes and then their pieces, with the library items that they use."""
        chosen = {key: self.processes[key] for key in keys}
        pieces = {key: each for spec in chosen.values() for key, each in pieces_used(spec, self.processes).items()}
        return excerpt(self.library, chosen | pieces)


def outcome_contexts(process: ProcessSpec) -> Iterator[tuple[str | None, str, OutcomeSpec]]:
    """Every outcome's state by path, key and settings. Under `everywhere`: None, its own path and settings."""
    for state_key, state in all_states(process):
        for key, outcome in state.outcomes.items():
            yield state_key, key, outcome
    for path, level in levels(process):
        for key, outcome in level.everywhere.items():
            yield None, path_in(path, key), outcome


def excerpt(library: Library, processes: dict[str, ProcessSpec]) -> Document:
    """A document of these processes and no more of the library than they use, in order of first use."""
    configured: dict[str, set[str]] = {}
    used: dict[str, dict[str, Any]] = {level: {} for level in LEVELS}
    for process in processes.values():
        for path, state in all_states(process):
            configured.setdefault(key_of(path), set()).update(state.outcomes)
        for _, key, outcome in outcome_contexts(process):
            inherited: tuple[str, ...] = ()
            if key not in used["outcome"]:
                used["outcome"][key_of(key)] = item = library.item("outcome", key)
                inherited = item.children
            for qualifier in (*inherited, *outcome.qualifiers):
                used["qualifier"][qualifier] = library.item("qualifier", qualifier)
    for key, outcomes in configured.items():
        item = library.item("state", key)
        used["state"][key] = item.with_children(child for child in item.children if child in outcomes)
    trimmed = Library().model_copy(update={f"{level}s": KeyMap(items) for level, items in used.items()})
    return Document(format=FORMAT).model_copy(update={"library": trimmed, "processes": KeyMap(processes)})
