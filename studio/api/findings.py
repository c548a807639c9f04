"""What the checks find in a version, or in the draft."""

from typing import Annotated, Any, Literal

from msgspec import Struct

from engine.operations.access import Actor
from engine.operations.designs.checking import checker
from studio.api.calls import Resource
from studio.api.processes import Versioned
from studio.api.wire import told

resource = Resource("findings", "Findings", "They are for whoever may read the version or the draft.")


class Finding(Struct):
    """One thing that is wrong, or may be."""

    code: str
    severity: Annotated[Literal["error", "warning"], told("Errors block publishing.")]
    where: str
    about: Annotated[list[str], told("What tells it from others of its code at its place.")]
    message: str
    fix: str
    why: Annotated[str | None, told("The owner's reason, if the process lists it as intended.")]
    scenario: Annotated[list[dict[str, Any]] | None, told("The steps of a run that shows it.")]
    people: Annotated[dict[str, Any], told("The test people whom that run adds.")]


class Findings(Struct):
    """Errors first."""

    complete: Annotated[bool, told("Whether every run was explored.")]
    findings: list[Finding]


@resource.call("GET /processes/<key>/findings")
def get_findings(caller: Actor, key: str, query: Versioned) -> Findings:
    """Check a process

    It answers once the search has ended.
    """
    report = checker.wait_for(query.opened(caller, key).design).report
    return Findings(report.complete, [Finding(**finding.plain()) for finding in report.findings])
