"""Reading and changing the library itself."""

import hashlib
from collections.abc import Collection, Iterable
from typing import NamedTuple

from sqlalchemy.orm import Session

from engine.definition.design import Design
from engine.definition.document import outcome_contexts
from engine.definition.keys import KeyMap, label_from_key
from engine.definition.library import CHILD_LEVEL, MAX_CHILDREN, GrowingLibrary, Level, Library
from engine.definition.places import Place, with_part
from engine.definition.process import ProcessSpec, QualifierSpec
from engine.definition.settings import MAX_LABEL_LENGTH, MAX_TEXT_LENGTH, check_text
from engine.operations.access import Actor, audit, require_designer
from engine.operations.designs.designing import EMPTY_PROCESS, Designing, designing, workbench
from engine.operations.designs.processes import Listing, listings
from engine.operations.errors import Conflict, Forbidden, Invalid, NotFound
from engine.operations.site import Site
from engine.store import library as stored
from engine.store.draft_writer import EVERYWHERE
from engine.store.tables.drafts import ProcessRow


class Usage(NamedTuple):
    """One place where an item stands. `process` is None where the reader may not see that draft."""

    process_id: int
    process: Listing | None
    place: Place
    standing: str  # used, disabled or not configured


def _require_reader(session: Session, actor: Actor) -> None:
    """The library is made of drafts' words, so it is for those who design."""
    if not actor.is_designer and not any(listing.rights.test for listing in listings(session, actor)):
        raise Forbidden("The library is for designers, and for the admins and testers of a process.")


def read_library(site: Site, actor: Actor) -> Library:
    with site.database.read() as session:
        _require_reader(session, actor)
        return site.library(session)


def process_counts(site: Site, level: Level, keys: Iterable[str]) -> dict[str, int]:
    with site.database.read() as session:
        return stored.process_counts(session, level, keys)


def usages(site: Site, actor: Actor, level: Level, key: str) -> list[Usage]:
    with site.database.read() as session:
        _require_reader(session, actor)
        visible = {item.id: item for item in listings(session, actor) if item.rights.test}
        found = {}
        for use in stored.uses(session, level, key):
            state, *below = use.path.split(".")
            place = (
                Place.of_outcome(None if state == EVERYWHERE else state, below[0]) if below else Place("state", state)
            )
            found[use.process_id, place] = "disabled" if use.disabled else "used"
        for state, item in site.library(session).states.items() if level == "outcome" else ():
            for use in stored.uses(session, "state", state) if key in item.outcomes else ():
                found.setdefault((use.process_id, Place("state", state, key)), "not configured")
    return [Usage(id_, visible.get(id_), place, standing) for (id_, place), standing in sorted(found.items())]


def _checked(text: str, longest: int, about: str) -> str:
    try:
        return check_text(text.replace("\r\n", "\n").strip(), longest)
    except ValueError as error:
        raise Invalid(f"{error}.", about) from None


def _named(work: Designing, level: Level, name: str) -> str:
    name = _checked(name, MAX_LABEL_LENGTH, "name")
    if not name:
        raise Invalid("Type a name.", "name")
    bench = workbench(work.session, 0, Design("", EMPTY_PROCESS, work.library))
    key = bench.item_named(level, name)
    work.library = bench.library.frozen()
    return key


def _require_item(work: Designing, level: Level, key: str) -> None:
    require_designer(work.actor)
    if key not in work.library.items_at(level):
        raise NotFound(f"The library has no {level} {key[:60]}.")


def _require_own(work: Designing, level: Level, key: str) -> None:
    _require_item(work, level, key)
    own = {listing.id for listing in listings(work.session, work.actor) if listing.rights.edit}
    if any(use.process_id not in own for use in stored.uses(work.session, level, key)):
        raise Forbidden("Another owner’s process uses this, so only a site admin can change it.")


def _change(work: Designing, level: Level, key: str, summary: str, **settings: object) -> None:
    growing = GrowingLibrary(work.library)
    growing.put(level, key, growing.item(level, key).model_copy(update=settings))
    work.library = growing.frozen()
    audit(work.session, work.actor, f"{summary} the library’s {level} {key}")


def add_item(site: Site, actor: Actor, level: Level, name: str) -> str:
    require_designer(actor)
    with designing(site, actor) as work:
        key = _named(work, level, name)
        audit(work.session, actor, f"Added the library’s {level} {key}")
    return key


def reword_item(site: Site, actor: Actor, level: Level, key: str, label: str, description: str, seen: str) -> None:
    label, description = (
        _checked(label, MAX_LABEL_LENGTH, "label"),
        _checked(description, MAX_TEXT_LENGTH, "description"),
    )
    with designing(site, actor) as work:
        _require_own(work, level, key)
        if seen != wording_seen(work.library, level, key):
            raise Conflict("Someone changed this while you were editing it.")
        _change(
            work, level, key, "Reworded", label="" if label == label_from_key(key) else label, description=description
        )


def wording_seen(library: Library, level: Level, key: str) -> str:
    item = library.item(level, key)
    return hashlib.sha256(repr((item.label, item.description)).encode()).hexdigest()[:20]


def add_child(site: Site, actor: Actor, level: Level, key: str, name: str, ticked: Collection[str] = ()) -> None:
    """Adding changes how no process runs: a new qualifier is disabled in each draft whose key is not `ticked`."""
    with designing(site, actor) as work:
        _require_item(work, level, key)
        drafts = _drafts_using(work, level, key) if level == "outcome" else []
        child = _named(work, CHILD_LEVEL[level], name)
        children = work.library.item(level, key).children
        if child in children:
            raise Invalid(f"“{name}” is here already.", "name")
        if len(children) >= MAX_CHILDREN[level]:
            raise Invalid(f"This lists {MAX_CHILDREN[level]:,} already, which is the limit.", "name")
        _change(work, level, key, f"Added {child} to", **{f"{CHILD_LEVEL[level]}s": (*children, child)})
        own = {listing.key for listing in listings(work.session, actor) if listing.rights.edit}
        for row, design in drafts:
            spec = _with_qualifier(design.spec, key, child, disabled=row.key not in ticked or row.key not in own)
            work.edit(row, design, spec, f"Added the qualifier {child} to {key} in the library", Place())


def _drafts_using(work: Designing, level: Level, key: str) -> list[tuple[ProcessRow, Design]]:
    rows = stored.process_rows(work.session, (use.process_id for use in stored.uses(work.session, level, key)))
    return [(row, work.site.draft(work.session, row)) for row in rows.values()]


def _with_qualifier(spec: ProcessSpec, outcome_key: str, qualifier: str, disabled: bool) -> ProcessSpec:
    for state, key, outcome in list(outcome_contexts(spec)):
        if key == outcome_key and qualifier not in outcome.qualifiers and disabled:
            qualifiers = KeyMap({**outcome.qualifiers, qualifier: QualifierSpec(child_disabled=True)})
            spec = with_part(spec, Place.of_outcome(state, key), outcome.model_copy(update={"qualifiers": qualifiers}))
    return spec


def remove_child(site: Site, actor: Actor, level: Level, key: str, child: str) -> None:
    with designing(site, actor) as work:
        _require_own(work, level, key)
        uses = (
            stored.uses(work.session, CHILD_LEVEL[level], child)
            if child in work.library.item(level, key).children
            else []
        )
        if any(use.path.split(".")[-2] == key and not (use.disabled and level == "outcome") for use in uses):
            raise Invalid("A process uses this here. Take it out of that process, or disable it there, first.")
        children = tuple(name for name in work.library.item(level, key).children if name != child)
        _change(work, level, key, f"Took {child[:100]} from", **{f"{CHILD_LEVEL[level]}s": children})


def move_child(site: Site, actor: Actor, level: Level, key: str, child: str, position: int) -> None:
    with designing(site, actor) as work:
        _require_own(work, level, key)
        children = list(work.library.item(level, key).children)
        if child not in children:
            raise Conflict("This has been taken out meanwhile.")
        children.remove(child)
        children.insert(max(0, position), child)
        _change(work, level, key, "Reordered", **{f"{CHILD_LEVEL[level]}s": tuple(children)})


def delete_item(site: Site, actor: Actor, level: Level, key: str) -> None:
    with designing(site, actor) as work:
        _require_item(work, level, key)
        if stored.uses(work.session, level, key):
            raise Invalid("A process uses this, so it cannot be deleted.")
        growing = GrowingLibrary(work.library)
        growing.remove(level, key)
        work.library = growing.frozen()
        audit(work.session, actor, f"Deleted the library’s {level} {key}")
