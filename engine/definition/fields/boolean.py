from collections.abc import Callable, Iterator
from contextlib import suppress

from engine.definition.fields.base import Field
from engine.messages import say

_ANSWERS = {"true": True, "yes": True, "y": True, "on": True, "false": False, "no": False, "n": False, "off": False}
_WORDS: dict[str, str] = {"true": say("Yes"), "false": say("No")}


def read_boolean(given: object) -> bool:
    answer = _ANSWERS.get(str(given).strip().lower())
    if answer is None:
        raise ValueError(say("“%(text)s” is neither true nor false.", text=str(given)[:40]))
    return answer


class BooleanField(Field):
    type_name = "boolean"
    type_label = say("Yes or no")
    noun = say("a boolean field")
    holds = bool
    json_schema = {"type": "boolean"}

    def parse(self, given: object) -> bool:
        return read_boolean(given)

    def candidates(self, named: list[bool]) -> tuple[bool, ...]:
        return True, False

    def as_text(self, value: bool) -> str:
        return _WORDS["true" if value else "false"]

    def as_json(self, value: bool) -> bool:
        return value

    def heading_words(self, heading: str, display: Callable[[str], str]) -> str:
        return next((words for words in _WORDS.values() if words == heading), heading)

    def search_texts(self, value: bool) -> tuple[()]:
        return ()

    def search_values(self, text: str, language: str) -> Iterator[bool]:
        with suppress(ValueError):
            yield read_boolean(text)

    def given_words(self, text: str) -> str:
        return _WORDS.get(text.lower(), text)
