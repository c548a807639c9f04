"""Requests and events as JSON. Values carry their own types, so they can be read whatever becomes of their field.

The names of the event classes, and of their fields and the request's, are part of the stored format.
"""

import json
from collections.abc import Callable, Iterable
from datetime import date, datetime
from decimal import Decimal
from typing import Any

from engine.run.history import events
from engine.run.history.events import Event

_WRITERS: dict[type, Callable[[Any], dict[str, Any]]] = {
    frozenset: lambda people: {"$set": sorted(people)},
    datetime: lambda moment: {"$at": moment.isoformat()},
    date: lambda day: {"$date": day.isoformat()},
    Decimal: lambda number: {"$number": f"{number:f}"},
}
# No key and no user's name can begin with `$`.
_READERS: dict[str, Callable[[Any], Any]] = {
    "$set": frozenset,
    "$at": datetime.fromisoformat,
    "$date": date.fromisoformat,
    "$number": Decimal,
}
EVENT_TYPES: dict[str, type[Event]] = {
    name: kind for name, kind in vars(events).items() if isinstance(kind, type) and issubclass(kind, Event)
}
_EVENT_FIELDS = {kind: [name for name in kind.__dataclass_fields__ if name != "at"] for kind in EVENT_TYPES.values()}


def _typed(plain: dict[str, Any]) -> Any:
    for key, value in plain.items():
        if key in _READERS:
            return _READERS[key](value)
        if type(value) is list:
            plain[key] = tuple(value)
    return plain


to_json = json.JSONEncoder(
    ensure_ascii=False, check_circular=False, separators=(",", ":"), default=lambda value: _WRITERS[type(value)](value)
).encode
_decode = json.JSONDecoder(object_hook=_typed).raw_decode


def from_json(text: str) -> Any:
    return _decode(text)[0]


def events_to_json(of_one_instant: Iterable[Event]) -> str:
    return to_json(
        [
            (type(event).__name__, {name: getattr(event, name) for name in _EVENT_FIELDS[type(event)]})
            for event in of_one_instant
        ]
    )


def events_from_json(text: str, at: datetime) -> list[Event]:
    return [EVENT_TYPES[kind](at, **fields) for kind, fields in from_json(text)]
