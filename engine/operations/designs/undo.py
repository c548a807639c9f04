"""Undo and redo. Each restores a document as a new edit, and never takes back another person's."""

from typing import Any

from sqlalchemy.orm import Session

from engine.definition.editing.library_changes import reverted
from engine.definition.editing.merge import merge
from engine.definition.spec.library import LEVELS, GrowingLibrary, Level, Library
from engine.definition.spec.places import Place
from engine.messages import say
from engine.operations.access import Actor, process_to_test
from engine.operations.designs.designing import designing, read_reversal, reversal
from engine.operations.designs.drafts import process_for
from engine.operations.errors import Conflict, Invalid
from engine.operations.site import Site
from engine.store.designs.edits import E, Edits
from engine.store.designs.library import uses
from engine.store.tables.drafts import DraftEdit, Edit


def edit_shown(edits: Edits[E], actor: Actor, edit_id: int, redo: bool) -> E:
    """`edit_id` is the edit that the person was shown, so that a double click takes back only one."""
    edit = edits.next(redo)
    if edit is None:
        raise Invalid(say("There is nothing to redo.") if redo else say("There is nothing to undo."))
    if edit.user_id != actor.id:
        theirs = say("The latest edit is someone else’s (%(edit)s), so only they can take it back.", edit=edit.summary)
        raise Conflict(theirs)
    if edit.id != edit_id:
        raise Conflict(say("There have been edits since this page was drawn. Look at it again first."))
    return edit


def mark_reversed(edit: Edit) -> str:
    """Gives what has been done, in words."""
    edit.undone = not edit.undone
    return say("Undone: %(edit)s", edit=edit.summary) if edit.undone else say("Redone: %(edit)s", edit=edit.summary)


def reverse_edit(site: Site, actor: Actor, key: str, edit_id: int, *, redo: bool = False) -> tuple[Place, str]:
    with designing(site, actor) as work:
        row, _ = process_to_test(work.session, actor, key)
        edit = edit_shown(Edits(work.session, DraftEdit, process_id=row.id), actor, edit_id, redo)
        process_for(work.session, actor, key, place := Place.read(edit.place))
        current = work.editable_draft(row)
        earlier, of_library = read_reversal(edit.reversal)
        library = _reverted(work.session, row.id, work.library, of_library, earlier.library)
        reworded = _reworded(earlier.library, library, of_library)
        merged = merge(library, earlier.document.model_copy(update={"library": reworded}))
        work.library = merged.library
        edit.reversal, summary = reversal(current, work.library), mark_reversed(edit)
        work.tracker.reversed(row.id, edit.id, current.spec, merged.processes[earlier.key], place)
        work.replace(row, current.spec, merged.processes[earlier.key], summary)
        return place, summary


def _reverted(session: Session, process_id: int, library: Library, changes: list[Any], needed: Library) -> Library:
    """Take back the edit's changes to items that nobody has changed or begun to use since."""

    def is_free(level: Level, key: str, was: Any, now: Any) -> bool:
        items = library.items_at(level)
        is_untouched = items.respell(key) == key and (items[key].plain() if key in items else None) == now
        is_needed = was is None and key in needed.items_at(level)
        is_shared = any(use.process_id != process_id for use in uses(session, level, key))
        return is_untouched and not is_needed and not is_shared

    return reverted(library, [change for change in changes if is_free(*change)])


def _reworded(earlier: Library, today: Library, changes: list[Any]) -> Library:
    """The earlier library in today's words, so that undo does not pin labels which the library has changed since.

    Words that the edit itself changed do go back. If others use them by now, they go back in this process alone.
    """
    own_words = {
        (level, key): {name: was.get(name, "") for name in ("label", "description") if was.get(name) != now.get(name)}
        for level, key, was, now in changes
        if was is not None and now is not None
    }
    growing = GrowingLibrary(earlier)
    for level in LEVELS:
        for key, item in earlier.items_at(level).items():
            if current := today.items_at(level).find(key):
                worded = current.model_copy(update=own_words.get((level, key)))
                growing.put(level, key, worded.with_children(item.children))
    return growing.frozen()
