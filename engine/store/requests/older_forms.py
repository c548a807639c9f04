"""Reading what was stored in an older form, by turning its text into today's."""

import json
import re

from msgspec.json import encode

_OF_THE_VISIT = ("due", "deadlines", "reminders", "parked", "votes", "stand_ins", "handed", "handed_as")
_read_first_form = json.JSONDecoder(object_hook=lambda plain: plain.get("$set", plain.get("$at", plain))).decode


def is_first_form(text: str) -> bool:
    """Of a snapshot or a row of events. Since version 2, each is `[version, content]`."""
    return not text[1:2].isdigit()


def upgraded(text: str) -> str | bytes:
    return _from_first_form(text) if is_first_form(text) else text


def _from_first_form(text: str) -> bytes:
    """It marked sets and times, had the visit's members among the request's, and events such as `["DueSet", {}]`."""
    old = _read_first_form(text)
    if isinstance(old, dict):
        visit = {name: old.pop(name) for name in _OF_THE_VISIT if name in old}
        return encode([2, {**old, "visit": visit}])
    return encode([2, [{"type": re.sub(r"\B(?=[A-Z])", "_", kind).lower(), **members} for kind, members in old]])
