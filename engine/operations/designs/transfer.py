"""Between documents and the site."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Literal, NamedTuple

from sqlalchemy import select

from engine.definition.changes.designs import Change, changes
from engine.definition.design import Design
from engine.definition.editing.library_changes import changed_items
from engine.definition.editing.merge import merge
from engine.definition.keys import fold
from engine.definition.spec.document import Document, excerpt
from engine.definition.spec.library import Level
from engine.definition.spec.places import Place
from engine.examples import examples
from engine.formats.catalog import ImportChoices, Reading, read_any
from engine.messages import say
from engine.operations.access import CONSOLE, Actor, process_row, require_designer, require_site_admin, rights_to
from engine.operations.designs.designing import Designing, designing
from engine.operations.designs.processes import open_process
from engine.operations.errors import Forbidden
from engine.operations.seen import fingerprint, require_as_seen
from engine.operations.site import Site
from engine.store.tables.drafts import ProcessRow

_CHANGED_MEANWHILE = say("Nothing was imported, since someone changed the draft while the file was read. Try again.")
_NOT_AS_PREVIEWED = say(
    "Nothing was imported, since it would no longer do what the preview showed. Look at a new preview."
)


class Imported(NamedTuple):
    design: Design
    effect: Literal["added", "replaced", "unchanged"]
    replaces: Design | None

    def changes(self) -> list[Change]:
        return changes(self.replaces, self.design) if self.replaces else []


class ImportReport(NamedTuple):
    processes: list[Imported]
    new_items: list[tuple[Level, str]]

    @property
    def fingerprint(self) -> str:
        drafts = [(each.replaces and each.replaces.digest, each.design.digest) for each in self.processes]
        return fingerprint(drafts, self.new_items)


class Proposal(NamedTuple):
    """A file as it reads on this site."""

    reading: Reading
    drafts: Mapping[str, Design]  # those that a table was applied over, by folded key


class _OnlyLooking(Exception):
    """Rolls a previewed import back."""


def read_over_drafts(site: Site, actor: Actor, content: bytes, filename: str, choices: ImportChoices) -> Proposal:
    drafts: dict[str, Design] = {}

    def draft(key: str) -> Design | None:
        with site.database.read_session() as session:
            if (row := process_row(session, key)) and rights_to(session, actor, row.id).edit:
                return drafts.setdefault(fold(key), site.draft(session, row))
        return None

    return Proposal(read_any(content, filename, choices, draft), drafts)


def import_document(
    site: Site, actor: Actor, source: Document | Proposal, *, preview: bool = False, seen: str | None = None
) -> ImportReport:
    """All or nothing. A process with a key that is here already replaces that draft, as an edit that can be undone.

    `seen` is the fingerprint of a preview's report.
    """
    document, drafts = (source, {}) if isinstance(source, Document) else (source.reading.document, source.drafts)
    with suppress(_OnlyLooking), designing(site, actor) as work:
        report = _import(work, document)
        for design, _, replaced in report.processes:
            if read_over := drafts.get(fold(design.key)):
                require_as_seen(read_over.digest, replaced.digest if replaced else "", _CHANGED_MEANWHILE)
        if seen is not None:
            require_as_seen(seen, report.fingerprint, _NOT_AS_PREVIEWED)
        if preview:
            raise _OnlyLooking
    return report


def _import(work: Designing, document: Document) -> ImportReport:
    merged = merge(work.library, document)
    new_items = [(level, key) for level, key, was, _ in changed_items(work.library, merged.library) if was is None]
    work.library = merged.library
    if not merged.processes:
        require_designer(work.actor)
    imported = []
    for key, spec in merged.processes.items():
        row = process_row(work.session, key)
        if row is None:
            require_designer(work.actor)
            work.create(key, spec, say("Imported the process"))
            imported.append(Imported(Design(key, spec, merged.library), "added", None))
            continue
        if not rights_to(work.session, work.actor, row.id).edit:
            raise Forbidden(
                say("There is a process %(key)s already, and you are not its admin. Give yours another key.", key=key)
            )
        before, after = work.site.draft(work.session, row), Design(row.key, spec, merged.library)
        if before.text != after.text:
            work.edit(row, work.editable_draft(row), spec, say("Imported a file over the draft"), Place())
        imported.append(Imported(after, "unchanged" if before.text == after.text else "replaced", before))
    return ImportReport(imported, new_items)


def export_processes(site: Site, actor: Actor, keys: Sequence[str]) -> Document:
    """These drafts, with the library items that they use."""
    designs = [open_process(site, actor, key).design for key in keys]
    return excerpt(designs[0].library, {design.key: design.spec for design in designs})


def export_site(site: Site, actor: Actor) -> Document:
    """Every draft, and the whole library."""
    require_site_admin(actor)
    with site.database.read_session() as session:
        rows = session.scalars(select(ProcessRow).order_by(ProcessRow.id)).all()
        library, specs = site.library(session), {row.key: site.draft(session, row).spec for row in rows}
    return excerpt(library, specs).model_copy(update={"library": library})


def install_examples(site: Site) -> None:
    """Only on a site that has no process yet."""
    with site.database.read_session() as session:
        if session.scalar(select(ProcessRow.id).limit(1)):
            return
    for document in examples():
        import_document(site, CONSOLE, document)
