"""The running visit: all that begins afresh when a request enters a state."""

from collections.abc import Mapping
from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace


class Visit(Struct, frozen=True, gc=False):
    """A Struct, because every move makes one, and a frozen dataclass takes many times as long."""

    due: datetime | None = None
    deadlines: Mapping[str, datetime] = {}  # by timed outcome
    reminders: tuple[datetime | None, ...] = ()  # when each of the state's runs next
    parked: frozenset[str] = frozenset()  # timed outcomes that would loop
    votes: Mapping[str, str] = {}  # seat holder → outcome
    stand_ins: Mapping[str, str] = {}  # seat holder → who cast that vote for them
    handed: Mapping[str, str] = {}  # seat holder → who was handed the seat
    handed_as: Mapping[str, frozenset[str]] = {}  # seat holder → the targets that named them
    reminded_for: tuple[tuple[int, datetime], ...] = ()  # each `before_due` reminder that ran, and for which due date

    def with_vote(self, seat: str, voter: str, outcome: str) -> "Visit":
        stand_ins = self.stand_ins if voter == seat else {**self.stand_ins, seat: voter}
        return replace(self, votes={**self.votes, seat: outcome}, stand_ins=stand_ins)

    def with_only_votes(self, votes: Mapping[str, str]) -> "Visit":
        stand_ins = {seat: voter for seat, voter in self.stand_ins.items() if seat in votes}
        return replace(self, votes=votes, stand_ins=stand_ins)

    def with_reminder(self, number: int, moment: datetime | None) -> "Visit":
        return replace(self, reminders=(*self.reminders[:number], moment, *self.reminders[number + 1 :]))


EMPTY_VISIT = Visit()
