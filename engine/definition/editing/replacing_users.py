"""Putting one user in another's place, wherever a process gives them a part by name."""

from typing import Any

from engine.definition.keys import fold
from engine.definition.spec.process import ProcessSpec
from engine.definition.targets import Target, as_target

# An exclusion or a condition is about the person, and not about their job.
_PARTS = {"by", "also_by", "to", "started_by", "visible_to"}


def _replaced(value: Any, name: str, other: str, setting: str = "") -> Any:
    if isinstance(value, dict):
        return {key: item if key == "scenarios" else _replaced(item, name, other, key) for key, item in value.items()}
    if isinstance(value, list):
        items = [_replaced(item, name, other, setting) for item in value]
        return [item for at, item in enumerate(items) if item != other or other not in items[:at]]  # Named once.
    target = as_target(value) if setting in _PARTS and isinstance(value, str) else None
    return other if target and target.kind == "user" and fold(target.key) == fold(name) else value


def names_user(spec: ProcessSpec, name: str) -> bool:
    settings = spec.plain()
    return bool(_replaced(settings, name, "user:") != settings)


def with_user_replaced(spec: ProcessSpec, name: str, successor: str) -> ProcessSpec:
    return ProcessSpec.model_validate(_replaced(spec.plain(), name, str(Target("user", successor))))
