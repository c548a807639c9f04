"""The form of one step of a test."""

from typing import Any

from wtforms import Field, FormField, SelectField

from engine.definition.editing.workbench import EditError, Workbench
from engine.definition.spec.process import CLOSING_KINDS
from engine.definition.spec.scenario import REFUSAL_CODES
from engine.definition.words.steps import EXPECTATION_WORDS
from studio.editor.parts.offers import Offers
from studio.editor.parts.reference import Reference
from studio.editor.parts.settings import Row, SettingsForm, capitalised, listed, setting_of
from studio.inputs.checkboxes import CheckboxesField
from studio.inputs.duration import DurationField
from studio.inputs.rows import Rows
from studio.inputs.text import text_field
from studio.inputs.value import ANY_TEXT, ValueInput

VERB_WORDS = {
    "start": "Start a request",
    "decide": "Choose an outcome",
    "edit": "Change the data",
    "wait": "Wait",
    "join": "Join a group",
    "leave": "Leave a group",
    "away": "Go away or come back",
    "expect": "Expect",
}
REFUSAL_WORDS: dict[str, str] = {code: f"Be refused: {code.replace('_', ' ')}" for code in REFUSAL_CODES}


class Entries(Rows):
    """Rows of a `key` and its `value`, for a map."""

    def setting(self, bench: Workbench) -> dict[str, Any]:
        entries: dict[str, Any] = {}
        for row in (entry.form for entry in self.entries):
            value = setting_of(row.value, bench)
            if row.key.one in entries:
                raise EditError("A row above is about this already. Keep one of the two.", row.key.name)
            if row.key.one:
                entries[row.key.one] = value
            elif value:
                raise EditError("Choose what this row is about, or remove it.", row.key.name)
        return entries


class DataRow(Row):
    key = Reference("Field", "fields")
    value = ValueInput("Value")

    def prepare(self, offers: Offers) -> None:
        super().prepare(offers)
        self.value.field = offers.process.fields.get(self.key.one or "", ANY_TEXT)
        self.value.many = len(self.value.texts) > 1
        self.value.offers = list(offers.of("test_people").values()) if self.value.field.type == "person" else []


class GroupsRow(Row):
    key = Reference("Person", "test_people")
    value = Reference("Groups", "groups", many=True)


class AwayRow(Row):
    key = Reference("Person", "test_people")
    value = Reference("Stand-in", "test_people", placeholder="Nobody: they are back")


class SentRow(Row):
    key = Reference("Email", "activities")
    value = Reference("To", "test_people", many=True, placeholder="Nobody")


class StateRow(Row):
    key = Reference("State", "states")

    def setting(self, bench: Workbench) -> Any:
        return self.key.one


class ActivityRow(StateRow):
    key = Reference("Activity", "activities")


def _entries(mapping: Any) -> list[dict[str, Any]]:
    return [{"key": key, "value": value} for key, value in (mapping or {}).items()]


class ExpectationForm(SettingsForm):
    named = CheckboxesField("Check", choices={name: words.capitalize() for name, words in EXPECTATION_WORDS.items()})
    state = Reference("State", "states")
    status = SelectField("Status", choices=capitalised(("open", *CLOSING_KINDS)), default="open")
    stuck = SelectField("Stuck", choices={"false": "No", "true": "Yes"}, default="false")
    outcome = Reference("Last outcome", "outcomes", placeholder="None")
    qualifier = Reference("Last qualifier", "qualifiers", placeholder="None")
    offered = Reference("Outcomes offered, in order", "outcomes", many=True, placeholder="None")
    waiting_for = Reference("Waiting for", "test_people", many=True, placeholder="Nobody")
    stakeholders = Reference("Stakeholders", "test_people", many=True, placeholder="Nobody")
    values = Entries(DataRow, "Data", adds="Field")
    due = text_field("Due", "Such as 2024-01-10 17:00, in the process’s time zone. Blank for none.")
    path = Rows(StateRow, "Path", adds="State")
    ran = Rows(ActivityRow, "Activities run", adds="Activity")
    sent = Entries(SentRow, "Emails sent", adds="Email")

    @staticmethod
    def shown(expected: dict[str, Any]) -> dict[str, Any]:
        return {name: value for name, value in expected.items() if name != "data" and value is not None} | {
            "named": list(expected),
            "stuck": "true" if expected.get("stuck") else "false",
            "values": _entries(expected.get("data")),
            "sent": _entries(expected.get("sent")),
            **{name: [{"key": key} for key in listed(expected.get(name))] for name in ("path", "ran")},
        }

    def prepare(self, offers: Offers) -> None:
        super().prepare(offers)
        self.named.data = self.named.data or ["state"]

    def checked(self) -> dict[str, Any]:
        """The field of each thing that is expected. WTForms keeps the name `data` for itself."""
        return {
            name: self["values" if name == "data" else name]
            for name in EXPECTATION_WORDS
            if name in (self.named.data or ())
        }

    def setting(self, bench: Workbench) -> dict[str, Any]:
        values = {name: setting_of(field, bench) for name, field in self.checked().items()}
        if "state" in values and not values["state"]:
            raise EditError("Choose the state to expect.")
        return {name: None if value == "" else value for name, value in values.items()}


class StepForm(SettingsForm):
    verb = SelectField("Step", choices=VERB_WORDS, default="decide")
    actor = Reference("As", "test_people")
    title = text_field("Title")
    state = Reference("Start in", "states", placeholder="The only start state")
    at = text_field("At", "Such as 2024-02-08 07:30. Blank for Monday 8 January 2024 at 09:00.")
    decide = Reference("Outcome", "outcomes")
    next = Reference("Going to", "destinations", placeholder="The only option")
    qualifier = Reference("Qualifier", "qualifiers")
    note = text_field("Note", rows=2)
    values = Entries(DataRow, "Data", adds="Field")
    due = DurationField("Due in")
    refused = SelectField("It must", choices={"": "Be accepted", **REFUSAL_WORDS}, default="")
    wait = DurationField("For")
    groups = Entries(GroupsRow, "People", adds="Person")
    away = Entries(AwayRow, "People", adds="Person")
    expect = FormField(ExpectationForm)

    FIELDS_OF_VERB = {
        "start": ("actor", "title", "state", "at", "values", "refused"),
        "decide": ("actor", "decide", "next", "qualifier", "note", "values", "due", "refused"),
        "edit": ("actor", "values", "refused"),
        "wait": ("wait",),
        "join": ("groups",),
        "leave": ("groups",),
        "away": ("away",),
        "expect": (),
    }

    @staticmethod
    def shown(step: dict[str, Any]) -> dict[str, Any]:
        start = step.get("start", {})
        return {name: value for name, value in (step | start).items() if name != "data"} | {
            "verb": next((verb for verb in VERB_WORDS if verb in step), "decide"),
            "actor": step.get("as"),
            "values": _entries(start.get("data") or step.get("edit") or step.get("data")),
            "groups": _entries(step.get("join") or step.get("leave")) or [{}],
            "away": _entries(step.get("away")) or [{}],
            "expect": ExpectationForm.shown(step.get("expect", {})),
        }

    def prepare(self, offers: Offers) -> None:
        super().prepare(offers)
        self.actor.placeholder = "requester" if self.verb.data == "start" else "admin"
        for entry in self.values.entries:
            # A step that must be refused may well give a value that is wrong.
            entry.form.value.is_lenient = bool(self.refused.data)

    def inputs(self) -> list[Field]:
        """Those that the step's verb calls for."""
        expected = [self.expect.form.named, *self.expect.form.checked().values()] if self.verb.data == "expect" else []
        return [self.verb, *(self[name] for name in self.FIELDS_OF_VERB.get(self.verb.data, ())), *expected]

    def setting(self, bench: Workbench) -> dict[str, Any]:
        verb = self.verb.data
        if verb == "expect":
            return {verb: self.expect.form.setting(bench)}
        said = self.settings_of(self.FIELDS_OF_VERB[verb], bench)
        step = {"as": said.pop("actor", None), "refused": said.pop("refused", None)}
        if values := said.pop("values", {}):
            said["data"] = values
        if verb in ("decide", "wait") and verb not in said:
            raise EditError("Choose the step’s outcome." if verb == "decide" else "Say how long the step waits.")
        match verb:
            case "start":
                return step | {verb: said}
            case "edit":
                return step | {verb: values}
            case "join" | "leave" | "away":
                return {verb: said.get("groups") or said.get("away") or {}}
        return step | said
