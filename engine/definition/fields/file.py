import re
from collections.abc import Callable, Iterator

from engine.definition.fields.base import Field, read_text
from engine.messages import say

MAX_FILES = 100
KEY_PATTERN = "[0-9a-f]{16}"
REFERENCE = re.compile(rf"(.+) \[({KEY_PATTERN})\]")


def file_name(reference: str) -> str:
    return match[1] if (match := REFERENCE.fullmatch(reference)) else reference


class FileField(Field):
    """It holds references such as `quote.pdf [3f9c0a1b2d4e5f60]`, or in a dry run mere names."""

    type_name = "file"
    type_label = say("Files")
    noun = say("a file field")
    tests = ("empty",)
    holds = tuple
    json_schema = {"type": "array", "items": {"type": "string"}}
    holds_files = True
    can_be_any_text = True

    def parse(self, given: object) -> tuple[str, ...] | None:
        names = given if isinstance(given, list | tuple) else [given]
        if len(names) > MAX_FILES:
            raise ValueError(say("A field holds at most %(limit)s files.", limit=MAX_FILES))
        return tuple(filter(None, map(read_text, names))) or None

    def candidates(self, named: list[object]) -> tuple[str, ...]:
        return "example.pdf", "another.pdf"

    def as_text(self, value: tuple[str, ...]) -> str:
        return ", ".join(value)

    def as_json(self, value: tuple[str, ...]) -> list[str]:
        return list(value)

    def as_cell(self, value: tuple[str, ...]) -> str:
        return ", ".join(map(file_name, value))

    def headings(self, value: tuple[str, ...]) -> tuple[str]:
        return (str(len(value)),)

    def value_words(self, value: tuple[str, ...], display: Callable[[str], str]) -> str:
        return self.as_cell(value)

    def search_texts(self, value: tuple[str, ...]) -> Iterator[str]:
        return map(file_name, value)

    def search_terms(self, value: tuple[str, ...]) -> tuple[()]:
        return ()
