"""What a run, a check or a comparison adds to a diagram."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import get_args

from engine.definition.spec.places import Place
from engine.diagram.looks import MARK_LOOKS, Look
from engine.diagram.looks import Mark as Mark
from engine.messages import worded

MARKS: tuple[Mark, ...] = get_args(Mark)
# The key of the note on the whole picture, which says what its figures count.
SUBJECT = "subject:"


def transition_key(outcome: Place, path: str) -> str:
    return f"{outcome}>{path}"


@dataclass(frozen=True, slots=True)
class Overlay:
    """A key is the place of a state or an outcome, or a `transition_key`."""

    marks: Mapping[str, Mark] = field(default_factory=dict)
    notes: Mapping[str, str] = field(default_factory=dict)

    @property
    def subject(self) -> str:
        return worded(self.notes.get(SUBJECT, ""))[:200]

    def mark_of(self, keys: Iterable[str]) -> Mark | None:
        return max((self.marks[key] for key in keys if key in self.marks), key=MARKS.index, default=None)

    def look_of(self, keys: Iterable[str]) -> Look | None:
        mark = self.marks and self.mark_of(keys)
        return MARK_LOOKS[mark] if mark else None

    def notes_of(self, keys: Iterable[str]) -> list[str]:
        return [self.notes[key] for key in keys if key in self.notes]
