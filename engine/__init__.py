"""Waypost's engine as a library: read a process, and run requests through it in memory. See docs/python.md."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from engine.definition.compile import compile_document as compile_document
    from engine.definition.spec.scenario import Step as Step
    from engine.formats.errors import FileError as FileError
    from engine.formats.process_file import read_document as read_document
    from engine.formats.process_file import read_file as read_file
    from engine.formats.process_file import write_document as write_document
    from engine.run.commands import AddStakeholders as AddStakeholders
    from engine.run.commands import Decide as Decide
    from engine.run.commands import Edit as Edit
    from engine.run.commands import HandOver as HandOver
    from engine.run.commands import Move as Move
    from engine.run.commands import RemoveStakeholders as RemoveStakeholders
    from engine.run.commands import Start as Start
    from engine.run.commands import Wait as Wait
    from engine.run.history.visits import visits as visits
    from engine.run.moving.routing import offered as offered
    from engine.run.seats.people import Absence as Absence
    from engine.run.seats.people import People as People
    from engine.run.situation import Situation as Situation
    from engine.run.standing.choices import choices as choices
    from engine.run.standing.waiting import is_stuck as is_stuck
    from engine.run.standing.waiting import is_visible as is_visible
    from engine.run.standing.waiting import waiting_for as waiting_for
    from engine.run.step import step as step
    from engine.scenarios.playing.dry_run import DryRun as DryRun
    from engine.scenarios.playing.runner import run_scenarios as run_scenarios

# Each is imported on first use, so that importing one submodule loads no others.
_EXPORTS = {
    "definition.compile": ("compile_document",),
    "definition.spec.scenario": ("Step",),
    "formats.errors": ("FileError",),
    "formats.process_file": ("read_document", "read_file", "write_document"),
    "run.standing.choices": ("choices",),
    "run.commands": ("AddStakeholders", "Decide", "Edit", "HandOver", "Move", "RemoveStakeholders", "Start", "Wait"),
    "run.seats.people": ("Absence", "People"),
    "run.moving.routing": ("offered",),
    "run.situation": ("Situation",),
    "run.standing.waiting": ("is_stuck", "is_visible", "waiting_for"),
    "run.step": ("step",),
    "run.history.visits": ("visits",),
    "scenarios.playing.dry_run": ("DryRun",),
    "scenarios.playing.runner": ("run_scenarios",),
}
_MODULES = {name: module for module, names in _EXPORTS.items() for name in names}
__all__ = list(_MODULES)

if not TYPE_CHECKING:  # Or a type checker would accept any misspelled name.

    def __getattr__(name: str) -> Any:
        if name not in _MODULES:
            raise AttributeError(f"module 'engine' has no attribute {name!r}")
        return globals().setdefault(name, getattr(import_module(f"engine.{_MODULES[name]}"), name))
