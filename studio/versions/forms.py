"""The forms for publishing, and for moving open requests to another version."""

from typing import Any

from wtforms import HiddenField, RadioField, SelectField
from wtforms.validators import Optional

from engine.definition.compiled import Process, State
from engine.operations.requests.migration import removed_states
from engine.operations.requests.migration_report import MigrationReport
from engine.run.migration.fate import can_return_to, lost_senders
from studio.inputs.base import Form
from studio.inputs.text import text_field


def _as_destination(state: State) -> str:
    status = state.status_on_arrival
    return state.label if status == "open" else f"{state.label}, which closes them as {status}"


def _choice(label: str, states: dict[str, str]) -> Any:
    return SelectField(label, choices={"": "Leave them on their version", **states}, default="")


class RestoreForm(Form):
    seen = HiddenField()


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
    def of(cls, source: Process, target: Process) -> "MigrationForm":
        places = {key: _as_destination(state) for key, state in target.states.items() if not state.disabled}
        ways_back = {key: state.label for key, state in target.states.items() if can_return_to(target, key)}
        fields = {
            f"to-{key}": _choice(f"Requests in {source.states[key].label} go to", places)
            for key in removed_states(source, target)
        }
        fields |= {
            f"back-{key}": _choice(f"Requests that were sent from {source.states[key].label} return to", ways_back)
            for key in lost_senders(source, target)
        }
        form: MigrationForm = type(cls.__name__, (cls,), fields)()
        return form

    @property
    def mappings(self) -> list[Any]:
        return [field for field in self if isinstance(field, SelectField) and field is not self.votes]

    def choices(self) -> dict[str, Any]:
        """As `migrate_requests` takes them."""
        states, previous = (
            {f.name.removeprefix(prefix): f.data for f in self if f.name.startswith(prefix) and f.data and not f.errors}
            for prefix in ("to-", "back-")
        )
        return {"keep_votes": self.votes.data != "void", "states": states, "previous": previous}

    def ask_only_about(self, report: MigrationReport) -> None:
        """Leave out states that no request is in or would return to, and votes where none are cast."""
        asked = {*(f"to-{key}" for key in report.unmapped), *(f"back-{key}" for key in report.without_way_back)}
        for field in self.mappings:
            if not field.data and field.name not in asked:
                del self[field.name]
        self.asks_about_votes = bool(report.with_votes)

    @property
    def lacks_an_answer(self) -> bool:
        return self.asks_about_votes and not self.votes.data
