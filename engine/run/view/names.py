"""People as a reader is told of them."""

from collections.abc import Iterable
from typing import Literal

from engine.messages import list_of, say
from engine.run.seats.people import People

MAX_NAMES = 12


def name_of(people: People, name: str, reader: str = "") -> str:
    return say("you") if reader and name == reader else people.display(name)


def in_order(people: People, who: Iterable[str], reader: str = "") -> list[str]:
    return sorted(who, key=lambda name: (name != reader, people.display(name)))


def names(
    people: People, who: Iterable[str], most: int = MAX_NAMES, style: Literal["and", "or"] = "and", reader: str = ""
) -> str:
    shown = (name_of(people, name, reader) for name in in_order(people, who, reader))
    return list_of(shown, style, most) or say("nobody")
