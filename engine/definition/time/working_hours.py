"""The hours of a working day: one span, or several with breaks between. A shift belongs to the day it begins on."""

import re
import unicodedata
from datetime import timedelta

from engine.messages import say, sentences

Spans = tuple[tuple[timedelta, timedelta], ...]

_SPAN = re.compile(r"(\d\d?):([0-5]\d)\s*[-–~〜]\s*(\d\d?):([0-5]\d)")
_NOON, _DAY = timedelta(hours=12), timedelta(days=1)
# With less, the longest duration would end beyond the year 9999.
_SHORTEST_DAY = timedelta(minutes=15)


def _as_written(text: str) -> list[timedelta]:
    times = []
    for span in re.split("[,;、]", unicodedata.normalize("NFKC", text)):
        if not (match := _SPAN.fullmatch(span.strip())):
            problem = say("“%(text)s” is not a span of hours.", text=text[:60])
            raise ValueError(sentences(problem, say("Write it like 09:00-17:00, or 09:00-12:00, 13:00-18:00.")))
        times += [timedelta(hours=int(match[at]), minutes=int(match[at + 1])) for at in (1, 3)]
    return times


def read_hours(text: str) -> Spans:
    """Each from the midnight before the shift. 09:00-05:00 is more likely a slip than 20 hours, so it is refused."""
    times = _as_written(text)
    for number in range(1, len(times)):
        if times[number] < times[number - 1] and times[0] >= _NOON:
            times[number] += _DAY
    if times != sorted(times):
        advice = say("If they begin before noon and run past midnight, count on, as in 09:00-26:00.")
        raise ValueError(sentences(say("Working hours must end after they begin. Use the 24-hour clock."), advice))
    if times[0] >= _DAY or times[-1] - times[0] > _DAY:
        raise ValueError(say("Working hours must begin before 24:00, and end within 24 hours."))
    spans = tuple(zip(times[::2], times[1::2], strict=True))
    if length_of(spans) < _SHORTEST_DAY:
        raise ValueError(say("A working day is at least 15 minutes long."))
    return spans


def length_of(spans: Spans) -> timedelta:
    return sum((closes - opens for opens, closes in spans), timedelta())


def check_hours(text: str) -> str:
    read_hours(text)
    times = ["{:02}:{:02}".format(*divmod(time // timedelta(minutes=1), 60)) for time in _as_written(text)]
    return ", ".join(map("-".join, zip(times[::2], times[1::2], strict=True)))
