"""What an input holds, in a shape that is the same whether it was just drawn or a browser has sent it back."""

from collections.abc import Iterable
from typing import Any

from wtforms import Field, FormField, StringField, TextAreaField

from engine.definition.spec.settings import with_plain_line_ends
from studio.inputs.picker import Picker
from studio.inputs.rows import Rows
from studio.inputs.value import ValueInput


def entered(field: Any) -> object:
    match field:
        case Rows():
            return [all_entered(entry.form) for entry in field.entries]
        case FormField():
            return all_entered(field.form)
        case ValueInput():
            return list(dict.fromkeys(filter(None, map(_text, field.texts))))
        case Picker():
            return list(dict.fromkeys(filter(None, map(_text, field.data))))
        case TextAreaField():
            return _text(field.data)
        case StringField():
            return _text(field.data).replace("\n", "")  # A browser takes them out of a box of one line.
    return (set(field.data) if isinstance(field.data, list | tuple) else field.data) or None


def all_entered(fields: Iterable[Field]) -> list[object]:
    return [entered(field) for field in fields if field.type != "HiddenField"]


def _text(text: str | None) -> str:
    return with_plain_line_ends(text or "").strip()
