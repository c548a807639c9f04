"""A condition of one test, which is all that the diagram asks for. A field that it names is made if it is new."""

from collections import Counter
from typing import Any

from wtforms import SelectField

from engine.definition.compiled import Process
from engine.definition.editing.workbench import EditError, Workbench, as_edit_error, key_named
from engine.definition.fields import Field
from engine.definition.fields.base import LIST_TESTS
from engine.definition.fields.number import NumberField
from engine.definition.keys import KeyMap, fold, label_from_key
from engine.definition.spec.places import Place
from engine.definition.spec.settings import MAX_LABEL_LENGTH
from engine.definition.spec.when import When
from engine.messages import say, worded
from studio.inputs.base import Form
from studio.inputs.text import text_field
from studio.inputs.widgets import widget_for

_NEW_FIELD = NumberField()


def _tests(field: Field) -> dict[str, str]:
    simple = (name for name in field.tests if name not in (*LIST_TESTS, "empty"))
    return {name: worded(field.test_labels[name]) for name in simple}


def testable_in(process: Process) -> KeyMap[Field]:
    """A field is known here only by its name, which must then be no other's."""
    names = Counter(fold(field.label) for field in process.fields.values())
    simple = (field for field in process.fields.values() if widget_for(field).control in ("line", "lines", "menu"))
    return KeyMap({field.key: field for field in simple if names[fold(field.label)] == 1 and _tests(field)})


def field_facts(process: Process) -> list[dict[str, Any]]:
    """What the inputs become for each field. The first, which has no name, stands for a new one."""
    return [
        {
            "name": field.label,
            "tests": list(_tests(field).items()),
            "values": [worded(offer.label) for offer in widget_for(field).offers()],
            "type": widget_for(field).attributes("").get("type", "text"),
        }
        for field in (_NEW_FIELD, *testable_in(process).values())
    ]


def as_typed(testable: KeyMap[Field], when: When) -> dict[str, str] | None:
    """None for a condition that takes the outcome's form."""
    match [(key, *test) for clause in when for key, tests in clause.items() for test in tests.items()]:
        case []:
            return {}
        case [(key, test, (operand,))]:
            field = testable.find(key)
            if field and test in _tests(field) and field.fits(operand):
                text, offers = widget_for(field).for_typing(operand), widget_for(field).offers()
                value = next((worded(offer.label) for offer in offers if offer.value == text), text)
                return {"subject": field.label, "test": test, "value": value}
    return None


class OneTest(Form):
    subject = text_field(say("If"), longest=MAX_LABEL_LENGTH, placeholder=say("Amount"), list="gesture-fields")
    test = SelectField(say("Test"), choices=[], validate_choice=False)
    value = text_field(say("Value"), longest=MAX_LABEL_LENGTH, list="gesture-values")

    def when(self, bench: Workbench) -> list[dict[str, Any]]:
        if not self.subject.data:
            raise EditError(say("Name the field to test."), "subject")
        fields = bench.before.process.fields
        key = key_named({key: field.label for key, field in fields.items()}, self.subject.data)
        field = fields[key] if key else _NEW_FIELD
        if key and key not in testable_in(bench.before.process):
            raise EditError(say("This field is tested in the outcome’s form."), "subject")
        if self.test.data not in _tests(field):
            raise EditError(say("It does not fit the field."), "test")
        return [{key or self._new_field(bench): {self.test.data: self._operand(field)}}]

    def _new_field(self, bench: Workbench) -> str:
        """It is required, since a blank would leave a request with no way to go."""
        place = bench.new_place(Place("field"), name := self.subject.data)
        label = "" if name == label_from_key(place.key) else name
        bench.put(place, {"type": _NEW_FIELD.type_name, "label": label, "required": True})
        return place.key

    def _operand(self, field: Field) -> str:
        if not self.value.data:
            raise EditError(say("Give a value to compare with."), "value")
        widget = widget_for(field)
        offered = key_named({offer.value: worded(offer.label) for offer in widget.offers()}, self.value.data)
        with as_edit_error("value"):
            field.read_operand(operand := offered or widget.from_typing(self.value.data))
        return operand
