"""Which form edits which kind of part. Its template has the kind's name."""

from studio.editor.forms.part import PartForm
from studio.editor.parts.activity import ActivityForm
from studio.editor.parts.field.form import FieldForm
from studio.editor.parts.outcome import OutcomeForm
from studio.editor.parts.people import ActionForm, GroupForm, TestPersonForm
from studio.editor.parts.process import ProcessForm
from studio.editor.parts.rule import RuleForm
from studio.editor.parts.scenario import ScenarioForm
from studio.editor.parts.state import StateForm
from studio.editor.parts.track import TrackForm

FORMS: dict[str, type[PartForm]] = {
    "process": ProcessForm,
    "state": StateForm,
    "track": TrackForm,
    "outcome": OutcomeForm,
    "field": FieldForm,
    "group": GroupForm,
    "action": ActionForm,
    "activity": ActivityForm,
    "rule": RuleForm,
    "person": TestPersonForm,
    "scenario": ScenarioForm,
}
