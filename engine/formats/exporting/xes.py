"""An event log in XES (IEEE 1849), written a trace at a time."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import UTC, date, datetime, time
from decimal import Decimal
from functools import lru_cache
from itertools import chain
from typing import NamedTuple, NewType

from msgspec import to_builtins

from engine.formats.tables.spreadsheets import in_chunks

MEDIA_TYPE = "application/xml"

Attributes = Mapping[str, str | int | Decimal | bool | date | None]

_EXTENSIONS = {"concept": "Concept", "time": "Time", "org": "Organizational", "lifecycle": "Lifecycle"}  # not a message
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\t": "&#9;", "\n": "&#10;", "\r": "&#13;"}
_SPECIAL = re.compile('[&<>"\x00-\x1f\ufffe\uffff]')


Written = NewType("Written", str)  # not a message
# When it began and ended, both in UTC, and its other attributes, among which is `concept:name`.
Event = tuple[datetime, datetime | None, Written]


class Trace(NamedTuple):
    attributes: Attributes
    events: Sequence[Event]


def xes_chunks(name: str, traces: Iterable[Trace]) -> Iterator[bytes]:
    return in_chunks(chain([_head(name)], map(_trace, traces), ["</log>\n"]))


def _trace(trace: Trace) -> str:
    events, latest, written_latest = [], None, ""
    for began, ended, others in to_builtins(trace.events):
        start = written_latest if began == latest else _to_milliseconds(began)
        latest, written_latest = (ended, _to_milliseconds(ended)) if ended else (began, start)
        events.append(  # not a message
            f'<event>{others}<string key="lifecycle:transition" value="{"complete" if ended else "start"}"/>'
            f'<date key="time:timestamp" value="{written_latest}"/>'
            f'<date key="start_timestamp" value="{start}"/></event>\n'
        )
    return f"<trace>{written(trace.attributes)}\n{''.join(events)}</trace>\n"


def _to_milliseconds(text: str) -> str:
    return f"{text[:23]}+00:00" if text[19] == "." else f"{text[:19]}.000+00:00"


def _head(name: str) -> str:
    of_every_event: Attributes = {
        "concept:name": "unknown",
        "lifecycle:transition": "complete",
        "time:timestamp": datetime.fromtimestamp(0, UTC),
    }
    lines = [  # not a message
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<log xes.version="1849-2016" xmlns="http://www.xes-standard.org/">',
        *(
            f'<extension name="{title}" prefix="{prefix}" uri="http://www.xes-standard.org/{prefix}.xesext"/>'
            for prefix, title in _EXTENSIONS.items()
        ),
        f'<global scope="trace">{written({"concept:name": "unknown"})}</global>',
        f'<global scope="event">{written(of_every_event)}</global>',
        '<classifier name="State" keys="concept:name"/>',
        written({"concept:name": name, "lifecycle:model": "standard"}),
    ]
    return "\n".join(lines) + "\n"


def written(attributes: Attributes) -> Written:
    """Blank ones are left out."""
    parts = [
        _text_attribute(key, value) if isinstance(value, str) else _attribute(key, value)
        for key, value in attributes.items()
        if value is not None
    ]
    return Written("".join(parts))


@lru_cache(maxsize=256)
def _text_attribute(key: str, text: str) -> str:
    return text and f'<string key="{_escaped_key(key)}" value="{_escaped(text)}"/>'


def _attribute(key: str, value: object) -> str:
    if isinstance(value, date):
        moment = value if isinstance(value, datetime) else datetime.combine(value, time(), UTC)
        kind, text = "date", moment.isoformat(timespec="milliseconds")
    elif isinstance(value, bool):
        kind, text = "boolean", str(value).lower()
    else:
        kind, text = "int" if isinstance(value, int) else "float", str(value)
    return f'<{kind} key="{_escaped_key(key)}" value="{text}"/>'


def _escaped(text: str) -> str:
    """What XML cannot hold becomes the replacement character."""
    return _SPECIAL.sub(_entity, text)


def _entity(match: re.Match[str]) -> str:
    return _ENTITIES.get(match[0], "\ufffd")


_escaped_key = lru_cache(maxsize=1_000)(_escaped)
