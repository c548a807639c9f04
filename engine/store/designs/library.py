"""Loading and saving the library, and asking where an item is used."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from sqlalchemy import func, select, update
from sqlalchemy.orm import Session

from engine.definition.editing.library_changes import changed_items
from engine.definition.keys import KeyMap, fold
from engine.definition.paths import key_of, path_in, track_of
from engine.definition.spec.library import CHILD_LEVEL, ITEM_TYPES, LEVELS, Item, Level, Library
from engine.definition.spec.places import Place
from engine.store.designs.drafts import EVERYWHERE
from engine.store.designs.row_sets import RowSet, save_difference
from engine.store.tables.drafts import Context
from engine.store.tables.library import Hierarchy, LibraryItem

_ON_THE_PARENT = (Context.level == Hierarchy.parent_level) & (Context.item_key == Hierarchy.parent_key)


class Use(NamedTuple):
    process_id: int
    path: str
    disabled: bool

    @property
    def place(self) -> Place:
        """A qualifier stands at its outcome."""
        state, *below = self.path.split(".")
        if key_of(state) == EVERYWHERE:
            return Place("everywhere", path_in(track_of(state), below[0]))
        return Place("state", state, below[0] if below else None)


def load_library(session: Session) -> Library:
    connection = session.connection()
    children: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
    links = select(Hierarchy.parent_level, Hierarchy.parent_key, Hierarchy.child_key).order_by(Hierarchy.alt_sequence)
    for level, parent, child in connection.execute(links):
        children[level, parent].append(child)
    items: dict[str, KeyMap[Item]] = {f"{level}s": KeyMap() for level in LEVELS}
    columns = select(LibraryItem.level, LibraryItem.key, LibraryItem.label, LibraryItem.description)
    types: dict[str, type[Item]] = {str(level): kind for level, kind in ITEM_TYPES.items()}
    for level, key, label, description in connection.execute(columns.order_by(LibraryItem.alt_sequence)):
        item = types[level](label=label, description=description)
        items[f"{level}s"][key] = item.with_children(tuple(children[level, key])) if (level, key) in children else item
    return Library().model_copy(update=items)


def save_library(session: Session, before: Library, after: Library) -> None:
    """Additions and changes. What `after` lacks stays until `delete_items`, as drafts may still refer to it."""
    last = session.scalar(select(func.max(LibraryItem.alt_sequence))) or 0
    old_rows, new_rows = RowSet(), RowSet()
    for number, (level, key, was, now) in enumerate(changed_items(before, after), last + 1):
        if now is not None:
            _add_item(new_rows, level, key, now, **({} if was else {"alt_sequence": number}))
        if now is not None and was is not None:
            _add_item(old_rows, level, key, was)
    save_difference(session, old_rows, new_rows)


def delete_items(session: Session, before: Library, after: Library) -> None:
    gone = RowSet()
    for level, key, was, now in changed_items(before, after):
        if was and now is None:
            _add_item(gone, level, key, was)
    save_difference(session, gone, RowSet())


def _add_item(rows: RowSet, level: Level, key: str, item: Item, **more: int) -> None:
    wording = {"label": item.label, "description": item.description}
    rows.add(LibraryItem, level=level, key=key, folded_key=fold(key), **wording, **more)
    link = {"parent_level": level, "parent_key": key, "child_level": CHILD_LEVEL.get(level)}
    rows.add_each(Hierarchy, "child_key", item.children, **link)


def uses(session: Session, level: Level, key: str) -> list[Use]:
    """Every context on the item. An outcome's contexts count for the qualifiers that it passes on."""
    contexts = select(Context.process_id, Context.path, Context.child_disabled).filter_by(level=level, item_key=key)
    found = {(id_, path): Use(id_, path, disabled) for id_, path, disabled in session.execute(contexts)}
    for id_, path in heirs(session, level, key) if level == "qualifier" else ():
        found.setdefault((id_, f"{path}.{key}"), Use(id_, f"{path}.{key}", False))
    return list(found.values())


def heirs(session: Session, level: Level, key: str) -> list[tuple[int, str]]:
    """The process and path of each context on an item that lists this one."""
    contexts = select(Context.process_id, Context.path).join(Hierarchy, _ON_THE_PARENT)
    return [(id_, path) for id_, path in session.execute(contexts.filter_by(child_level=level, child_key=key))]


def kinds_in_drafts(session: Session, state: str) -> set[str | None]:
    kinds = select(Context.state_type).filter_by(level="state", item_key=state).distinct()
    return set(filter(None, session.scalars(kinds)))


def process_counts(session: Session, level: Level, keys: Iterable[str]) -> dict[str, int]:
    """How many processes each of these items has `uses` in."""
    own = select(Context.item_key, Context.process_id).where(Context.level == level, Context.item_key.in_(keys))
    inherited = (
        select(Hierarchy.child_key, Context.process_id)
        .join(Context, _ON_THE_PARENT)
        .where(Hierarchy.child_level == level, Hierarchy.child_key.in_(keys))
    )
    pairs = session.execute(own.union(inherited) if level == "qualifier" else own.distinct())
    return Counter(key for key, _ in pairs)


def disabled_children(session: Session, level: Level, key: str) -> set[tuple[str, int]]:
    """Each child of this item with each process that disables it there."""
    children = select(Hierarchy.child_key).filter_by(parent_level=level, parent_key=key)
    contexts = select(Context.item_key, Context.process_id, Context.path).where(Context.item_key.in_(children))
    found = session.execute(contexts.filter_by(level=CHILD_LEVEL[level], child_disabled=True))
    return {(child, process_id) for child, process_id, path in found if key_of(path).split(".")[-2] == key}


def is_published(session: Session, level: Level, key: str) -> bool:
    return bool(session.scalar(select(LibraryItem.published).filter_by(level=level, key=key)))


def mark_published(session: Session, library: Library) -> None:
    for level in LEVELS:
        items = update(LibraryItem).filter_by(level=level).where(LibraryItem.key.in_(list(library.items_at(level))))
        session.execute(items.values(published=True))
