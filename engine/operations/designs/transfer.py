"""Between documents and the site."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Literal, NamedTuple

from sqlalchemy import select

from engine.definition.changes.designs import Change, changes, differs
from engine.definition.design import Design
from engine.definition.editing.library_changes import changed_items
from engine.definition.editing.merge import merge
from engine.definition.editing.pieces import using
from engine.definition.editing.renaming import with_tracks_spelled_as
from engine.definition.keys import KeyMap, fold
from engine.definition.spec.document import Document, excerpt
from engine.definition.spec.levels import pieces_named, pieces_used
from engine.definition.spec.library import Level
from engine.definition.spec.places import Place
from engine.definition.spec.process import ProcessSpec
from engine.examples import examples
from engine.formats.catalog import ImportChoices, Reading, read_any
from engine.messages import say
from engine.operations.access import CONSOLE, Actor, process_row, require_designer, require_site_admin, rights_to
from engine.operations.designs.designing import Designing, designing
from engine.operations.designs.processes import newest_version, open_process
from engine.operations.designs.versions import publish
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
    is_carried: bool = False  # It is a piece that came along with its user, and is published here already.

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
        for design, _, replaced, _ in report.processes:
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
    carried = _carried(work, merged)
    own = {key: spec for key, spec in merged.processes.items() if key not in carried}
    imported = [Imported(piece, "unchanged", piece, True) for piece in carried.values()]
    for key, spec in own.items():
        row = process_row(work.session, key)
        spec = with_tracks_spelled_as(work.site.draft(work.session, row).spec, spec) if row else spec
        on_site = work.site.with_pieces(work.session, Design(row.key if row else key, spec, merged.library))
        after = _with_pieces_of(own, work, on_site)
        if row is None:
            require_designer(work.actor)
            work.create(key, spec, say("Imported the process"))
            imported.append(Imported(after, "added", None))
            continue
        if not rights_to(work.session, work.actor, row.id).edit:
            raise Forbidden(
                say("There is a process %(key)s already, and you are not its admin. Give yours another key.", key=key)
            )
        before = work.site.draft(work.session, row)
        if before.text != on_site.text:
            work.edit(row, work.editable_draft(row), spec, say("Imported a file over the draft"), Place())
        imported.append(Imported(after, "unchanged" if before.text == on_site.text else "replaced", before))
    return ImportReport(imported, new_items)


def _with_pieces_of(file: Mapping[str, ProcessSpec], work: Designing, design: Design) -> Design:
    """As it will be once the pieces that the file brings are published."""
    brought = pieces_used(design.spec, file)
    others = {key: None for spec in brought.values() for key in pieces_named(spec) if not brought.spelling(key)}
    design = replace(design, pieces={**design.pieces, **brought})
    return using(design, filter(None, (work.site.piece(work.session, key) for key in others)))


def _carried(work: Designing, document: Document) -> dict[str, Design]:
    """The file's pieces that are no news here, as they are published. Their drafts may have moved on, and stay.

    An earlier version counts only for someone who could not go back to it, or as a part of another such piece.
    """
    specs, found = document.processes, dict[str, Design]()
    users, known = defaultdict[str, set[str]](set), KeyMap(specs)
    for user, spec in specs.items():
        for key in filter(None, map(known.spelling, pieces_named(spec))):
            users[key].add(user)
    for key in sorted(users, key=lambda key: -len(pieces_used(specs[key], specs))):
        if (row := process_row(work.session, key)) and (latest := newest_version(work.session, row)):
            may_go_back = rights_to(work.session, work.actor, row.id).edit and not found.keys() >= users[key]
            numbers = [latest.number] if may_go_back else range(latest.number, 0, -1)
            version = partial(work.site.published, work.session.connection(), row.id)
            given = Design.in_document(document, key)
            if any(not differs(version(number), given) for number in numbers):
                found[key] = version(latest.number)
    return found


def export_processes(site: Site, actor: Actor, keys: Sequence[str]) -> Document:
    """These drafts, with the pieces and library items that they use."""
    designs = [open_process(site, actor, key).design for key in keys]
    library, specs = designs[0].library, {design.key: design.spec for design in designs}
    for design in (design for design in designs if design.pieces):
        merged = merge(library, design.document)
        library = merged.library
        specs |= {key: spec for key, spec in merged.processes.items() if key not in specs}
    return excerpt(library, specs)


def export_site(site: Site, actor: Actor) -> Document:
    """Every draft, and the whole library."""
    require_site_admin(actor)
    with site.database.read_session() as session:
        rows = session.scalars(select(ProcessRow).order_by(ProcessRow.id)).all()
        library, specs = site.library(session), {row.key: site.draft(session, row).spec for row in rows}
    return excerpt(library, specs).model_copy(update={"library": library})


def install_examples(site: Site) -> None:
    """Only on a site that has no process yet. They stay drafts, but a piece is of no use until it is published."""
    with site.database.read_session() as session:
        if session.scalar(select(ProcessRow.id).limit(1)):
            return
    for document in examples():
        import_document(site, CONSOLE, document)
        for key in dict.fromkeys(key for spec in document.processes.values() for key in pieces_named(spec)):
            publish(site, CONSOLE, key)
