"""The places where a request can be, and the moves between them."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from engine.definition.spec.scenario import RefusalCode
from engine.run.history.events import Event
from engine.run.request import Request
from engine.scenarios.explore.searching.moves import Move
from engine.scenarios.explore.searching.recording import Write
from engine.scenarios.explore.sets import ALL, NONE
from engine.scenarios.explore.telling_apart.timing import Timetable
from engine.scenarios.explore.telling_apart.variables import Change
from engine.scenarios.explore.tracks.agenda import Agenda, Stage

# `passing` is between two of the clock's moves at one instant. `waking` is after a timer was parked, before the next.
Phase = Literal["resting", "passing", "waking"]
# A run that rests on a guess counts as so many steps longer, so that any sure one comes before it.
_GUESSING = 1000


@dataclass(slots=True, eq=False, repr=False)
class Node:
    """`request` stands for all that are here. It has nothing that a variable holds, and only the due timers."""

    request: Request
    phase: Phase
    timetable: Timetable | None  # None until the visit comes to rest
    position: tuple[int, int]  # along the arrows
    needed: int  # the variables that can still be read. `reached` says nothing of the others
    reached: int = NONE
    tried: int = NONE  # the part of `reached` from which every move is known
    out: list["Edge"] = field(default_factory=list)
    into: list["Edge"] = field(default_factory=list)
    agenda: Agenda = ()

    @property
    def starts(self) -> str:
        """The track that is to start next, if one is."""
        return self.agenda[0].level if self.agenda and self.agenda[0].stage == Stage.START else ""

    @property
    def status(self) -> str:
        """A request that is passing is not done yet."""
        return self.request.status if self.phase == "resting" else "open"


@dataclass(slots=True, eq=False, repr=False)
class Spot:
    """A track's place, as a node is the top level's. `request` looks at that track."""

    request: Request
    timetable: Timetable


@dataclass(slots=True, eq=False, repr=False)
class Edge:
    """Data in `before` may be edited in `editable`. If it is then in `guard`, the move goes this way, to `values`."""

    source: Node
    target: Node  # the source, if the move is refused
    move: Move
    before: int
    editable: int
    guard: int
    values: int
    voters: tuple[str, ...] = ()
    events: tuple[Event, ...] = ()
    writes: tuple[Write, ...] = ()  # the step's part of `values`, in order
    marks: tuple[str, ...] = ()  # what it covers
    moves_on: bool = False  # whether it ends the visit
    refusal: RefusalCode | None = None  # only a loop or conditions: other refusals make no edge
    circles_from: Node | None = None  # where the clock would begin to move it on for ever
    # Where an activity has a field worked out again: this edge and those for its other results, which nobody picks.
    alternatives: tuple["Edge", ...] = ()
    in_track: Spot | None = None

    @property
    def spot(self) -> Node | Spot:
        """Where the move is made."""
        return self.in_track or self.source

    @property
    def state(self) -> str:
        return self.spot.request.state

    @property
    def is_within_its_node(self) -> bool:
        """Whether it is a track's move that leaves the rest as it is."""
        return self.in_track is not None and self.target is self.source and not self.refusal

    @property
    def steps(self) -> int:
        """Of a scenario."""
        return _GUESSING if self.is_a_guess else len(self.voters) or int(self.source.phase == "resting")

    @property
    def is_for_all(self) -> bool:
        """Whether it takes any data, and leaves it as it is."""
        return self.before == self.guard == self.values == ALL and not self.editable

    @property
    def is_a_guess(self) -> bool:
        return self.move.verb == "recall"


class Hop(NamedTuple):
    """An edge, perhaps held to less data, to fewer editable variables, or made to change one."""

    edge: Edge
    before: int
    editable: int
    guard: int
    forced: Change | None = None

    @classmethod
    def freely(cls, edge: Edge) -> "Hop":
        return cls(edge, edge.before, edge.editable, edge.guard)


Region = dict[Node, int]
