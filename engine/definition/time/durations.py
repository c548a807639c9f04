"""Spans of time such as `30m`, `7d` and `3bd`."""

import re
from decimal import Decimal
from typing import NamedTuple

UNITS = {"m": "minute", "h": "hour", "d": "day", "bh": "working hour", "bd": "working day"}
# Ten years or so, in each unit.
_LONGEST = {"m": 5_300_000, "h": 88_000, "d": 3_660, "bh": 22_000, "bd": 2_700}
_SPELLINGS = {
    **{unit: unit for unit in UNITS},
    **{name: unit for unit, name in UNITS.items()},
    "min": "m",
    "hr": "h",
    "business hour": "bh",
    "business day": "bd",
}
_DURATION = re.compile(r"([0-9]{1,9}(?:\.[0-9]{1,2})?) ?([a-z]+(?: [a-z]+?)??)s?")


class Duration(NamedTuple):
    amount: Decimal
    unit: str

    @property
    def is_working_time(self) -> bool:
        return self.unit in ("bh", "bd")

    def __str__(self) -> str:
        return f"{self.amount.normalize():f}{self.unit}" if self.amount else "0"

    def in_words(self) -> str:
        return f"{self.amount.normalize():f} {UNITS[self.unit]}{'' if self.amount == 1 else 's'}"


def read_duration(text: str) -> Duration:
    spelled = " ".join(text.lower().split())
    if spelled == "0":
        return Duration(Decimal(0), "m")
    match = _DURATION.fullmatch(spelled)
    unit = match and _SPELLINGS.get(match[2].removesuffix("s"))
    if not match or not unit:
        raise ValueError(
            f"“{text[:40]}” is not a duration. Write 30m, 4h, 7d, 4bh (working hours), 3bd (working days) or 0"
        )
    if Decimal(match[1]) > _LONGEST[unit]:
        raise ValueError(f"“{text}” is too long. A duration is at most ten years")
    return Duration(Decimal(match[1]), unit)
