"""Changing the library itself, and taking such a change back."""

from collections.abc import Collection

from engine.definition.design import Design
from engine.definition.editing.library_changes import ChangedSince, plain_changes, reverted
from engine.definition.editing.workbench import Workbench
from engine.definition.keys import label_from_key
from engine.definition.spec.library import CHILD_LEVEL, LEVEL_WORDS, MAX_CHILDREN, GrowingLibrary, Item, Level, Library
from engine.definition.spec.settings import MAX_LABEL_LENGTH
from engine.messages import say, say_number
from engine.operations.access import Actor, require_designer
from engine.operations.designs.designing import EMPTY_PROCESS, Designing, designing
from engine.operations.designs.drafts import CHANGED_MEANWHILE
from engine.operations.designs.library import require_item
from engine.operations.designs.library_effects import refuse_used, require_own, settle
from engine.operations.designs.undo import edit_shown, mark_reversed
from engine.operations.errors import Conflict, Invalid
from engine.operations.inputs import checked_text
from engine.operations.seen import fingerprint, require_as_seen
from engine.operations.site import Site
from engine.store.designs.edits import Edits
from engine.store.tables.library import LibraryEdit


def _with_item(library: Library, level: Level, name: str) -> tuple[Library, str]:
    name = checked_text(name, "name", MAX_LABEL_LENGTH)
    if not name:
        raise Invalid(say("Type a name."), "name")
    bench = Workbench.apart(Design("", EMPTY_PROCESS, library))
    key = bench.item_named(level, name)
    return bench.library.frozen(), key


def _with(library: Library, level: Level, key: str, item: Item) -> Library:
    growing = GrowingLibrary(library)
    growing.put(level, key, item)
    return growing.frozen()


def _to_change(work: Designing, level: Level, key: str) -> tuple[Item, str]:
    """The item, and its label."""
    require_designer(work.actor)
    require_item(work.library, level, key)
    return work.library.item(level, key), work.library.label(level, key)


def _edit(work: Designing, level: Level, key: str, after: Library, summary: str, ticked: Collection[str] = ()) -> None:
    if changes := plain_changes(work.library, after):
        settle(work, after, summary, ticked)
        edits = Edits(work.session, LibraryEdit, user_id=work.actor.id)
        edits.add(at=work.site.now(), summary=summary, level=level, key=key, changes=changes, ticked=list(ticked))


def add_item(site: Site, actor: Actor, level: Level, name: str) -> str:
    """Gives its key, which is that of the item with this name if there is one."""
    require_designer(actor)
    with designing(site, actor) as work:
        after, key = _with_item(work.library, level, name)
        summary = say("Added the %(level)s %(item)s", level=LEVEL_WORDS[level], item=after.label(level, key))
        _edit(work, level, key, after, summary)
    return key


def reword_item(site: Site, actor: Actor, level: Level, key: str, label: str, description: str, seen: str) -> None:
    label = checked_text(label, "label", MAX_LABEL_LENGTH)
    description = checked_text(description, "description")
    with designing(site, actor) as work:
        item, old_label = _to_change(work, level, key)
        require_own(work, level, key)
        require_as_seen(seen, wording_seen(work.library, level, key), CHANGED_MEANWHILE)
        own_label = "" if label == label_from_key(key) else label
        after = _with(
            work.library, level, key, item.model_copy(update={"label": own_label, "description": description})
        )
        renamed = say("Renamed %(old)s to %(new)s", old=old_label, new=label)
        summary = say("Changed the description of %(item)s", item=label) if label == old_label else renamed
        _edit(work, level, key, after, summary)


def wording_seen(library: Library, level: Level, key: str) -> str:
    item = library.item(level, key)
    return fingerprint(item.label, item.description)


def add_child(site: Site, actor: Actor, level: Level, key: str, name: str, ticked: Collection[str] = ()) -> None:
    """A new qualifier is offered only in the actor's own drafts whose keys are `ticked`."""
    with designing(site, actor) as work:
        (item, label), most = _to_change(work, level, key), MAX_CHILDREN[level]
        grown, child = _with_item(work.library, CHILD_LEVEL[level], name)
        if child in item.children:
            raise Invalid(say("“%(name)s” is here already.", name=name), "name")
        if len(item.children) >= most:
            raise Invalid(say("This lists %(n)s already, which is the limit.", n=say_number(most)), "name")
        summary = say("Added %(child)s to %(item)s", child=grown.label(CHILD_LEVEL[level], child), item=label)
        _edit(work, level, key, _with(grown, level, key, item.with_children((*item.children, child))), summary, ticked)


def move_child(site: Site, actor: Actor, level: Level, key: str, child: str, position: int | None) -> None:
    """With no position, it is taken out."""
    with designing(site, actor) as work:
        item, label = _to_change(work, level, key)
        require_own(work, level, key)
        if child not in item.children:
            raise Conflict(say("This has been taken out meanwhile."))
        children = [name for name in item.children if name != child]
        named = {"child": work.library.label(CHILD_LEVEL[level], child), "item": label}
        summary = say("Took %(child)s out of %(item)s", **named)
        if position is not None:
            children.insert(max(0, position), child)
            summary = say("Moved %(child)s within %(item)s", **named)
        _edit(work, level, key, _with(work.library, level, key, item.with_children(children)), summary)


def delete_item(site: Site, actor: Actor, level: Level, key: str) -> None:
    with designing(site, actor) as work:
        summary = say("Deleted the %(level)s %(item)s", level=LEVEL_WORDS[level], item=_to_change(work, level, key)[1])
        growing = GrowingLibrary(work.library)
        refuse_used(work, level, key)
        growing.remove(level, key)
        _edit(work, level, key, growing.frozen(), summary)


def reverse_library_edit(
    site: Site, actor: Actor, edit_id: int, *, redo: bool = False
) -> tuple[Level, str | None, str]:
    """The actor's own latest edit. Gives its item's level, its key unless it is gone now, and what was done."""
    require_designer(actor)
    with designing(site, actor) as work:
        edit = edit_shown(Edits(work.session, LibraryEdit, user_id=actor.id), actor, edit_id, redo)
        before = work.library
        try:
            after = reverted(before, edit.changes)
        except ChangedSince as error:
            no_redo = say("%(item)s has been changed since, so this cannot be redone.", item=str(error))
            no_undo = say("%(item)s has been changed since, so this cannot be undone.", item=str(error))
            raise Conflict(no_redo if redo else no_undo) from None
        summary = mark_reversed(edit)
        settle(work, after, summary, edit.ticked)
        edit.changes = plain_changes(before, after)
        return edit.level, edit.key if edit.key in after.items_at(edit.level) else None, summary
