"""The forms of a group, an action and a test person."""

from typing import Any

from wtforms import RadioField

from engine.definition.editing.workbench import Workbench, as_edit_error
from engine.definition.spec.places import Place
from engine.definition.spec.process import ActionSpec, GroupSpec
from engine.definition.spec.scenario import TestPerson
from engine.definition.spec.settings import check_person_name
from engine.messages import say, say_in
from studio.editor.forms.declared import as_declared, editing
from studio.editor.forms.part import PartForm
from studio.editor.parts.memberships import ScopeRow, groups_shown, memberships, rows_shown, scope_rows
from studio.inputs.text import name_field

_SHARES = {"number": say("A number"), "majority": say("A majority"), "all": say_in("people", "All")}


@editing(GroupSpec)
class GroupForm(PartForm):
    label = name_field(placeholder=say("Finance"))
    per = as_declared(
        say("One or two choice fields, such as the cost centre. A request then goes to the members for its values."),
        source="single_choices",
        placeholder=say("The same members for every request"),
    )


@editing(ActionSpec)
class ActionForm(PartForm):
    label = name_field(placeholder=say("Board approves"))
    by = as_declared(placeholder=say("The process admins"))
    share = RadioField(say("How many of them"), choices=_SHARES)
    count = as_declared(say("Each must be a different person, also across the outcome’s actions."), inputmode="numeric")
    not_by = as_declared(say("For four eyes, choose whoever decided an earlier state."))
    own_requests = as_declared(label=say("The requester counts too, if among them"))
    type = as_declared(say("It only sets the button’s look."), unset=say("Plain"))

    SHOWN_WHEN = {"count": ("share", ("number",))}

    def shown(self, stored: dict[str, Any]) -> dict[str, Any]:
        count = stored.get("count", 1)
        counted = {"share": "number", "count": str(count)} if isinstance(count, int) else {"share": count, "count": "1"}
        return super().shown(stored) | counted

    def part_settings(self, bench: Workbench, place: Place) -> dict[str, Any]:
        return super().part_settings(bench, place) | ({} if self.share.data == "number" else {"count": self.share.data})


@editing(TestPerson)
class TestPersonForm(PartForm):
    label = name_field(
        placeholder="finance_1", description=say("One word. Test people exist only in dry runs and tests.")
    )
    groups = as_declared(many=True)
    only = scope_rows(ScopeRow)
    manager = as_declared(source="test_people", creates="person")
    admin = as_declared(label=say("A process admin"))

    def shown(self, stored: dict[str, Any]) -> dict[str, Any]:
        groups = stored.get("groups")
        return stored | {"label": self.place.key, "groups": groups_shown(groups), "only": list(rows_shown(groups))}

    def part_settings(self, bench: Workbench, place: Place) -> dict[str, Any]:
        settings = super().part_settings(bench, place)
        if self.is_kept("groups") and self.is_kept("only"):
            return settings
        return settings | {"groups": memberships(self.groups.data, self.only.forms)}

    def save_to(self, bench: Workbench) -> Place:
        with as_edit_error("label"):
            check_person_name(self.typed_name)
        return super().save_to(bench)
