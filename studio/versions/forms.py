"""The forms for publishing, and for moving open requests to another version."""

from typing import Any

from wtforms import HiddenField, RadioField, SelectField
from wtforms.validators import Optional

from engine.definition.compiled import Process, State
from engine.operations.requests.migration import MigrationReport, removed_states
from studio.widgets.base import Form
from studio.widgets.text import text_field


def _as_destination(state: State) -> str:
    status = state.status_on_arrival
    return state.label if status == "open" else f"{state.label}, which closes them as {status}"


class PublishForm(Form):
    digest = HiddenField()
    note = text_field("What is new in this version", "Optional. It stands in the list of versions.")


class MigrationForm(Form):
    votes = RadioField(
        "Votes cast in the current visit",
        [Optional()],
        choices={"keep": "Keep them", "void": "Void them, so people vote again"},
    )
    note = text_field("Note", "Optional. It goes into each request’s history.", rows=2)
    asks_about_votes = False

    @classmethod
    def of(
        cls,
        source: Process,
        target: Process,
    ) -> "MigrationForm":
        states = {"": "Leave them on their version"}
        states |= {key: _as_destination(state) for key, state in target.states.items() if not state.disabled}
        fields = {
            f"to-{key}": SelectField(f"Requests in {source.states[key].label} go to", choices=states, default="")
            for key in removed_states(source, target)
        }
        form: MigrationForm = type(cls.__name__, (cls,), fields)()
        return form

    @property
    def mappings(self) -> list[Any]:
        return [field for field in self if field.name.startswith("to-")]

    def ask_only_about(self, report: MigrationReport) -> None:
        """Leave out states that hold no request, and votes where none are cast."""
        for field in self.mappings:
            if not field.data and field.name.removeprefix("to-") not in report.unmapped:
                del self[field.name]
        self.asks_about_votes = bool(report.with_votes)

    @property
    def lacks_an_answer(self) -> bool:
        return self.asks_about_votes and not self.votes.data

    def states(self) -> dict[str, str]:
        return {field.name.removeprefix("to-"): field.data for field in self.mappings if field.data}
