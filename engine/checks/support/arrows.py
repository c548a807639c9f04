"""Following arrows, whatever their conditions."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from engine.definition.compiled import Outcome

T = TypeVar("T")


def next_states(*outcomes: Outcome) -> list[str]:
    """The enabled states that their options name."""
    return [o.state for outcome in outcomes for o in outcome.options if o.state and o.leads_to == "enabled"]


def reachable(starts: Iterable[T], following: Callable[[T], Iterable[T]]) -> dict[T, None]:
    """With the starts themselves, in the order found."""
    found = dict.fromkeys(starts)
    todo = list(found)
    while todo:
        new = dict.fromkeys(each for each in following(todo.pop()) if each not in found)
        found |= new
        todo += new
    return found
