"""A simulated request: where it stands, the moves that bring it there, and its running visits."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import inf
from typing import Any

from engine.definition.compiled import Outcome
from engine.definition.fields import FieldValue
from engine.run.history.events import Event
from engine.run.request import NOBODY, Data
from engine.run.situation import Situation
from engine.simulation.pace import Pace
from engine.simulation.roles import Cast
from engine.simulation.ways import Lots, Way


@dataclass(slots=True)
class StateCounts:
    """Times are working seconds."""

    visits: int = 0
    begun: int = 0  # votes on which work began
    waited: float = 0
    ended: int = 0  # visits
    stayed: float = 0
    late: int = 0
    stuck: int = 0
    queue: int = 0
    queue_halfway: int = 0
    begun_at_once: int = 0  # of those that were asked for in the second half


@dataclass(slots=True, eq=False)
class Standing:
    """Where steps are remembered, all requests that are alike share one."""

    situation: Situation
    levels: Sequence[str]  # those that run
    ways: dict[str, Lots[Way]] = field(default_factory=dict)  # by level
    roles: frozenset[str] = NOBODY  # those that it names
    remembered: dict[object, Any] = field(default_factory=dict)


@dataclass(slots=True, eq=False)
class Sheet:
    """A request's data, which is quicker to look up by than the data itself."""

    data: Data


@dataclass(slots=True, eq=False)
class Move:
    to: Standing
    entered: tuple[tuple[str, str], ...]  # each level, and its state
    events: list[Event]
    may_move_timers: bool = True  # of the visits that go on
    # Where steps are remembered.
    dated: tuple[Pace, ...] = ()  # the states of which the step asked whether their date has passed
    changes: dict[str, FieldValue | None] = field(default_factory=dict)
    sheets: dict[Sheet, Sheet] = field(default_factory=dict)  # what those make of each


@dataclass(slots=True, eq=False)
class Case:
    standing: Standing
    sheet: Sheet
    sample: int
    began: float
    began_working: float
    stays: dict[str, "Stay"]  # by level
    moves: list[Move]
    alarm: float = inf
    is_overdue: bool = False
    days_ahead: int = 0  # of its real dates, over those in its sheet
    cast: Cast = ()


@dataclass(slots=True, eq=False)
class Stay:
    """One running visit. `round` changes when the votes that were asked for are no longer needed."""

    case: Case
    level: str
    pace: Pace
    counts: StateCounts
    began: float
    began_working: float
    due: float = inf
    timers: dict[str | int, float] | None = None  # to come, by outcome or reminder
    way: Way | None = None
    round: int = 0
    pending: int = 0
    queued: int = 0
    voters: tuple[str, ...] = ()
    refused: frozenset[Outcome] = frozenset()
