"""A document is what a file holds: a library and processes."""

from collections.abc import Iterable, Iterator
from typing import Annotated, Any

from pydantic import BeforeValidator

from engine.definition.keys import KeyMap
from engine.definition.spec.declarations import Setting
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
        """These processes, with the library items that they use."""
        return excerpt(self.library, {key: self.processes[key] for key in keys})


def outcome_contexts(process: ProcessSpec) -> Iterator[tuple[str | None, str, OutcomeSpec]]:
    """Every outcome's state (None under `everywhere`), key and settings."""
    for state_key, state in process.states.items():
        for key, outcome in state.outcomes.items():
            yield state_key, key, outcome
    for key, outcome in process.everywhere.items():
        yield None, key, outcome


def excerpt(library: Library, processes: dict[str, ProcessSpec]) -> Document:
    """A document of these processes and no more of the library than they use, in order of first use."""
    configured: dict[str, set[str]] = {}
    used: dict[str, dict[str, Any]] = {level: {} for level in LEVELS}
    for process in processes.values():
        for key, state in process.states.items():
            configured.setdefault(key, set()).update(state.outcomes)
        for _, key, outcome in outcome_contexts(process):
            used["outcome"][key] = item = library.item("outcome", key)
            for qualifier in (*item.children, *outcome.qualifiers):
                used["qualifier"][qualifier] = library.item("qualifier", qualifier)
    for key, outcomes in configured.items():
        item = library.item("state", key)
        used["state"][key] = item.with_children(child for child in item.children if child in outcomes)
    trimmed = Library().model_copy(update={f"{level}s": KeyMap(items) for level, items in used.items()})
    return Document(format=FORMAT).model_copy(update={"library": trimmed, "processes": KeyMap(processes)})
