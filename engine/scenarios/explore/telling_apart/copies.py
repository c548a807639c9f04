"""What a `set_field` activity puts together, and from what."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from engine.definition.compiled import Activity, Process
from engine.definition.fields import Field, FieldValue
from engine.definition.fields.text import TextField
from engine.definition.keys import PLACEHOLDERS, fold
from engine.definition.spec.references import PLACEHOLDER
from engine.run.recorder import TITLE

# People type these too, so they are told apart as fields are.
THE_TITLE = TextField(key=TITLE, required=True)
NOTE = TextField(key="{note}")


class Copy(NamedTuple):
    """A placeholder stands between each two `literals`: a field, or else its name. A plain value has none."""

    field: Field
    literals: list[str]
    placeholders: list[Field | str]

    @property
    def sources(self) -> list[Field]:
        return [source for source in self.placeholders if isinstance(source, Field)]

    @property
    def is_whole(self) -> bool:
        """Whether it is one placeholder and nothing else."""
        return len(self.placeholders) == 1 and not "".join(self.literals).strip()

    def as_text(self, source: Field, value: FieldValue | None) -> str:
        """A number that is copied into a number leaves its unit behind."""
        if value is None:
            return ""
        is_itself = self.is_whole and source.is_ordered and source.holds is self.field.holds
        return source.as_text(value) if is_itself else str(source.value_words(value, str))

    def text(self, parts: Sequence[str]) -> str:
        return "".join(literal + part for literal, part in zip(self.literals, (*parts, ""), strict=True))

    def parts_of(self, text: str) -> Iterator[str]:
        """Whatever a placeholder can stand for where the whole comes out as this text, and perhaps more."""
        starts = {0}
        for before, after in zip(self.literals, self.literals[1:], strict=False):
            begins = {end for start in starts for end in _ends(text, start, before.strip())}
            starts = {n for n in range(len(text) + 1) if _ends(text, n, after.strip())}
            if after is self.literals[-1] and len(self.placeholders) == 1:
                starts = {n for n in starts if fold(text[n:].strip()) == fold(after.strip())}
            yield from (text[begin:end].strip() for begin in sorted(begins) for end in sorted(starts) if begin < end)


def _ends(text: str, start: int, literal: str) -> list[int]:
    rest = text[start:].lstrip()
    return [len(text) - len(rest) + len(literal)] if fold(rest).startswith(fold(literal)) else []


def copy_of(process: Process, activity: Activity, field: Field) -> Copy:
    pieces = PLACEHOLDER.split(activity.value or "")
    typed = {"title": THE_TITLE, "note": NOTE}
    placeholders = [
        typed.get(fold(name), fold(name)) if fold(name) in PLACEHOLDERS else process.fields.find(name) or fold(name)
        for name in pieces[1::2]
    ]
    return Copy(field, pieces[::2], placeholders)
