"""Validation errors as sentences, each with the path of the setting at fault."""

from collections.abc import Mapping
from typing import NamedTuple, get_origin

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from engine.definition.spec.declarations import declared
from engine.definition.spec.settings import SettingError, Settings, did_you_mean
from engine.messages import list_of, say, say_number, sentences

_MOST_EXPLAINED = 200
_TOO_MANY_TO_LIST = 20_000


class Fault(NamedTuple):
    path: tuple[str | int, ...]
    message: str


def faults(error: ValidationError, model: type[Settings]) -> list[Fault]:
    if error.error_count() > _TOO_MANY_TO_LIST:
        count = say_number(error.error_count())
        return [Fault((), say("%(count)s settings are wrong, so this is hardly a process.", count=count))]
    found: dict[tuple[str | int, ...], Fault] = {}
    for details in error.errors(include_url=False)[:_MOST_EXPLAINED]:
        fault = _fault(details, model)
        found.setdefault(fault.path, fault)
    return list(found.values())


def _fault(details: ErrorDetails, model: type[Settings]) -> Fault:
    # Pydantic also puts its own names in a path: `[key]`, and the member of a union that it tried.
    path = tuple(step for step in details["loc"] if isinstance(step, int) or "[" not in step[:20] or " " in step[:5])
    cause = details.get("ctx", {}).get("error")
    if isinstance(cause, SettingError):
        return Fault((*path, cause.name), str(cause))
    return Fault(path, str(cause) if cause else _explained(details, path, model))


def _explained(details: ErrorDetails, path: tuple[str | int, ...], model: type[Settings]) -> str:
    name = next((step for step in reversed(path) if isinstance(step, str)), say("The file"))
    match details["type"]:
        case "extra_forbidden":
            known = [info.alias or each for each, info in _model_at(model, path[:-1]).model_fields.items()]
            hint = did_you_mean(name, known) or say("The settings here are %(names)s.", names=list_of(known, "commas"))
            return sentences(say("“%(name)s” is not a setting.", name=name[:60]), hint)
        case "missing" if path == ("format",):
            return say("The file must begin with format: 1.")
        case "missing":
            return say("%(name)s is missing.", name=name)
        case "literal_error":
            given, known = str(details["input"])[:40], details["ctx"]["expected"].split("'")[1::2]
            return say("%(name)s cannot be “%(given)s”. Write %(a)s.", name=name, given=given, a=list_of(known, "or"))
        case "too_long":
            return say("%(name)s lists at most %(n)s items.", name=name, n=say_number(details["ctx"]["max_length"]))
        case "too_short":
            return say("%(name)s takes at least one item.", name=name)
        case "model_type":
            return say("%(name)s takes settings, written like {name: value}.", name=name)
        case "dict_type":
            return say("%(name)s takes names with their settings, written like {NAME: {...}}.", name=name)
        case "string_type":
            return say("%(name)s takes one piece of text. Put quotes around text that begins with { or [.", name=name)
        case "tuple_type":
            return say("%(name)s takes a list.", name=name)
        case "bool_parsing" | "bool_type":
            return say("%(name)s takes true or false.", name=name)
    return say("%(name)s: %(problem)s.", name=name, problem=details["msg"])


def _model_at(model: type[BaseModel], path: tuple[str | int, ...]) -> type[BaseModel]:
    names = (step for step in path if isinstance(step, str))
    for name in names:
        if field := model.model_fields.get(name):
            model = declared(model)[name].model or model
            if get_origin(field.annotation) is Mapping:
                next(names, None)  # An entry's key, which may be spelled like a setting.
    return model
