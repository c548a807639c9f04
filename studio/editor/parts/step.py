"""The form of one step of a test."""

from typing import Any, get_args

from wtforms import Field, FormField, SelectField
from wtforms.utils import unset_value

from engine.definition.editing.workbench import EditError, Workbench
from engine.definition.fields import ANY_TEXT
from engine.definition.spec.scenario import ADMIN, REFUSAL_CODES, REQUESTER, Expectation, StartSpec, Status, Step
from engine.definition.words.parts import status_words
from engine.definition.words.steps import EXPECTATION_WORDS, refusal_words
from engine.messages import say, say_in, sentence_case
from studio.editor.forms.declared import as_declared, editing
from studio.editor.forms.offers import Offers
from studio.editor.forms.reference import Reference
from studio.editor.forms.settings import Row, SettingsForm, listed, setting_of
from studio.editor.parts.memberships import ScopeRow, groups_shown, memberships, rows_shown, scope_rows
from studio.inputs.checkboxes import CheckboxesField
from studio.inputs.rows import Rows
from studio.inputs.text import text_field
from studio.inputs.value import ValueInput

VERB_WORDS = {
    "start": say("Start a request"),
    "decide": say("Choose an outcome"),
    "edit": say("Change the data"),
    "wait": say("Wait"),
    "join": say("Join a group"),
    "leave": say("Leave a group"),
    "away": say("Go away or come back"),
    "expect": say("Expect"),
}
_REFUSALS: dict[str, str] = {code: say("Be refused: %(why)s", why=refusal_words(code)) for code in REFUSAL_CODES}
_NONE, _NOBODY = say("None"), say("Nobody")


class Entries(Rows):
    """Rows of a `key` and its `value`, for a map."""

    def process(self, formdata: Any, data: Any = unset_value, extra_filters: Any = None) -> None:
        super().process(formdata, [{"key": key, "value": value} for key, value in (data or {}).items()], extra_filters)

    def setting(self, bench: Workbench) -> dict[str, Any]:
        entries: dict[str, Any] = {}
        for row in self.forms:
            value = setting_of(row.value, bench)
            if row.key.one in entries:
                raise EditError(say("A row above is about this already. Keep one of the two."), row.key.name)
            if row.key.one:
                entries[row.key.one] = value
            elif value:
                raise EditError(say("Choose what this row is about, or remove it."), row.key.name)
        return entries


class KeyRow(Row):
    IS_ONE_LINE = True

    def setting(self, bench: Workbench) -> Any:
        return setting_of(self["key"], bench)


class DataRow(KeyRow):
    key = Reference(say("Field"), "fields")
    value = ValueInput(say("Value"))
    STEERING = ("key",)

    def prepare(self, offers: Offers) -> None:
        super().prepare(offers)
        self.value.field = offers.process.fields.get(self.key.one or "", ANY_TEXT)
        self.value.many = len(self.value.texts) > 1
        names_people = any(each.names_people for each in (self.value.field, *self.value.field.columns.values()))
        self.value.offers = list(offers.of("test_people").values()) if names_people else []


class GroupsRow(KeyRow):
    key = Reference(say("Person"), "test_people")
    value = Reference(say("Groups"), "groups", many=True)


class JoinScopeRow(ScopeRow):
    person = Reference(say("Person"), "test_people")


class AwayRow(GroupsRow):
    value = Reference(say("Stand-in"), "test_people", placeholder=say("Nobody: they are back"))


class SentRow(KeyRow):
    key = Reference(say("Email"), "activities")
    value = Reference(say("To"), "test_people", many=True, creates="address", placeholder=_NOBODY)


class HiddenRow(GroupsRow):
    value = Reference(say("Fields"), "fields", many=True, placeholder=_NONE)


class AllowedRow(KeyRow):
    key = Reference(say("Outcome"), "outcomes")
    value = Reference(say("People"), "test_people", many=True, placeholder=_NOBODY)


class EditableRow(AllowedRow):
    value = Reference(say("Fields"), "fields", many=True, placeholder=_NONE)


class ChoicesRow(AllowedRow):
    value = Reference(say("Next states"), "destinations_anywhere", many=True, placeholder=_NONE)


class StateRow(KeyRow):
    key = Reference(say("State"), "states")


class ActivityRow(KeyRow):
    key = Reference(say("Activity"), "activities")


class TrackRow(KeyRow):
    key = Reference(say("Track"), "tracks")
    value = Reference(say("Status"), "track_statuses", placeholder=say("Its state is not running"))


class TrackDueRow(TrackRow):
    value = text_field(say("Due"), placeholder="2024-01-10 17:00")


@editing(Expectation)
class ExpectationForm(SettingsForm):
    named = CheckboxesField(say("Check"), choices={key: sentence_case(each) for key, each in EXPECTATION_WORDS.items()})
    state = as_declared()
    status = SelectField(say("Status"), choices={each: status_words(each) for each in get_args(Status)}, default="open")
    stuck = SelectField(say("Stuck"), choices={"false": say("No"), "true": say("Yes")}, default="false")
    outcome = as_declared(placeholder=_NONE)
    qualifier = as_declared(source="qualifiers", placeholder=_NONE)
    offered = as_declared(label=say("Outcomes offered, in order"), many=True, placeholder=_NONE)
    waiting_for = as_declared(source="test_people", many=True, placeholder=_NOBODY)
    stakeholders = as_declared(source="test_people", many=True, placeholder=_NOBODY)
    values = Entries(DataRow, say("Data"), adds=say("Add field"))
    due = as_declared(say("Such as 2024-01-10 17:00, in the process’s time zone. Blank for none."))
    path = Rows(StateRow, say("Path"), adds=say("Add state"))
    active = as_declared(many=True, placeholder=_NONE)
    tracks = Entries(TrackRow, say("Tracks"), adds=say("Add track"))
    tracks_due = Entries(TrackDueRow, sentence_case(EXPECTATION_WORDS["tracks_due"]), adds=say("Add track"))
    ran = Rows(ActivityRow, say("Activities run"), adds=say("Add activity"))
    sent = Entries(SentRow, say("Emails sent"), adds=say("Add email"))
    hidden = Entries(HiddenRow, say("Hidden fields"), adds=say("Add person"))
    allowed = Entries(AllowedRow, say("Who may decide"), adds=say("Add outcome"))
    editable = Entries(EditableRow, say("What may be changed"), adds=say("Add outcome"))
    choices = Entries(ChoicesRow, say("Choices of next state"), adds=say("Add outcome"))

    STEERING = ("named",)

    @staticmethod
    def shown(expected: dict[str, Any]) -> dict[str, Any]:
        return {name: value for name, value in expected.items() if name != "data" and value is not None} | {
            "named": list(expected),
            "stuck": "true" if expected.get("stuck") else "false",
            "values": expected.get("data"),
            **{name: [{"key": key} for key in listed(expected.get(name))] for name in ("path", "ran")},
        }

    def prepare(self, offers: Offers) -> None:
        super().prepare(offers)
        self.named.data = self.named.data or ["state"]
        for row in self.values.forms:
            row.value.types_computed = True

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
            raise EditError(say("Choose the state to expect."))
        if "tracks_due" in values:
            values["tracks_due"] = {path: due or None for path, due in values["tracks_due"].items()}
        return {name: None if value == "" else value for name, value in values.items()}


@editing(Step, StartSpec)
class StepForm(SettingsForm):
    verb = SelectField(say_in("of a test", "Step"), choices=VERB_WORDS, default="decide")
    actor = as_declared(source="test_people")
    state = as_declared(placeholder=say("The only start state"))
    at = as_declared(say("Such as 2024-02-08 07:30. Blank for Monday 8 January 2024 at 09:00."))
    next = as_declared(source="destinations_anywhere", placeholder=say("The only option"))
    qualifier = as_declared(source="qualifiers")
    note = as_declared(rows=2)
    values = Entries(DataRow, say("Data"), adds=say("Add field"))
    refused = SelectField(say("It must"), choices={"": say("Be accepted"), **_REFUSALS}, default="")
    wait = as_declared(label=say("For"))
    groups = Entries(GroupsRow, say("People"), adds=say("Add person"))
    only = scope_rows(JoinScopeRow)
    away = Entries(AwayRow, say("People"), adds=say("Add person"))
    expect = FormField(ExpectationForm)
    edit = join = leave = None  # given by `values` and `groups`

    STEERING = ("verb", "refused")
    FIELDS_OF_VERB = {
        "start": ("actor", "title", "state", "at", "values", "refused"),
        "decide": ("actor", "decide", "next", "qualifier", "note", "values", "due", "refused"),
        "edit": ("actor", "values", "refused"),
        "wait": ("wait",),
        "join": ("groups", "only"),
        "leave": ("groups",),
        "away": ("away",),
        "expect": (),
    }

    @staticmethod
    def shown(step: dict[str, Any]) -> dict[str, Any]:
        start, joining = step.get("start", {}), step.get("join", {})
        return {name: value for name, value in (step | start).items() if name != "data"} | {
            "verb": next((verb for verb in VERB_WORDS if verb in step), "decide"),
            "actor": step.get("as"),
            "values": start.get("data") or step.get("edit") or step.get("data"),
            "groups": {who: groups_shown(each) for who, each in joining.items()} or step.get("leave") or {None: None},
            "only": [row | {"person": who} for who, each in joining.items() for row in rows_shown(each)],
            "away": step.get("away") or {None: None},
            "expect": ExpectationForm.shown(step.get("expect", {})),
        }

    def prepare(self, offers: Offers) -> None:
        super().prepare(offers)
        self._has_scopes = bool(offers.process.per or self.only.entries)
        self.actor.placeholder = REQUESTER if self.verb.data == "start" else ADMIN
        for row in self.values.forms:
            # A step that must be refused may well give a value that is wrong.
            row.value.is_lenient = row.value.types_computed = bool(self.refused.data)

    def inputs(self) -> list[Field]:
        """Those that the step's verb calls for."""
        expected = [self.expect.form.named, *self.expect.form.checked().values()] if self.verb.data == "expect" else []
        names = (name for name in self.FIELDS_OF_VERB.get(self.verb.data, ()) if name != "only" or self._has_scopes)
        return [self.verb, *(self[name] for name in names), *expected]

    def setting(self, bench: Workbench) -> dict[str, Any]:
        verb = self.verb.data
        if verb == "expect":
            return {verb: self.expect.form.setting(bench)}
        if verb == "join":
            return {verb: self._joining(bench)}
        said = self.settings_of(self.FIELDS_OF_VERB[verb], bench)
        step = {"as": said.pop("actor", None), "refused": said.pop("refused", None)}
        if values := said.pop("values", {}):
            said["data"] = values
        if verb in ("decide", "wait") and verb not in said:
            raise EditError(
                say("Choose the step’s outcome.") if verb == "decide" else say("Say how long the step waits.")
            )
        match verb:
            case "start":
                return step | {verb: said}
            case "edit":
                return step | {verb: values}
            case "leave" | "away":
                return {verb: said.get("groups") or said.get("away") or {}}
        return step | said

    def _joining(self, bench: Workbench) -> dict[str, Any]:
        groups, rows = self.groups.setting(bench), self.only.forms
        if nameless := next((row for row in rows if row.per.one and not row.person.one), None):
            raise EditError(say("Choose what this row is about, or remove it."), nameless.person.name)
        people = dict.fromkeys([*groups, *(row.person.one for row in rows if row.person.one)])
        return {who: memberships(groups.get(who, ()), (row for row in rows if row.person.one == who)) for who in people}
