"""A request's fields: one class for each type. Other code asks a field, and never which type it has."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Literal

from engine.definition.fields.base import Field as Field
from engine.definition.fields.base import FieldValue as FieldValue
from engine.definition.fields.boolean import BooleanField
from engine.definition.fields.choice import ChoiceField
from engine.definition.fields.date import DateField
from engine.definition.fields.email import EmailField
from engine.definition.fields.file import FileField
from engine.definition.fields.link import LinkField
from engine.definition.fields.multiple import MultipleChoiceField, MultiplePersonField
from engine.definition.fields.number import NumberField
from engine.definition.fields.person import PersonField
from engine.definition.fields.table import TableField
from engine.definition.fields.text import LongTextField, TextField
from engine.definition.keys import KeyMap, label_from_key

if TYPE_CHECKING:
    from engine.definition.spec.process import ColumnSpec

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
    TableField,
)
FIELD_TYPES = {each.type_name: each for each in _CLASSES}
_MULTIPLE: dict[str, type[Field]] = {each.type_name: each for each in (MultipleChoiceField, MultiplePersonField)}
ANY_TEXT = TextField()
# For each class of value, a field of the first type that holds it.
PLAIN_FIELDS = {each.holds: each() for each in reversed((*_CLASSES, *_MULTIPLE.values()))}
_TAGGED = {field.stored_tag: field for field in PLAIN_FIELDS.values()}
# Of any field's value in the API, or a blank.
VALUE_SCHEMA = {
    "type": [*dict.fromkeys(each.json_schema["type"] for each in _CLASSES), "null"],
    "items": {"type": [each.json_schema["items"]["type"] for each in _CLASSES if "items" in each.json_schema]},
}

if TYPE_CHECKING:
    FieldTypeName = str
    ColumnTypeName = str
else:
    FieldTypeName = Literal[*FIELD_TYPES]
    ColumnTypeName = Literal[*(name for name, each in FIELD_TYPES.items() if not each.holds_rows)]


def field_class(type_name: str, multiple: bool) -> type[Field]:
    return (multiple and _MULTIPLE.get(type_name)) or FIELD_TYPES[type_name]


def compile_field(key: str, spec: "ColumnSpec") -> Field:
    """With the settings that name no other field."""
    kind, own = field_class(spec.type, spec.multiple), vars(spec)
    columns = own.get("columns", {}) if kind.holds_rows else {}
    return kind(
        key,
        spec.label or label_from_key(key),
        spec.help,
        required=spec.required is True and not spec.computed and not own.get("shown_when"),
        at_start=own.get("at_start", True) and not spec.computed,
        section=spec.section,
        columns=KeyMap({name: compile_field(name, column) for name, column in columns.items()}),
    ).with_settings(spec)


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


def all_carried_over(values: Mapping[str, FieldValue], fields: KeyMap[Field]) -> dict[str, FieldValue]:
    """In the types that these fields have. That of a field that is gone stays. A ValueError holds the field's label."""
    carried = {}
    for key, value in values.items():
        field = fields.find(key)
        if field and field.computed:
            continue  # It is worked out again.
        try:
            fitted = field.carried_over(value, field_holding(value)) if field else None
        except ValueError:
            raise ValueError(field and field.label) from None
        carried[field.key if field else key] = value if fitted is None else fitted
    return carried
