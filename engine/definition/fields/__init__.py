"""A request's fields: one class for each type. Other code asks a field, and never which type it has."""

from typing import TYPE_CHECKING, Any, Literal

from engine.definition.fields.base import Field as Field
from engine.definition.fields.base import FieldValue as FieldValue
from engine.definition.fields.boolean import BooleanField
from engine.definition.fields.choice import ChoiceField
from engine.definition.fields.date import DateField
from engine.definition.fields.email import EmailField
from engine.definition.fields.file import FileField
from engine.definition.fields.link import LinkField
from engine.definition.fields.number import NumberField
from engine.definition.fields.person import PersonField
from engine.definition.fields.text import LongTextField, TextField
from engine.definition.keys import label_from_key

if TYPE_CHECKING:
    from engine.definition.spec.process import FieldSpec

# In the order of the editor's menu.
_CLASSES: tuple[type[Field], ...] = (
    TextField,
    LongTextField,
    NumberField,
    DateField,
    BooleanField,
    ChoiceField,
    PersonField,
    FileField,
    LinkField,
    EmailField,
)
FIELD_TYPES = {each.type_name: each for each in _CLASSES}
ANY_TEXT = TextField()
# For each class of value, a field of the first type that holds it.
PLAIN_FIELDS = {each.holds: each() for each in reversed(_CLASSES)}
_TAGGED = {field.stored_tag: field for field in PLAIN_FIELDS.values()}
# Of any field's value in the API, or a blank.
VALUE_SCHEMA = {name: value for each in _CLASSES for name, value in each.json_schema.items()} | {
    "type": [*dict.fromkeys(each.json_schema["type"] for each in _CLASSES), "null"]
}

if TYPE_CHECKING:
    FieldTypeName = str
else:
    FieldTypeName = Literal[*FIELD_TYPES]


def compile_field(key: str, spec: "FieldSpec") -> Field:
    field = FIELD_TYPES[spec.type](key, spec.label or label_from_key(key), spec.help, spec.required, spec.at_start)
    return field.with_settings(spec)


def field_holding(value: object, field: Field | None = None) -> Field:
    """What to ask about a stored value, which outlives its field and that field's type: `field` if it still fits."""
    return field if field and type(value) is field.holds else PLAIN_FIELDS.get(type(value), ANY_TEXT)


def value_as_text(value: FieldValue | None) -> str:
    return "" if value is None else field_holding(value).as_text(value)


def value_as_json(value: FieldValue) -> Any:
    return field_holding(value).as_json(value)


def files_in(value: FieldValue | None) -> tuple[str, ...]:
    return field_holding(value).files_in(value)


def stored_value(value: FieldValue) -> Any:
    return value if type(value) is str else field_holding(value).as_stored(value)


def value_from_stored(stored: Any) -> Any:
    if isinstance(stored, dict):
        [(tag, text)] = stored.items()
        return _TAGGED[tag].from_stored(text)
    return tuple(stored) if isinstance(stored, list) else stored


def carried_over(value: FieldValue, field: Field) -> FieldValue | None:
    """A value of any type as one of this field, whatever its range. Raises ValueError."""
    if field_holding(value).holds_files != field.holds_files:
        raise ValueError
    return field.convert(value if field.holds_files else value_as_text(value))
