"""The forms for publishing, and for moving open requests to another version."""

from typing import Any

from wtforms import HiddenField, RadioField, SelectField
from wtforms.validators import InputRequired

from engine.definition.compiled import Process
from studio.parts.base import text_field
from studio.widgets.base import Form


class PublishForm(Form):
    digest = HiddenField()
    note = text_field("What is new in this version", "Optional. It stands in the list of versions.")


class MigrationForm(Form):
    votes = RadioField(
        "Votes cast in the current visit",
        [InputRequired("Say what happens to the votes.")],
        choices={"keep": "Keep them", "void": "Void them, so people vote again"},
    )
    note = text_field("Note", "Optional. It goes into each request’s history.")

    @classmethod
    def of(cls, source: Process, target: Process, removed: list[str], **more: Any) -> "MigrationForm":
        states = {"": "Leave them on their version"} | {k: s.label for k, s in target.states.items() if not s.disabled}
        fields = {
            f"to-{key}": SelectField(f"Requests in {source.states[key].label} go to", choices=states, default="")
            for key in removed
        }
        form: MigrationForm = type(cls.__name__, (cls,), fields)(**more)
        return form

    @property
    def mappings(self) -> list[Any]:
        return [field for field in self if field.name.startswith("to-")]

    def states(self) -> dict[str, str]:
        return {field.name.removeprefix("to-"): field.data for field in self.mappings if field.data}
