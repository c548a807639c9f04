"""Inputs for a name or a text that is to be stored."""

from typing import Any

import wtforms
from wtforms import Field, StringField, TextAreaField
from wtforms.validators import InputRequired, Length

from engine.definition.spec.settings import MAX_LABEL_LENGTH, MAX_TEXT_LENGTH, check_text
from engine.messages import say
from studio.inputs.base import trimmed


def storable(longest: int) -> Any:
    def validate(_form: Any, field: Field) -> None:
        try:
            check_text(field.data or "", longest)
        except ValueError as error:
            raise wtforms.ValidationError(str(error)) from None

    return validate


def name_field(label: str = say("Name"), placeholder: str = "", description: str = "") -> Any:
    missing = say("Type a name.")
    checks = [InputRequired(missing), Length(min=1, message=missing), storable(MAX_LABEL_LENGTH)]
    hints = {"placeholder": placeholder, "autocomplete": "off"}
    return StringField(label, checks, filters=[trimmed], description=description, render_kw=hints)


def text_field(label: str, description: str = "", rows: int = 0, longest: int = MAX_TEXT_LENGTH, **hints: Any) -> Any:
    kind, size = (TextAreaField, {"rows": rows}) if rows else (StringField, {"autocomplete": "off"})
    return kind(label, [storable(longest)], filters=[trimmed], description=description, render_kw=size | hints)
