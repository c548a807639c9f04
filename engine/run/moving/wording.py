"""Putting words in for a text's placeholders."""

from collections.abc import Callable, Mapping

from engine.definition.compiled import Activity
from engine.definition.keys import fold
from engine.definition.spec.references import PLACEHOLDER
from engine.definition.spec.settings import MAX_TEXT_LENGTH
from engine.messages import Message, joined

MAX_FILLED_LENGTH = 10 * MAX_TEXT_LENGTH
USUAL_SUBJECT = "{title}"


def quoted_in(text: str) -> list[str]:
    """The folded names of its placeholders."""
    return list(map(fold, PLACEHOLDER.findall(text)))


def filled(text: str, words_for: Callable[[str], str | None]) -> str:
    """In one pass, so that a value is never read as a placeholder itself. Yes and No are worded for each reader."""
    room, parts = MAX_FILLED_LENGTH, PLACEHOLDER.split(text)
    for place in range(1, len(parts), 2):
        value = words_for(fold(parts[place]))
        parts[place] = f"{{{parts[place]}}}" if value is None else value if len(value) <= room else value[:room]
        room = max(0, room - len(parts[place]))
    return joined("", parts) if Message in map(type, parts) else "".join(parts)


def email_words(activity: Activity, quoted: Mapping[str, str]) -> tuple[str, str]:
    """The subject is one line, whatever was typed into the title, because it becomes a mail header."""
    subject = filled(activity.subject or USUAL_SUBJECT, quoted.get)
    line = " ".join(subject.split())
    return subject if subject == line else line, filled(activity.text, quoted.get)
