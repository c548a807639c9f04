"""The form of a test. One step is open at a time, and the others ride along in a hidden field."""

import json
from typing import Any

from pydantic import TypeAdapter, ValidationError
from wtforms import FormField, HiddenField

from engine.definition.editing.renaming import in_full
from engine.definition.editing.workbench import EditError, Workbench
from engine.definition.spec.faults import faults
from engine.definition.spec.places import Place
from engine.definition.spec.scenario import Expectation, Step
from engine.messages import say
from studio.editor.forms.part import PartForm, all_entered
from studio.editor.parts.step import StepForm
from studio.inputs.text import name_field

_STEPS = TypeAdapter(list[Step])
_STEP_COMMANDS = ("open", "close", "insert", "drop", "raise")


class ScenarioForm(PartForm):
    label = name_field(placeholder=say("A large order goes to the board"))
    steps = HiddenField()
    opened = HiddenField()
    step = FormField(StepForm)
    focus = ""  # after a command: "step" for the open one, or the command of a button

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
        return _index(self.opened.data or "")

    @property
    def _step_is_changed(self) -> bool:
        steps, index = self.kept_steps, self.open_index
        if index is None or index >= len(steps):
            return index is not None
        drawn = StepForm(data=StepForm.shown(in_full(steps[index]).plain()))
        drawn.prepare(self.offers)
        return all_entered(drawn.inputs()) != all_entered(self.step.form.inputs())

    def _typed_steps(self, bench: Workbench) -> list[Step]:
        steps, index = self.kept_steps, self.open_index
        if index is not None and self._step_is_changed:
            try:
                steps[index : index + 1] = [Step.model_validate(self.step.form.setting(bench))]
            except ValidationError as error:
                raise EditError(faults(error, Step)[0].message) from None
        return steps

    def is_read(self, name: str) -> bool:
        return self._step_is_changed if name == "step" else super().is_read(name)

    def obey(self, command: str, argument: str) -> None:
        if command in _STEP_COMMANDS and (index := _index(argument)) is not None:
            is_dropped = command == "drop" and index == self.open_index
            try:
                if not is_dropped and self._step_is_changed and not self.step.validate(self):
                    return
                steps = self.kept_steps if is_dropped else self._typed_steps(Workbench.apart(self.design))
            except EditError as error:
                self.add_error(str(error), error.about)
                return
            opened, self.focus = _carry_out(command, steps, min(index, len(steps)))
            self.steps.data = json.dumps([step.plain() for step in steps])
            self.opened.data = "" if opened is None else str(opened)
            shown = in_full(steps[opened]).plain() if opened is not None and opened < len(steps) else {}
            self.step.process(None, StepForm.shown(shown))
        super().obey(command, argument)

    def part_settings(self, bench: Workbench, place: Place) -> dict[str, Any]:
        return {"steps": self._typed_steps(bench)}

    def save_to(self, bench: Workbench) -> Place:
        place = super().save_to(bench)
        return place if self.part is None or self.is_kept("label") else bench.rename_scenario(place, self.typed_name)


def _index(text: str) -> int | None:
    return int(text) if text.isascii() and text.isdigit() and len(text) < 9 else None


def _carry_out(command: str, steps: list[Step], index: int) -> tuple[int | None, str]:
    """Changes the steps. Gives the one to open, and what takes the focus."""
    match command:
        case "open":
            return index, "step"
        case "insert":
            steps.insert(index + 1, Step(expect=Expectation()))
            return min(index + 1, len(steps) - 1), "step"
        case "drop":
            del steps[index : index + 1]
        case "raise" if 0 < index < len(steps):
            steps[index - 1], steps[index] = steps[index], steps[index - 1]
            return None, f"raise:{index - 1}" if index > 1 else "open:0"
    return None, f"open:{min(index, len(steps) - 1)}"
