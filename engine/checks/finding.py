"""What a check says."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple
from zlib import crc32

from engine.definition.places import Place
from engine.definition.scenario import Step, TestPerson


class Finding(NamedTuple):
    """`scenario` shows the fault in a dry run, among the process's test people and `people`."""

    code: str
    severity: Literal["error", "warning"]
    place: Place
    message: str
    fix: str
    scenario: tuple[Step, ...] | None = None
    people: Mapping[str, TestPerson] = {}

    @property
    def id(self) -> str:
        """The same from one edit to the next, for as long as the finding says the same."""
        return f"{self.code}-{crc32(f'{self.place} {self.message}'.encode()):08x}"

    def plain(self) -> dict[str, Any]:
        return {
            "code": self.code,
            "severity": self.severity,
            "where": str(self.place) or "process",
            "message": self.message,
            "fix": self.fix,
            "scenario": None if self.scenario is None else [step.plain() for step in self.scenario],
            "people": {name: person.plain() for name, person in self.people.items()},
        }
