"""Telling the answers that a person gave from the guesses that the preview's form also sends back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

from msgspec import DecodeError, Struct, json

from engine.formats.catalog import ImportChoices
from engine.formats.importing.choices import Question
from engine.operations.seen import fingerprint
from studio.importing.forms import field_name, shown_answer

_ABOUT_HEADINGS = ("header:", "columns:")


class _Carried(Struct):
    """What a preview tells the next one. Answers go by the names of their fields."""

    given: dict[str, str] = {}
    shown: dict[str, str] = {}
    headings: str = ""


def _headings(questions: Sequence[Question]) -> str:
    labels = [question.label for question in questions if question.topic == "columns"]
    return fingerprint(labels) if labels else ""


@dataclass(frozen=True)
class Answers:
    earlier: Mapping[str, str]
    new: Mapping[str, str]
    headings: str  # of the columns that the earlier answers were about

    @classmethod
    def posted(cls, form: Mapping[str, str]) -> Self:
        try:
            carried = json.decode(form.get("answers", "{}"), type=_Carried)
        except (DecodeError, RecursionError):
            carried = _Carried()
        earlier = {name: form.get(name, answer) for name, answer in carried.given.items()}
        new = {name: answer for name, answer in form.items() if ":" in name and answer != carried.shown.get(name)}
        return cls(earlier, new, carried.headings)

    @property
    def are_last_touches(self) -> bool:
        return bool(self.new) and all(name.startswith(("names:", "kinds:")) for name in self.new)

    def choices(self) -> ImportChoices:
        topics: dict[str, dict[str, str]] = {}
        for name, answer in {**self.earlier, **self.new}.items():
            topic, _, subject = name.partition(":")
            if answer:
                topics.setdefault(topic, {})[subject] = answer
        encoding, sheet, header = (topics.get(topic, {}).get("") for topic in ("encoding", "sheet", "header"))
        columns, kinds, names = (topics.get(topic, {}) for topic in ("columns", "kinds", "names"))
        return ImportChoices(encoding, sheet, header, columns, kinds, names)

    def still_meant(self, questions: Sequence[Question]) -> Self:
        """What was said of the rows and columns holds only while they have the same headings."""
        if _headings(questions) == self.headings:
            return self
        kept = {name: answer for name, answer in self.earlier.items() if not name.startswith(_ABOUT_HEADINGS)}
        return replace(self, earlier=kept)

    def carried(self, questions: Sequence[Question], proposed: bool) -> str:
        """Columns that are `proposed` for a table that cannot be read are accepted by sending them back."""
        shown = {field_name(question): shown_answer(question) for question in questions}
        accepted = {name: answer for name, answer in shown.items() if proposed and name.startswith("columns:")}
        return json.encode(_Carried({**self.earlier, **self.new, **accepted}, shown, _headings(questions))).decode()
