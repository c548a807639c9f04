"""Publishing a draft as a version, listing versions, and going back to one."""

from datetime import datetime
from threading import Condition
from typing import NamedTuple

from cachetools import LRUCache, cached
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from engine.checks.finding import Finding
from engine.checks.thorough import Report, check
from engine.definition.changes.designs import Change, changes, differs
from engine.definition.design import Design
from engine.definition.spec.places import Place
from engine.messages import joined, list_of, say, say_count, sentences
from engine.operations.access import Actor, audit, label_of, no_such_process, process_row, process_to_edit, rights_to
from engine.operations.designs.designing import designing
from engine.operations.designs.processes import Opened, newest_version, no_such_version
from engine.operations.errors import Invalid
from engine.operations.seen import fingerprint, require_as_seen
from engine.operations.site import Site
from engine.run.handlers.inputs import read_text
from engine.run.refusal import Refusal
from engine.scenarios.playing.runner import ScenarioResult, run_scenarios
from engine.store.designs.library import mark_published
from engine.store.requests.loading import open_counts
from engine.store.tables.drafts import ProcessRow
from engine.store.tables.people import Account
from engine.store.tables.versions import VersionRow

_MOVED_ON = say("The draft has changed since it was checked. Review it again, then publish.")


def obstacle_words(errors: int, failures: int) -> str:
    counts = (
        errors and say_count("%(count)s error", "%(count)s errors", errors),
        failures and say_count("%(count)s failing test", "%(count)s failing tests", failures),
    )
    return list_of(words for words in counts if words)


class NotPublishable(Invalid):
    def __init__(self, label: str, errors: list[Finding], failures: list[ScenarioResult]) -> None:
        counts = obstacle_words(len(errors), len(failures))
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
    open_requests: int | None


def read_note(note: str) -> str:
    try:
        return read_text(note, "note")
    except Refusal as refusal:
        raise Invalid(refusal.message, "note") from None


def publish(
    site: Site,
    actor: Actor,
    key: str,
    digest: str | None = None,
    note: str = "",
    own_thorough_report: Report | None = None,
) -> int:
    """Freeze the draft, and give the version's number. If it equals the latest version, that is the number.

    `digest` names the draft that was reviewed: if it has changed since, this raises Conflict. Error findings and
    failing scenarios raise NotPublishable. A caller that has checked that digest already may pass its report.
    """
    if own_thorough_report is not None and digest is None:
        raise ValueError("A report counts only for the digest that it was made for.")  # not a message
    note = read_note(note)
    with site.database.read_session() as session:
        row = process_to_edit(session, actor, key)
        draft, latest = site.draft(session, row), newest_version(session, row)
        require_as_seen(digest, draft.digest, _MOVED_ON)
        if latest and not differs(site.published(session.connection(), row.id, latest.number), draft):
            return latest.number
    report = check(draft.process) if own_thorough_report is None else own_thorough_report
    errors = [finding for finding in report.findings if finding.severity == "error"]
    failures = [result for result in run_scenarios(draft.process) if not result.passed]
    if errors or failures:
        raise NotPublishable(label_of(row), errors, failures)
    with designing(site, actor) as work:
        row = process_to_edit(work.session, actor, key)
        require_as_seen(draft.digest, work.editable_draft(row).digest, _MOVED_ON)
        latest = newest_version(work.session, row)
        if latest and latest.digest == draft.digest:
            return latest.number
        version = _frozen(draft, row.id, latest.number + 1 if latest else 1)
        version.note, version.published_at, version.published_by = note, site.now(), actor.id
        work.session.add(version)
        mark_published(work.session, draft.document.library)
        audit(work.session, actor, say("Published version %(number)s", number=version.number), row.key)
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


def _frozen(draft: Design, process_id: int, number: int) -> VersionRow:
    return VersionRow(
        process_id=process_id,
        number=number,
        label=draft.process.label,
        description=draft.spec.description,
        started_by=[str(target) for target in draft.process.started_by],
        document=draft.text,
        digest=draft.digest,
    )


def published_version(site: Site, session: Session, row: ProcessRow, number: int) -> Design:
    latest = session.scalar(select(func.max(VersionRow.number)).filter_by(process_id=row.id)) or 0
    if not 1 <= number <= latest:
        raise no_such_version(label_of(row), number)
    return site.published(session.connection(), row.id, number)


def list_versions(site: Site, actor: Actor, key: str) -> list[Version]:
    """Newest first."""
    with site.database.read_session() as session:
        row = process_row(session, key)
        if row is None:
            raise no_such_process(key)
        versions = select(VersionRow, Account).outerjoin(Account).where(VersionRow.process_id == row.id)
        found = session.execute(versions.order_by(VersionRow.number.desc())).all()
        rights = rights_to(session, actor, row.id)
        counts = open_counts(session.connection(), row.id) if rights.edit else None
        if not found and not rights.test:
            raise no_such_process(key)
        return [
            Version(
                version.number,
                version.label,
                version.note,
                version.digest,
                version.published_at,
                Actor.of(account).display_name if account else None,
                None if counts is None else counts.get(version.number, 0),
            )
            for version, account in found
        ]


class Restoration(NamedTuple):
    """What restoring a version would do to the draft."""

    changes: list[Change]
    seen: str


def preview_restoring(site: Site, actor: Actor, key: str, number: int) -> Restoration:
    with site.database.read_session() as session:
        row = process_to_edit(session, actor, key)
        draft, version = site.draft(session, row), published_version(site, session, row, number)
    restored = version.over(draft.library, draft.key)
    return Restoration(changes(draft, restored), _seen(draft, restored))


def _seen(draft: Design, restored: Design) -> str:
    return fingerprint(draft.digest, restored.digest)


def restore_version(site: Site, actor: Actor, key: str, number: int, seen: str | None = None) -> None:
    """Make the draft what that version was, as an edit that can be undone. Nothing is published."""
    with designing(site, actor) as work:
        row = process_to_edit(work.session, actor, key)
        before = work.editable_draft(row)
        after = published_version(site, work.session, row, number).over(before.library, before.key)
        message = say("The draft has changed meanwhile, so nothing was restored. Look at the list again.")
        require_as_seen(seen, _seen(before, after), message)
        if after.text != before.text:
            work.library = after.library
            work.edit(row, before, after.spec, say("Restored version %(number)s", number=number), Place())
