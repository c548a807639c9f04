"""What a store counts about some requests of one process. Moments are seconds since 1970."""

from collections.abc import Sequence
from typing import NamedTuple

from engine.definition.spec.scenario import Status


class Alike(NamedTuple):
    """Requests that went through the same states, and stand or ended in the same way."""

    path_digest: int
    path: tuple[str, ...]
    status: Status
    ending: str | None
    overdue: int
    started: Sequence[int]  # of each
    seconds_to_close: Sequence[int]  # of each, unless they are open
    entered: Sequence[int]  # when each got to the last state, if they are open


class Move(NamedTuple):
    """An intervention has no outcome. An ending, or an outcome that stays, has no next state."""

    state: str
    outcome: str | None
    option: str | None
    next_state: str | None


class Moves(NamedTuple):
    move: Move
    times: int
    late: int
    seconds: Sequence[int]  # of each stay that it ended, but for those of no time at all


class Facts(NamedTuple):
    requests: list[Alike]
    moves: list[Moves]
    now: int
