"""Requests and events as JSON, under their stored names."""

from collections.abc import Callable, Iterable, Mapping
from datetime import datetime
from operator import attrgetter
from typing import Any, Literal, NamedTuple, Union, get_origin, get_type_hints

from msgspec import Raw, defstruct, json
from msgspec.structs import astuple

from engine.definition.fields import stored_value, value_from_stored
from engine.messages import as_stored, from_stored
from engine.run.history.events import Event, HandedOver, NotSet
from engine.run.level import Level
from engine.run.line_progress import LineProgress
from engine.run.request import NOBODY, Data, Request
from engine.run.visit import Visit
from engine.store.requests.older_forms import upgraded
from engine.store.requests.stored_names import EVENTS, LEVEL, LINE, SNAPSHOT, VERSION, VISIT


class _Conversion(NamedTuple):
    """For a member that msgspec cannot store as it is."""

    stored_as: Any
    write: Callable[[Any], Any]
    read: Callable[[Any], Any]


_VALUES = _Conversion(
    Mapping[str, Any],
    lambda data: {key: stored_value(value) for key, value in data.items()},
    lambda plain: {key: value_from_stored(value) for key, value in plain.items()},
)
_MESSAGE = _Conversion(Raw, lambda text: Raw(as_stored(text)), lambda raw: from_stored(bytes(raw).decode()))
_SORTED = _Conversion(frozenset[str], sorted, frozenset)
_EMPTY: dict[object, object] = {str: "", int: 0, bool: False, tuple: (), frozenset: NOBODY, Mapping: {}}


class _Form:
    """Some members of a class, as a Struct that has their stored names."""

    def __init__(self, kind: type, names: str, kept: slice, tag: str | None = None, **converted: _Conversion) -> None:
        members = list(get_type_hints(kind).items())[kept]
        self._members = attrgetter(*(name for name, _ in members), "__class__")  # With one name it gives no tuple.
        self._conversions, fields = [], []
        for index, (name, (_, hint)) in enumerate(zip(names.split(), members, strict=True)):
            conversion = _SORTED if hint == frozenset[str] else converted.get(name)
            if conversion:
                self._conversions.append((index, conversion))
            fields.append((name, conversion.stored_as if conversion else hint, _EMPTY.get(get_origin(hint) or hint)))
        self.struct = defstruct(kind.__name__, fields, tag=tag, omit_defaults=True, forbid_unknown_fields=True)

    def write(self, value: object) -> Any:
        *members, _ = self._members(value)
        for index, conversion in self._conversions:
            if members[index]:
                members[index] = conversion.write(members[index])
        return self.struct(*members)

    def read(self, stored: Any) -> list[Any]:
        members = list(astuple(stored))
        for index, conversion in self._conversions:
            if members[index]:
                members[index] = conversion.read(members[index])
        return members


def _by_key(kind: type, names: str, **converted: _Conversion) -> _Conversion:
    form = _Form(kind, names, slice(None), None, **converted)
    return _Conversion(
        Mapping[str, form.struct],  # type: ignore
        lambda values: {key: form.write(value) for key, value in values.items()},
        lambda stored: {key: kind(*form.read(each)) for key, each in stored.items()},
    )


_VISIT = _Form(Visit, VISIT, slice(None))
_NESTED_VISIT = _Conversion(_VISIT.struct, _VISIT.write, lambda stored: Visit(*_VISIT.read(stored)))
_LINES, _LEVELS = _by_key(LineProgress, LINE), _by_key(Level, LEVEL, visit=_NESTED_VISIT)
_SNAPSHOT = _Form(Request, SNAPSHOT, slice(7, -2), visit=_NESTED_VISIT, lines=_LINES, levels=_LEVELS)
_OUR_WORDS: dict[type, dict[str, _Conversion]] = {NotSet: {"reason": _MESSAGE}, HandedOver: {"note": _MESSAGE}}
_EVENTS = {
    kind: _Form(
        kind, f"track {members}", slice(1, None), name, data=_VALUES, changes=_VALUES, **_OUR_WORDS.get(kind, {})
    )
    for kind, (name, members) in EVENTS.items()
}
_KINDS = {form.struct: (kind, form.read) for kind, form in _EVENTS.items()}

_encode = json.Encoder(enc_hook=str.__str__).encode  # For subclasses of str.
_decode_snapshot = json.Decoder(tuple[Literal[VERSION], _SNAPSHOT.struct]).decode  # type: ignore
_decode_events = json.Decoder(tuple[Literal[VERSION], list[Union[*_KINDS]]]).decode  # type: ignore


def data_to_json(data: Data) -> str:
    """Values carry their own types, so they can be read whatever becomes of their field."""
    return _encode(_VALUES.write(data)).decode()


def data_from_json(text: str) -> Data:
    data: Data = _VALUES.read(json.decode(text))
    return data


def snapshot_of(request: Request) -> str:
    return _encode((VERSION, _SNAPSHOT.write(request))).decode()


def request_from(row: Iterable[Any], url: str = "") -> Request:
    requester, title, state, entity, status, data, snapshot = row
    rest = _SNAPSHOT.read(_decode_snapshot(upgraded(snapshot))[1])
    return Request(requester, title, state, entity, url, status, data_from_json(data), *rest)


def events_to_json(of_one_instant: Iterable[Event]) -> str:
    return _encode((VERSION, [_EVENTS[type(event)].write(event) for event in of_one_instant])).decode()


def events_from_json(text: str, at: datetime) -> list[Event]:
    found = []
    for stored in _decode_events(upgraded(text))[1]:
        kind, read = _KINDS[type(stored)]
        track, *members = read(stored)
        found.append(kind(at, *members, track=track))
    return found
