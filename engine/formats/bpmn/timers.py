"""Between our durations and those of ISO 8601."""

import re
from decimal import Decimal

from engine.definition.time.durations import Duration, read_duration

_NUMBER = r"(?:([0-9]{1,9}(?:\.[0-9]{1,6})?)%s)?"
# Months and years have no fixed length. An interrupting timer fires once, however often its cycle repeats.
_ISO = re.compile(rf"(?:R[0-9]*/)?P(?=.){_NUMBER % 'W'}{_NUMBER % 'D'}(?:T{''.join(_NUMBER % u for u in 'HMS')})?")
_SECONDS = (604_800, 86_400, 3_600, 60, 1)
_UNIT_SECONDS = {"d": 86_400, "h": 3_600, "m": 60}
_ISO_FORMS = {"m": "PT{}M", "h": "PT{}H", "bh": "PT{}H", "d": "P{}D", "bd": "P{}D"}


def as_iso(duration: Duration) -> str:
    """Working time becomes plain time, as BPMN knows no calendar."""
    return _ISO_FORMS[duration.unit].format(f"{duration.amount.normalize():f}")


def from_iso(text: str) -> str | None:
    match = _ISO.fullmatch(text.strip('="').upper())
    if not match or not any(match.groups()):
        return None
    seconds = sum((Decimal(part or 0) * size for part, size in zip(match.groups(), _SECONDS, strict=True)), Decimal())
    unit = next((unit for unit, size in _UNIT_SECONDS.items() if seconds % size == 0), "m")
    return from_words(f"{round(seconds / _UNIT_SECONDS[unit], 2)}{unit}")


def repeats(text: str) -> bool:
    return bool(re.match(r"R(?!0*1/)", text.strip('="').upper()))


def from_words(text: str) -> str | None:
    try:
        return str(read_duration(text.lower().removeprefix("after ")))
    except ValueError:
        return None
