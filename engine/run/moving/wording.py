"""Putting words in for a text's placeholders."""

import re
from collections.abc import Callable, Mapping

from engine.definition.compiled import Activity
from engine.definition.keys import fold
from engine.definition.spec.references import PLACEHOLDER
from engine.definition.spec.settings import MAX_TEXT_LENGTH

MAX_FILLED_LENGTH = 10 * MAX_TEXT_LENGTH
USUAL_SUBJECT = "{title}"


def quoted_in(text: str) -> list[str]:
    """The folded names of its placeholders."""
    return list(map(fold, PLACEHOLDER.findall(text)))


def filled(text: str, words_for: Callable[[str], str | None]) -> str:
    """In one pass, so that a value is never read as a placeholder itself."""
    room = MAX_FILLED_LENGTH

    def value_for(match: re.Match[str]) -> str:
        nonlocal room
        value = words_for(fold(match[1]))
        value = match[0] if value is None else value[:room]
        room = max(0, room - len(value))
        return value

    return PLACEHOLDER.sub(value_for, text)


def email_words(activity: Activity, quoted: Mapping[str, str]) -> tuple[str, str]:
    """The subject is one line, whatever was typed into the title, because it becomes a mail header."""
    return " ".join(filled(activity.subject or USUAL_SUBJECT, quoted.get).split()), filled(activity.text, quoted.get)
