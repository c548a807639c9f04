"""Publishing straight from a file."""

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from engine.definition.changes.designs import differs
from engine.definition.design import Design
from engine.definition.keys import KeyMap
from engine.definition.spec.document import Document
from engine.definition.spec.levels import pieces_used
from engine.operations.access import CONSOLE, Actor, process_row
from engine.operations.designs.pieces import publish_users
from engine.operations.designs.processes import newest_version, open_process
from engine.operations.designs.reviewing.approvals import approver_of
from engine.operations.designs.transfer import import_document
from engine.operations.designs.versions import NotPublishable, list_versions, publish, verdict_of
from engine.operations.site import Site
from engine.store.tables.versions import VersionRow


def import_and_publish(site: Site, actor: Actor, document: Document, seen: str | None = None) -> dict[str, int]:
    """Every process is checked first, so that nothing is imported unless all can be published. Gives the numbers."""
    reports = {}
    for imported in import_document(site, actor, document, preview=True, seen=seen).processes:
        if not imported.is_carried:
            verdict = verdict_of(imported.design.process)
            if verdict.obstacles:
                raise NotPublishable(imported.design.process.label, verdict)
            _require_approved(site, imported.design)
            reports[imported.design.key] = verdict.report
    designs = [imported.design for imported in import_document(site, actor, document, seen=seen).processes]
    for design in sorted(designs, key=lambda design: len(design.process.pieces)):
        if design.key in reports:
            # Its text may differ once its pieces have been through their own publishing.
            draft = open_process(site, actor, design.key).design
            digest = design.digest if differs(design, draft) else draft.digest
            publish(site, actor, design.key, digest, own_thorough_report=reports[design.key], along_with=reports)
    return {design.key: list_versions(site, actor, design.key)[0].number for design in designs}


def add_missing_pieces(site: Site, actor: Actor, example: Design) -> None:
    with site.database.read_session() as session:
        missing = [key for key in example.pieces if not process_row(session, key)]
    if missing:
        import_and_publish(site, actor, example.document.only(missing))


def _require_approved(site: Site, design: Design) -> None:
    with site.database.read_session() as session:
        if (row := process_row(session, design.key)) and row.needs_approval:
            latest = newest_version(session, row)
            if not latest or differs(site.published(session.connection(), row.id, latest.number), design):
                approver_of(session, row, design)


def publish_changed(site: Site, document: Document) -> dict[str, int]:
    """A host application's file, each time that it starts, without undoing what was done in the studio."""
    designs = {key: Design(key, spec, document.library) for key, spec in document.processes.items()}
    with site.database.read_session() as session:
        numbers = {key: _published_as(site, session, design) for key, design in designs.items()}
    changed = KeyMap({key: design.spec for key, design in designs.items() if numbers[key] is None})
    published = KeyMap(import_and_publish(site, CONSOLE, document.model_copy(update={"processes": changed})))
    keys = []
    with site.database.write_session() as session:
        for key, design in designs.items():
            row = process_row(session, key)
            assert row is not None
            version = update(VersionRow).filter_by(process_id=row.id, number=numbers[key] or published.find(key))
            session.execute(version.values(file_digest=design.digest))
            keys.append(row.key)
    for key in sorted(published, key=lambda key: len(pieces_used(changed[changed.respell(key)], document.processes))):
        publish_users(site, CONSOLE, key, among=keys)
    return {key: list_versions(site, CONSOLE, key)[0].number for key in keys}


def _published_as(site: Site, session: Session, design: Design) -> int | None:
    """The version that the file last became, unless it has changed since."""
    row = process_row(session, design.key)
    if row is None:
        return None
    versions = session.scalars(select(VersionRow).filter_by(process_id=row.id).order_by(VersionRow.number.desc())).all()
    if last := next((version for version in versions if version.file_digest), None):
        return last.number if last.file_digest == design.digest else None
    # With no record, as on a site from before there was one, any version that no person published may be the file's.
    here = design.over(site.library(session), row.key)
    unsigned = (version.number for version in versions if version.published_by is None)
    return next((n for n in unsigned if not differs(site.published(session.connection(), row.id, n), here)), None)
