"""Going through every value in some settings whose type says what it holds, however deep it stands."""

from collections.abc import Callable, Container, Mapping
from functools import cache
from typing import Annotated, Any, TypeVar, Union, get_args, get_origin

from engine.definition.spec.declarations import Holds
from engine.definition.spec.settings import Settings

S = TypeVar("S", bound=Settings)
Change = Callable[[Holds, Any], Any]
_Rewriter = Callable[[Any, Change], Any]


def rewritten(settings: S, change: Change, without: Container[str] = ()) -> S:
    """With what `change` makes of each such value. Settings in which it changes nothing stay the same object."""
    values, changed = vars(settings), {}
    for name, rewrite in _rewriters(type(settings)).items():
        if (old := values[name]) and name not in without and (new := rewrite(old, change)) is not old and new != old:
            changed[name] = new
    return settings.model_copy(update=changed) if changed else settings


@cache
def _rewriters(model: type[Settings]) -> dict[str, _Rewriter]:
    return {name: found for name, info in model.model_fields.items() if (found := _rewriter(info.rebuild_annotation()))}


def _rewriter(annotation: Any) -> _Rewriter | None:
    """None for a type with no such value in it."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        holds = next((mark for mark in arguments if isinstance(mark, Holds)), None)
        return (lambda value, change: change(holds, value)) if holds else _rewriter(arguments[0])
    if isinstance(annotation, type) and issubclass(annotation, Settings):
        return rewritten
    found = list(map(_rewriter, arguments))
    if not any(found):
        return None
    if origin not in (tuple, Mapping):
        arms = [(_class_of(arm), rewrite) for arm, rewrite in zip(arguments, found, strict=True) if rewrite]
        return lambda value, change: next((of(value, change) for kind, of in arms if isinstance(value, kind)), value)
    first, second = (each or (lambda value, _: value) for each in found)
    if origin is tuple:
        return lambda items, change: tuple([first(item, change) for item in items])
    return lambda items, change: type(items)({first(k, change): second(v, change) for k, v in items.items()})


def _class_of(annotation: Any) -> Any:
    origin = get_origin(annotation)
    if origin is Union:
        return tuple(map(_class_of, get_args(annotation)))
    return _class_of(get_args(annotation)[0]) if origin is Annotated else origin or annotation
