"""What a migration would do, or did."""

from collections import Counter
from dataclasses import dataclass, field

from engine.definition.spec.scenario import TrackStatus
from engine.messages import say
from engine.operations.seen import fingerprint
from engine.run.migration.fate import Fate, Moves, Stays


@dataclass
class MigrationReport:
    """It holds no titles or data, because a site admin need not be able to see the requests."""

    removed_states: list[str]  # that the new version lacks or disables
    choices: str  # a fingerprint of the versions, and of what was chosen
    fates: dict[int, Fate] = field(default_factory=dict)  # by id
    references: dict[int, str] = field(default_factory=dict)  # of the numbered ones
    changed_meanwhile: list[int] = field(default_factory=list)  # since the preview, so they were not moved

    @property
    def seen(self) -> str:
        """Give a preview's to the migration, which then does just what that said."""
        return fingerprint(self.choices, self.fates)

    @property
    def moved(self) -> dict[int, Moves]:
        return {id_: fate for id_, fate in self.fates.items() if isinstance(fate, Moves)}

    @property
    def staying(self) -> dict[int, Stays]:
        return {id_: fate for id_, fate in self.fates.items() if isinstance(fate, Stays)}

    @property
    def migrated(self) -> int:
        return len(self.moved)

    @property
    def left_behind(self) -> int:
        return len(self.staying)

    @property
    def moves_by_status(self) -> Counter[tuple[str, str, TrackStatus]]:
        """By old state, the state in which they come to rest, and their status there. Each track counts too."""
        return Counter(move for fate in self.moved.values() for move in fate.levels)

    @property
    def stopped_tracks(self) -> Counter[str]:
        return Counter(track for fate in self.moved.values() for track in fate.stopped)

    @property
    def started_tracks(self) -> Counter[str]:
        return Counter(track for fate in self.moved.values() for track in fate.started)

    @property
    def returns(self) -> Counter[tuple[str, str]]:
        return Counter(pair for fate in self.moved.values() for pair in fate.returns)

    @property
    def unmapped(self) -> Counter[str]:
        return Counter(fate.unmapped for fate in self.staying.values() if fate.unmapped)

    @property
    def without_way_back(self) -> Counter[str]:
        return Counter(fate.sender for fate in self.staying.values() if fate.sender)

    @property
    def reasons(self) -> dict[int, str]:
        return {id_: fate.reason for id_, fate in self.staying.items() if fate.reason}

    @property
    def why_staying(self) -> dict[int, str]:
        changed = dict.fromkeys(self.changed_meanwhile, say("It changed while the others were being moved."))
        return {id_: fate.why for id_, fate in self.staying.items()} | changed

    @property
    def with_votes(self) -> int:
        return sum(fate.had_votes for fate in self.fates.values())

    @property
    def voided_votes(self) -> int:
        return sum(fate.voided_votes for fate in self.moved.values())

    @property
    def idle_votes(self) -> int:
        return sum(fate.idle_votes for fate in self.moved.values())

    @property
    def timers_fired(self) -> int:
        return sum(fate.timer_fires for fate in self.moved.values())

    @property
    def to_confirm(self) -> list[int]:
        return [id_ for id_, fate in self.moved.items() if fate.needs_confirming]

    @property
    def stuck(self) -> list[int]:
        return [id_ for id_, fate in self.moved.items() if fate.is_stuck]
