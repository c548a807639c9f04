"""States and their ways out, as they are read from a picture or a table."""

from dataclasses import dataclass, field
from typing import Generic, NamedTuple, TypeVar

from engine.definition.spec.process import Ending
from engine.formats.importing.assembly import Plain

N = TypeVar("N")
REFUSALS: tuple[Ending, ...] = ("denied", "cancelled")


@dataclass(slots=True, unsafe_hash=True)
class Route:
    option: int | None  # which of the outcome's options it was drawn for, if we drew it
    state: str | None  # None where it stops at a gateway
    when: list[Plain] = field(default_factory=list, compare=False)
    otherwise: bool = field(default=False, compare=False)
    verdict: Ending | None = field(default=None, compare=False)


@dataclass(slots=True)
class Exit:
    label: str
    description: str = ""
    after: str | None = None
    optional: bool = False
    when: list[Plain] = field(default_factory=list)
    routes: list[Route] = field(default_factory=list)
    ends: Ending = "complete"  # if it has no routes
    require: list[str] = field(default_factory=list)


class ExitKey(NamedTuple):
    outcome: str
    by_event: bool  # An outcome that both the clock and people take is drawn twice.


@dataclass(slots=True)
class Step(Generic[N]):
    node: N  # what it was read from
    label: str
    start: bool = False
    by_person: bool = True
    by_requester: bool = False
    closes_as: Ending | None = None  # a guess
    doubtful: bool = False  # and one to ask about
    exits: dict[ExitKey, Exit] = field(default_factory=dict)
    edit: list[str] = field(default_factory=list)

    def routes(self, events: bool = True) -> list[Route]:
        return [route for key, way_out in self.exits.items() if events or not key.by_event for route in way_out.routes]
