"""What the step tells a search about itself as it runs. Nobody records a real request.

The search takes one try to stand for every request that would have given the same answers. So wherever the step reads
or writes something in which requests at one place can differ, it says so here. Reading less lets a try stand for more.
"""

from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from typing import TYPE_CHECKING, Protocol

from engine.definition.compiled import Action, Activity, Option, Targets, Track
from engine.definition.conditions import Condition
from engine.definition.fields import FieldValue
from engine.definition.line import Line
from engine.definition.targets import Target
from engine.definition.time.due_dates import DueDate
from engine.run.request import Data

if TYPE_CHECKING:
    from engine.run.situation import Situation
    from engine.run.working_copy import Cause, WorkingCopy

# Stands in place of a field's key.
TITLE = "{title}"


class Recorder(Protocol):
    """A `data` is the request's, before or after a command's changes."""

    @property
    def typed(self) -> frozenset[str] | None:
        """The fields that a command types in, if its form is to be taken as given, with all that follows from it."""

    def follows(self, activity: Activity) -> bool:
        """Whether it changes anything that is ever read. If not, it is skipped, as it may read a great deal."""

    def holds(self, situation: "Situation", condition: Condition, data: Data) -> bool | None: ...

    def has_answer(self, situation: "Situation", condition: Condition, data: Data, answer: bool | None) -> bool:
        """Tells the other two answers not apart."""

    def answers(self, situation: "Situation", options: Sequence[Option], data: Data) -> Sequence[bool | None]:
        """To the options' conditions. Only those that are looked at count as read."""

    def pool(self, situation: "Situation", action: Action, changed: Data | None) -> Callable[[str | None], None] | None:
        """To be called with each person whom the pool is asked about, or with None if it is counted or listed."""

    def read_people(self, targets: Targets, data: Data, person: str | None = None) -> None:
        """Whom the targets name, or only whether they name this person."""

    def read_whether_blank(self, key: str, data: Data) -> None: ...

    def read_value(self, key: str) -> None: ...

    def due_by(self, rule: DueDate) -> datetime | None:
        """In place of the real moment, one that has passed or one that is far off. None while the date is blank."""

    def read_who_follows(self, situation: "Situation", line: Line, data: Data, passed: frozenset[str]) -> None:
        """Whether anyone is left in the line, and whether this data leaves its signatures standing."""

    def read_previous(self, state: str) -> None: ...

    def edited(self, work: "WorkingCopy") -> None:
        """A command's changes are put in, if it has any."""

    def wrote_value(self, work: "WorkingCopy", key: str, value: FieldValue | None) -> None: ...

    def worked_out(self, work: "WorkingCopy", key: str, data: Data) -> Data:
        """In place of the step's own, once an activity has written this field."""

    def wrote_people(self, work: "WorkingCopy", target: Target, ins: Iterable[str], outs: Iterable[str] | None) -> None:
        """With None, everyone else is out."""

    def wrote_previous(self, state: str, previous: str) -> None: ...

    def put_off(self, work: "WorkingCopy", track: Track, cause: "Cause") -> None:
        """In place of starting a track, which the search does in a try of its own."""

    def stopped(self, work: "WorkingCopy", track: str) -> None:
        """A track is about to stop. The request may have no more of it than its status."""

    def minds(self, work: "WorkingCopy") -> bool:
        """Whether the clock is to look at this level. If not, the search sees to it in another try."""

    def before_looking(self, work: "WorkingCopy") -> None:
        """The clock is about to consider a timed outcome. A recorder may stop the step here, by raising."""

    def before_moving(self, work: "WorkingCopy") -> None:
        """The clock is about to take one. It may stop the step here too."""

    def before_reminding(self, work: "WorkingCopy") -> None:
        """And here."""
