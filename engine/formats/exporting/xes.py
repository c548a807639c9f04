"""An event log in XES (IEEE 1849), written a trace at a time."""

import re
from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC, date, datetime, time
from decimal import Decimal
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from engine.formats.tables.spreadsheets import in_chunks

MEDIA_TYPE = "application/xml"

Attributes = Mapping[str, str | int | Decimal | bool | date | None]

_EXTENSIONS = {"concept": "Concept", "time": "Time", "org": "Organizational", "lifecycle": "Lifecycle"}  # not a message
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\t": "&#9;", "\n": "&#10;", "\r": "&#13;"}
_SPECIAL = re.compile('[&<>"\x00-\x1f\ufffe\uffff]')


class Trace(NamedTuple):
    """Every event has `concept:name`, `lifecycle:transition` and `time:timestamp`. Blank attributes are left out."""

    attributes: Attributes
    events: Iterable[Attributes]


def xes_chunks(name: str, traces: Iterable[Trace]) -> Iterator[bytes]:
    return in_chunks(chain([_head(name)], map(_trace, traces), ["</log>\n"]))


def _trace(trace: Trace) -> str:
    events = "".join([f"<event>{_attributes(event)}</event>\n" for event in trace.events])
    return f"<trace>{_attributes(trace.attributes)}\n{events}</trace>\n"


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
        f'<global scope="trace">{_attributes({"concept:name": "unknown"})}</global>',
        f'<global scope="event">{_attributes(of_every_event)}</global>',
        '<classifier name="State" keys="concept:name"/>',
        _attributes({"concept:name": name, "lifecycle:model": "standard"}),
    ]
    return "\n".join(lines) + "\n"


def _attributes(attributes: Attributes) -> str:
    return "".join([_attribute(key, value) for key, value in attributes.items() if value is not None and value != ""])


def _attribute(key: str, value: object) -> str:
    if isinstance(value, str):
        kind, text = "string", _escaped(value)
    elif isinstance(value, date):
        moment = value if isinstance(value, datetime) else datetime.combine(value, time(), UTC)
        kind, text = "date", moment.isoformat(timespec="milliseconds")
    elif isinstance(value, bool):
        kind, text = "boolean", str(value).lower()
    else:
        kind, text = "int" if isinstance(value, int) else "float", str(value)
    return f'<{kind} key="{_escaped_key(key)}" value="{text}"/>'


def _escaped(text: str) -> str:
    """What XML cannot hold becomes the replacement character."""
    return _SPECIAL.sub(lambda match: _ENTITIES.get(match[0], "\ufffd"), text)


_escaped_key = lru_cache(maxsize=1_000)(_escaped)
