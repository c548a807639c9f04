"""Publishing a draft as a version, listing versions, and going back to one."""

from collections.abc import Collection
from datetime import datetime
from threading import Condition
from typing import NamedTuple

from cachetools import LRUCache, cached
from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from engine.checks.thorough import Report, check
from engine.definition.changes.designs import Change, changes, differs
from engine.definition.compiled import Process
from engine.definition.design import Design
from engine.definition.keys import fold
from engine.definition.spec.levels import pieces_named
from engine.definition.spec.places import Place
from engine.messages import joined, list_of, say, say_count, sentences
from engine.operations.access import Actor, audit, label_of, process_to_edit
from engine.operations.designs.designing import Designing, designing
from engine.operations.designs.processes import Opened, newest_version, published_version, visible_process
from engine.operations.designs.reviewing.approvals import approver_of
from engine.operations.designs.reviewing.piece_news import tell_users
from engine.operations.errors import Invalid
from engine.operations.inputs import checked_text
from engine.operations.seen import fingerprint, require_as_seen
from engine.operations.site import Site
from engine.scenarios.playing.runner import ScenarioResult, run_scenarios
from engine.store.designs.library import mark_published
from engine.store.designs.pieces import latest_version_of
from engine.store.requests.open_counts import open_counts
from engine.store.tables.drafts import ProcessRow
from engine.store.tables.people import Account
from engine.store.tables.reviews import ApprovalRow, Contribution
from engine.store.tables.versions import VersionRow

_MOVED_ON = say("The draft has changed since it was checked. Review it again, then publish.")


class Verdict(NamedTuple):
    """What all the checks and tests say of a design."""

    report: Report
    results: list[ScenarioResult]

    @property
    def failures(self) -> list[ScenarioResult]:
        return [result for result in self.results if not result.passed]

    @property
    def obstacles(self) -> str:
        """`2 errors and 1 failing test`. Blank if it can be published."""
        counts = {
            say_count("%(count)s error", "%(count)s errors", len(self.report.errors)): self.report.errors,
            say_count("%(count)s failing test", "%(count)s failing tests", len(self.failures)): self.failures,
        }
        return list_of(words for words, found in counts.items() if found)


def verdict_of(process: Process, report: Report | None = None) -> Verdict:
    return Verdict(check(process) if report is None else report, run_scenarios(process))


class NotPublishable(Invalid):
    def __init__(self, label: str, verdict: Verdict) -> None:
        errors, failures, counts = verdict.report.errors, verdict.failures, verdict.obstacles
        first = errors[0].message if errors else joined(": ", (failures[0].name, failures[0].message))
        self.summary = say("%(process)s cannot be published, because it has %(faults)s.", process=label, faults=counts)
        super().__init__(sentences(self.summary, first))


class Version(NamedTuple):
    """`open_requests` is None for someone who is not the process's admin."""

    number: int
    label: str
    note: str
    digest: str
    published_at: datetime
    published_by: str | None  # a display name, or None for the command line
    approved_by: str | None  # a display name, if approval was needed
    open_requests: int | None


def publish(
    site: Site,
    actor: Actor,
    key: str,
    digest: str | None = None,
    note: str = "",
    own_thorough_report: Report | None = None,
    along_with: Collection[str] = (),
) -> int:
    """Freeze the draft, and give the version's number. If it equals the latest version, that is the number.

    `digest` names the draft that was reviewed: if it has changed since, this raises Conflict. Error findings and
    failing scenarios raise NotPublishable, and a missing approval raises ApprovalNeeded. A caller that has checked
    that digest already may pass its report. Users of a piece are told, unless they are published `along_with` it.
    """
    if own_thorough_report is not None and digest is None:
        raise ValueError("A report counts only for the digest that it was made for.")  # not a message
    note = checked_text(note, "note")
    with site.database.read_session() as session:
        row = process_to_edit(session, actor, key)
        draft, latest = site.draft(session, row), newest_version(session, row)
        require_as_seen(digest, draft.digest, _MOVED_ON)
        if latest and not differs(site.published(session.connection(), row.id, latest.number), draft):
            return latest.number
    if (verdict := verdict_of(draft.process, own_thorough_report)).obstacles:
        raise NotPublishable(label_of(row), verdict)
    with designing(site, actor) as work:
        row, now = work.draft_to_edit(key)
        require_as_seen(draft.digest, now.digest, _MOVED_ON)
        latest = newest_version(work.session, row)
        if latest and latest.digest == draft.digest:
            return latest.number
        number = freeze(work, row, draft, note, approver_of(work.session, row, draft))
        for spent in (ApprovalRow, Contribution):
            work.session.execute(delete(spent).filter_by(process_id=row.id))
    tell_users(site, actor, key, along_with)
    return number


def freeze(
    work: Designing,
    row: ProcessRow,
    design: Design,
    note: str,
    approver: str | None,
    pieces: dict[str, int] | None = None,
) -> int:
    """A design that has passed becomes the next version. `pieces` are their numbers, if they are not the latest."""
    session, latest = work.session, newest_version(work.session, row)
    if pieces is None:
        found = ((fold(key), latest_version_of(session, key)) for key in pieces_named(design.spec))
        pieces = {key: version[1] for key, version in found if version}
    version = VersionRow(
        process_id=row.id,
        number=latest.number + 1 if latest else 1,
        label=design.process.label,
        description=design.spec.description,
        started_by=[str(target) for target in design.process.started_by],
        document=design.text,
        digest=design.digest,
        note=note,
        published_at=work.site.now(),
        published_by=work.actor.id,
        approved_by=approver,
        pieces=pieces,
    )
    session.add(version)
    mark_published(session, design.document.library)
    audit(session, work.actor, say("Published version %(number)s", number=version.number), row.key)
    work.renew_users(row.key)
    return version.number


def is_as_published(site: Site, opened: Opened) -> bool:
    """Whether it runs and reads as the latest version does, whatever the library has gained since."""
    design, number = opened.design, opened.latest_version
    if number is None or opened.latest_digest == design.digest:
        return number is not None
    return _is_same(site, opened, number)


@cached(LRUCache(1_000), lambda site, opened, n: (opened.latest_digest, opened.design.digest), condition=Condition())
def _is_same(site: Site, opened: Opened, number: int) -> bool:
    with site.database.read_connection() as connection:
        return not differs(site.published(connection, opened.id, number), opened.design)


def list_versions(site: Site, actor: Actor, key: str) -> list[Version]:
    """Newest first."""
    with site.database.read_session() as session:
        row, rights, _ = visible_process(session, actor, key)
        versions = select(VersionRow, Account).outerjoin(Account).where(VersionRow.process_id == row.id)
        found = session.execute(versions.order_by(VersionRow.number.desc())).all()
        counts = open_counts(session.connection(), row.id) if rights.edit else None
        names = site.people(session, row.id).display_names
        return [
            Version(
                version.number,
                version.label,
                version.note,
                version.digest,
                version.published_at,
                Actor.of(account).display_name if account else None,
                version.approved_by and names.get(version.approved_by, version.approved_by),
                None if counts is None else counts.get(version.number, 0),
            )
            for version, account in found
        ]


def _restoring(site: Site, session: Session, row: ProcessRow, number: int) -> tuple[Design, Design, str]:
    """The draft as it is and as it would be, and the fingerprint of both."""
    draft = site.draft(session, row)
    restored = published_version(site, session, row, number).over(draft.library, draft.key)
    restored = site.with_pieces(session, restored)
    return draft, restored, fingerprint(draft.digest, restored.digest)


def preview_restoring(site: Site, actor: Actor, key: str, number: int) -> tuple[list[Change], str]:
    """What restoring a version would do to the draft, and what `restore_version` takes as `seen`."""
    with site.database.read_session() as session:
        draft, restored, seen = _restoring(site, session, process_to_edit(session, actor, key), number)
    return changes(draft, restored), seen


def restore_version(site: Site, actor: Actor, key: str, number: int, seen: str | None = None) -> None:
    """Make the draft what that version was, as an edit that can be undone. Nothing is published."""
    with designing(site, actor) as work:
        row, _ = work.draft_to_edit(key)
        before, after, now = _restoring(site, work.session, row, number)
        message = say("The draft has changed meanwhile, so nothing was restored. Look at the list again.")
        require_as_seen(seen, now, message)
        if after.text != before.text:
            work.library = after.library
            work.edit(row, before, after.spec, say("Restored version %(number)s", number=number), Place())
            latest = newest_version(work.session, row)
            assert latest is not None
            work.tracker.restored(row.id, published_version(site, work.session, row, latest.number), after)
