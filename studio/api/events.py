"""Field values and events, as answers. The shape of each event is derived from the engine's."""

import operator
from collections.abc import Iterable, Mapping
from datetime import datetime
from decimal import Decimal
from functools import reduce
from typing import TYPE_CHECKING, Annotated, Any, get_type_hints

from msgspec import Raw, Struct, defstruct

from engine.run.history import events
from engine.store.requests.stored_names import EVENT_NAMES
from studio.api.wire import Moment, told

_VALUE = {"type": ["string", "number", "boolean", "array", "null"], "items": {"type": "string"}}
_HINTS: dict[object, object] = {frozenset[str]: list[str], datetime: Moment, datetime | None: Moment | None}

Data = Annotated[
    dict[str, Any],
    told(
        "Values by field key. Numbers are exact, dates are like `2024-01-31`, and a file field lists references.",
        extra_json_schema={"additionalProperties": _VALUE},
    ),
]


def data_answer(data: Mapping[str, object]) -> dict[str, Any]:
    return {key: Raw(f"{value:f}") if isinstance(value, Decimal) else value for key, value in data.items()}


def _shape(kind: type[events.Event]) -> type[Struct]:
    fields = [
        (name, Data if name in ("data", "changes") else _HINTS.get(hint, hint))
        for name, hint in get_type_hints(kind).items()
    ]
    return defstruct(f"{kind.__name__}Event", fields, tag=EVENT_NAMES[kind], tag_field="type", module=__name__)


_SHAPES = {kind: _shape(kind) for kind in EVENT_NAMES}

if TYPE_CHECKING:
    Event = Struct
    Effect = Struct
else:
    Event = reduce(operator.or_, _SHAPES.values())
    Effect = _SHAPES[events.Email] | _SHAPES[events.Webhook]


def _plain(value: object) -> object:
    if isinstance(value, frozenset):
        return sorted(value)
    return data_answer(value) if isinstance(value, Mapping) else value


def event_answers(happened: Iterable[events.Event]) -> list[Event]:
    return [
        _SHAPES[type(event)](*(_plain(getattr(event, name)) for name in event.__dataclass_fields__))
        for event in happened
    ]
