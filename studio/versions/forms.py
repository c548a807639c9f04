"""The forms for publishing, and for moving open requests to another version."""

from functools import partial
from typing import Any

from wtforms import HiddenField, RadioField, SelectField
from wtforms.validators import Optional

from engine.definition.compiled import Process, State
from engine.definition.spec.process import KIND_WORDS
from engine.definition.words.parts import full_path_words
from engine.messages import say
from engine.operations.requests.redesigning.migration import may_replace, removed_states
from engine.operations.requests.redesigning.migration_report import MigrationReport
from engine.run.migration.fate import can_return_to, lost_senders
from engine.run.migration.plan import enabled_state
from studio.inputs.base import Form
from studio.inputs.text import text_field


def _as_destination(process: Process, state: State) -> str:
    label, status = full_path_words(process, state.key), state.status_on_arrival
    if status == "open":
        return label
    if state.track:
        return say("%(state)s, which closes the track as %(status)s", state=label, status=KIND_WORDS[status])
    return say("%(state)s, which closes them as %(status)s", state=label, status=KIND_WORDS[status])


def _choice(label: str, old: str, states: dict[str, str]) -> Any:
    fitting = {key: words for key, words in states.items() if may_replace(old, key)}
    return SelectField(label, choices={"": say("Leave them on their version"), **fitting}, default="")


class RestoreForm(Form):
    seen = HiddenField()


class PublishForm(Form):
    digest = HiddenField()
    note = text_field(say("What is new in this version"), say("Optional. It stands in the list of versions."))


class MigrationForm(Form):
    votes = RadioField(
        say("Votes cast in the current visit"),
        [Optional()],
        choices={"keep": say("Keep them"), "void": say("Void them, so people vote again")},
    )
    note = text_field(say("Note"), say("Optional. It goes into each request’s history."), rows=2)
    asks_about_votes = False

    @classmethod
    def of(cls, source: Process, target: Process) -> "MigrationForm":
        places = {
            key: _as_destination(target, state) for key, state in target.states.items() if enabled_state(target, key)
        }
        ways_back = {key: full_path_words(target, key) for key in target.states if can_return_to(target, key)}
        fields, label = {}, partial(full_path_words, source)
        for key in removed_states(source, target):
            fields[f"to-{key}"] = _choice(say("Requests in %(state)s go to", state=label(key)), key, places)
        for key in lost_senders(source, target):
            question = say("Requests that were sent from %(state)s return to", state=label(key))
            fields[f"back-{key}"] = _choice(question, key, ways_back)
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
