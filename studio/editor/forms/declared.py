"""A setting's declaration gives its input's kind, label and choices. A new setting needs no line in a form."""

from collections.abc import Callable
from typing import Any, TypeVar

from pydantic import BaseModel
from wtforms import BooleanField, Field, SelectField

from engine.definition.spec.declarations import Declared, Holds, declared
from engine.messages import sentence_case
from studio.editor.forms.conditions import Condition
from studio.editor.forms.reference import Reference
from studio.editor.forms.settings import SettingsForm
from studio.inputs.checkboxes import CheckboxesField
from studio.inputs.duration import DurationField
from studio.inputs.text import text_field

F = TypeVar("F", bound=type[SettingsForm])

_PICKERS: dict[Holds | None, dict[str, str]] = {
    Holds.FIELD: {"source": "fields"},
    Holds.GROUP: {"source": "groups"},
    Holds.ACTION: {"source": "actions"},
    Holds.ACTIVITY: {"source": "activities"},
    Holds.STATE: {"source": "states"},
    Holds.OUTCOME: {"source": "outcomes"},
    Holds.TRACK: {"source": "tracks"},
    Holds.PIECE: {"source": "pieces"},
    Holds.PATH: {"source": "paths"},
    Holds.IN_ORDER: {"source": "in_line"},
    Holds.REQUIREMENT: {"source": "requirements"},
    **{each: {"source": "targets", "creates": "group"} for each in (Holds.ANY_OF, Holds.ALL_OF, Holds.NONE_OF)},
}


def as_declared(description: str = "", **more: Any) -> Any:
    """Keeps the input's place in a form that is `editing`, and adds what only the form knows."""
    return Field(description=description, **more)


def editing(*models: type[BaseModel]) -> Callable[[F], F]:
    """A setting that the form does not name is one of its `FURTHER` inputs. Name it as None to leave it out."""
    settings = {name: setting for model in reversed(models) for name, setting in declared(model).items()}

    def complete(form: F) -> F:
        form.FURTHER = tuple(name for name, each in settings.items() if not each.model and not hasattr(form, name))
        for name, marker in (vars(form) | {name: as_declared() for name in form.FURTHER}).items():
            if getattr(marker, "field_class", None) is Field:
                made = _input(settings[name], **marker.kwargs)
                made.creation_counter = marker.creation_counter
                setattr(form, name, made)
        return form

    return complete


def _input(setting: Declared, label: str = "", unset: str = "", **more: Any) -> Any:
    """`unset` words the choice of none."""
    label, is_list = label or sentence_case(setting.label), isinstance(setting.default, tuple)
    if choices := {value: sentence_case(words) for value, words in setting.choices.items()}:
        if is_list:
            return CheckboxesField(label, choices=choices, **more)
        default = setting.default or ""
        return SelectField(label, choices=choices if default else {"": unset, **choices}, default=default, **more)
    if setting.holds in _PICKERS or "source" in more:
        return Reference(label, **{"many": is_list, **_PICKERS.get(setting.holds, {}), **more})
    if setting.holds is Holds.CONDITION:
        return Condition(label, **more)
    if setting.holds in (Holds.DURATION, Holds.TIMER):
        return DurationField(label, may_be_due=setting.holds is Holds.TIMER, **more)
    if isinstance(setting.default, bool):
        return BooleanField(label, default=setting.default, **more)
    return text_field(label, **more)
