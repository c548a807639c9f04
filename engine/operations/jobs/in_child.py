"""What a job does in its child process. It imports nothing of the store, so that the child stays small."""

from collections.abc import Callable
from time import monotonic
from typing import Any

from engine.children import Parent
from engine.formats.errors import FileError
from engine.garbage_collection import collect_rarely
from engine.messages import readers_language
from engine.operations.errors import OperationError

TELL_EVERY_SECONDS = 0.1


def perform(
    parent: Parent, language: str, work: Callable[..., Any], arguments: tuple[Any, ...]
) -> tuple[Any, str | None]:
    """The result, or else the problem."""
    parent.give_way()
    collect_rarely()
    readers_language.set(language)
    next_at, is_wanted = 0.0, True

    def progress(done: int, total: int) -> bool:
        nonlocal next_at, is_wanted
        if is_wanted and monotonic() >= next_at:
            is_wanted, next_at = parent.tell((done, total)), monotonic() + TELL_EVERY_SECONDS
        return is_wanted

    try:
        return work(progress, *arguments), None
    except (FileError, OperationError) as error:
        return None, str(error)
