"""Undo and redo. Each restores a document as a new edit, and never takes back another person's."""

import json
import zlib
from typing import Any, NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from engine.definition.design import Design
from engine.definition.library import CHILD_LEVEL, ITEM_TYPES, LEVELS, GrowingLibrary, Library
from engine.definition.merge import merge
from engine.definition.places import Place
from engine.operations.access import Actor, process_to_edit, process_to_test
from engine.operations.designs.designing import designing, reversal
from engine.operations.designs.drafts import TESTERS_SECTIONS
from engine.operations.errors import Conflict, Invalid
from engine.operations.site import Site
from engine.store.library import uses
from engine.store.tables.drafts import DraftEdit


class Reversible(NamedTuple):
    id: int
    summary: str
    is_own: bool


def next_edit(session: Session, process_id: int, undone: bool) -> DraftEdit | None:
    """The edit that undo would take back, or with `undone`, the one that redo would make again."""
    edits = select(DraftEdit).filter_by(process_id=process_id, undone=undone)
    return session.scalar(edits.order_by(DraftEdit.id if undone else DraftEdit.id.desc()).limit(1))


def reversible(session: Session, actor: Actor, process_id: int, undone: bool) -> Reversible | None:
    edit = next_edit(session, process_id, undone)
    return Reversible(edit.id, edit.summary, edit.user_id == actor.id) if edit else None


def reverse_edit(site: Site, actor: Actor, key: str, edit_id: int, *, redo: bool = False) -> tuple[Place, str]:
    """`edit_id` is the edit that the person was shown, so that a double click takes back only one."""
    with designing(site, actor) as work:
        row, _ = process_to_test(work.session, actor, key)
        edit = next_edit(work.session, row.id, undone=redo)
        if edit is None:
            raise Invalid(f"There is nothing to {'redo' if redo else 'undo'}.")
        if edit.user_id != actor.id:
            raise Conflict(f"The latest edit is someone else’s ({edit.summary}), so only they can take it back.")
        if edit.id != edit_id:
            raise Conflict("The draft has changed since this page was drawn. Look at it again first.")
        if Place.read(edit.place).section not in TESTERS_SECTIONS:
            process_to_edit(work.session, actor, key)
        current = work.editable_draft(row)
        changes, _, text = zlib.decompress(edit.reversal).decode().partition("\n")
        earlier = Design.from_text(text)
        library = _reverted(work.session, row.id, work.library, json.loads(changes), earlier.library)
        merged = merge(library, earlier.document.model_copy(update={"library": _reworded(earlier.library, library)}))
        work.library = merged.library
        edit.reversal, edit.undone = reversal(current, work.library), not redo
        summary = f"{'Redone' if redo else 'Undone'}: {edit.summary}"
        work.replace(row, current.spec, merged.processes[earlier.key], summary)
        return Place.read(edit.place), summary


def _reverted(session: Session, process_id: int, library: Library, changes: list[Any], needed: Library) -> Library:
    """Take back the edit's changes to items that nobody has changed or begun to use since."""
    growing = GrowingLibrary(library)
    # Children come back before the parents that list them.
    for level, key, was, now in sorted(changes, key=lambda change: -LEVELS.index(change[0])):
        item = library.items_at(level).get(key)
        if (item and item.plain()) != now or (item is None and growing.spelling(level, key)):
            continue
        others = [use for use in uses(session, level, key) if use.process_id != process_id]
        if was is None:
            if not others and key not in needed.items_at(level):
                growing.remove(level, key)
        elif not others:
            earlier = ITEM_TYPES[level].model_validate(was)
            children = tuple(
                child for child in earlier.children if growing.spelling(CHILD_LEVEL[level], child) == child
            )
            growing.put(level, key, earlier.with_children(children))
    return growing.frozen()


def _reworded(earlier: Library, today: Library) -> Library:
    """The earlier library in today's words, so that undo does not pin labels which the library has changed since."""
    growing = GrowingLibrary(earlier)
    for level in LEVELS:
        for key, item in earlier.items_at(level).items():
            if current := today.items_at(level).find(key):
                growing.put(level, key, current.with_children(item.children))
    return growing.frozen()
