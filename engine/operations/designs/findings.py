"""Acting on a finding: mending it, accepting it with a reason, and withdrawing that."""

from pydantic import ValidationError

from engine.checks.finding import Finding
from engine.checks.intended import can_be_intended, entry_for
from engine.checks.quick import findings_with_members
from engine.definition.design import Design
from engine.definition.spec.faults import faults
from engine.definition.spec.places import Place, with_part
from engine.definition.spec.process import IntendedSpec, ProcessSpec
from engine.definition.words.parts import intended_words
from engine.messages import say
from engine.operations.access import Actor, process_to_edit
from engine.operations.designs.checking import checker
from engine.operations.designs.designing import designing
from engine.operations.errors import Invalid
from engine.operations.seen import Outdated, fingerprint, require_as_seen
from engine.operations.site import Site

_CHANGED = say("The draft has changed since this finding was shown. Look at its findings again.")


def open_finding(site: Site, actor: Actor, key: str, finding_id: str) -> tuple[Design, Finding]:
    """The draft, and its finding of this id. It waits for the search, if that has yet to find it."""
    with site.database.read_session() as session:
        row = process_to_edit(session, actor, key)
        design, people = site.draft(session, row), site.people(session, row.id)
    so_far = underway.findings if (underway := checker.underway(design)) else []
    finding = _with_id([*findings_with_members(design.process, people), *so_far], finding_id)
    if finding := finding or _with_id(checker.wait_for(design).report.findings, finding_id):
        return design, finding
    raise Outdated(_CHANGED)


def _with_id(findings: list[Finding], finding_id: str) -> Finding | None:
    return next((finding for finding in findings if finding.id == finding_id), None)


def mend_finding(site: Site, actor: Actor, key: str, finding_id: str) -> Finding:
    design, finding = open_finding(site, actor, key, finding_id)
    if finding.mend is None:
        raise Invalid(say("This finding has no ready mend. Follow its advice instead."))
    spec = design.spec
    for place, part in finding.mend.parts.items():
        spec = with_part(spec, place, part)
    _edit(site, actor, design, spec, say("Mended a finding: %(mend)s", mend=finding.mend.label), finding.place)
    return finding


def accept_finding(site: Site, actor: Actor, key: str, finding_id: str, why: str) -> None:
    """It replaces an entry for fewer of the same options or choices, which would be left over."""
    design, finding = open_finding(site, actor, key, finding_id)
    if not can_be_intended(finding):
        raise Invalid(say("This finding cannot be accepted. Mend it instead."))
    new = _validated(entry_for(finding, why))
    kept = (old for old in design.spec.intended if not _is_within(old, new))
    summary = say("Accepted: %(finding)s", finding=intended_words(design.process, new))
    _edit(site, actor, design, _listing(design, *kept, new), summary, finding.place)


def change_intended(site: Site, actor: Actor, key: str, seen: str, why: str | None) -> None:
    """Give another reason for the entry with the fingerprint `seen`, or with no `why`, withdraw it."""
    with site.database.read_session() as session:
        design = site.draft(session, process_to_edit(session, actor, key))
    old = next((entry for entry in design.spec.intended if fingerprint(entry) == seen), None)
    if old is None:
        raise Outdated(say("Someone changed or withdrew this meanwhile. The list below is as it is now."))
    new = None if why is None else _validated({**old.plain(), "why": why})
    entries = filter(None, (new if entry == old else entry for entry in design.spec.intended))
    what = intended_words(design.process, old)
    summary = say("Changed the reason: %(what)s", what=what) if new else say("Withdrew: %(what)s", what=what)
    _edit(site, actor, design, _listing(design, *entries), summary, Place())


def _is_within(old: IntendedSpec, new: IntendedSpec) -> bool:
    return (old.finding, old.at) == (new.finding, new.at) and bool(old.about) and set(old.about) <= set(new.about)


def _validated(settings: dict[str, object]) -> IntendedSpec:
    try:
        return IntendedSpec.model_validate(settings)
    except ValidationError as error:
        raise Invalid(faults(error, IntendedSpec)[0][1], "why") from None


def _listing(design: Design, *entries: IntendedSpec) -> ProcessSpec:
    return design.spec.model_copy(update={"intended": entries})


def _edit(site: Site, actor: Actor, seen: Design, after: ProcessSpec, summary: str, place: Place) -> None:
    with designing(site, actor) as work:
        row, before = work.draft_to_edit(seen.key)
        require_as_seen(seen.digest, before.digest, _CHANGED)
        if after != before.spec:
            work.edit(row, before, after, summary, place)
