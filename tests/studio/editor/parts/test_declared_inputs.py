"""A setting that no form names still gets a fitting input."""

from typing import Annotated

from werkzeug.datastructures import MultiDict

from engine.definition.editing.workbench import Workbench
from engine.definition.spec.declarations import Setting
from engine.definition.spec.process import AnyOf, Button
from engine.definition.spec.settings import DurationText, FieldKey, Settings, Text
from engine.definition.spec.when import When
from studio.editor.forms.declared import editing
from studio.editor.forms.offers import Offers
from studio.editor.forms.settings import SettingsForm
from studio.editor.parts.deadline import ReminderRow
from tests.studio.editor.parts.claims import Draft


class Later(Settings):
    urgent: Annotated[bool, Setting("Urgent")] = False
    remark: Annotated[Text, Setting("Remark")] = ""
    stamps: Annotated[FieldKey | None, Setting("Stamps the field")] = None
    watchers: Annotated[AnyOf, Setting("Watched by")] = ()
    grace: Annotated[DurationText | None, Setting("Grace")] = None
    unless: Annotated[When, Setting("Unless")] = ()
    look: Button = None


def test_each_kind_of_setting_is_labelled_and_read(app, site, owner):
    form_class = editing(Later)(type("LaterForm", (SettingsForm,), {}))
    typed = {"urgent": "y", "remark": "Soon", "stamps": "amount", "watchers": "admins", "look": "deny"}
    condition = {"unless-0-subject": "amount", "unless-0-test": "gt", "unless-0-operand": "5"}
    design = Draft(site, owner).design
    with app.test_request_context():
        form = form_class(MultiDict(typed | condition | {"grace": ["2", "d"]}))
        form.prepare(Offers(design))
        assert form.validate()
        read = Later(**form.setting(Workbench.apart(design)))
    assert read.plain() == typed | {"urgent": True, "grace": "2d", "unless": {"amount": {"gt": 5}}}
    assert form.stamps.label.text == "Stamps the field"


def test_such_inputs_are_drawn(site, owner):
    form = Draft(site, owner).form("CHECK")
    form.add_row("reminders")
    assert "run" in ReminderRow.FURTHER
    form.save(reminders__0__after=["1", "d"], reminders__0__every=["2", "d"])
    assert form.html.select_one("select[name=reminders-0-run]")
    assert form.html.select_one("input[name=reminders-0-every]")["value"] == "2"
