"""How much working time lies between two moments, quickly enough to ask for every visit."""

from bisect import bisect_right
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from itertools import accumulate

from engine.definition.time.calendar import Calendar

_BLOCK = 2**24  # seconds, or about half a year


def working_seconds(calendar: Calendar, begins: int, ends: int) -> int:
    """Moments are seconds since 1970."""
    if ends <= begins:
        return 0
    blocks = range(max(begins // _BLOCK, 0), ends // _BLOCK + 1)
    return sum([_worked_until(calendar, block, ends) - _worked_until(calendar, block, begins) for block in blocks])


def _worked_until(calendar: Calendar, block: int, moment: int) -> int:
    opens, closes, worked = _hours_in(calendar, block)
    begun = bisect_right(opens, moment)
    return worked[begun - 1] - max(closes[begun - 1] - moment, 0) if begun else 0


@lru_cache(maxsize=512)
def _hours_in(calendar: Calendar, block: int) -> tuple[list[int], list[int], list[int]]:
    """When each span of work in the block opens and closes, and how much has been worked by its close."""
    first, last = block * _BLOCK, (block + 1) * _BLOCK
    day = datetime.fromtimestamp(first, UTC).date()
    days = (day + timedelta(number) for number in range(-3, _BLOCK // 86_400 + 3))
    spans = ((int(a.timestamp()), int(b.timestamp())) for each in days for a, b in calendar.hours_on(each))
    within = [(max(a, first), min(b, last)) for a, b in spans if a < last and first < b and a < b]
    return [a for a, _ in within], [b for _, b in within], list(accumulate(b - a for a, b in within))
