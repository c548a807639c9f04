"""TEMPORARY."""

from engine.run.request import with_values
from engine.run.working_copy import Cause, WorkingCopy

Turn = WorkingCopy
__all__ = ["Cause", "Turn", "with_values"]
