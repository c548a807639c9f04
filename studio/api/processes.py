"""Definitions, their versions, and what the checks find in them."""

from typing import Annotated, Any, Literal

from msgspec import Struct

from engine.operations.access import Actor
from engine.operations.designs.checking import checker
from engine.operations.designs.processes import Opened, list_processes, open_process
from engine.operations.designs.versions import list_versions, publish
from engine.operations.errors import NotFound
from studio.api.calls import Resource
from studio.api.wire import Input, Moment, Query, told
from studio.context import site

resource = Resource(
    "processes", "Processes", "Anyone may read a published version. A draft is for its process's admins and testers."
)
findings = Resource("findings", "Findings", "They are for whoever may read the version or the draft.")

VersionNumber = Annotated[int | None, told("Null for the draft.")]


class Versioned(Query):
    version: Annotated[
        str, told("A number, `latest` or `draft`.", pattern=r"^(latest|draft|[1-9][0-9]{0,8})$(?!\n)")
    ] = "latest"

    def opened(self, caller: Actor, key: str) -> Opened:
        number = int(self.version) if self.version.isdigit() else None
        opened = open_process(site(), caller, key, number, published=self.version != "draft")
        if self.version == "draft" and opened.version is not None:
            raise NotFound(f"The draft of {opened.key} is only for its admins and testers.")
        return opened


class Listing(Query):
    text: Annotated[str, told("Part of a label or key.")] = ""
    archived: Annotated[bool, told("List the archived ones instead.")] = False


class ProcessSummary(Struct):
    """A process in a list."""

    key: str
    label: str
    description: str
    latest_version: Annotated[int | None, told("Null until it is published.")]


class Processes(Struct):
    """Oldest first."""

    items: list[ProcessSummary]


class Definition(Struct):
    """A version, or the draft."""

    key: str
    label: str
    version: VersionNumber
    latest_version: int | None
    digest: Annotated[str, told("It changes whenever the definition does.")]
    definition: Annotated[dict[str, Any], told("A process file, with the library items that it uses.")]


Definition.__name__ = "Process"  # What the OpenAPI document has always called it.


class Version(Struct):
    """A published version."""

    number: int
    label: str
    note: str
    digest: str
    published_at: Moment
    published_by: Annotated[str | None, told("A display name, or null for the command line.")]
    approved_by: Annotated[str | None, told("A display name, or null if no approval was needed.")]
    open_requests: Annotated[int | None, told("Null unless you are the process's admin.")]


class Versions(Struct):
    """Newest first."""

    items: list[Version]


class Publication(Input):
    """Which draft to publish."""

    digest: Annotated[str, told("Of the draft that you reviewed. If it has changed since, the answer is `stale`.")]
    note: str = ""


class Published(Struct):
    """The version that the draft became, or already was."""

    version: int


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


@resource.call("GET /processes")
def get_processes(caller: Actor, query: Listing) -> Processes:
    """List processes"""
    found = list_processes(site(), caller, query.text, query.archived)
    return Processes([ProcessSummary(each.key, each.label, each.description, each.latest_version) for each in found])


@resource.call("GET /processes/<key>")
def get_process(caller: Actor, key: str, query: Versioned) -> Definition:
    """Read a definition"""
    opened = query.opened(caller, key)
    design = opened.design
    versions = (opened.version, opened.latest_version)
    return Definition(design.key, design.process.label, *versions, design.digest, design.document.plain())


@resource.call("GET /processes/<key>/versions")
def get_versions(caller: Actor, key: str) -> Versions:
    """List a process's versions"""
    return Versions([Version(**version._asdict()) for version in list_versions(site(), caller, key)])


@resource.call("POST /processes/<key>/versions", 201, failures=[403, 409, 429], once=True)
def publish_draft(caller: Actor, key: str, body: Publication) -> Published:
    """Publish the draft

    For the process's admins. An error finding or a failing test gives `not_publishable`, and a missing
    approval `approval_needed`.
    """
    opened = open_process(site(), caller, key)
    is_current = opened.rights.edit and opened.design.digest == body.digest
    report = checker.wait_for(opened.design).report if is_current else None
    return Published(publish(site(), caller, key, body.digest, body.note, report))


@findings.call("GET /processes/<key>/findings", failures=[429])
def get_findings(caller: Actor, key: str, query: Versioned) -> Findings:
    """Check a process

    It answers once the search has ended. If too many calls wait for long searches, it gives `too_many`: ask again.
    """
    opened = query.opened(caller, key)
    report = checker.wait_for(opened.design, opened.version).report
    return Findings(report.complete, [Finding(**finding.plain()) for finding in report.findings])
