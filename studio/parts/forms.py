"""Which form edits which kind of part. Its template has the kind's name."""

from studio.parts.action import ActionForm
from studio.parts.activity import ActivityForm
from studio.parts.base import PartForm
from studio.parts.field import FieldForm
from studio.parts.outcome import OutcomeForm
from studio.parts.people import GroupForm, TestPersonForm
from studio.parts.process import ProcessForm
from studio.parts.rule import RuleForm
from studio.parts.scenario import ScenarioForm
from studio.parts.state import StateForm

FORMS: dict[str, type[PartForm]] = {
    "process": ProcessForm,
    "state": StateForm,
    "outcome": OutcomeForm,
    "field": FieldForm,
    "group": GroupForm,
    "action": ActionForm,
    "activity": ActivityForm,
    "rule": RuleForm,
    "person": TestPersonForm,
    "scenario": ScenarioForm,
}
