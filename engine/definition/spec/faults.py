"""Validation errors as sentences, each with the path of the setting at fault."""

from collections.abc import Iterator
from typing import Any, NamedTuple, get_args

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from engine.definition.spec.settings import SettingError, Settings, nearest

_MOST_EXPLAINED = 200
_TOO_MANY_TO_LIST = 20_000
_EXPECTED = {
    "model_type": "settings, written like {name: value}",
    "dict_type": "names with their settings, written like {NAME: {...}}",
    "string_type": "one piece of text. Put quotes around text that begins with { or [",
    "tuple_type": "a list",
    "bool_parsing": "true or false",
    "bool_type": "true or false",
    "too_short": "at least one item",
}


class Fault(NamedTuple):
    path: tuple[str | int, ...]
    message: str


def faults(error: ValidationError, model: type[Settings]) -> list[Fault]:
    if error.error_count() > _TOO_MANY_TO_LIST:
        return [Fault((), f"{error.error_count():,} settings are wrong, so this is hardly a process.")]
    found: dict[tuple[str | int, ...], Fault] = {}
    for details in error.errors(include_url=False)[:_MOST_EXPLAINED]:
        fault = _fault(details, model)
        found.setdefault(fault.path, fault)
    return list(found.values())


def _fault(details: ErrorDetails, model: type[Settings]) -> Fault:
    # Pydantic also puts its own names in a path: `[key]`, and the member of a union that it tried.
    path = tuple(step for step in details["loc"] if isinstance(step, int) or "[" not in step[:20] or " " in step[:5])
    name = next((step for step in reversed(path) if isinstance(step, str)), "The file")
    cause = details.get("ctx", {}).get("error")
    if isinstance(cause, SettingError):
        path = (*path, cause.name)
    if cause:
        message = str(cause)
    elif details["type"] == "extra_forbidden":
        known = _model_at(model, path[:-1]).setting_names()
        close = nearest(name[:60], known)
        hint = f"Did you mean {close}?" if close else f"The settings here are {', '.join(known)}"
        message = f"“{name[:60]}” is not a setting. {hint}"
    elif details["type"] == "missing":
        message = "The file must begin with format: 1" if path == ("format",) else f"{name} is missing"
    elif details["type"] == "literal_error":
        expected = details["ctx"]["expected"].replace("'", "")
        message = f"{name} cannot be “{str(details['input'])[:40]}”. Write {expected}"
    elif details["type"] == "too_long":
        message = f"{name} lists at most {details['ctx']['max_length']:,} items"
    elif details["type"] in _EXPECTED:
        message = f"{name} takes {_EXPECTED[details['type']]}"
    else:
        message = f"{name}: {details['msg']}"
    return Fault(path, message if message.endswith((".", "?")) else f"{message}.")


def _models_in(annotation: Any) -> Iterator[type[Settings]]:
    if isinstance(annotation, type) and issubclass(annotation, Settings):
        yield annotation
    for argument in get_args(annotation):
        yield from _models_in(argument)


def _is_map(annotation: Any) -> bool:
    return getattr(annotation, "__name__", "") == "Mapping"


def _model_at(model: type[Settings], path: tuple[str | int, ...]) -> type[Settings]:
    names = (step for step in path if isinstance(step, str))
    for name in names:
        if field := model.model_fields.get(name):
            model = next(_models_in(field.annotation), model)
            if _is_map(field.annotation):
                next(names, None)  # An entry's key, which may be spelled like a setting.
    return model
