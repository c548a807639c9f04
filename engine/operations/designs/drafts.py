"""Editing a draft."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from engine.definition.design import Design
from engine.definition.editing.adopting import adopt
from engine.definition.editing.contexts import part_shown
from engine.definition.editing.library_changes import changed_items
from engine.definition.editing.workbench import EditError, Workbench, settings_at
from engine.definition.spec.levels import pieces_named
from engine.definition.spec.places import Place
from engine.definition.words.parts import place_words
from engine.messages import say
from engine.operations.access import Actor, process_to_edit, process_to_test
from engine.operations.designs.designing import designing, workbench
from engine.operations.designs.shown import copy_fingerprint, deletion_fingerprint, form_fingerprint
from engine.operations.errors import Invalid
from engine.operations.seen import Outdated, require_as_seen
from engine.operations.site import Site
from engine.store.tables.drafts import DraftEdit, ProcessRow
from engine.store.tables.people import Account

# It makes its change on the bench, and gives the place where the result stands.
Change = Callable[[Workbench], Place]

TESTERS_SECTIONS = ("scenario", "person", "rule")
CHANGED_MEANWHILE = say("Someone changed this while you were editing it.")


def process_for(session: Session, actor: Actor, key: str, at: Place) -> ProcessRow:
    """If the actor may change the part at this place."""
    if at.section in TESTERS_SECTIONS:
        return process_to_test(session, actor, key)[0]
    return process_to_edit(session, actor, key)


def _apply(site: Site, session: Session, row: ProcessRow, draft: Design, change: Change) -> tuple[Design, Place]:
    bench = workbench(session, row.id, draft)
    try:
        place = change(bench)
    except EditError as error:
        raise Invalid(str(error), error.about) from None
    if (after := bench.result()).pieces.keys() >= {*pieces_named(after.spec)}:
        return after, place
    return site.with_pieces(session, after), place


def edit_draft(
    site: Site,
    actor: Actor,
    key: str,
    at: Place,
    change: Change,
    *,
    seen: str | None = None,
    summary: Callable[[str], str] | None = None,
) -> Place:
    """`seen` is the fingerprint that the part at `at` had when the person began to change it.

    `summary` words the edit from the name of the part, where it is more than adding, changing or deleting that.
    """
    with designing(site, actor) as work:
        row = process_for(work.session, actor, key, at)
        before = work.editable_draft(row)
        edits = select(DraftEdit).filter_by(process_id=row.id).order_by(DraftEdit.id.desc()).limit(1)
        with _naming_who(work.session, edits.filter_by(place=str(at)), at, before):
            require_as_seen(None if at.is_new else seen, form_fingerprint(before, at), CHANGED_MEANWHILE)
        with _naming_who(work.session, edits, at, before):
            after, place = _apply(site, work.session, row, before, change)
        if _is_unchanged(before, after, place):
            return place
        work.library = after.library
        is_deletion = part_shown(after, place) is None and part_shown(before, place) is not None
        name = place_words((before if is_deletion else after).only([place.key]).process, place)
        said = say("Changed %(part)s", part=name)
        if is_deletion or part_shown(before, at) is None:
            said = say("Deleted %(part)s", part=name) if is_deletion else say("Added %(part)s", part=name)
        work.edit(row, before, after.spec, summary(name) if summary else said, place, is_deletion)
    return place


def _is_unchanged(before: Design, after: Design, place: Place) -> bool:
    """The cheap tests come first, since nearly every edit fails one of them."""
    same_part = settings_at(before.spec, place) == settings_at(after.spec, place)
    return same_part and not changed_items(before.library, after.library) and before.text == after.text


@contextmanager
def _naming_who(session: Session, suspect: Select[DraftEdit], place: Place, design: Design) -> Iterator[None]:
    """Say who has made things outdated, if the `suspect` edit was of this part or of one of its outcomes."""
    try:
        yield
    except Outdated:
        edit, is_gone = session.scalar(suspect), part_shown(design, place) is None
        if is_gone and not (edit and edit.is_deletion):
            # The edit that took it away is recorded under its new key, or under its state.
            raise Outdated(say("Someone renamed or deleted this while you were editing it.")) from None
        if edit is None or place not in (edited := Place.read(edit.place), edited.parent):
            raise
        who = Actor.of(session.get_one(Account, edit.user_id)).display_name if edit.user_id else say("Someone")
        if is_gone:
            raise Outdated(say("%(who)s deleted this while you were editing it.", who=who)) from None
        raise Outdated(say("%(who)s changed this while you were editing it.", who=who)) from None


def try_change(site: Site, actor: Actor, key: str, at: Place, change: Change) -> tuple[Design, Place]:
    """The draft as a change would leave it. Nothing is saved."""
    with site.database.read_session() as session:
        row = process_for(session, actor, key, at)
        return _apply(site, session, row, site.draft(session, row), change)


def can_change_key(site: Site, actor: Actor, key: str, place: Place) -> bool:
    with site.database.read_session() as session:
        row, _ = process_to_test(session, actor, key)
        return workbench(session, row.id, site.draft(session, row)).can_change_key(place)


def delete_part(
    site: Site, actor: Actor, key: str, place: Place, seen: str | None = None, asked: str | None = None
) -> None:
    """`seen` is the fingerprint of the part's form, and `asked` that of the question whether to delete it."""

    def change(bench: Workbench) -> Place:
        if asked is not None:
            require_as_seen(asked, deletion_fingerprint(bench.before, place), CHANGED_MEANWHILE)
        bench.remove(place)
        return place

    edit_draft(site, actor, key, place, change, seen=seen)


def move_part(site: Site, actor: Actor, key: str, place: Place, position: int) -> None:
    def change(bench: Workbench) -> Place:
        bench.move(place, position)
        return place

    edit_draft(site, actor, key, place, change, summary=lambda part: say("Moved %(part)s", part=part))


def _copy_from(source: Design, place: Place, seen: str | None, bench: Workbench) -> Place:
    if place.key not in source.spec.states:
        raise EditError(say("%(process)s does not use this state.", process=source.process.label))
    theirs = source.over(bench.before.library)
    adopt(bench, theirs.spec, theirs.library, place)
    require_as_seen(seen, copy_fingerprint(bench.before, bench.result(), place), CHANGED_MEANWHILE)
    return place


def copy_context(site: Site, actor: Actor, key: str, state: str, source: Design, seen: str | None = None) -> None:
    """Give a state the settings that it has in another process, with the parts that those settings name."""
    place = Place("state", state)
    copy = partial(_copy_from, source, place, seen)
    edit_draft(site, actor, key, place, copy, summary=lambda part: say("Copied the settings of %(part)s", part=part))


def try_copying(site: Site, actor: Actor, key: str, state: str, source: Design) -> Design:
    """The draft as `copy_context` would leave it."""
    place = Place("state", state)
    return try_change(site, actor, key, place, partial(_copy_from, source, place, None))[0]
