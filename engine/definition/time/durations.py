"""Spans of time such as `30m`, `7d` and `3bd`."""

import re
from collections.abc import Callable
from decimal import Decimal
from typing import NamedTuple

from engine.definition.keys import fold
from engine.messages import say, say_count, sentences

UNITS = {
    "m": say("minutes"),
    "h": say("hours"),
    "d": say("days"),
    "bh": say("working hours"),
    "bd": say("working days"),
}
_AMOUNTS: dict[str, Callable[..., str]] = {
    "m": lambda count, **named: say_count("%(amount)s minute", "%(amount)s minutes", count, **named),
    "h": lambda count, **named: say_count("%(amount)s hour", "%(amount)s hours", count, **named),
    "d": lambda count, **named: say_count("%(amount)s day", "%(amount)s days", count, **named),
    "bh": lambda count, **named: say_count("%(amount)s working hour", "%(amount)s working hours", count, **named),
    "bd": lambda count, **named: say_count("%(amount)s working day", "%(amount)s working days", count, **named),
}
# Ten years or so, in each unit.
_LONGEST = {"m": 5_300_000, "h": 88_000, "d": 3_660, "bh": 22_000, "bd": 2_700}
_SPELLINGS = {  # not a message
    **{unit: unit for unit in UNITS},
    **{name.removesuffix("s"): unit for unit, name in UNITS.items()},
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
        count = 2 if self.amount % 1 else int(self.amount)  # Plural rules take whole numbers only.
        return _AMOUNTS[self.unit](count, amount=f"{self.amount.normalize():f}")


def read_duration(text: str) -> Duration:
    spelled = " ".join(fold(text).split())
    if spelled == "0":
        return Duration(Decimal(0), "m")
    match = _DURATION.fullmatch(spelled)
    unit = match and _SPELLINGS.get(match[2].removesuffix("s"))
    if not match or not unit:
        advice = say("Write 30m, 4h, 7d, 4bh (working hours), 3bd (working days) or 0.")
        raise ValueError(sentences(say("“%(text)s” is not a duration.", text=text[:40]), advice))
    if Decimal(match[1]) > _LONGEST[unit]:
        raise ValueError(say("“%(text)s” is too long. A duration is at most ten years.", text=text))
    return Duration(Decimal(match[1]), unit)
