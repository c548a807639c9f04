"""TEMPORARY."""

from engine.run.history.why_closed import Ending as Ending
