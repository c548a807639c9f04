"""The findings that an owner means, which are warnings with a reason."""

from collections.abc import Iterable, Iterator
from typing import get_args

from engine.checks.finding import Finding, Mend
from engine.checks.support.evidence import MAX_FINDINGS
from engine.definition.compiled import Process
from engine.definition.keys import fold
from engine.definition.spec.places import Place
from engine.definition.spec.process import Intendable, IntendedSpec
from engine.definition.words.parts import intended_words
from engine.messages import say


def can_be_intended(finding: Finding) -> bool:
    return finding.code in get_args(Intendable)


def entry_for(finding: Finding, why: str) -> dict[str, object]:
    """The settings that accept this finding and no other."""
    return {"finding": finding.code, "at": str(finding.place), "about": finding.about, "why": why}


def accepts(entry: IntendedSpec, finding: Finding) -> bool:
    """The process's own place is written `process`, or left out."""
    is_there = entry.finding == finding.code and fold(entry.at or "process") == fold(str(finding.place) or "process")
    named = set(map(fold, entry.about))
    return is_there and (not named or named.issuperset(map(fold, finding.about)))


def judged(process: Process, findings: Iterable[Finding]) -> Iterator[Finding]:
    """Only errors count towards the limit, so that none can hide behind those that are intended."""
    errors = 0
    for finding in findings:
        if entry := next((entry for entry in process.spec.intended if accepts(entry, finding)), None):
            yield finding._replace(severity="warning", why=entry.why)
            continue
        yield finding
        errors += 1
        if errors == MAX_FINDINGS:
            return


def leftovers(process: Process, findings: list[Finding]) -> Iterator[Finding]:
    """Entries that a whole search found no use for. Left alone, they would wave through a later mistake."""
    entries = process.written.intended  # A piece answers for its own.
    if sum(finding.severity == "error" for finding in findings) >= MAX_FINDINGS:
        return
    for entry in dict.fromkeys(entries):
        if not any(accepts(entry, finding) for finding in findings):
            rest = process.written.model_copy(update={"intended": tuple(each for each in entries if each != entry)})
            what = intended_words(process, entry)
            message = say("“%(finding)s” is listed as intended, but the checks no longer find that.", finding=what)
            fix = say("Withdraw it, so that it cannot accept a later mistake.")
            mend = Mend(say("Withdraw it"), {Place(): rest})
            yield Finding("unused", "warning", Place(), message, fix, about=entry.about, mend=mend)
