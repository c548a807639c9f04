"""The form of a test. One step is open at a time, and the others ride along in a hidden field."""

import json
from collections.abc import Callable
from typing import Any

from pydantic import TypeAdapter, ValidationError
from wtforms import FormField, HiddenField

from engine.definition.faults import faults
from engine.definition.places import Place
from engine.definition.scenario import Step
from engine.definition.workbench import EditError, Workbench
from studio.parts.base import PartForm, name_field
from studio.parts.step import StepForm

_STEPS = TypeAdapter(list[Step])


class ScenarioForm(PartForm):
    label = name_field(placeholder="A large order goes to the board")
    steps = HiddenField()
    opened = HiddenField()
    step = FormField(StepForm)

    def shown(self, stored: dict[str, Any]) -> dict[str, Any]:
        return {"label": self.place.key, "steps": json.dumps(stored.get("steps", [{"start": {}}])), "opened": ""}

    @property
    def kept_steps(self) -> list[Step]:
        try:
            return _STEPS.validate_python(json.loads(self.steps.data or "[]"))
        except (ValueError, RecursionError):
            return []

    @property
    def open_index(self) -> int | None:
        """It is one past the end for a step that is being added."""
        text = self.opened.data or ""
        return int(text) if text.isascii() and text.isdigit() and len(text) < 9 else None

    def _typed_steps(self, bench: Workbench) -> list[Step]:
        steps, index = self.kept_steps, self.open_index
        if index is not None:
            try:
                steps[index : index + 1] = [Step.model_validate(self.step.form.setting(bench))]
            except ValidationError as error:
                raise EditError(faults(error, Step)[0].message) from None
        return steps

    def validate(self, extra_validators: Any = None) -> bool:
        return bool(self.label.validate(self) & (self.open_index is None or self.step.validate(self)))

    def obey(self, command: str, argument: str) -> None:
        if command in _STEP_COMMANDS and argument.isascii() and argument.isdigit() and len(argument) < 9:
            index = int(argument)
            is_dropped = command == "drop" and index == self.open_index
            try:
                if not is_dropped and self.open_index is not None and not self.step.validate(self):
                    return
                steps = self.kept_steps if is_dropped else self._typed_steps(Workbench.apart(self.design))
            except EditError as error:
                self.add_error(str(error))
                return
            opened = _STEP_COMMANDS[command](steps, index)
            self.steps.data = json.dumps([step.plain() for step in steps])
            self.opened.data = "" if opened is None else str(opened)
            is_kept = opened is not None and opened < len(steps)
            self.step.process(None, StepForm.shown(steps[opened].plain() if is_kept and opened is not None else {}))
        super().obey(command, argument)

    def part_settings(self, bench: Workbench, place: Place) -> dict[str, Any]:
        return {"steps": self._typed_steps(bench)}

    def save_to(self, bench: Workbench) -> Place:
        place = super().save_to(bench)
        return place if self.typed_name == place.key else bench.rename_scenario(place, self.typed_name)


def _drop(steps: list[Step], index: int) -> None:
    del steps[index : index + 1]


def _raise(steps: list[Step], index: int) -> None:
    if 0 < index < len(steps):
        steps[index - 1], steps[index] = steps[index], steps[index - 1]


# Each changes the steps, and gives the one to open.
_STEP_COMMANDS: dict[str, Callable[[list[Step], int], int | None]] = {
    "open": lambda steps, index: min(index, len(steps)),
    "close": lambda steps, index: None,
    "drop": _drop,
    "raise": _raise,
}
