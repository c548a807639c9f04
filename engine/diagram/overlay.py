"""What a run, a check or a comparison adds to a diagram."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal, get_args

from engine.definition.spec.places import Place
from engine.messages import worded

# Where one arrow stands for several marked things, the later mark wins.
Mark = Literal[
    "covered", "uncovered", "visited", "added", "removed", "changed", "warning", "error", "current", "slowest"
]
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

    def notes_of(self, keys: Iterable[str]) -> list[str]:
        return [self.notes[key] for key in keys if key in self.notes]
