"""What a check says."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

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
