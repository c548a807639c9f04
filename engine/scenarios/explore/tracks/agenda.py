"""What the step has yet to do at this instant, one level at a time and in its own order."""

from enum import IntEnum
from typing import NamedTuple

from engine.definition.paths import TOP
from engine.run.working_copy import Cause


class Stage(IntEnum):
    START = 0
    LOOK = 1  # at its timed outcomes
    REMIND = 2
    REST = 3  # which `previous` goes by


class Task(NamedTuple):
    stage: Stage
    level: str
    cause: Cause = Cause()  # of a start, if its activities copy any of it


# With none, the clock is to look at the top level.
Agenda = tuple[Task, ...]
LOOK_AT_THE_TOP = Task(Stage.LOOK, TOP)
