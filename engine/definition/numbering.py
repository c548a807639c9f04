"""The pattern of a process's references, such as `EXP-{year}-{number:4}`."""

import re
from datetime import date
from typing import NamedTuple

from engine.definition.keys import fold

MAX_WIDTH = 12

_BRACES = re.compile(r"\{([^{}]*)\}")
_PART = re.compile(r"(year|month)|number(?::([0-9]{1,2}))?")


def _part(text: str) -> tuple[str, int] | None:
    """Its name and width, or None if it is not one of the pattern's words."""
    match = _PART.fullmatch(fold(text).replace(" ", ""))
    if match is None or int(match[2] or 0) > MAX_WIDTH:
        return None
    return (match[1], 2) if match[1] else ("number", int(match[2] or 0))


class Numbering(NamedTuple):
    """Each `day` is the day of a start, in the calendar's zone."""

    pattern: str

    @property
    def names(self) -> set[str]:
        return {part[0] for part in map(_part, _BRACES.findall(self.pattern)) if part}

    @property
    def strays(self) -> list[str]:
        return [match[0] for match in _BRACES.finditer(self.pattern) if not _part(match[1])]

    def period(self, day: date) -> str:
        """Requests of the same period share a count."""
        return f"{day:%Y-%m}" if "month" in self.names else str(day.year) if "year" in self.names else ""

    def reference(self, day: date, number: int = 1) -> str:
        values = {"year": day.year, "month": day.month, "number": number}

        def filled(match: re.Match[str]) -> str:
            part = _part(match[1])
            return str(values[part[0]]).zfill(part[1]) if part else match[0]

        return " ".join(_BRACES.sub(filled, self.pattern).split())
