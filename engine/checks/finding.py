"""What a check says."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple
from zlib import crc32

from engine.definition.spec.places import Place
from engine.definition.spec.scenario import Step, TestPerson
from engine.definition.spec.settings import Settings


class Mend(NamedTuple):
    """An obvious cure: the words on its button, and the parts as they would then be."""

    label: str
    parts: Mapping[Place, Settings]


class Finding(NamedTuple):
    """`scenario` shows the fault in a dry run, among the process's test people and `people`.

    `about` tells it from others of its code at its place. `why` is the owner's reason, if it is intended.
    `arrow` is the diagram's key for the one option that it is about.
    """

    code: str
    severity: Literal["error", "warning"]
    place: Place
    message: str
    fix: str
    scenario: tuple[Step, ...] | None = None
    people: Mapping[str, TestPerson] = {}
    about: tuple[str, ...] = ()
    why: str = ""
    mend: Mend | None = None
    arrow: str = ""

    @property
    def marked(self) -> str:
        """What a diagram marks for it."""
        return self.arrow or str(self.place)

    @property
    def id(self) -> str:
        """The same from one edit to the next, for as long as the finding says the same."""
        return f"{self.code}-{crc32(f'{self.place} {self.about} {self.message}'.encode()):08x}"

    def plain(self) -> dict[str, Any]:
        return {
            "code": self.code,
            "severity": self.severity,
            "where": str(self.place) or "process",
            "about": list(self.about),
            "message": self.message,
            "fix": self.fix,
            "why": self.why or None,
            "scenario": None if self.scenario is None else [step.plain() for step in self.scenario],
            "people": {name: person.plain() for name, person in self.people.items()},
        }
