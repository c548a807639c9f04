"""People as a reader is told of them."""

from collections.abc import Callable, Iterable
from typing import Literal

from engine.messages import list_of, say
from engine.run.seats.people import People

MAX_NAMES = 12


def name_of(people: People, name: str, reader: str = "") -> str:
    """Not for the subject of a sentence, whose verb may have to agree with "you"."""
    return say("you") if reader and name == reader else people.display(name)


def names(
    people: People,
    who: Iterable[str],
    most: int = MAX_NAMES,
    style: Literal["and", "or"] = "and",
    reader: str = "",
    words: Callable[[str], str] | None = None,
) -> str:
    """The reader comes first. `words` may say more of each than a name."""
    ordered = sorted(who, key=lambda name: (name != reader, people.display(name)))
    shown = (words(name) if words else name_of(people, name, reader) for name in ordered)
    return list_of(shown, style, most) or say("nobody")
